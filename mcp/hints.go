package mcp

import "github.com/clickcrew/clickcrew/mcp/tool"

// hints are a tool's annotations. The SDK's own type would spend tokens on defaults in every listing.
type hints struct {
	ReadOnly    bool  `json:"readOnlyHint,omitempty"`
	Destructive *bool `json:"destructiveHint,omitempty"`
}

// hintsOf calls a tool destructive unless it only adds, which is what MCP means by the word.
func hintsOf(t tool.Tool) hints {
	if t.Class == tool.Read {
		return hints{ReadOnly: true}
	}
	return hints{Destructive: new(t.Class == tool.Destructive || t.Overwrites)}
}

package token

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Status says whether the token works: "active", "expired" or "owner removed".
func (t Token) Status(now time.Time) string {
	switch {
	case t.OwnerRemoved:
		return "owner removed"
	case t.Expired(now):
		return "expired"
	}
	return "active"
}

// Scope says in a few words what the grant reaches: "read lists=list_1".
func (g Grant) Scope() string {
	parts := []string{cmp.Or(g.Filter.Profile, "all")}
	switch {
	case g.Kind != Agent:
		parts[0] = "console " + string(g.Kind)
	case g.Filter.ReadOnly:
		parts[0] = "read"
	}
	add := func(name string, values []string) {
		if len(values) > 0 {
			parts = append(parts, name+"="+strings.Join(values, ","))
		}
	}
	add("groups", g.Filter.Groups)
	add("exclude-groups", g.Filter.ExcludeGroups)
	add("tools", g.Filter.Tools)
	add("exclude-tools", g.Filter.ExcludeTools)
	add("lists", g.ListIDs)
	if g.AnyWorkspace {
		parts = append(parts, "any-workspace")
	}
	return strings.Join(parts, " ")
}

// Snippet is text to paste into an MCP host, so that it connects with a token.
type Snippet struct {
	For  string // the host, and where the text goes
	Text string
}

// Snippets returns the set-up of the common hosts. The endpoint goes into a shell
// command, so it must be a plain URL of the caller's own, never a request's text.
func Snippets(endpoint, secret string) []Snippet {
	inShell, allowHTTP := endpoint, ""
	if strings.Contains(endpoint, "[") {
		inShell = `"` + endpoint + `"`
	}
	if strings.HasPrefix(endpoint, "http:") && !strings.HasPrefix(endpoint, "http://localhost:") {
		allowHTTP = `"--allow-http", `
	}
	return []Snippet{{
		For:  "Claude Code",
		Text: fmt.Sprintf(`claude mcp add --transport http clickcrew %s --header "Authorization: Bearer %s"`, inShell, secret),
	}, {
		For:  "Cursor, in ~/.cursor/mcp.json",
		Text: fmt.Sprintf(`{"mcpServers": {"clickcrew": {"url": %q, "headers": {"Authorization": "Bearer %s"}}}}`, endpoint, secret),
	}, {
		For: "Claude Desktop, and other apps that only start local servers",
		// The header's value is in a variable, since hosts on Windows split an argument at its spaces.
		Text: fmt.Sprintf(`{"mcpServers": {"clickcrew": {"command": "npx", "args": ["-y", "mcp-remote", %q, %s"--header", `+
			`"Authorization:${AUTH_HEADER}"], "env": {"AUTH_HEADER": "Bearer %s"}}}}`, endpoint, allowHTTP, secret),
	}}
}

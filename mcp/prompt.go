package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Prompt is a ready-made request, which hosts offer to people as a command.
type Prompt struct {
	Name        string
	Description string
	Arguments   []PromptArgument
	// Text writes the request. Each required argument is there, and not blank.
	Text func(arguments map[string]string) string
}

// PromptArgument is something that a person fills in.
type PromptArgument struct {
	Name        string
	Description string
	Required    bool
}

func (s *Server) addPrompts(server *sdk.Server) {
	for _, p := range s.config.Prompts {
		listed := &sdk.Prompt{Name: p.Name, Description: p.Description}
		for _, a := range p.Arguments {
			listed.Arguments = append(listed.Arguments, &sdk.PromptArgument{Name: a.Name, Description: a.Description, Required: a.Required})
		}
		server.AddPrompt(listed, p.get)
	}
}

func (p Prompt) get(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	given := request.Params.Arguments
	invalid := func(format string, args ...any) error {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
	}
	var names []string
	for _, a := range p.Arguments {
		names = append(names, a.Name)
	}
	for name := range given {
		if !slices.Contains(names, name) {
			return nil, invalid("the prompt %s has no argument %.60q; it takes: %s", p.Name, name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	for _, a := range p.Arguments {
		if a.Required && strings.TrimSpace(given[a.Name]) == "" {
			return nil, invalid("the prompt %s needs the argument %s", p.Name, a.Name)
		}
	}
	return &sdk.GetPromptResult{
		Description: p.Description,
		Messages:    []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: p.Text(given)}}},
	}, nil
}

// Package kongtool turns tools into kong commands, for our CLI and anyone's.
//
// A command's flags come from the tool's args struct, and what is typed goes through the
// same decoder as an MCP call, so the two cannot drift apart.
package kongtool

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Commands is a set of tools as commands. Only Tools is required.
type Commands struct {
	Tools []tool.Tool
	// Help describes groups of commands, by path: "task", "board member".
	Help map[string]string
	// ReadFile serves @path, and @- as "-", for arguments tagged file. Without it, @ means nothing.
	ReadFile func(path string) ([]byte, error)
	// Fallback supplies an argument that was left out, given its fallback tag. It returns "" if it cannot.
	Fallback func(ctx context.Context, source string) (string, error)
}

// Options adds the commands to a parser that is about to read args. Only commands that
// args mention get their flags, which keeps start-up quick; nil args builds them all.
func (c Commands) Options(args []string) []kong.Option {
	options := []kong.Option{kong.WithHyphenPrefixedParameters(true)}
	for _, child := range c.tree().children {
		options = append(options, kong.DynamicCommand(child.name, escapeVars(child.help), "", child.grammar(args)))
	}
	return options
}

// Selected returns the tool that the parsed command line names, if it names one.
func (c Commands) Selected(parsed *kong.Context) (tool.Tool, bool) {
	var path string
	for node := parsed.Selected(); node != nil && node.Parent != nil; node = node.Parent {
		path = " " + node.Name + path
	}
	i := slices.IndexFunc(c.Tools, func(t tool.Tool) bool { return " "+t.Command == path })
	if i < 0 {
		return tool.Tool{}, false
	}
	return c.Tools[i].InShell(), true
}

// Call runs the tool that the parsed command line names. Write its result with [Output.Print].
func (c Commands) Call(ctx context.Context, parsed *kong.Context) (tool.Result, error) {
	t, ok := c.Selected(parsed)
	if !ok {
		return tool.Result{}, errors.New("the command is not one of the tools")
	}
	arguments, err := c.arguments(ctx, t.Params(), parsed.Selected().Target)
	if err != nil {
		return tool.Result{}, err
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return tool.Result{}, err
	}
	return t.Call(tool.WithCommands(ctx, c.Tools), encoded)
}

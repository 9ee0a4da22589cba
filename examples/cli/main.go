// Command cli is a command line of your own with a few of the ClickUp tools in it.
//
//	CLICKUP_TOKEN=pk_… go run ./examples/cli task list --list "Sprint 12"
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func main() {
	if err := run(context.Background(), os.Stdout, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, args []string) error {
	client, err := clickup.New(clickup.Config{Token: os.Getenv("CLICKUP_TOKEN"), BaseURL: os.Getenv("CLICKUP_API_URL")})
	if err != nil {
		return err
	}
	session := clickuptools.Session{Client: client, Names: resolve.New(client, resolve.Config{Workspace: os.Getenv("CLICKUP_WORKSPACE")})}
	tools := slices.DeleteFunc(clickuptools.Tools(tool.Constant(session)), func(t tool.Tool) bool {
		return t.Group != "task" && t.Group != "comment"
	})

	commands := kongtool.Commands{Tools: tools}
	var flags struct{ kongtool.Output }
	parsed, err := kong.Must(&flags, commands.Options(args)...).Parse(args)
	if err != nil {
		return err
	}

	// Notes say such things as "more remains", so they must reach the user.
	ctx = tool.WithHost(ctx, tool.Host{Note: func(note string) { fmt.Fprintln(os.Stderr, note) }})
	result, err := commands.Call(ctx, parsed)
	if err != nil {
		return err
	}
	return flags.Print(ctx, out, result)
}

// Package servecmd holds the commands that serve tools to agents.
package servecmd

import (
	"context"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Commands returns the commands.
func Commands(a *app.App) []tool.Tool { return a.Commands(serve) }

var serve = app.Command[struct{}]{
	Name: "serve", Group: "mcp", Class: tool.Write,
	Description: "Serve the tools over MCP on stdio.",
	Run: func(ctx context.Context, a *app.App, _ struct{}) (tool.Result, error) {
		server, err := mcp.NewServer(mcp.Config{
			Name: "clickup-cli", Version: app.Version(), Tools: clickuptools.Tools(a.Session),
			Dense: a.Flags.Format == compact.Dense, MaxPages: a.Flags.MaxPages,
		})
		if err != nil {
			return tool.Result{}, err
		}
		if _, err := a.Session(ctx); err != nil {
			return tool.Result{}, err
		}
		a.Notef("%s", server.Summary())
		return tool.Result{}, server.ServeStdio(ctx, a.Stdin, a.Stdout)
	},
}

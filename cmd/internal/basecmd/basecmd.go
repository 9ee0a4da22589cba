// Package basecmd holds the commands that stand alone: setup, status, api and sandbox.
package basecmd

import (
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Commands returns the commands.
func Commands(a *app.App) []tool.Tool { return a.Commands(setup, status, api, sandbox) }

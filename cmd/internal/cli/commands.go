package cli

import (
	"slices"

	"github.com/clickcrew/clickcrew/cmd/internal/agentcmd"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/basecmd"
	"github.com/clickcrew/clickcrew/cmd/internal/boardcmd"
	"github.com/clickcrew/clickcrew/cmd/internal/servecmd"
	"github.com/clickcrew/clickcrew/cmd/internal/synccmd"
	"github.com/clickcrew/clickcrew/cmd/internal/workcmd"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Commands returns every command, in the order of the help.
func Commands(a *app.App) []tool.Tool { return newCommands(a).Tools }

func newCommands(a *app.App) kongtool.Commands {
	return kongtool.Commands{
		Tools: slices.Concat(
			clickuptools.Tools(a.Session),
			workcmd.Commands(a),
			boardcmd.Commands(a),
			synccmd.Commands(a),
			servecmd.Commands(a),
			basecmd.Commands(a),
			agentcmd.Commands(a, func() []tool.Tool { return Commands(a) }),
		),
		Help:     groupHelp(),
		ReadFile: a.ReadFile,
		Fallback: defaultTask(a),
	}
}

func groupHelp() map[string]string {
	return map[string]string{
		"auth":       "Who the token belongs to.",
		"workspace":  "Workspaces, their seats and plan.",
		"space":      "Spaces, the top of the hierarchy.",
		"folder":     "Folders, which hold lists.",
		"list":       "Lists, which hold tasks.",
		"task":       "Find, read, create and change tasks.",
		"checklist":  "Checklists on a task, and their items.",
		"comment":    "Comments and their replies.",
		"tag":        "A space's tags.",
		"field":      "Custom fields and their values.",
		"task-type":  "Custom task types.",
		"attachment": "Files on a task.",
		"time":       "Time entries and the timer.",
		"goal":       "Goals and key results.",
		"view":       "Saved views.",
		"member":     "Who can see a task or a list.",
		"user":       "Members of the workspace.",
		"chat":       "Chat channels and messages.",
		"doc":        "Docs and their pages.",
		"webhook":    "Webhooks.",
		"template":   "Task, list and folder templates.",
		"guest":      "Guests, and what is shared with them.",
		"group":      "User groups.",
		"role":       "Custom roles.",
		"shared":     "What is shared with you.",
		"audit-log":  "The audit log.",
		"acl":        "Privacy and access.",

		"work": "A list as a work queue, on ClickUp or the board.",

		"board":             "Set up and run the built-in board.",
		"board workspace":   "Workspaces, which share nothing.",
		"board member":      "People and AI teammates.",
		"board placeholder": "Names to plan with.",
		"board project":     "Projects, which hold lists.",
		"board list":        "Lists, and who sees them.",
		"board wiki":        "Wikis, and who sees them.",
		"board state":       "A list's states.",
		"board label":       "A list's labels.",
		"board type":        "Task types.",
		"board field":       "A list's custom fields.",

		"mcp":   "Serve the tools to AI agents.",
		"token": "Tokens for the HTTP server.",

		"agent-config": "Teach a shell agent these commands.",
	}
}

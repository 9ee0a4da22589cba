package basecmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

var status = app.Command[struct{}]{
	Name: "status", Class: tool.Read,
	Description: "Show the settings in use, without calling ClickUp.",
	Run: func(_ context.Context, a *app.App, _ struct{}) (tool.Result, error) {
		s := a.Settings
		report := struct {
			Version   string   `json:"version"`
			Config    []string `json:"config"`
			Token     string   `json:"token"`
			Workspace string   `json:"workspace"`
			Backend   string   `json:"backend"`
			Database  string   `json:"database"`
		}{app.Version(), append([]string{}, a.Config.Files...), mask(s.Token), s.Workspace, s.Backend, database(a)}

		if a.InRun() {
			a.Notef("Note: inside `work run`, the work tools reach the run's board whatever these settings say.")
		}
		source := func(flag, variable string) string {
			switch {
			case flag != "":
				return " (from the flag)"
			case a.Getenv(variable) != "" && !a.Flags.Demo:
				return " (from " + variable + ")"
			}
			return ""
		}
		noConfig := "none"
		if len(a.Paths.Global) > 0 {
			noConfig += "; `setup` writes " + a.Paths.Global[len(a.Paths.Global)-1]
		}
		return tool.Result{Object: report, Message: fmt.Sprintf(
			"clickup-cli %s\nConfig:    %s\nToken:     %s\nWorkspace: %s\nBackend:   %s\nDatabase:  %s", report.Version,
			cmp.Or(strings.Join(report.Config, ", then "), noConfig),
			cmp.Or(report.Token, "not set")+source(a.Flags.Token, "CLICKUP_TOKEN"),
			cmp.Or(s.Workspace, "not set")+source(a.Flags.Workspace, "CLICKUP_WORKSPACE"),
			s.Backend+source(a.Flags.Backend, "CLICKUP_BACKEND"),
			report.Database+source(a.Flags.DB, "CLICKUP_DB"),
		)}, nil
	},
}

// mask shows enough of a token to tell it from another, and nothing of one too short for that to be safe.
func mask(token string) string {
	switch {
	case token == "":
		return ""
	case len(token) < 16:
		return "..."
	}
	return token[:6] + "..." + token[len(token)-4:]
}

func database(a *app.App) string {
	location, err := a.Database()
	switch {
	case a.Flags.Demo:
		return "a temporary file"
	case err != nil:
		return "none: " + err.Error()
	case app.IsPostgres(location):
		return "PostgreSQL" // its URL may hold a password in several places
	}
	return location
}

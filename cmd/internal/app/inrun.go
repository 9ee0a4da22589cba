package app

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/crewtools"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// runSettingsVariable holds a digest of each setting by which a run chose its board.
const runSettingsVariable = "CLICKUP_RUN_SETTINGS"

// InRun reports whether `work run` started this process, directly or not.
func (a *App) InRun() bool { return a.Getenv(crew.EnvURL) != "" }

// WorkTools returns the work tools over a board. Inside a run, the runner makes their calls instead.
func (a *App) WorkTools(board tool.Provider[WorkSession]) []tool.Tool {
	tools := worktools.Tools(board)
	if !a.InRun() {
		return tools
	}
	client := crewtools.Client{Access: crew.Access{URL: a.Getenv(crew.EnvURL), Token: a.Getenv(crew.EnvToken)}}
	for i, t := range tools {
		tools[i] = t.Relayed(func(ctx context.Context, name string, arguments json.RawMessage) (tool.Result, error) {
			client := client
			client.Zone = a.Settings.Zone // not known until the flags are parsed
			return client.Call(ctx, name, arguments)
		})
	}
	return tools
}

// CheckInRun keeps a run's command to the run's board. It refuses every command that it
// does not know to be safe, so that a new command for people needs no guard of its own.
func (a *App) CheckInRun(command tool.Tool) error {
	if !a.InRun() || slices.Contains([]string{"completions", "agent-config show"}, command.Command) {
		return nil
	}
	isWorkTool := slices.ContainsFunc(worktools.Tools(a.Board), func(t tool.Tool) bool { return t.Command == command.Command })
	if !isWorkTool && command.Command != "mcp serve" {
		return fmt.Errorf("`%s` is for people, and is refused inside `work run`: its commands have only the work tools, "+
			"such as `work get-task`, `work add-comment` and `work ask-person`", command.Command)
	}
	runs := strings.Split(a.Getenv(runSettingsVariable), ",")
	for _, choice := range a.boardChoices() {
		if choice.given && !slices.Contains(runs, choice.digest()) {
			return fmt.Errorf("%s differs from that of the `work run` that started this command, whose board is the only one that it can reach: leave it out", choice.name)
		}
	}
	return nil
}

// RunSettings is the variable by which [App.CheckInRun] tells a flag that repeats the run's from one that names another board.
func (a *App) RunSettings() string {
	return runSettingsVariable + "=" + strings.Join(each.Of(a.boardChoices(), boardChoice.digest), ",")
}

// boardChoice is a setting that says which board is used, or as whom.
type boardChoice struct {
	name, value string
	given       bool // to this command itself, rather than inherited
}

// digest is too short to give a secret away.
func (c boardChoice) digest() string {
	sum := sha256.Sum256([]byte(c.name + "=" + c.value))
	return fmt.Sprintf("%x", sum[:4])
}

func (a *App) boardChoices() []boardChoice {
	f, s := a.Flags, a.Settings
	database, _ := a.Database() // with an error, there is none to compare
	if location, err := url.Parse(database); err == nil && IsPostgres(database) {
		database = location.Host + location.Path // a password could be guessed even from a digest
	}
	return []boardChoice{
		{"--demo", strconv.FormatBool(f.Demo), f.Demo},
		{"--backend", s.Backend, f.Backend != ""},
		{"--db or CLICKUP_DB", database, s.DB != ""}, // a runner passes on no CLICKUP_DB
		{"--token", s.Token, f.Token != ""},
		{"--workspace", s.Workspace, f.Workspace != ""},
		{"--as", f.As, f.As != ""},
		{"--lists", strings.Join(f.Lists, ","), f.Lists != nil},
	}
}

package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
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

// What a run tells its commands, beside their [crew.Access].
const (
	runSettingsVariable  = "CLICKUP_RUN_SETTINGS"  // a digest of each setting by which it chose its board
	runWorkspaceVariable = "CLICKUP_RUN_WORKSPACE" // on ClickUp, the workspace's id
	runVerifiesVariable  = "CLICKUP_RUN_VERIFIES"  // set with --verify
)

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

// CheckInRun keeps a run's command, given its whole command line, to the run's board. It refuses every
// command that it does not know, so that a new command for people needs no guard of its own.
func (a *App) CheckInRun(command tool.Tool, args []string) error {
	if !a.InRun() {
		return nil
	}
	isOneOf := func(names ...string) bool { return slices.Contains(names, command.Command) }
	switch {
	case isOneOf("mcp serve"): // it checks the toolsets that it is asked for
		return nil
	case isOneOf("status", "sandbox", "completions", "agent-config show", "agent-config init", "agent-config inject"):
		return nil
	case slices.ContainsFunc(worktools.Tools(a.Board), func(t tool.Tool) bool { return t.Command == command.Command }):
		return a.checkGivenChoices()
	case isOneOf("work log", "work watch", "doctor"), strings.HasPrefix(command.Command, "board ") && command.Class == tool.Read:
		return a.checkOwnBoard(command.Command)
	case a.runVerifies() && isOneOf("task update", "task update-many", "task move") && slices.ContainsFunc(args, isStatusFlag):
		return errors.New("this run verifies each task, so its commands set no status on ClickUp directly: use `work update-task --state`, or do the work and exit")
	case strings.HasPrefix(command.Name, "clickup_") || isOneOf("api", "sync"):
		return a.useRunsWorkspace(args)
	}
	return fmt.Errorf("`%s` is for people, and is refused inside `work run`: its commands have the work tools, "+
		"such as `work get-task`, `work add-comment` and `work ask-person`", command.Command)
}

func isStatusFlag(arg string) bool { return arg == "--status" || strings.HasPrefix(arg, "--status=") }

func (a *App) runVerifies() bool { return a.Getenv(runVerifiesVariable) != "" }

// RunOffersAPI reports whether a server inside a run offers the clickup_* tools unless it is told otherwise, as it would outside.
func (a *App) RunOffersAPI() bool {
	return a.runHas("--backend", ClickUp) && !a.runHas("--demo", "true") && !a.runVerifies() && a.Settings.Token != ""
}

// CheckServerInRun is [App.CheckInRun] for a server of the clickup_* tools, the work tools or both.
func (a *App) CheckServerInRun(api, work bool) error {
	if !a.InRun() {
		return nil
	}
	if work {
		if err := a.checkGivenChoices(); err != nil {
			return err
		}
	}
	switch {
	case !api:
		return nil
	case a.runVerifies():
		return errors.New("this run verifies each task, and the clickup_* tools could finish one: give --toolset work")
	}
	return a.useRunsWorkspace(nil)
}

// checkGivenChoices is for the work tools. The runner makes their calls, so a flag that names another board would be ignored.
func (a *App) checkGivenChoices() error {
	for _, choice := range a.boardChoices() {
		if choice.given && !a.runHas(choice.name, choice.value) {
			return fmt.Errorf("%s differs from that of the `work run` that started this command, whose board is the only one that it can reach: leave it out", choice.name)
		}
	}
	return nil
}

// checkOwnBoard is for a command that opens the board itself, and so needs all of the run's settings.
func (a *App) checkOwnBoard(command string) error {
	if a.runHas("--demo", "true") {
		return fmt.Errorf("`%s` cannot reach the demo of the `work run` that started it, which only the work tools can", command)
	}
	for _, choice := range a.boardChoices() {
		matters := choice.name != "--token" || a.Settings.Backend == ClickUp
		if matters && !a.runHas(choice.name, choice.value) {
			return fmt.Errorf("`%s` opens the board itself, and its %s differs from that of the `work run` that started it: give the same, or use a work tool such as `work get-task`", command, choice.name)
		}
	}
	return nil
}

// useRunsWorkspace is for a command that calls ClickUp with the user's own token. That may
// not be the run's, so the command is held to the run's workspace unless it names another.
func (a *App) useRunsWorkspace(args []string) error {
	f := a.Flags
	isRunsTask := func(arg string) bool {
		_, value, _ := strings.Cut(arg, "=")
		value = cmp.Or(value, arg)
		return value != "" && (value == a.Getenv("CLICKUP_TASK_KEY") || value == a.Getenv("CLICKUP_TASK_ID"))
	}
	switch {
	case f.Demo || f.Token != "" || f.Workspace != "" || a.Getenv("CLICKUP_TOKEN") != "":
	case a.runHas("--demo", "true"):
		return errors.New("the `work run` that started this command is a demo, and this would reach your real ClickUp: use a work tool such as `work add-comment`")
	case a.runHas("--backend", ClickUp):
		a.Settings.Workspace = cmp.Or(a.Getenv("CLICKUP_WORKSPACE"), a.Getenv(runWorkspaceVariable), a.Settings.Workspace)
	case f.Backend != "":
	case slices.ContainsFunc(args, isRunsTask):
		return errors.New("that task is on the run's built-in board, and this command works on ClickUp: " +
			"use a work tool such as `work add-comment`, or add --backend clickup if you mean a task there")
	case a.Settings.Token != "":
		a.Notef("Note: this works on ClickUp, and the run's tasks are on the built-in board.")
	}
	return nil
}

// RunVariables are how a run tells [App.CheckInRun], in its commands, which board it is on and whether it verifies.
func (a *App) RunVariables(ctx context.Context, verifies bool) ([]string, error) {
	variables := []string{runSettingsVariable + "=" + strings.Join(each.Of(a.boardChoices(), boardChoice.digest), ",")}
	if verifies {
		variables = append(variables, runVerifiesVariable+"=1")
	}
	if a.Settings.Backend != ClickUp {
		return variables, nil
	}
	session, err := a.Session(ctx)
	if err != nil {
		return nil, err
	}
	workspace, err := session.Names.Workspace(ctx)
	variables = append(variables, runWorkspaceVariable+"="+workspace)
	if a.Flags.Workspace != "" && a.Getenv("CLICKUP_WORKSPACE") != "" {
		variables = append(variables, "CLICKUP_WORKSPACE="+a.Flags.Workspace) // the flag outranks it in the commands too
	}
	return variables, err
}

// runHas reports whether one of the run's [boardChoice]s had a value.
func (a *App) runHas(name, value string) bool {
	return slices.Contains(strings.Split(a.Getenv(runSettingsVariable), ","), boardChoice{name: name, value: value}.digest())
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

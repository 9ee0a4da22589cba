package workcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/mcp/crewtools"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/agents"
)

type runArgs struct {
	List           string `json:"list" required:"" help:"The list's name, key or id"`
	Parallel       int    `json:"parallel" min:"1" help:"How many commands run at once (1)"`
	Follow         bool   `json:"follow" help:"Wait for more tasks, until Ctrl-C"`
	Label          string `json:"label" help:"Only tasks with this label"`
	IncludeBacklog bool   `json:"include_backlog" help:"Take tasks from backlog states too"`
	Agent          string `json:"agent" help:"A name to show beside the claims"`

	With     string  `json:"with" enum:"claude,codex,gemini" help:"Run this agent CLI, with a prompt and the work tools"`
	Prompt   *string `json:"prompt" help:"A file with a Go template, whose result goes on stdin"`
	Worktree bool    `json:"worktree" help:"Give each task a git worktree, and the branch crew/KEY"`
	Base     string  `json:"base" help:"The branch that worktrees start from (the current one)"`

	Setup  *string `json:"setup" help:"A shell command to run before each attempt"`
	Verify *string `json:"verify" help:"A shell command that must exit 0 for the task to be completed"`
	OnDone *string `json:"on_done" help:"A shell command to run after a task is completed"`
	Notify *string `json:"notify" help:"A shell command that gets each event as JSON on stdin"`

	TimeLimit    *string  `json:"time_limit" help:"Stop a command after this long, such as 30m; 0 for never (2h with --with)"`
	SilenceLimit *string  `json:"silence_limit" help:"Stop a command that prints nothing for this long; 0 for never (15m with --with)"`
	Budget       *float64 `json:"budget" help:"Stop claiming once this many US dollars are spent"`

	Command []string `json:"command" verbatim:"" cli:"<COMMAND>" help:"After --, the program and its arguments; with --with, more arguments for that CLI"`
}

var run = app.Command[runArgs]{
	Name: "run", Group: "work", Class: tool.Write,
	Description: "Run a command or an agent CLI once for each task. A command gets the task as JSON on stdin, and its key in CLICKUP_TASK_KEY. " +
		"Exit 0 completes the task, if --verify passes; 75 pauses the run; anything else releases the task.",
	Run: func(ctx context.Context, a *app.App, args runArgs) (tool.Result, error) {
		runner, err := args.runner(a)
		if err != nil {
			return tool.Result{}, err
		}
		session, list, err := openList(ctx, a, args.List)
		if err != nil {
			return tool.Result{}, err
		}
		runner.Request.ListID = list.ID
		if args.Label != "" {
			if runner.Request.Label, err = worktools.FindLabel(ctx, session.Board, list.ID, args.Label); err != nil {
				return tool.Result{}, err
			}
		}
		return tool.Result{}, runCrew(ctx, a, runner, session, list)
	},
}

// runner has all that the flags say by themselves.
func (args runArgs) runner(a *app.App) (crew.Runner, error) {
	var problems []error
	// An empty value most often comes from an unset shell variable, and must not switch a check off.
	text := func(flag string, value *string) string {
		if value == nil {
			return ""
		}
		if strings.TrimSpace(*value) == "" {
			problems = append(problems, fmt.Errorf("%s is empty: give it a value, or leave it out", flag))
			return ""
		}
		return *value
	}
	limit := func(flag string, value *string) time.Duration {
		length, err := parseLimit(flag, text(flag, value))
		problems = append(problems, err)
		return length
	}
	runner := crew.Runner{
		Request:  taskqueue.ClaimRequest{IncludeBacklog: args.IncludeBacklog, Agent: cmp.Or(args.Agent, args.With, "work run")},
		Parallel: args.Parallel, Follow: args.Follow, Worktree: args.Worktree, Base: args.Base,
		Command: args.Command, Dir: a.Dir, Env: childEnv(a),
		Setup: text("--setup", args.Setup), Verify: text("--verify", args.Verify),
		OnDone: text("--on-done", args.OnDone), Notify: text("--notify", args.Notify),
		TimeLimit: limit("--time-limit", args.TimeLimit), SilenceLimit: limit("--silence-limit", args.SilenceLimit),
	}
	if args.With != "" {
		agent, err := agents.Named(args.With)
		runner.Agent, problems = &agent, append(problems, err)
	} else if len(args.Command) == 0 {
		problems = append(problems, errors.New("say what to run: --with claude, codex or gemini, or a command after --"))
	}
	if path := text("--prompt", args.Prompt); path != "" {
		prompt, err := readPrompt(a, path)
		runner.Prompt, problems = prompt, append(problems, err)
	}
	if args.Budget != nil {
		if runner.BudgetUSD = *args.Budget; runner.BudgetUSD <= 0 {
			problems = append(problems, errors.New("--budget takes an amount above zero, such as 20"))
		}
	}
	return runner, errors.Join(problems...)
}

// parseLimit returns a limit as a [crew.Runner] takes it: zero for its default, and negative for none.
func parseLimit(flag, text string) (time.Duration, error) {
	switch strings.TrimSpace(text) {
	case "":
		return 0, nil
	case "0":
		return -1, nil
	}
	length, err := duration.Parse(text, 0) // a bare number could mean seconds or hours
	if err != nil {
		return 0, fmt.Errorf("%s is %q: give a time with its unit, such as 90s, 15m or 2h, or 0 for no limit", flag, text)
	}
	return cmp.Or(length, -1), nil
}

func readPrompt(a *app.App, path string) (string, error) {
	text, err := a.ReadFile(path)
	switch {
	case err != nil:
		return "", fmt.Errorf("--prompt takes a file that holds the template: %w", err)
	case len(text) == 0:
		return "", fmt.Errorf("the prompt %s is empty", path)
	}
	return string(text), nil
}

// runCrew connects a runner to the board, the database and the terminal, and runs it.
func runCrew(ctx context.Context, a *app.App, runner crew.Runner, session app.WorkSession, list taskqueue.List) error {
	store, err := a.Store(ctx)
	if err != nil {
		return err
	}
	variables, err := a.RunVariables(ctx, runner.Verify != "")
	if err != nil {
		return err
	}
	runner.Env = append(runner.Env, variables...)
	if runner.StateDir, err = stateDir(a); err != nil {
		return err
	}
	if a.Flags.Demo && !runner.Worktree { // a worktree may hold uncommitted work
		defer os.RemoveAll(runner.StateDir)
	}
	report := newRunReport(a, session.Zone)
	tools, err := crewtools.Listen(ctx, crewtools.Config{Session: session, Version: app.Version()})
	if err != nil {
		return fmt.Errorf("serving the work tools to the commands: %w", err)
	}
	defer tools.Close()

	runner.Board, runner.Journal, runner.Tools = session.Board, store.Journal(), tools
	runner.TaskJSON = func(task taskqueue.Task) ([]byte, error) { return worktools.TaskJSON(task, session.Zone) }
	runner.Stdout, runner.Stderr, runner.Report, runner.Logger = report.stdout, report.stderr, report.event, report.logger()

	// The commands are out of the terminal's reach, so they must be told when it closes.
	if !signal.Ignored(syscall.SIGHUP) {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	attempts, err := runner.Run(ctx)
	return report.finish(ctx, session.Board, list, attempts, err)
}

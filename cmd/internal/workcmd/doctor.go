package workcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

type doctorArgs struct {
	List      string `json:"list" help:"Also check what this list's statuses mean to the queue"`
	WriteTest string `json:"write_test" help:"A list in which to create, change and delete one scratch task, to test what claims assume of ClickUp"`
}

type check = clickupboard.Check

var doctor = app.Command[doctorArgs]{
	Name: "doctor", Class: tool.Write,
	Description: "Check the token, workspace, rate limit, claim ledger and queue settings.",
	Run: func(ctx context.Context, a *app.App, args doctorArgs) (tool.Result, error) {
		var checks []check
		switch onBoard := a.Settings.Backend == app.Board; {
		case args.WriteTest != "" && onBoard:
			return tool.Result{}, errors.New("--write-test tests ClickUp: add --backend clickup, or leave it out")
		case args.WriteTest != "" && args.List != "" && args.List != args.WriteTest:
			return tool.Result{}, errors.New("--write-test checks the statuses of its own list: leave --list out")
		case onBoard:
			checks = checkBoard(ctx, a, args.List)
		default:
			checks = checkClickUp(ctx, a, clickupboard.DoctorOptions{List: cmp.Or(args.WriteTest, args.List), WriteTest: args.WriteTest != ""})
		}
		err := printRows(ctx, a, checks, "name", "result", "detail")
		if failed := failures(checks); len(failed) > 0 {
			err = fmt.Errorf("these checks failed: %s", strings.Join(failed, ", "))
		}
		return tool.Result{}, err
	},
}

func failures(checks []check) (names []string) {
	for _, c := range checks {
		if c.Result == clickupboard.Fail {
			names = append(names, c.Name)
		}
	}
	return names
}

func verdict(name string, err error, format string, args ...any) check {
	if err != nil {
		return check{Name: name, Result: clickupboard.Fail, Detail: err.Error()}
	}
	return check{Name: name, Result: clickupboard.Pass, Detail: fmt.Sprintf(format, args...)}
}

func checkClickUp(ctx context.Context, a *app.App, opts clickupboard.DoctorOptions) []check {
	own, err := a.Session(ctx)
	if err != nil {
		return []check{verdict("token", err, "")}
	}
	// The write test must keep to --lists too.
	lists, err := a.ListIDs(ctx)
	if err != nil {
		return []check{verdict("settings", err, "")}
	}
	checks := a.ClickUpBoard(own.Client, own.Names, taskqueue.Policy{ListIDs: lists}).Doctor(ctx, opts)
	if failed := failures(checks); slices.Contains(failed, "token") || slices.Contains(failed, "workspace") {
		return checks
	}
	return append(checks, checkSettings(ctx, a))
}

func checkSettings(ctx context.Context, a *app.App) check {
	session, err := a.Board(ctx)
	var me taskqueue.Identity
	if err == nil {
		me, err = session.Board.Me(ctx)
	}
	return verdict("settings", err, "the queue's are valid; tasks are claimed as %s in %s", me.Name, me.WorkspaceName)
}

func checkBoard(ctx context.Context, a *app.App, listName string) []check {
	store, err := a.Store(ctx)
	if err != nil {
		return []check{verdict("database", err, "")}
	}
	checks := []check{verdict("database", store.Ping(ctx), "answers, and its tables are up to date"), checkSettings(ctx, a)}
	if listName == "" || len(failures(checks)) > 0 {
		return checks
	}
	var status taskqueue.QueueStatus
	session, list, err := openList(ctx, a, listName)
	if err == nil {
		status, err = session.Board.QueueStatus(ctx, list.ID)
	}
	return append(checks, verdict("list", err, "%s: %s", list.Path, status))
}

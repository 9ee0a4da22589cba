package workcmd

import (
	"context"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

func openDesk(ctx context.Context, a *app.App) (app.WorkSession, crew.Desk, error) {
	session, err := a.Board(ctx)
	if err != nil {
		return session, crew.Desk{}, err
	}
	store, err := a.Store(ctx)
	if err != nil {
		return session, crew.Desk{}, err
	}
	return session, crew.Desk{Board: session.Board, Journal: store.Journal()}, nil
}

type stopArgs struct {
	Task string `json:"task" required:"" cli:"<TASK>" help:"A task that a runner is working on, by key or id"`
}

var stop = app.Command[stopArgs]{
	Name: "stop", Group: "work", Class: tool.Write,
	Description: "Stop the command that is working on a task, on whichever machine, and park the task.",
	Run: func(ctx context.Context, a *app.App, args stopArgs) (tool.Result, error) {
		_, desk, err := openDesk(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		attempt, err := desk.Stop(ctx, args.Task, "")
		if err != nil {
			return tool.Result{}, err
		}
		const message = "Asked %s to stop %s, which is then parked until `work requeue %[2]s`."
		return tool.Messagef(message, attempt.Worker(), attempt.Key).With("key", attempt.Key).With("worker", attempt.Worker()), nil
	},
}

type pauseArgs struct {
	List string `json:"list" required:"" help:"The list's name, key or id"`
}

var pause = app.Command[pauseArgs]{
	Name: "pause", Group: "work", Class: tool.Write,
	Description: "Keep every runner of a list from claiming, until work resume. What is running goes on.",
	Run:         listOrder(crew.Desk.Pause, "%s is paused: its runners finish what they have, and claim no more.", "%s was already paused."),
}

var resume = app.Command[pauseArgs]{
	Name: "resume", Group: "work", Class: tool.Write,
	Description: "Let a list's runners claim again, after work pause or a usage limit.",
	Run:         listOrder(crew.Desk.Resume, "%s is resumed.", "%s was not paused."),
}

// listOrder is a command that gives an order to a list's runners, and says whether that changed anything.
func listOrder(
	give func(crew.Desk, context.Context, string) (bool, error), changed, unchanged string,
) func(context.Context, *app.App, pauseArgs) (tool.Result, error) {
	return func(ctx context.Context, a *app.App, args pauseArgs) (tool.Result, error) {
		_, list, err := openList(ctx, a, args.List)
		if err != nil {
			return tool.Result{}, err
		}
		_, desk, err := openDesk(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		didChange, err := give(desk, ctx, list.ID)
		if err != nil {
			return tool.Result{}, err
		}
		if !didChange {
			return tool.Messagef(unchanged, list.Name).With("changed", false), nil
		}
		return tool.Messagef(changed, list.Name).With("changed", true), nil
	}
}

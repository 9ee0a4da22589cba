package workcmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type requeueArgs struct {
	Tasks  []string `json:"tasks" cli:"<TASK>" help:"Held or parked tasks, by key or id"`
	List   string   `json:"list" help:"With --parked, the list's name, key or id"`
	Parked bool     `json:"parked" help:"Every parked task of the list"`
}

type requeued struct {
	Key   string `json:"key"`
	Title string `json:"title"`
	State string `json:"state"`
}

var requeue = app.Command[requeueArgs]{
	Name: "requeue", Group: "work", Class: tool.Write,
	Description: "Free held or parked tasks, and forget their attempts.",
	Run: func(ctx context.Context, a *app.App, args requeueArgs) (tool.Result, error) {
		if byList := args.List != ""; byList != args.Parked || byList == (len(args.Tasks) > 0) {
			return tool.Result{}, errors.New("name the tasks, or give both --list and --parked")
		}
		session, err := a.Board(ctx)
		if err == nil && args.Parked {
			args.Tasks, err = parkedTasks(ctx, a, args.List)
		}
		if err != nil {
			return tool.Result{}, err
		}
		var rows []requeued
		var failures []error
		for _, name := range args.Tasks {
			if task, err := session.Board.Requeue(ctx, name); err != nil {
				failures = append(failures, fmt.Errorf("%s was not requeued: %w", name, err))
			} else {
				rows = append(rows, requeued{task.Key, task.Title, task.State.Name})
			}
		}
		if len(rows) > 0 || len(failures) == 0 {
			failures = append(failures, printRows(ctx, a, rows, "key", "title", "state"))
		}
		return tool.Result{}, errors.Join(failures...)
	},
}

func parkedTasks(ctx context.Context, a *app.App, listName string) (ids []string, _ error) {
	session, list, err := openList(ctx, a, listName)
	if err != nil {
		return nil, err
	}
	status, err := session.Board.QueueStatus(ctx, list.ID)
	if err == nil && len(status.Parked) == 0 {
		tool.Notef(ctx, "No task is parked in %s.", list.Name)
	}
	for _, hold := range status.Parked {
		ids = append(ids, hold.Task.ID)
	}
	return ids, err
}

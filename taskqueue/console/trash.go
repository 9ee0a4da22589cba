package console

import (
	"context"
	"net/url"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// trashView is what the template "trash" shows.
type trashView struct {
	listView
	Tasks []sqlboard.TrashedTask
	Older int
}

func trashPage(ctx context.Context, v *visit) (page, error) {
	list, err := v.listView(ctx, "trash")
	if err != nil || list.List.ID == "" {
		return list.page("", nil), err
	}
	all, err := v.trashed(ctx, list.List.ID)
	shown := min(len(all), pageLength)
	return list.page("trash", trashView{listView: list, Tasks: all[:shown], Older: len(all) - shown}), err
}

// trashed asks the person's own board first, since an Admin sees private lists too.
func (v *visit) trashed(ctx context.Context, listID string) ([]sqlboard.TrashedTask, error) {
	if v.Admin == nil {
		return nil, errNoSuchPage
	}
	if _, err := v.Board.List(ctx, listID); err != nil {
		return nil, err
	}
	return v.Admin.Trashed(ctx, listID)
}

func trashTask(ctx context.Context, v *visit, o *outcome) error {
	if v.Admin == nil {
		return errNoSuchPage
	}
	task, err := v.Board.Task(ctx, v.request.PathValue("task"))
	if err == nil {
		_, err = v.Admin.Trash(ctx, task.ID)
	}
	o.sayf("%s is in the Trash.", task.Key)
	o.Location = v.console.path("trash") + "?" + url.Values{"list": {task.ListID}}.Encode()
	return err
}

func restoreTask(ctx context.Context, v *visit, o *outcome) error {
	all, err := v.trashed(ctx, v.value("list"))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(all, func(task sqlboard.TrashedTask) bool { return task.ID == v.value("task") }) {
		return changedf("that task is no longer in the Trash")
	}
	task, err := v.Admin.Restore(ctx, v.value("task"))
	o.sayf("Restored %s.", task.Key)
	return err
}

package importer

import (
	"context"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// history tells what a list has already.
type history struct {
	editor plan.Editor
	listID string
	listed map[string]*taskqueue.TaskRef // nil until it is needed
}

// imported returns the ids of the tasks that earlier imports made, for the identities that are
// prefix and one of names. A dry run is how a board tells.
func (h *history) imported(ctx context.Context, prefix string, names []string) (map[string]string, error) {
	tasks := map[string]string{}
	if len(names) == 0 {
		return tasks, nil
	}
	rows := make([]plan.Row, len(names))
	for i, name := range names {
		rows[i] = plan.Row{Task: plan.Task{Title: "Any"}, Identity: prefix + name}
	}
	batch, err := h.editor.CreateMany(ctx, plan.Plan{List: h.listID, Rows: rows, DryRun: true})
	for i, result := range batch.Rows {
		if result.ID != "" {
			tasks[names[i]] = result.ID
		}
	}
	return tasks, err
}

// tasks returns those of the list, by id and by key.
func (h *history) tasks(ctx context.Context) (map[string]*taskqueue.TaskRef, error) {
	if h.listed != nil {
		return h.listed, nil
	}
	listed := map[string]*taskqueue.TaskRef{}
	for query := (taskqueue.TaskQuery{ListID: h.listID, IncludeDone: true, Limit: 2000}); h.listed == nil; {
		page, err := h.editor.Board.Tasks(ctx, query)
		if err != nil {
			return nil, fmt.Errorf("reading the tasks that the list has: %w", err)
		}
		for _, task := range page.Tasks {
			ref := task.Ref()
			listed[task.ID], listed[task.Key] = &ref, &ref
		}
		if query.Cursor = page.NextCursor; query.Cursor == "" {
			h.listed = listed
		}
	}
	return listed, nil
}

// moved returns the task that has left the list but is still found by that key and has that title, or nil.
func (h *history) moved(ctx context.Context, key, title string) (*taskqueue.TaskRef, error) {
	task, err := h.editor.Board.Task(ctx, key)
	switch {
	case errors.Is(err, taskqueue.ErrNotFound), errors.Is(err, taskqueue.ErrInvalid):
		return nil, nil
	case err != nil || match.Fold(task.Title) != match.Fold(title):
		return nil, err
	}
	return new(task.Ref()), nil
}

// find returns a task for each of names that has one in ids. Each that has left the list takes a request, so only a few of those are read.
func (h *history) find(ctx context.Context, names []string, ids map[string]string) (map[string]*taskqueue.TaskRef, error) {
	const mostRead = 9
	if len(ids) == 0 {
		return nil, nil
	}
	listed, err := h.tasks(ctx)
	if err != nil {
		return nil, err
	}
	found, read := map[string]*taskqueue.TaskRef{}, 0
	for _, name := range names {
		switch id := ids[name]; {
		case id == "":
		case listed[id] != nil:
			found[name] = listed[id]
		case read < mostRead:
			read++
			if task, err := h.editor.Board.Task(ctx, id); err == nil {
				found[name] = new(task.Ref())
			} else if !errors.Is(err, taskqueue.ErrNotFound) {
				return nil, err
			}
		}
	}
	return found, nil
}

package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func taskTools() group {
	return group{
		taskList, taskSearch, searchAll, taskReport, taskChanges, taskGet, taskCreate, taskCreateMany, taskUpdate, taskUpdateMany, taskDelete, taskMove, taskMerge,
		taskAddTag, taskRemoveTag, taskAddDep, taskRemoveDep, taskLink, taskUnlink,
		taskTimeInStatus, taskSetEstimate, taskReplaceEstimates,
	}
}

// onTask is the task of a command that a shell may leave out, to mean the one being worked on.
type onTask struct {
	Task task `json:"task_id" required:"" cli:"<ID>" fallback:"task"`
}

// readTask is for a write that must know the task first.
func (c *call) readTask(ctx context.Context, t task) (clickup.Task, error) {
	return c.Tasks.Get(ctx, t.Ref, clickup.TaskOptions{})
}

// sameStyle lets tasks go in one request, which takes custom ids for all of them or for none.
func (c *call) sameStyle(ctx context.Context, tasks ...*clickup.TaskRef) (err error) {
	if !slices.ContainsFunc(tasks, func(t *clickup.TaskRef) bool { return !t.IsCustom() }) {
		return nil
	}
	for _, t := range tasks {
		if *t, err = c.names.NativeTask(ctx, *t); err != nil {
			return err
		}
	}
	return nil
}

type taskDeleteArgs struct {
	Task task `json:"task_id" required:"" cli:"<ID>" fallback:"task-env"`
}

var taskDelete = def[taskDeleteArgs]{
	Name: "clickup_task_delete", Group: "task", Class: tool.Destructive,
	Description: "Delete a task and its subtasks. To keep them, archive it with task_update.",
	Run: func(ctx context.Context, c *call, a taskDeleteArgs) (tool.Result, error) {
		return done(c.Tasks.Delete(ctx, a.Task.Ref), "Task %s deleted", a.Task.Ref)
	},
}

type taskMoveArgs struct {
	inWorkspace
	onTask
	List   list   `json:"list_id" required:""`
	Status string `json:"status" help:"Status there, if that list lacks its own"`
	Fields bool   `json:"move_custom_fields" help:"Add its custom fields to that list"`
}

var taskMove = def[taskMoveArgs]{
	Name: "clickup_task_move", Group: "task", Class: tool.Write,
	Description: "Move a task and its subtasks to another list.",
	Run: func(ctx context.Context, c *call, a taskMoveArgs) (result tool.Result, err error) {
		t, err := c.readTask(ctx, a.Task)
		if err != nil {
			return result, err
		}
		if t.List.ID == a.List.ID {
			return result, fmt.Errorf("%w: task %s is already in list %s, so nothing was changed", clickup.ErrInvalid, a.Task.Ref, a.List.ID)
		}
		move := clickup.TaskMove{MoveCustomFields: a.Fields}
		if move.Statuses, err = c.statusAfterMove(ctx, t, a.List.ID, a.Status); err != nil {
			return result, err
		}
		hidden, err := c.hiddenByMove(ctx, t, a.List.ID, move)
		if err == nil {
			err = c.Tasks.Move(ctx, a.Workspace.ID, t.Ref(), a.List.ID, move)
		}
		if err == nil {
			noteHiddenFields(ctx, hidden)
		}
		return done(err, "Task %s moved to list %s", a.Task.Ref, a.List.ID)
	},
}

// hiddenByMove returns the task's custom fields that will not show in its new list.
func (c *call) hiddenByMove(ctx context.Context, t clickup.Task, listID string, move clickup.TaskMove) ([]clickup.Field, error) {
	if move.MoveCustomFields || !slices.ContainsFunc(t.CustomFields, clickup.Field.IsSet) {
		return nil, nil
	}
	there, err := c.Fields.List(ctx, clickup.InList(listID), clickup.FieldOptions{})
	if errors.Is(err, clickup.ErrForbidden) {
		tool.Notef(ctx, "The new list's custom fields cannot be read. Those of the task that it lacks will be hidden.")
		return nil, nil
	}
	return t.FieldsHiddenAmong(there), err
}

func noteHiddenFields(ctx context.Context, hidden []clickup.Field) {
	if len(hidden) > 0 {
		names := each.Of(hidden, func(f clickup.Field) string { return strconv.Quote(f.Name) })
		tool.Notef(ctx, "The new list lacks these custom fields, so their values are now hidden: %s. To keep them, move the task back, then move it with %s.",
			strings.Join(names, ", "), tool.ArgWith(ctx, "move_custom_fields", true))
	}
}

func (c *call) statusAfterMove(ctx context.Context, t clickup.Task, listID, status string) ([]clickup.StatusMapping, error) {
	name, err := c.names.Status(ctx, listID, cmp.Or(status, t.Status.Name))
	switch {
	case status == "" && errors.Is(err, resolve.ErrNoMatch):
		return nil, fmt.Errorf("the new list lacks the task's status, so give one as status: %w", err)
	case err != nil, name == t.Status.Name:
		return nil, err
	}
	to, err := c.names.ListDetail(ctx, listID)
	if i := slices.IndexFunc(to.Statuses, func(s clickup.Status) bool { return s.Name == name }); i >= 0 {
		return []clickup.StatusMapping{{From: t.Status.ID, To: to.Statuses[i].ID}}, nil
	}
	return nil, cmp.Or(err, fmt.Errorf("%w: list %s does not show its statuses, so leave out status", clickup.ErrInvalid, listID))
}

type taskMergeArgs struct {
	Task    nativeTask   `json:"task_id" required:"" cli:"<ID>" help:"The task that stays"`
	Sources []nativeTask `json:"source_task_ids" required:"" cli:"source" help:"Tasks to merge into it"`
}

var taskMerge = def[taskMergeArgs]{
	Name: "clickup_task_merge", Group: "task", Class: tool.Destructive,
	Description: "Merge duplicate tasks into one. The sources cease to exist.",
	Run: func(ctx context.Context, c *call, a taskMergeArgs) (tool.Result, error) {
		sources := each.Of(a.Sources, func(t nativeTask) clickup.TaskRef { return t.Ref })
		merged := strings.Join(each.Of(sources, clickup.TaskRef.String), ", ")
		return done(c.Tasks.Merge(ctx, a.Task.Ref, sources...), "Merged %s into task %s", merged, a.Task.Ref)
	},
}

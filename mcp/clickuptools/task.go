package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func taskTools() group {
	return group{
		taskList, taskSearch, taskGet, taskCreate, taskUpdate, taskDelete, taskMove, taskMerge,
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

type taskGetArgs struct {
	onTask
	Subtasks bool `json:"include_subtasks" cli:"subtasks" help:"List its subtasks"`
	Markdown bool `json:"include_markdown_description" cli:"markdown" help:"Give plain and markdown text apart"`
	CustomID bool `json:"custom_task_id" cli:"custom-task-id" mcp:"-" help:"The id is a custom one, whatever it looks like"`
}

const taskDetails = ",due_time?,start_date?,start_time?,type?,list?,parent?,tags?,estimate?,tracked?,points?,custom_fields?," +
	"checklists?,waits_on?,blocks?,links?,subtasks?,attachments?,url?"

var taskGet = def[taskGetArgs]{
	Name: "clickup_task_get", Group: "task", Class: tool.Read,
	Description:    "Get a task with all that is set: markdown description, tags, custom fields, checklists with item ids, dependencies. Any task_id may be a custom id (ENG-12).",
	Columns:        taskCommandColumns + ",description,custom_id?" + taskDetails,
	CommandColumns: taskColumns + taskDetails + ",description?",
	Run: func(ctx context.Context, c *call, a taskGetArgs) (result tool.Result, err error) {
		if a.CustomID {
			if a.Task.Ref, err = c.names.CustomTask(ctx, a.Task.text); err != nil {
				return result, err
			}
		}
		t, err := c.Tasks.Get(ctx, a.Task.Ref, clickup.TaskOptions{Subtasks: a.Subtasks, Markdown: true})
		if err != nil {
			return result, err
		}
		row := c.taskRow(ctx)(t)
		row.Computed = append(row.Computed, c.detailCells(ctx, t)...)
		if !a.Markdown && t.Markdown != "" { // the plain text has lost its links and images
			row.Computed = append(row.Computed, compact.Cell{Key: "description", Text: t.Markdown})
		}
		result = tool.Rows(row)
		result.Columns = columnsIf(map[string]bool{"markdown_description": a.Markdown, "archived": t.Archived})
		return result, nil
	},
}

// columnsIf returns the columns that are wanted.
func columnsIf(wanted map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(column string) bool { return !wanted[column] })
}

func (c *call) detailCells(ctx context.Context, t clickup.Task) []compact.Cell {
	var checklists []string
	for _, checklist := range t.Checklists {
		checklists = append(checklists, fmt.Sprintf("%s (%s)", checklist.Name, checklist.ID))
		checklists = append(checklists, checklistLines(checklist.Items, "")...)
	}
	return []compact.Cell{
		{Key: "type", Text: c.typeName(ctx, t.TypeID)},
		{Key: "waits_on", Text: strings.Join(t.WaitsOn(), ", ")},
		{Key: "blocks", Text: strings.Join(t.Blocks(), ", ")},
		{Key: "links", Text: strings.Join(linkedTo(t), ", ")},
		lengthCell("tracked", t.TimeSpent),
		linesCell("checklists", checklists),
		linesCell("subtasks", each.Of(t.Subtasks, func(sub clickup.Task) string {
			return fmt.Sprintf("[%s] %s (%s)", sub.Status.Name, sub.Name, sub.ID)
		})),
		linesCell("attachments", each.Of(t.Attachments, func(file clickup.Attachment) string { return file.Title })),
	}
}

func checklistLines(items []clickup.ChecklistItem, indent string) (lines []string) {
	for _, item := range items {
		box := "[ ]"
		if item.Resolved {
			box = "[x]"
		}
		lines = append(lines, fmt.Sprintf("%s%s %s (%s)", indent, box, item.Name, item.ID))
		lines = append(lines, checklistLines(item.Children, indent+"  ")...)
	}
	return lines
}

// typeName is empty for a plain task, and the id when the token cannot read the names.
func (c *call) typeName(ctx context.Context, id int64) string {
	if id == 0 {
		return ""
	}
	types, _ := c.names.TaskTypes(ctx)
	if i := slices.IndexFunc(types, func(t clickup.TaskType) bool { return t.ID == id }); i >= 0 {
		return types[i].Name
	}
	return strconv.FormatInt(id, 10)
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

package clickuptools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/internal/batchview"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

type newTaskArgs struct {
	Name        string           `json:"name" required:"" help:"Title"`
	Description string           `json:"description" file:"" help:"Markdown"`
	Status      string           `json:"status" help:"Default: the list's first"`
	Priority    priority         `json:"priority"`
	Type        taskType         `json:"type"`
	Assignees   assignees        `json:"assignees" cli:"assignee"`
	Tags        []string         `json:"tags" cli:"tag" help:"New ones are created"`
	Due         dueDate          `json:"due_date" cli:"due-date,due"`
	Start       storedDate       `json:"start_date" help:"A date"`
	Estimate    duration         `json:"time_estimate" cli:"time-estimate,estimate"`
	Points      float64          `json:"points" min:"0" help:"Sprint points"`
	DependsOn   []string         `json:"depends_on" help:"Tasks that it waits on"`
	Fields      tool.NamedValues `json:"custom_fields" cli:"custom-field" help:"By name, or as Severity=High"`
	Archived    bool             `json:"archived" help:"Create it archived"`
}

type taskCreateArgs struct {
	List list `json:"list_id" required:""`
	newTaskArgs
	Parent nativeTask `json:"parent" help:"Make it a subtask of this task"`
}

var taskCreate = def[taskCreateArgs]{
	Name: "clickup_task_create", Group: "task", Class: tool.Write,
	Description: "Create a task, bug or subtask, with everything set in one call.",
	Columns:     taskColumns, CommandColumns: taskCommandColumns,
	Run: func(ctx context.Context, c *call, a taskCreateArgs) (tool.Result, error) {
		create, err := a.request(ctx, c, a.List.ID)
		if err != nil {
			return tool.Result{}, err
		}
		create.Parent = a.Parent.Ref
		var t clickup.Task
		if len(a.DependsOn) > 0 {
			t, err = c.board().CreateBlocked(ctx, a.List.ID, create, a.DependsOn...)
		} else {
			t, err = c.Tasks.CreateTagged(ctx, a.List.ID, create)
			c.tellQueue(ctx, t)
		}
		return rowsBy(c.taskRow(ctx), t), err
	},
}

func (a newTaskArgs) request(ctx context.Context, c *call, listID string) (create clickup.TaskCreate, err error) {
	create = clickup.TaskCreate{
		Name: a.Name, Markdown: a.Description, Priority: clickup.Priority(a.Priority), TypeID: a.Type.ID,
		Assignees: a.Assignees.ids(), GroupAssignees: a.Assignees.groupIDs(),
		DueDate: a.Due.at(), DueDateTime: a.Due.HasTime, StartDate: a.Start.at(), StartDateTime: a.Start.HasTime,
		TimeEstimate: clickup.Duration(a.Estimate), Points: a.Points, Archived: a.Archived,
	}
	var statusErr, tagErr, fieldErr error
	if a.Status != "" {
		create.Status, statusErr = c.names.Status(ctx, listID, a.Status)
	}
	create.Tags, tagErr = tryEach(a.Tags, func(name string) (string, error) { return c.names.Tag(ctx, resolve.InList(listID), name) })
	create.CustomFields, fieldErr = c.newTaskFields(ctx, listID, a.Fields)
	return create, errors.Join(statusErr, tagErr, fieldErr)
}

// newTaskFields joins the values of a field that is given twice here, where an error can still name it.
func (c *call) newTaskFields(ctx context.Context, listID string, given tool.NamedValues) ([]clickup.FieldSetting, error) {
	edits, err := tryEach(given, func(field tool.NamedValue) (clickup.FieldEdit, error) {
		set, err := c.names.FieldSetting(ctx, listID, field.Name, field.Value.JSON())
		return clickup.FieldEdit{Field: clickup.Field{ID: set.ID, Name: field.Name}, Value: &set.Value}, err
	})
	if err == nil {
		edits, err = clickup.CollectFields(edits)
	}
	return each.Of(edits, func(e clickup.FieldEdit) clickup.FieldSetting {
		return clickup.FieldSetting{ID: e.Field.ID, Value: *e.Value}
	}), err
}

type taskChangeArgs struct {
	Name         *string          `json:"name" clear:"-" help:"Title"`
	Status       string           `json:"status" help:"One of its list's"`
	Priority     *priority        `json:"priority" clear:"none"`
	Description  *string          `json:"description" clear:"" file:"" help:"Markdown; replaces it all"`
	Append       string           `json:"append_description" file:"" help:"Markdown to append"`
	Type         taskType         `json:"type"`
	AddAssignees assignees        `json:"add_assignees" cli:"add-assignee"`
	RemAssignees assignees        `json:"rem_assignees" cli:"rem-assignee" help:"Whom to unassign"`
	AddTags      []string         `json:"add_tags" cli:"add-tag" help:"New ones are created"`
	RemTags      []string         `json:"rem_tags" cli:"rem-tag" help:"Tags to take off"`
	Due          *dueDate         `json:"due_date" clear:"" cli:"due-date,due"`
	Start        *storedDate      `json:"start_date" clear:"" help:"A date"`
	Estimate     *duration        `json:"time_estimate" clear:"" cli:"time-estimate,estimate"`
	Points       *float64         `json:"points" clear:"0" min:"0" help:"Sprint points"`
	Parent       *task            `json:"parent" clear:"-" help:"Move it under this task"`
	Fields       tool.NamedValues `json:"custom_fields" cli:"custom-field" help:"By name, or as Severity=High. Empty clears"`
	Archived     *bool            `json:"archived" clear:"false" help:"false restores it"`
}

type taskUpdateArgs struct {
	onTask
	taskChangeArgs
	// Many is set in place of the rest when a command asks for a batch.
	Many *taskUpdateManyArgs `json:"-"`
}

// taskUpdateCommand takes several tasks, and a batch's flags.
type taskUpdateCommand struct {
	Tasks []task `json:"task_id" required:"" cli:"<ID>" fallback:"task" stdin:"" jsonschema:"maxItems=500" help:"Task ids or URLs"`
	bulkChangeArgs
}

func (a taskUpdateCommand) args() taskUpdateArgs {
	if len(a.Tasks) > 1 || a.MoveTo.given() || a.MoveFields || a.Args != (batchview.Args{}) {
		return taskUpdateArgs{Many: &taskUpdateManyArgs{Tasks: a.Tasks, bulkChangeArgs: a.bulkChangeArgs}}
	}
	return taskUpdateArgs{onTask: onTask{a.Tasks[0]}, taskChangeArgs: a.taskChangeArgs}
}

var taskUpdate = def[taskUpdateArgs]{
	Name: "clickup_task_update", Group: "task", Class: tool.Write,
	Description: "Change a task: rename, assign or archive it, or set its status (such as done), priority, due date, tags and custom fields. Only what is given changes; none clears a date, estimate or priority.",
	Columns:     taskColumns, CommandColumns: taskCommandColumns,
	CommandArgs: tool.ConvertFrom(func(_ context.Context, a taskUpdateCommand) (taskUpdateArgs, error) { return a.args(), nil }),
	Run: func(ctx context.Context, c *call, a taskUpdateArgs) (result tool.Result, err error) {
		if a.Many != nil {
			result, err = updateMany(ctx, c, *a.Many)
			result.Columns, result.OtherRows = strings.Split(batchview.ChangedColumns, ","), true
			return result, err
		}
		if err := a.checkParent(); err != nil {
			return result, err
		}
		edit, ref := clickup.TaskEdit{TaskUpdate: a.update(), Append: a.Append}, a.Task.Ref
		var before clickup.Task
		if a.Status != "" || a.Append != "" || a.Parent != nil || len(a.AddTags)+len(a.RemTags)+len(a.Fields) > 0 {
			if before, err = c.readTask(ctx, a.Task); err == nil {
				err = a.complete(ctx, c, before, &edit)
			}
			if err != nil {
				return result, err
			}
			ref = before.Ref()
		}
		if a.Parent != nil {
			edit.Parent = a.Parent.Ref
			if err := c.sameStyle(ctx, &ref, &edit.Parent); err != nil {
				return result, err
			}
		}
		if a.Append != "" {
			end, err := c.takeTurn(ctx, before.ID)
			if err != nil {
				return result, err
			}
			defer end()
		}
		t, err := c.Tasks.Edit(ctx, ref, edit)
		c.tellQueue(ctx, t)
		if a.Parent != nil && t.List.ID != "" && t.List.ID != before.List.ID {
			tool.Notef(ctx, "The task moved to the list of its new parent, %q.", t.List.Name)
			noteHiddenFields(ctx, before.FieldsHiddenAmong(t.CustomFields))
		}
		result = rowsBy(c.taskRow(ctx), t)
		result.Columns = columnsIf(map[string]bool{
			"tags": !edit.Tags.IsZero(), "custom_fields": len(a.Fields) > 0, "start_date": a.Start != nil, "points": a.Points != nil, "archived": a.Archived != nil,
		})
		return result, err
	},
}

func (a taskChangeArgs) checkParent() error {
	if a.Parent != nil && (!a.Parent.given() || strings.EqualFold(a.Parent.text, "none")) {
		return fmt.Errorf("%w: ClickUp's API cannot take a parent away: give another parent, or leave it out", clickup.ErrInvalid)
	}
	return nil
}

// takeTurn keeps the appends of other processes from saving over this one.
func (c *call) takeTurn(ctx context.Context, taskID string) (end func(), err error) {
	if c.ledger != nil {
		if ledger, err := c.ledger(ctx); err == nil {
			return taskqueue.TakeTurn(ctx, ledger, taskID)
		}
	}
	return taskqueue.TakeTurn(ctx, nil, taskID)
}

// update is the part of the change that does not depend on the task.
func (a taskChangeArgs) update() clickup.TaskUpdate {
	update := clickup.TaskUpdate{
		Name: clickup.SetIf(a.Name), Markdown: clickup.SetIf(a.Description), Points: clickup.SetIf(a.Points), Archived: clickup.SetIf(a.Archived),
		Priority: clickup.SetIf((*clickup.Priority)(a.Priority)), TimeEstimate: clickup.SetIf((*clickup.Duration)(a.Estimate)),
		Assignees:      clickup.Change[int64]{Add: a.AddAssignees.ids(), Remove: a.RemAssignees.ids()},
		GroupAssignees: clickup.Change[string]{Add: a.AddAssignees.groupIDs(), Remove: a.RemAssignees.groupIDs()},
	}
	if a.Due != nil {
		update.DueDate, update.DueDateTime = a.Due.update()
	}
	update.StartDate, update.StartDateTime = a.Start.update()
	if a.Type.ID != 0 {
		update.TypeID = clickup.Set(a.Type.ID)
	} else if a.Type.given() {
		update.TypeID = clickup.Null[int64]()
	}
	return update
}

// complete adds to edit what must be read against the task as it stands.
func (a taskChangeArgs) complete(ctx context.Context, c *call, t clickup.Task, edit *clickup.TaskEdit) (err error) {
	if a.Status != "" {
		status, err := c.names.Status(ctx, t.List.ID, a.Status)
		if err != nil {
			return err
		}
		edit.Status = clickup.Set(status)
	}
	if edit.Tags.Add, err = tryEach(a.AddTags, func(name string) (string, error) { return c.tagFor(ctx, t, name) }); err != nil {
		return err
	}
	if edit.Tags.Remove, err = tryEach(a.RemTags, func(name string) (string, error) { return tagOn(t, name) }); err != nil {
		return err
	}
	if a.Type.given() && len(a.Fields) > 0 { // a new type may bring fields that the task does not show yet
		if t.CustomFields, err = c.names.Fields(ctx, t.List.ID); err != nil {
			return err
		}
	}
	edit.Fields, err = tryEach(a.Fields, func(given tool.NamedValue) (clickup.FieldEdit, error) {
		field, err := c.fieldOn(ctx, t, given.Name)
		if err != nil || given.Value.String() == "" {
			return clickup.FieldEdit{Field: field}, err
		}
		value, err := c.names.FieldValue(ctx, field, given.Value.JSON())
		return clickup.FieldEdit{Field: field, Value: &value}, err
	})
	return err
}

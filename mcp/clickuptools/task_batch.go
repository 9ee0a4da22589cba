package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/internal/batchview"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// board is the work queue on the call's workspace, which must not hand out a task that is still being set up.
func (c *call) board() *clickupboard.Board {
	return clickupboard.New(clickupboard.Config{Client: c.Client, Resolver: c.names, Ledger: c.ledger})
}

// tellQueue makes a write count at once for agents who claim through the same ledger. It makes no
// request. If it fails, they learn of the write from their next listing.
func (c *call) tellQueue(ctx context.Context, written clickup.Task) {
	if written.ID != "" && c.ledger != nil && (c.ledgerExists == nil || c.ledgerExists()) {
		_ = c.board().Wrote(ctx, written)
	}
}

type taskRowArgs struct {
	Ref    string `json:"ref"`
	Parent string `json:"parent"`
	newTaskArgs
}

type taskCreateManyArgs struct {
	List  list          `json:"list_id" required:""`
	Tasks []taskRowArgs `json:"tasks" required:"" file:"" jsonschema:"maxItems=500" brief:"" help:"Each as for task_create. parent and depends_on take a row's ref, or a task"`
	batchview.Args
	Unread tool.Problems `json:"-"`
}

var taskCreateMany = def[taskCreateManyArgs]{
	Name: "clickup_task_create_many", Group: "task", Class: tool.Write,
	Description: "Create many tasks at once: plan a project or break down an epic, with subtasks and dependencies.",
	Columns:     "ref?,id?,key?,title?,outcome?", CommandColumns: batchview.CreatedColumns,
	Run: func(ctx context.Context, c *call, a taskCreateManyArgs) (tool.Result, error) {
		plan, unread := clickupbatch.Plan{BatchOptions: a.Options(ctx), ListID: a.List.ID}, a.Unread.Err() != nil
		plan.DryRun = plan.DryRun || unread
		if _, err := c.names.ListDetail(ctx, a.List.ID); err != nil {
			return tool.Result{}, err
		}
		for i, row := range a.Tasks {
			task := clickupbatch.NewTask{RowName: taskqueue.RowName{Ref: row.Ref, Fingerprint: asTyped(row)}, Parent: row.Parent, DependsOn: row.DependsOn}
			if a.Unread.Has(tool.Place(tool.Arg(ctx, "tasks"), i, "")) {
				row.Name = cmp.Or(strings.TrimSpace(row.Name), "?") // its lack has been reported
			}
			task.Task, task.Err = row.request(ctx, c, a.List.ID)
			plan.Tasks = append(plan.Tasks, task)
		}
		refs := each.Of(a.Tasks, func(row taskRowArgs) string { return row.Ref })
		result, err := c.board().Batches().Create(ctx, plan)
		switch {
		case unread:
			return tool.Result{}, batchview.Refuse(&a.Unread, err)
		case err != nil:
			return tool.Result{}, batchview.Explain(ctx, err, result, refs)
		case a.DryRun:
			tool.Notef(ctx, "%s", batchview.DryRun(result, "create"))
		}
		return tool.RowsOf(batchview.Created(ctx, result, refs)...)
	},
}

type taskUpdateManyArgs struct {
	Tasks  []task         `json:"task_ids" required:"" xor:"tasks" cli:"<ID>" stdin:"" jsonschema:"maxItems=500" help:"Task ids or URLs"`
	Where  *taskSelection `json:"where" required:"" xor:"tasks" brief:"" help:"Or filters, as for task_search"`
	Expect int            `json:"expect" min:"0" change:"false" help:"Count of where, if over 25"`
	bulkChangeArgs
}

type bulkChangeArgs struct {
	taskChangeArgs
	MoveTo     list `json:"move_to" help:"A list, such as next sprint"`
	MoveFields bool `json:"move_custom_fields" change:"false" help:"As for task_move"`
	batchview.Args
}

var taskUpdateMany = def[taskUpdateManyArgs]{
	Name: "clickup_task_update_many", Group: "task", Class: tool.Write,
	Description: "Change many tasks in bulk: reassign all, close or move them, roll a sprint over.",
	Columns:     "id,key,title?,outcome?,changes?", CommandColumns: batchview.ChangedColumns,
	Run: updateMany,
}

func updateMany(ctx context.Context, c *call, a taskUpdateManyArgs) (none tool.Result, err error) {
	bulk, err := a.bulk(ctx, c)
	if err != nil {
		return none, err
	}
	result, err := c.board().Batches().Update(ctx, bulk)
	if err != nil {
		return none, batchview.Explain(ctx, err, result, nil)
	}
	if a.DryRun {
		tool.Notef(ctx, "%s", batchview.DryRun(result, "change"))
	}
	if count := len(result.Rows); a.DryRun && a.Where != nil && a.Expect == 0 && count > clickupbatch.MostUnexpected {
		tool.Notef(ctx, "To make the change, add %s.", tool.ArgWith(ctx, "expect", count))
	}
	return tool.RowsOf(batchview.Changed(ctx, result, a.DryRun)...)
}

func (a taskUpdateManyArgs) bulk(ctx context.Context, c *call) (bulk clickupbatch.Bulk, err error) {
	bulk = clickupbatch.Bulk{
		BatchOptions: a.Options(ctx), Tasks: each.Of(a.Tasks, func(t task) string { return t.text }), Expect: a.Expect, MoveTo: a.MoveTo.ID,
		MoveFields: a.MoveFields, MoveFieldsOption: tool.Arg(ctx, "move_custom_fields"),
		Note:        func(note string) { tool.Notef(ctx, "%s", note) },
		Fingerprint: asTyped(a.Where, a.taskChangeArgs, a.MoveTo),
	}
	switch {
	case asTyped(a.taskChangeArgs, a.MoveTo) == asTyped(taskChangeArgs{}, list{}):
		return bulk, fmt.Errorf("%w: nothing to change: give a new value, such as status, or %s", clickup.ErrInvalid, tool.Arg(ctx, "move_to"))
	case a.Where != nil && a.Where.isBlank():
		return bulk, fmt.Errorf("%w: where has no filter, so it would choose every task: a switch that is false filters nothing, so add one such as list_ids", clickup.ErrInvalid)
	case a.MoveFields && !a.MoveTo.given():
		return bulk, fmt.Errorf("%w: %s needs %s", clickup.ErrInvalid, tool.Arg(ctx, "move_custom_fields"), tool.Arg(ctx, "move_to"))
	case a.Parent != nil && a.MoveTo.given():
		return bulk, fmt.Errorf("%w: a subtask lives in its parent's list: give parent or %s, not both", clickup.ErrInvalid, tool.Arg(ctx, "move_to"))
	}
	parent, err := a.newParent(ctx, c)
	if err != nil {
		return bulk, err
	}
	bulk.Edit = func(t clickup.Task, home clickup.List) (edit clickup.TaskEdit, err error) {
		edit = clickup.TaskEdit{TaskUpdate: a.update(), Append: a.Append}
		if edit.Parent = parent.Ref(); parent.ID != "" && (t.ID == parent.ID || t.ID == parent.Parent || t.ID == parent.TopLevelParent) {
			return edit, fmt.Errorf("%w: a task cannot go under itself, or under a subtask of its own", clickup.ErrInvalid)
		}
		if t.List.ID != home.ID && len(a.Fields) > 0 {
			if t.CustomFields, err = c.names.Fields(ctx, home.ID); err != nil {
				return edit, err
			}
		}
		t.List.ID, t.Space = home.ID, home.Space
		change := a.taskChangeArgs
		change.RemTags = nil
		err = change.complete(ctx, c, t, &edit)
		edit.Tags.Remove = a.RemTags // only some of the tasks may have them
		return edit, err
	}
	if a.Where == nil {
		return bulk, nil
	}
	where := *a.Where
	if a.MoveTo.given() && len(where.Lists) > 0 && len(where.Spaces)+len(where.Folders) == 0 { // they must not be left behind
		where.IncludeTIML = cmp.Or(where.IncludeTIML, new(true))
	}
	query, err := where.query(ctx, c)
	if note := leftOutByWhere(query, a.MoveTo.given()); err == nil && note != "" {
		tool.Notef(ctx, "%s", note)
	}
	bulk.Where = &query
	return bulk, err
}

// leftOutByWhere names the tasks that where passes over. It is JSON in a command too, so its arguments are never flags.
func leftOutByWhere(q tasksearch.Query, moves bool) string {
	leftOut := func(kind tasksearch.Omission, argument string) string {
		return when(slices.Contains(q.LeftOut(), kind), fmt.Sprintf("%s (%s in where)", kind, argument))
	}
	return leftOutNote(
		leftOut(tasksearch.Closed, "include_closed: true"),
		when(!moves, leftOut(tasksearch.Subtasks, "subtasks: true")), // they move with their parents
		leftOut(tasksearch.Added, "include_timl: true"+when(len(q.SpaceIDs)+len(q.FolderIDs) > 0, ", with only list_ids")),
	)
}

// newParent reads the task that a change moves others under, if there is one.
func (a taskChangeArgs) newParent(ctx context.Context, c *call) (clickup.Task, error) {
	if err := a.checkParent(); err != nil || a.Parent == nil {
		return clickup.Task{}, err
	}
	return c.readTask(ctx, *a.Parent)
}

// asTyped writes out arguments without what their names were resolved to. A repeat of
// a batch is known by this, since "tomorrow" may be another day by then.
func asTyped(args ...any) string { return typedText(reflect.ValueOf(args)) }

func typedText(v reflect.Value) (text string) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		return typedText(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			text += typedText(v.Index(i)) + ","
		}
		return "[" + text + "]"
	case reflect.Struct:
		if field, named := v.Type().FieldByName("said"); named {
			return typedText(v.FieldByIndex(field.Index))
		}
		for i := range v.NumField() {
			text += typedText(v.Field(i)) + ","
		}
		return "{" + text + "}"
	}
	return fmt.Sprintf("%#v", v)
}

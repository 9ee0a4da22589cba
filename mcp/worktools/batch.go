package worktools

import (
	"cmp"
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/internal/batchview"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

type rowArgs struct {
	Ref    string `json:"ref"`
	Parent string `json:"parent"`
	newTaskArgs
}

type createTasksArgs struct {
	aList
	Tasks []rowArgs `json:"tasks" required:"" file:"" jsonschema:"maxItems=500" brief:"" help:"Each as for create_task. parent and blocked_by take a row's ref, or a task"`
	batchview.Args
	Unread tool.Problems `json:"-"`
}

var createTasks = def[createTasksArgs]{
	Name: "create_tasks", Group: GroupWork, Class: tool.Write,
	Description:    "Create many tasks at once: a plan with subtasks and dependencies.",
	CommandColumns: batchview.CreatedColumns,
	Run: func(ctx context.Context, c *call, a createTasksArgs) (tool.Result, error) {
		unread := a.Unread.Err() != nil
		p, refs := plan.Plan{List: a.List, DryRun: a.DryRun || unread, RequestID: a.RequestID}, []string(nil)
		for i, row := range a.Tasks {
			if a.Unread.Has(tool.Place(tool.Arg(ctx, "tasks"), i, "")) {
				row.Title = cmp.Or(strings.TrimSpace(row.Title), "?") // its lack has been reported
			}
			p.Rows, refs = append(p.Rows, plan.Row{Task: row.typed(row.Parent), Ref: row.Ref}), append(refs, row.Ref)
		}
		result, err := c.editor(ctx).CreateMany(ctx, p)
		switch {
		case unread:
			return tool.Result{}, batchview.Refuse(&a.Unread, err)
		case err != nil:
			return tool.Result{}, batchview.Explain(ctx, err, result, refs)
		}
		return answerBatch(ctx, a.DryRun, result, "create", batchview.Created(ctx, result, refs))
	},
}

type updateTasksArgs struct {
	Tasks []string `json:"tasks" required:"" cli:"<TASKS>" stdin:"" jsonschema:"maxItems=500" help:"Keys or ids"`
	changeArgs
	MoveTo string `json:"move_to" help:"A list, such as next sprint"`
	batchview.Args
}

var updateTasks = def[updateTasksArgs]{
	Name: "update_tasks", Group: GroupWork, Class: tool.Write,
	Description:    "Change many tasks in bulk, as update_task does, or move them to another list.",
	CommandColumns: batchview.ChangedColumns,
	Run: func(ctx context.Context, c *call, a updateTasksArgs) (tool.Result, error) {
		bulk := plan.Bulk{Tasks: a.Tasks, Change: a.typed(), DryRun: a.DryRun, RequestID: a.RequestID}
		bulk.Change.MoveTo = a.MoveTo
		result, err := c.editor(ctx).UpdateMany(ctx, bulk)
		if err != nil {
			return tool.Result{}, batchview.Explain(ctx, err, result, nil)
		}
		return answerBatch(ctx, a.DryRun, result, "change", batchview.Changed(ctx, result, a.DryRun))
	},
}

type batchView struct {
	Message  string          `json:"message,omitempty"`
	Requests *int            `json:"requests,omitempty"` // of a dry run
	Tasks    []batchview.Row `json:"tasks"`
}

func answerBatch(ctx context.Context, dryRun bool, result taskqueue.BatchResult, verb string, rows []batchview.Row) (tool.Result, error) {
	view := batchView{Tasks: rows}
	if dryRun {
		view.Message, view.Requests = batchview.DryRun(result, verb), &result.Requests
	}
	return answer(ctx, view, rows, view.Message)
}

package worktools

import (
	"cmp"
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

type listTasksArgs struct {
	List        string `json:"list" help:"Name, key or id; default all"`
	Query       string `json:"query" help:"Text to find"`
	Parent      string `json:"parent" help:"Only this task's subtasks"`
	Queue       string `json:"queue" enum:"ready,waiting" help:"ready: in claim order; waiting: each with why"`
	State       string `json:"state" help:"State name"`
	Assignee    string `json:"assignee" help:"Name, email or me"`
	Label       string `json:"label" help:"Label name"`
	Type        string `json:"type" help:"Type name"`
	DueBefore   string `json:"due_before" help:"Date, exclusive"`
	DueAfter    string `json:"due_after" help:"Date, exclusive"`
	Overdue     bool   `json:"overdue" help:"Only those past due"`
	IncludeDone bool   `json:"include_done" help:"Finished tasks too"`
	Limit       int    `json:"limit" min:"1" help:"Default 50"`
	Cursor      string `json:"cursor" help:"An earlier next_cursor"`
	tool.LongText
}

type tasksView struct {
	Tasks      []taskView `json:"tasks"`
	NextCursor string     `json:"next_cursor,omitempty"`
	Partial    bool       `json:"partial,omitempty"`
}

var listTasks = def[listTasksArgs]{
	Name: "list_tasks", Group: GroupWork, Class: tool.Read,
	Description:    "Find tasks, oldest first; unfinished ones by default.",
	CommandColumns: taskColumns + ",why?",
	Run: func(ctx context.Context, c *call, a listTasksArgs) (tool.Result, error) {
		query, unchecked, err := c.query(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		page, err := c.find(ctx, a.Queue, query)
		if err != nil {
			return tool.Result{}, err
		}
		if unchecked && len(page.Tasks) == 0 {
			tool.Notef(ctx, "Across this many lists, state and label must be whole names, and are not checked. Give list to have them matched.")
		}
		if !a.IncludeDone && !a.Overdue && a.State == "" && a.Queue == "" {
			tool.Notef(ctx, "Left out: finished tasks (%s).", tool.ArgWith(ctx, "include_done", true))
		}
		for _, cycle := range page.Deadlocks() {
			keys := each.Of(append(cycle, cycle[0]), func(t taskqueue.TaskRef) string { return cmp.Or(t.Key, t.ID) })
			tool.Notef(ctx, "These wait for each other, so none can ever be claimed: %s. Remove one of their blockers.", strings.Join(keys, " → "))
		}
		var more string
		if page.NextCursor != "" {
			more = "More remains. For the next page, repeat with --cursor " + page.NextCursor
		}
		views := each.Of(page.Tasks, func(t taskqueue.Task) taskView { return viewTask(t, c.zone()) })
		return answer(ctx, tasksView{views, page.NextCursor, page.Partial}, views, more, partialNote(page.Partial))
	},
}

// find lists all the tasks that match, or one side of the queue.
func (c *call) find(ctx context.Context, queue string, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	switch {
	case c.scheduler == nil && (queue != "" || query.Parent != ""):
		return taskqueue.TaskPage{}, taskqueue.Invalidf("this board cannot list by %s or %s", tool.Arg(ctx, "queue"), tool.Arg(ctx, "parent"))
	case queue == "ready":
		return c.scheduler.Ready(ctx, query)
	case queue == "waiting":
		return c.scheduler.Waiting(ctx, query)
	}
	return c.tasks.Tasks(ctx, query)
}

func partialNote(partial bool) string {
	if !partial {
		return ""
	}
	return "The list has not been read to its end yet, so tasks may be missing. Later calls read on."
}

// query reads a search's arguments. If unchecked, its state or label is passed on as it was given.
func (c *call) query(ctx context.Context, a listTasksArgs) (q taskqueue.TaskQuery, unchecked bool, err error) {
	q, unchecked, err = c.editor(ctx).Query(ctx, plan.Search{
		List: a.List, State: a.State, Assignee: a.Assignee, Label: a.Label, Type: a.Type, DueBefore: a.DueBefore, DueAfter: a.DueAfter, Overdue: a.Overdue,
	})
	q.Text, q.IncludeDone, q.Limit, q.Cursor = a.Query, a.IncludeDone, a.Limit, a.Cursor
	q.Parent = strings.TrimSpace(a.Parent)
	return q, unchecked, err
}

package worktools

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// mostListsRead bounds what a search of all lists reads to match its names, since each list may cost requests.
const mostListsRead = 8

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
	q = taskqueue.TaskQuery{Text: a.Query, State: a.State, Label: a.Label, IncludeDone: a.IncludeDone, Limit: a.Limit, Cursor: a.Cursor}
	q.Parent = strings.TrimSpace(a.Parent)
	if given(a.List) {
		if q.ListID, err = c.listID(ctx, a.List); err != nil {
			return q, false, err
		}
	}
	n, complete := &names{call: c}, true
	needsIDs, hasWords := given(a.Type) || given(a.Assignee) && !match.IsMe(a.Assignee), given(a.State+a.Label)
	switch {
	case !needsIDs && !hasWords:
	case q.ListID != "":
		n = c.namesIn(ctx, q.ListID)
	default:
		n.list, complete, n.err = c.allLists(ctx, needsIDs)
	}
	if complete {
		q.State = one(n, a.State, func(name string) (taskqueue.State, error) { return choose(ctx, stateSet(n.list.States), name) }).Name
		q.Label = one(n, a.Label, func(name string) (string, error) { return choose(ctx, match.Strings("label", n.list.Labels), name) })
	}
	q.AssigneeID = one(n, a.Assignee, n.personID(ctx, "person", n.list.People))
	q.TypeID = one(n, a.Type, n.typeID)
	if given(a.DueBefore) {
		q.DueBefore = one(n, a.DueBefore, c.parseDate).Start()
	}
	if given(a.DueAfter) {
		q.DueAfter = one(n, date.AtEnd(a.DueAfter), c.parseDate).End()
	}
	if a.Overdue && (q.DueBefore.IsZero() || q.DueBefore.After(c.now)) {
		q.DueBefore = c.now
	}
	return q, hasWords && !complete, n.err
}

// allLists merges what the lists' tasks may use. If they are too many it reads the first few
// when needsIDs, since people and types mostly belong to the workspace, and otherwise none.
func (c *call) allLists(ctx context.Context, needsIDs bool) (merged taskqueue.ListDetail, complete bool, err error) {
	lists, err := c.directory.Lists(ctx)
	if complete = len(lists) <= mostListsRead; err != nil || !complete && !needsIDs {
		return merged, false, err
	}
	for _, list := range lists[:min(len(lists), mostListsRead)] {
		d, err := c.directory.List(ctx, list.ID)
		if err != nil {
			return merged, false, err
		}
		merged.States = union(merged.States, d.States, func(s taskqueue.State) string { return match.Fold(s.Name) })
		merged.Labels = union(merged.Labels, d.Labels, match.Fold)
		merged.Types = union(merged.Types, d.Types, func(t taskqueue.TaskType) string { return t.ID })
		merged.People = union(merged.People, d.People, func(p taskqueue.Person) string { return p.ID })
		merged.Placeholders = union(merged.Placeholders, d.Placeholders, placeholderName)
	}
	return merged, complete, nil
}

func union[T any](items, more []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(items, more), func(item T) bool {
		repeat := seen[key(item)]
		seen[key(item)] = true
		return repeat
	})
}

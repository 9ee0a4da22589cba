package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

// taskFilters is what the tasks of a list and of a workspace can both be chosen by.
type taskFilters struct {
	Query         string           `json:"query" help:"Words in the name or description"`
	Overdue       bool             `json:"overdue" help:"Past due and not done"`
	Statuses      []string         `json:"statuses" cli:"status" help:"Any of these"`
	Assignees     people           `json:"assignees" cli:"assignee"`
	Tags          []string         `json:"tags" cli:"tag" help:"Any of these"`
	Types         []taskType       `json:"custom_items" cli:"type" help:"Task types, such as Bug"`
	Conditions    []fieldCondition `json:"custom_fields" cli:"custom-field" help:"All must hold; also as text: Cost>=5"`
	DueAfter      storedDate       `json:"due_date_gt" cli:"due-after" help:"Due from: 2027-01-15, today, -7d or ms"`
	DueBefore     storedDate       `json:"due_date_lt" cli:"due-before" help:"Due before"`
	CreatedAfter  bound            `json:"date_created_gt" cli:"created-after" help:"Created since"`
	CreatedBefore bound            `json:"date_created_lt" cli:"created-before" help:"Created before"`
	UpdatedAfter  bound            `json:"date_updated_gt" cli:"updated-after" help:"Updated since"`
	UpdatedBefore bound            `json:"date_updated_lt" cli:"updated-before" help:"Updated before"`
	DoneAfter     bound            `json:"date_done_gt" cli:"done-after" help:"Done since"`
	DoneBefore    bound            `json:"date_done_lt" cli:"done-before" help:"Done before"`
	IncludeClosed bool             `json:"include_closed" help:"Closed tasks too"`
	Subtasks      *bool            `json:"subtasks" help:"Subtasks too; on with query or overdue"`
	Markdown      bool             `json:"include_markdown_description" cli:"markdown" help:"Add descriptions"`
	OrderBy       string           `json:"order_by" enum:"id,created,updated,due_date" help:"What to sort by, latest first"`
	Reverse       bool             `json:"reverse" help:"Sort earliest first"`
	tool.PagePaging
}

type taskListArgs struct {
	List list `json:"list_id" required:""`
	taskFilters
	Watchers    people `json:"watchers" cli:"watcher"`
	Archived    bool   `json:"archived" help:"Archived ones instead"`
	IncludeTIML bool   `json:"include_timl" help:"Also tasks added from other lists"`
}

var taskList = def[taskListArgs]{
	Name: "clickup_task_list", Group: "task", Class: tool.Read,
	Description: "List or filter the open tasks of one list, 100 a page. Extra fields: tags, estimate, custom_fields, url.",
	Columns:     taskColumns, CommandColumns: taskCommandColumns,
	Run: func(ctx context.Context, c *call, a taskListArgs) (tool.Result, error) {
		scope := resolve.InList(a.List.ID)
		if a.IncludeTIML { // those tasks have the statuses and tags of their own lists
			scope = resolve.Scope{}
		}
		return a.find(ctx, c, scope, func(q clickup.TaskQuery) pagination.Pager[clickup.Task] {
			q.Watchers, q.Archived, q.IncludeTIML = a.Watchers.ids(), a.Archived, a.IncludeTIML
			return c.Tasks.List(a.List.ID, q)
		})
	},
}

type taskSearchArgs struct {
	inWorkspace
	Spaces  []space    `json:"space_ids" cli:"space"`
	Folders []folder   `json:"project_ids" cli:"folder"`
	Lists   []list     `json:"list_ids" cli:"list"`
	Parent  nativeTask `json:"parent" help:"Only this task's subtasks"`
	taskFilters
}

var taskSearch = def[taskSearchArgs]{
	Name: "clickup_task_search", Group: "task", Class: tool.Read,
	Description: "Find tasks across the workspace by text, assignee, status, dates and more, 100 a page.",
	Columns:     taskColumns, CommandColumns: taskCommandColumns,
	Run: func(ctx context.Context, c *call, a taskSearchArgs) (tool.Result, error) {
		scope := resolve.Scope{
			SpaceIDs:  each(a.Spaces, func(s space) string { return s.ID }),
			FolderIDs: each(a.Folders, func(f folder) string { return f.ID }),
			ListIDs:   each(a.Lists, func(l list) string { return l.ID }),
		}
		return a.find(ctx, c, scope, func(q clickup.TaskQuery) pagination.Pager[clickup.Task] {
			q.SpaceIDs, q.FolderIDs, q.ListIDs, q.Parent = scope.SpaceIDs, scope.FolderIDs, scope.ListIDs, a.Parent.Ref
			q.Subtasks = q.Subtasks || a.Parent.given()
			return c.Tasks.Search(a.Workspace.ID, q)
		})
	},
}

// sifts reports whether we choose among the tasks ourselves, as ClickUp cannot.
// Such a call is after a few tasks wherever they are, so by default it reads every page, with subtasks.
func (f taskFilters) sifts() bool { return f.Overdue || strings.TrimSpace(f.Query) != "" }

func (f taskFilters) find(ctx context.Context, c *call, scope resolve.Scope, tasks func(clickup.TaskQuery) pagination.Pager[clickup.Task]) (result tool.Result, err error) {
	query, err := f.query(ctx, c, scope)
	if err != nil {
		return result, err
	}
	keep := func(clickup.Task) bool { return true }
	if f.Overdue {
		userZone, err := c.names.UserZone(ctx)
		if err != nil {
			return result, err
		}
		now := c.names.Now(ctx)
		if query.DueBefore.IsZero() || query.DueBefore.After(now) {
			query.DueBefore = now
		}
		keep = func(t clickup.Task) bool { return resolve.Overdue(t, now, userZone) }
	}
	walk := f.Walk()
	walk.All = walk.All || f.sifts() && f.All == nil && f.Page == nil
	if words := strings.Fields(match.Fold(f.Query)); len(words) > 0 {
		result = c.matching(ctx, tasks(query).Filter(keep), walk, words)
	} else {
		result = tool.Paged(ctx, tasks(query).Filter(keep), walk, c.taskRow(ctx))
	}
	result.Columns = columnsIf(map[string]bool{"markdown_description": f.Markdown})
	return result, nil
}

// matching lists the tasks that hold all of words, and says how many it looked through.
func (c *call) matching(ctx context.Context, tasks pagination.Pager[clickup.Task], walk tool.Walk, words []string) tool.Result {
	searched := 0
	result := tool.Paged(ctx, tasks.Filter(func(t clickup.Task) bool {
		searched++
		text := match.Fold(t.CustomID + " " + t.Name + " " + cmp.Or(t.Description, t.TextContent))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}), walk, c.taskRow(ctx))
	rows := result.Rows
	result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) {
		summary, err := rows(emit)
		switch {
		case err != nil && searched == 0:
		case err != nil || summary.HasMore:
			tool.Notef(ctx, "Searched the text of %d tasks; later pages were not searched.", searched)
		default:
			tool.Notef(ctx, "Searched the text of %d tasks, up to the last that the other filters allow. Closed tasks need include_closed.", searched)
		}
		return summary, err
	}
	return result
}

// query checks each name, since ClickUp answers one that it does not know with no tasks.
func (f taskFilters) query(ctx context.Context, c *call, scope resolve.Scope) (q clickup.TaskQuery, err error) {
	q = clickup.TaskQuery{
		Assignees: f.Assignees.ids(), TypeIDs: each(f.Types, func(t taskType) int64 { return t.ID }),
		DueAfter: f.DueAfter.start(), DueBefore: f.DueBefore.start(),
		CreatedAfter: f.CreatedAfter.Time, CreatedBefore: f.CreatedBefore.Time,
		UpdatedAfter: f.UpdatedAfter.Time, UpdatedBefore: f.UpdatedBefore.Time,
		DoneAfter: f.DoneAfter.Time, DoneBefore: f.DoneBefore.Time,
		// Whoever names a closed status means to see its tasks.
		IncludeClosed: f.IncludeClosed || len(f.Statuses) > 0,
		Subtasks:      *cmp.Or(f.Subtasks, new(f.sifts())),
		Markdown:      f.Markdown, OrderBy: clickup.TaskOrder(f.OrderBy), Reverse: f.Reverse,
	}
	if f.DueAfter.clears() || f.DueBefore.clears() {
		return q, fmt.Errorf("%w: ClickUp cannot find the tasks with no due date: give a date, or leave the filter out", clickup.ErrInvalid)
	}
	if q.Statuses, err = tryEach(f.Statuses, func(name string) (string, error) { return c.names.StatusIn(ctx, scope, name) }); err != nil {
		return q, err
	}
	if q.Tags, err = tryEach(f.Tags, func(name string) (string, error) { return c.names.ExistingTag(ctx, scope, name) }); err != nil {
		return q, err
	}
	q.CustomFields, err = tryEach(f.Conditions, func(condition fieldCondition) (clickup.FieldFilter, error) {
		return c.names.FieldFilter(ctx, scope, condition.Field, condition.Operator, condition.Value.JSON())
	})
	return q, err
}

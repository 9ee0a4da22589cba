package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

// taskListing is how a listing of tasks is shown.
type taskListing struct {
	Markdown bool   `json:"include_markdown_description" cli:"markdown" help:"Add descriptions"`
	OrderBy  string `json:"order_by" enum:"id,created,updated,due_date" help:"Sort, latest first"`
	Reverse  bool   `json:"reverse" help:"Earliest first"`
	tool.PagePaging
}

type taskListArgs struct {
	List list `json:"list_id" required:""`
	taskFilters
	taskListing
	Watchers people `json:"watchers" cli:"watcher"`
	Archived bool   `json:"archived" help:"Archived ones instead"`
}

var taskList = def[taskListArgs]{
	Name: "clickup_task_list", Group: "task", Class: tool.Read,
	Description: "List or filter the open tasks of one list, 100 a page. Extra fields: tags, estimate, custom_fields, url.",
	Columns:     taskColumns, CommandColumns: taskCommandColumns,
	Prepare: func(ctx context.Context, c *call, a taskListArgs) error { return c.openMirrorForText(ctx, "", a.Query) },
	Run: func(ctx context.Context, c *call, a taskListArgs) (tool.Result, error) {
		a.IncludeTIML = cmp.Or(a.IncludeTIML, new(a.List.isSprint()))
		q, err := a.queryIn(ctx, c, resolve.InList(a.List.ID))
		if err != nil {
			return tool.Result{}, err
		}
		q.ListID, q.Watchers, q.Archived = a.List.ID, a.Watchers.ids(), a.Archived
		return a.list(ctx, c, q)
	},
}

type taskSearchArgs struct {
	inWorkspace
	taskSelection
	taskListing
}

var taskSearch = def[taskSearchArgs]{
	Name: "clickup_task_search", Group: "task", Class: tool.Read,
	Description: "Find tasks across the workspace by text, assignee, status, priority or dates; overdue, blocked or unassigned ones. 100 a page.",
	Columns:     taskColumns, CommandColumns: taskCommandColumns,
	Prepare: func(ctx context.Context, c *call, a taskSearchArgs) error {
		return c.openMirrorForText(ctx, a.Workspace.text, a.Query)
	},
	Run: func(ctx context.Context, c *call, a taskSearchArgs) (tool.Result, error) {
		q, err := a.query(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		return a.list(ctx, c, q)
	},
}

func (l taskListing) list(ctx context.Context, c *call, q tasksearch.Query) (tool.Result, error) {
	q.Markdown, q.OrderBy, q.Reverse = l.Markdown, clickup.TaskOrder(l.OrderBy), l.Reverse
	finder, mirrored, err := c.finderFor(ctx, q)
	if err != nil {
		return tool.Result{}, err
	}
	matches, err := finder.Find(ctx, q)
	if err != nil {
		return tool.Result{}, err
	}
	walk := l.Walk()
	walk.MaxPages = maxPages(ctx, mirrored)
	walk.All = walk.All || q.Sifts() && l.All == nil && l.Page == nil

	doubtful, row := 0, c.taskRow(ctx)
	result := tool.Paged(ctx, matches.Pager, walk, func(t clickup.Task) compact.Row {
		if q.Blocked && matches.Blockers.Doubtful(t) {
			doubtful++
		}
		return row(t)
	})
	if strings.TrimSpace(q.Text) != "" && !mirrored {
		result = sayingHowFar(ctx, result, matches)
	}
	result.Columns = columnsIf(map[string]bool{"markdown_description": l.Markdown})
	result.Footnotes = func(fields []string) []string {
		kinds := q.LeftOut()
		if slices.Equal(kinds, []tasksearch.Omission{tasksearch.Archived}) { // the call asked for all that one listing can hold
			kinds = nil
		}
		return []string{leftOutNote(omissions(ctx, q, kinds)...), doubtfulNote(doubtful), lackingNote(ctx, fields, "checklists", "attachments", "subtasks")}
	}
	return result, nil
}

// sayingHowFar makes a search by text say how many tasks it looked through.
func sayingHowFar(ctx context.Context, result tool.Result, matches tasksearch.Matches) tool.Result {
	rows := result.Rows
	result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) {
		summary, err := rows(emit)
		switch searched := matches.Searched(); {
		case err != nil && searched == 0:
		case err != nil || summary.HasMore:
			tool.Notef(ctx, "Searched the text of %d tasks; later pages were not searched.", searched)
		default:
			tool.Notef(ctx, "Searched the text of %d tasks, up to the last that the other filters allow.", searched)
		}
		return summary, err
	}
	return result
}

// omissions names each kind of task that a query left out, with the argument that includes it.
func omissions(ctx context.Context, q tasksearch.Query, kinds []tasksearch.Omission) (parts []string) {
	for _, kind := range kinds {
		switch {
		case kind == tasksearch.Closed:
			parts = append(parts, unless(ctx, string(kind), "include_closed"))
		case kind == tasksearch.Subtasks:
			parts = append(parts, unless(ctx, string(kind), "subtasks"))
		case kind == tasksearch.Added && len(q.SpaceIDs)+len(q.FolderIDs) > 0:
			parts = append(parts, fmt.Sprintf("%s (%s, with only %s)", kind, tool.ArgWith(ctx, "include_timl", true), tool.Arg(ctx, "list_ids")))
		case kind == tasksearch.Added:
			parts = append(parts, unless(ctx, string(kind), "include_timl"))
		case q.ListID != "":
			parts = append(parts, archivedOnes(ctx, "tasks"))
		default:
			parts = append(parts, fmt.Sprintf("archived tasks and lists (%s with %s)", tool.Name(ctx, "clickup_task_list"), tool.ArgWith(ctx, "archived", true)))
		}
	}
	return parts
}

func doubtfulNote(tasks int) string {
	if tasks == 0 {
		return ""
	}
	return fmt.Sprintf("Counted as blocked: %s whose blockers could not be read.", count(tasks, "task"))
}

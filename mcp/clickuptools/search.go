package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// searchOptions is all of a search's arguments but its text. Its IncludeClosed hides that of the filters, which is off by default.
type searchOptions struct {
	inWorkspace
	Kinds []search.Kind `json:"kinds" cli:"kind,kinds" enum:"task,comment,doc" help:"Default all"`
	Limit int           `json:"limit" min:"1" help:"Default 20"`
	taskSelection
	IncludeClosed *bool `json:"include_closed" help:"Default true"`
}

type searchArgs struct {
	Query string `json:"query" required:"" help:"Any words or quoted phrases"`
	searchOptions
}

type searchCommandArgs struct {
	Query []string `json:"query" required:"" verbatim:"" cli:"<WORDS>" help:"Any words. Keep a phrase together as '\"two words\"'"`
	searchOptions
}

var searchAll = def[searchArgs]{
	Name: "clickup_search", Group: "task", Class: tool.Read, Command: "search",
	Description:    "Full-text search of tasks, comments and Docs for anything that mentions a word or phrase: ranked hits with snippets.",
	Columns:        "id,kind,custom_id?,task_id?,doc_id?,name,status?,place,snippet",
	CommandColumns: "id,kind,task_id?,doc_id?,name,place,snippet",
	CommandArgs: tool.ConvertFrom(func(_ context.Context, a searchCommandArgs) (searchArgs, error) {
		return searchArgs{strings.Join(a.Query, " "), a.searchOptions}, nil
	}),
	Prepare: func(ctx context.Context, c *call, a searchArgs) error {
		return c.openMirror(ctx, a.Workspace.text, a.Kinds...)
	},
	Run: func(ctx context.Context, c *call, a searchArgs) (tool.Result, error) {
		q, err := a.searchQuery(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		results, err := c.search(ctx, q)
		if err != nil {
			return tool.Result{}, err
		}
		if results.More {
			tool.Notef(ctx, "These are the best %d, and there are more: add words, or raise %s.", len(results.Hits), tool.Arg(ctx, "limit"))
		}
		return tool.RowsOf(results.Hits...)
	},
}

func (a searchArgs) searchQuery(ctx context.Context, c *call) (q search.Query, err error) {
	q = search.Query{Text: a.Query, Limit: a.Limit, SkipClosed: !*cmp.Or(a.IncludeClosed, new(true)), SkipSubtasks: !*cmp.Or(a.Subtasks, new(true))}
	if q.Filter, err = a.wholeQuery(ctx, c); err != nil {
		return q, err
	}
	// The name of each kind is that of the group of tools which read it.
	for _, kind := range []search.Kind{search.Task, search.Comment, search.Doc} {
		asked, hidden := slices.Contains(a.Kinds, kind), tool.GroupHidden(ctx, string(kind))
		switch {
		case asked && hidden:
			return q, fmt.Errorf("%w: you have no tools of the group %s, so that kind cannot be searched: leave it out of kinds", clickup.ErrForbidden, kind)
		case asked && kind == search.Doc && q.FiltersTasks() && len(a.Kinds) == 1:
			return q, fmt.Errorf("%w: Docs can be filtered only by space, folder or list: leave out the other filters", clickup.ErrInvalid)
		case asked || len(a.Kinds) == 0 && !hidden:
			q.Kinds = append(q.Kinds, kind)
		}
	}
	return q, q.Check()
}

// search reads the mirror if it can, and otherwise scans. It says what was not searched.
func (c *call) search(ctx context.Context, q search.Query) (search.Results, error) {
	m := c.mirror
	if m == nil {
		return c.scan(ctx, q, "To search every task, comment and Doc, build a mirror with "+syncCommand+" or `mcp serve --mirror`.")
	}
	tasks := q.Tasks()
	tasks.IncludeTIML = false // a mirror of some spaces is still of use, and says that it lacks the others
	holds, err := m.Holds(ctx, tasks)
	switch {
	case err != nil:
		return search.Results{}, err
	case m.Checked.IsZero() && !m.Offline:
		return c.scan(ctx, q, "The mirror is partial: its first sync has only begun ("+syncCommand+").")
	case !holds && !answersInPart(tasks):
		return c.scan(ctx, q, "The mirror was not used: it cannot filter by custom fields, nor search a place that "+syncCommand+" has not read.")
	}
	results, err := m.Search(ctx, q, c.names)
	if err == nil {
		c.noteMirror(ctx, len(m.Spaces) > 0 && (!holds || q.Filter.IncludeTIML), c.commentsNote(q), c.docsNote(ctx, q))
	}
	return results, err
}

func (c *call) commentsNote(q search.Query) string {
	switch unread := c.mirror.TasksWithUnreadComments; {
	case !q.Wants(search.Comment):
		return ""
	case !c.mirror.Comments:
		return "Comments were not searched: `clickup-cli sync --comments` adds them."
	case unread > 0:
		return "It is partial: the comments of " + count(unread, "task") + " are not read yet."
	}
	return ""
}

func (c *call) docsNote(ctx context.Context, q search.Query) string {
	switch checked := c.mirror.DocsChecked; {
	case !slices.Contains(q.Kinds, search.Doc):
		return ""
	case q.FiltersTasks():
		return "Docs were not searched, since some filters are for tasks."
	case checked.IsZero():
		return "It is partial: not all Docs are read yet."
	case c.now(ctx).Sub(checked) >= time.Minute:
		return fmt.Sprintf("Docs are as of %s; searching Docs alone (%s) checks them.", c.ago(ctx, checked), tool.Arg(ctx, "kinds"))
	}
	return ""
}

// scan searches the latest tasks in ClickUp itself, and says how far it got and then why.
func (c *call) scan(ctx context.Context, q search.Query, why string) (search.Results, error) {
	if !q.Wants(search.Task) {
		return search.Results{}, fmt.Errorf("%w: only a mirror can search comments and Docs. %s", clickup.ErrInvalid, why)
	}
	scanned, err := search.Scan(ctx, c.finder(), q, tool.MaxPages(ctx))
	if err != nil {
		return search.Results{}, err
	}
	reach := "Scanned all " + count(scanned.Tasks, "task") + when(q.FiltersTasks(), " that the filters allow")
	if !scanned.Whole {
		reach = "Partial: scanned only the " + count(scanned.Tasks, "most recently updated task")
	}
	if !scanned.Whole && scanned.Tasks > 0 {
		reach += ", back to " + c.clockTime(ctx, scanned.Oldest)
	}
	if scanned.Stopped != nil {
		reach += fmt.Sprintf(" (%v)", scanned.Stopped)
	}
	tool.Notef(ctx, "%s; no comments, Docs or archived lists. %s", reach, why)
	return scanned.Results, nil
}

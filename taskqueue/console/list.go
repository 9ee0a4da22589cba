package console

import (
	"context"
	"html/template"
	"net/url"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// listView is what the pages about one list share: its columns, its graph and its Trash.
type listView struct {
	View     string // which of the three it is
	Lists    []taskqueue.List
	List     taskqueue.ListDetail
	Filter   filter
	HasTrash bool
}

// filter is a search as the URL has it.
type filter struct {
	Text, AssigneeID, Label, TypeID string
}

// Set reports whether the filter leaves anything out.
func (f filter) Set() bool { return f != filter{} }

// Query returns the end of a URL that keeps the list and the filter.
func (view listView) Query() template.URL { return template.URL(view.values().Encode()) }

func (view listView) values() url.Values {
	values := url.Values{"list": {view.List.ID}}
	f := view.Filter
	for name, value := range map[string]string{"q": f.Text, "assignee": f.AssigneeID, "label": f.Label, "type": f.TypeID} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values
}

func (view listView) taskQuery() taskqueue.TaskQuery {
	f := view.Filter
	return taskqueue.TaskQuery{ListID: view.List.ID, Text: f.Text, AssigneeID: f.AssigneeID, Label: f.Label, TypeID: f.TypeID}
}

// listView reads the list that the URL names by id, key or name. Its List is empty if the person can see none.
func (v *visit) listView(ctx context.Context, name string) (view listView, err error) {
	view = listView{View: name, HasTrash: v.Admin != nil, Filter: filter{v.value("q"), v.value("assignee"), v.value("label"), v.value("type")}}
	if view.Lists, err = v.reads.Lists(ctx); err != nil || len(view.Lists) == 0 {
		return view, err
	}
	list, err := v.chosenList(ctx, view.Lists)
	if err == nil {
		view.List, err = v.reads.List(ctx, list.ID)
	}
	return view, err
}

// chosenList is, unless the URL names one, the list that was last worked on, or else the first.
func (v *visit) chosenList(ctx context.Context, lists []taskqueue.List) (taskqueue.List, error) {
	if name := v.value("list"); name != "" {
		return plan.FindList(ctx, v.reads, name)
	}
	query := journal.Query{ListIDs: nowView{AllLists: lists}.listIDs(), Limit: 1}
	latest, err := v.console.Journal.Attempts(ctx, query)
	ids := each.Of(latest, func(a journal.Attempt) string { return a.ListID })
	if err == nil && v.metered != nil {
		var active []taskqueue.ActiveList
		active, err = v.metered.ActiveLists(ctx)
		ids = append(ids, each.Of(active, func(a taskqueue.ActiveList) string { return a.ID })...)
	}
	for _, id := range ids {
		if i := slices.IndexFunc(lists, func(list taskqueue.List) bool { return list.ID == id }); i >= 0 {
			return lists[i], err
		}
	}
	return lists[0], err
}

func (view listView) page(template string, data any) page {
	if view.List.ID == "" {
		return page{Title: "Board", Section: "board", Template: "no-lists"}
	}
	return page{Title: view.List.Name, Section: "board", Template: template, Data: data}
}

// browse gives the newest tasks first if the board can, and otherwise the oldest.
func (v *visit) browse(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	if browser, ok := v.reads.(taskqueue.Browser); ok {
		return browser.Browse(ctx, query)
	}
	return v.reads.Tasks(ctx, query)
}

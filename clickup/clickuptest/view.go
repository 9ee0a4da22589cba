package clickuptest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

func viewRoutes() routes {
	r := routes{
		"GET /v2/view/{view}":          func(c *call) any { return keyed("view", c.view()) },
		"PUT /v2/view/{view}":          updateView,
		"DELETE /v2/view/{view}":       deleteView,
		"GET /v2/view/{view}/task":     getViewTasks,
		"GET /v2/view/{view}/comment":  getComments,
		"POST /v2/view/{view}/comment": createComment,
	}
	for _, kind := range []string{"team", "space", "folder", "list"} {
		path := " /v2/" + kind + "/{" + kind + "}/view"
		r["GET"+path], r["POST"+path] = getViews, createView
	}
	return r
}

type view struct {
	ID      string    `json:"id"`
	Parent  parentRef `json:"parent"`
	Created millis    `json:"date_created"`
	Creator int64     `json:"creator"`
	viewSettings
	in      *place
	builtIn bool
}

// viewSettings is what a create or update sends. The blocks are kept as they come.
type viewSettings struct {
	Name        string          `json:"name"`
	Type        string          `json:"type"`
	Grouping    json.RawMessage `json:"grouping"`
	Divide      json.RawMessage `json:"divide"`
	Sorting     json.RawMessage `json:"sorting"`
	Filters     json.RawMessage `json:"filters"`
	Columns     json.RawMessage `json:"columns"`
	TeamSidebar json.RawMessage `json:"team_sidebar"`
	Settings    json.RawMessage `json:"settings"`
}

const defaultViewSettings = `{
	"grouping": {"field": "status", "dir": 1, "collapsed": [], "ignore": false},
	"divide": {"field": null, "dir": null, "collapsed": []},
	"sorting": {"fields": []},
	"filters": {"op": "AND", "fields": [], "search": "", "show_closed": false},
	"columns": {"fields": []},
	"team_sidebar": {"assignees": [], "assigned_comments": false, "unassigned_tasks": false},
	"settings": {"show_task_locations": false, "show_subtasks": 3, "show_subtask_parent_names": false,
		"show_closed_subtasks": false, "show_assignees": true, "show_images": true, "collapse_empty_columns": null,
		"me_comments": true, "me_subtasks": true, "me_checklists": true}}`

// sentSettings is a whole view: a block that was left out goes back to its default.
func (c *call) sentSettings() viewSettings {
	settings := parse[viewSettings]([]byte(defaultViewSettings))
	unmarshal(c.body, &settings)
	demandName("View", settings.Name)
	if settings.Type == "chat" {
		settings.Type = "conversation"
	}
	types := "list board calendar table timeline workload activity map conversation gantt form doc"
	demand(slices.Contains(strings.Fields(types), settings.Type), "View type invalid")
	return settings
}

func (c *call) view() *view {
	if parts := strings.Split(c.params["view"], "-"); len(parts) == 3 {
		if in := find(c.places(), func(p *place) bool { return p.id == parts[1] }); in != nil {
			c.builtInViews(in)
		}
	}
	_, v := owned(c, "View", func(ws *workspace) *view {
		return find(ws.views, func(v *view) bool { return v.ID == c.params["view"] && c.seesObject(v.ID, v.in) })
	})
	return v
}

func getViews(c *call) any {
	in := c.place()
	var builtIn map[string]*view
	if in.kind != kindWorkspace { // whose are known only from their URLs
		builtIn = c.builtInViews(in)
	}
	return struct {
		Views    []*view          `json:"views"`
		Required map[string]*view `json:"required_views,omitempty"`
	}{where(in.ws.views, func(v *view) bool { return v.in == in && !v.builtIn && c.seesObject(v.ID, in) }), builtIn}
}

// builtInViews returns the views that every place has, by type. They are made when first wanted.
func (c *call) builtInViews(in *place) map[string]*view {
	parent := parentRef{in.id, in.kind}
	if in.kind == kindWorkspace {
		parent.Type = kindEverything
	}
	views := map[string]*view{"calendar": nil}
	for i, name := range []string{"List", "Board"} {
		id := fmt.Sprintf("%d-%s-%d", parent.Type, in.id, i+1)
		v := find(in.ws.views, func(v *view) bool { return v.ID == id })
		if v == nil {
			v = &view{ID: id, Parent: parent, Created: c.now, Creator: c.user.ID, in: in, builtIn: true}
			v.viewSettings = parse[viewSettings]([]byte(defaultViewSettings))
			v.Name, v.Type = name, strings.ToLower(name)
			in.ws.views = append(in.ws.views, v)
		}
		views[strings.ToLower(name)] = v
	}
	return views
}

func createView(c *call) any {
	in := c.place()
	v := &view{Parent: parentRef{in.id, in.kind}, Created: c.now, Creator: c.user.ID, viewSettings: c.sentSettings(), in: in}
	if in.kind == kindWorkspace {
		v.Parent.Type = kindEverything
	}
	v.ID = "3v1ew-" + itoa(100+c.next("view"))
	in.ws.views = append(in.ws.views, v)
	return keyed("view", v)
}

func updateView(c *call) any {
	v := c.view()
	v.viewSettings = c.sentSettings()
	return keyed("view", v)
}

func deleteView(c *call) any {
	v := c.view()
	demand(!v.builtIn, "A required view cannot be deleted")
	v.in.ws.views = without(v.in.ws.views, v)
	return done{}
}

// getViewTasks applies the view's search and show_closed, but not its filters on fields. Its rows have no description.
func getViewTasks(c *call) any {
	v := c.view()
	filters := parse[struct {
		Search     string
		ShowClosed bool `json:"show_closed"`
	}](v.Filters)
	here := func(l *list) bool { return l.within(v.in.id) }
	page := c.taskPage(v.in.ws, v.in.ws.tasks, taskFilter{func(t *task) bool {
		return (here(t.list) || slices.ContainsFunc(t.alsoIn, here)) && !t.archived && t.parent == nil &&
			(filters.ShowClosed || t.status.Type != "closed") && strings.Contains(strings.ToLower(t.name), strings.ToLower(filters.Search))
	}})
	for i := range page.Tasks {
		row := &page.Tasks[i]
		row.Description, row.TextContent, row.Markdown = nil, nil, nil
	}
	return page
}

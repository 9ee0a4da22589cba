package clickup

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/clickcrew/clickcrew/pagination"
)

// ViewService reads and writes views.
type ViewService struct{ c *Client }

// View is a saved way to look at tasks, or a page such as a form or a chat.
type View struct {
	Raw
	ViewLayout
	ID          string `json:"id"`
	Name        string `json:"name"`
	Type        string `json:"type"`
	Parent      Parent `json:"parent"`
	Visibility  string `json:"visibility"`
	Protected   bool   `json:"protected"`
	CreatorID   int64  `json:"creator"`
	DateCreated Time   `json:"date_created"`
	// BuiltIn is set by [ViewService.List] on the views that every space, folder and list has.
	BuiltIn bool `json:"-"`
}

// List returns the views at one level of the hierarchy: those that people saved, then the built-in ones, such as List and Board.
//
// ClickUp operations: GetTeamViews, GetSpaceViews, GetFolderViews, GetListViews.
func (s ViewService) List(ctx context.Context, in Location) ([]View, error) {
	// ClickUp's reference wraps each view in an object of its own; other clients read them bare.
	type listed struct {
		View
		Wrapped *View `json:"view"`
	}
	reply, err := fetch[struct {
		Saved   []listed          `json:"views"`
		BuiltIn map[string]listed `json:"required_views"` // by type, and null for one that is not in use
	}](ctx, s.c.get(in.path("view"), in.id).with("views"))
	var views []View
	for _, item := range reply.Saved {
		views = append(views, *cmp.Or(item.Wrapped, &item.View))
	}
	for _, kind := range slices.Sorted(maps.Keys(reply.BuiltIn)) {
		item := reply.BuiltIn[kind]
		view := *cmp.Or(item.Wrapped, &item.View)
		view.BuiltIn = true
		if view.ID != "" && !slices.ContainsFunc(views, func(v View) bool { return v.ID == view.ID }) {
			views = append(views, view)
		}
	}
	return views, err
}

// Get returns a view.
//
// ClickUp operation: GetView.
func (s ViewService) Get(ctx context.Context, viewID string) (View, error) {
	return fetch[View](ctx, s.c.get("/v2/view/{view_id}", viewID).under("view"))
}

// Tasks lists the tasks that a view shows, without their descriptions or checklists.
//
// ClickUp operation: GetViewTasks.
func (s ViewService) Tasks(viewID string) pagination.Pager[Task] {
	return taskPages(s.c.get("/v2/view/{view_id}/task", viewID))
}

// ViewCreate is a view to create. Name and Type are required.
type ViewCreate struct {
	Name string `json:"name"`
	Type string `json:"type"` // such as list, board, calendar, table, gantt or conversation
	ViewLayout
}

// defaultView has every key that ClickUp requires of a layout.
const defaultView = `{
	"grouping": {"field": "status", "dir": 1, "collapsed": [], "ignore": false},
	"divide": {"field": null, "dir": null, "collapsed": []},
	"sorting": {"fields": []},
	"filters": {"op": "AND", "fields": [], "search": "", "show_closed": false},
	"columns": {"fields": []},
	"team_sidebar": {"assignees": [], "assigned_comments": false, "unassigned_tasks": false},
	"settings": {
		"show_task_locations": false, "show_subtasks": 3, "show_subtask_parent_names": false,
		"show_closed_subtasks": false, "show_assignees": true, "show_images": true,
		"collapse_empty_columns": null, "me_comments": true, "me_subtasks": true, "me_checklists": true
	}
}`

// Create adds a view at one level of the hierarchy.
//
// ClickUp operations: CreateTeamView, CreateSpaceView, CreateFolderView, CreateListView.
func (s ViewService) Create(ctx context.Context, in Location, view ViewCreate) (View, error) {
	r := s.c.post(in.path("view"), in.id).needs("name", view.Name).needs("type", view.Type).body(view)
	return fetch[View](ctx, r.body(overlay([]byte(defaultView), r.payload)).under("view"))
}

// ViewUpdate is a change to a view. Within the layout too, only what is set changes.
type ViewUpdate struct {
	Name   Optional[string] `json:"name,omitzero"`
	Type   Optional[string] `json:"type,omitzero"`
	Parent Parent           `json:"parent,omitzero"`
	ViewLayout
}

// Update changes what update sets. ClickUp replaces the whole view, so it is read first
// and written back with the change, settings unknown to this package included.
//
// ClickUp operation: UpdateView.
func (s ViewService) Update(ctx context.Context, viewID string, update ViewUpdate) (View, error) {
	r := s.c.put("/v2/view/{view_id}", viewID).changes(update)
	if r.err != nil {
		return View{}, r.err
	}
	now, err := fetch[map[string]json.RawMessage](ctx, s.c.get("/v2/view/{view_id}", viewID).under("view"))
	if err != nil {
		return View{}, err
	}
	writable := []string{"name", "type", "parent", "grouping", "divide", "sorting", "filters", "columns", "team_sidebar", "settings"}
	maps.DeleteFunc(now, func(key string, value json.RawMessage) bool { return value == nil || !slices.Contains(writable, key) })
	kept := overlay([]byte(defaultView), r.body(now).payload)
	view, err := fetch[View](ctx, r.body(overlay(kept, r.payload)).under("view"))
	if err != nil {
		return view, err
	}
	return view, applied{"type": shows(update.Type, view.Type)}.check("view", viewID, view.Raw)
}

// overlay lays one JSON value over another: objects are merged key by key, and anything else is replaced.
func overlay(base, top json.RawMessage) json.RawMessage {
	var merged, changes map[string]json.RawMessage
	if json.Unmarshal(base, &merged) != nil || json.Unmarshal(top, &changes) != nil || merged == nil || changes == nil {
		return top
	}
	for key, value := range changes {
		merged[key] = overlay(merged[key], value)
	}
	data, _ := json.Marshal(merged) // every part has just been parsed
	return data
}

// Delete deletes a view.
//
// ClickUp operation: DeleteView.
func (s ViewService) Delete(ctx context.Context, viewID string) error {
	return s.c.delete("/v2/view/{view_id}", viewID).do(ctx)
}

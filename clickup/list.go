package clickup

import (
	"context"
	"fmt"
	"slices"
)

// ListService reads and writes lists.
type ListService struct{ c *Client }

// List holds tasks.
type List struct {
	Raw
	ID               string    `json:"id"`
	Name             string    `json:"name"`
	Content          string    `json:"content"`
	OrderIndex       float64   `json:"orderindex"`
	Color            ListColor `json:"status"`
	Priority         Priority  `json:"priority"`
	Assignee         User      `json:"assignee"`
	TaskCount        int       `json:"task_count"`
	StartDate        Time      `json:"start_date"`
	DueDate          Time      `json:"due_date"`
	Folder           Container `json:"folder"`
	Space            Container `json:"space"`
	Archived         bool      `json:"archived"`
	Deleted          bool      `json:"deleted"`
	OverrideStatuses bool      `json:"override_statuses"`
	Statuses         []Status  `json:"statuses"` // listings may leave these out; Get has them
	InboundAddress   string    `json:"inbound_address"`
	PermissionLevel  string    `json:"permission_level"`
}

// ListColor is the colour of a list, which the API calls its status.
type ListColor struct {
	Name  string `json:"status"`
	Color string `json:"color"`
}

// Status is a state that a task can be in.
type Status struct {
	ID         string     `json:"id"`
	Name       string     `json:"status"`
	Type       StatusType `json:"type"`
	Color      string     `json:"color"`
	OrderIndex float64    `json:"orderindex"`
}

// StatusType is the group that a status is in.
type StatusType string

// The status types, in board order.
const (
	StatusOpen      StatusType = "open"
	StatusUnstarted StatusType = "unstarted"
	StatusCustom    StatusType = "custom"
	StatusDone      StatusType = "done"
	StatusClosed    StatusType = "closed"
)

// List returns the lists of a folder, or those of a space that are in no folder.
//
// ClickUp operations: GetLists, GetFolderlessLists.
func (s ListService) List(ctx context.Context, in Location, which Listing) ([]List, error) {
	return fetch[[]List](ctx, s.c.get(in.path("list"), in.id).fail(in.mustBe("folder", "space")).query(which).under("lists"))
}

// Get returns a list with its statuses. ClickUp goes on serving a deleted list, which is returned with [ErrNotFound].
//
// ClickUp operation: GetList.
func (s ListService) Get(ctx context.Context, listID string) (List, error) {
	list, err := fetch[List](ctx, s.c.get("/v2/list/{list_id}", listID))
	if err == nil && list.Deleted {
		err = fmt.Errorf("list %s (%q) was deleted: %w", listID, list.Name, ErrNotFound)
	}
	return list, err
}

// ListCreate is a list to create. Only Name is required.
type ListCreate struct {
	Name        string   `json:"name"`
	Content     string   `json:"content,omitzero"`
	Markdown    string   `json:"markdown_content,omitzero"` // in place of Content
	DueDate     Time     `json:"due_date,omitzero"`
	DueDateTime bool     `json:"due_date_time,omitzero"`
	Priority    Priority `json:"priority,omitzero"`
	Assignee    int64    `json:"assignee,omitzero"`
	Color       string   `json:"status,omitzero"`
}

// Create adds a list to a folder or a space.
//
// ClickUp operations: CreateList, CreateFolderlessList.
func (s ListService) Create(ctx context.Context, in Location, list ListCreate) (List, error) {
	r := s.c.post(in.path("list"), in.id).fail(in.mustBe("folder", "space")).fail(list.Priority.check())
	made, err := fetch[List](ctx, r.needs("name", list.Name).fail(oneText(list.Content, list.Markdown)).body(list))
	if err != nil {
		return made, err
	}
	return made, applied{
		"due_date": showsDate(given(list.DueDate), list.DueDateTime, made.DueDate),
		"priority": shows(given(list.Priority), made.Priority),
		"assignee": shows(given(list.Assignee), made.Assignee.ID),
		"status":   list.Color == "" || made.Color != ListColor{},
	}.check("new list", made.ID, made.Raw)
}

// ListUpdate is a change to a list. A list cannot be moved.
type ListUpdate struct {
	Name        Optional[string]   `json:"name,omitzero"`
	Content     Optional[string]   `json:"content,omitzero"`
	Markdown    Optional[string]   `json:"markdown_content,omitzero"` // in place of Content
	DueDate     Optional[Time]     `json:"due_date,omitzero" null:"clears"`
	DueDateTime bool               `json:"due_date_time,omitzero"`
	Priority    Optional[Priority] `json:"priority,omitzero" null:"clears"`
	Assignee    Optional[int64]    `json:"assignee,omitzero" null:"clears"`
	Color       Optional[string]   `json:"status,omitzero"`
	UnsetColor  bool               `json:"unset_status,omitzero"`
}

// Update changes what update sets. ClickUp wants the name, so without one the list is read first.
//
// ClickUp operation: UpdateList.
func (s ListService) Update(ctx context.Context, listID string, update ListUpdate) (List, error) {
	r := s.c.put("/v2/list/{list_id}", listID).changes(update).fail(update.Priority.value.check())
	r = r.fail(oneText(update.Content.value, update.Markdown.value))
	if r.err == nil && update.Name.IsZero() {
		now, err := s.Get(ctx, listID)
		if err != nil {
			return List{}, err
		}
		update.Name = Set(now.Name)
	}
	list, err := fetch[List](ctx, r.body(update))
	if err != nil {
		return list, err
	}
	return list, applied{
		"due_date": showsDate(update.DueDate, update.DueDateTime, list.DueDate),
		"priority": shows(update.Priority, list.Priority),
		"assignee": shows(update.Assignee, list.Assignee.ID),
		"status":   update.Color.value == "" || list.Color != ListColor{},
	}.check("list", listID, list.Raw)
}

// Delete deletes a list and its tasks.
//
// ClickUp operation: DeleteList.
func (s ListService) Delete(ctx context.Context, listID string) error {
	return s.c.delete("/v2/list/{list_id}", listID).do(ctx)
}

// Members returns the people with access to a list.
//
// ClickUp operation: GetListMembers.
func (s ListService) Members(ctx context.Context, listID string) ([]User, error) {
	return fetch[[]User](ctx, s.c.get("/v2/list/{list_id}/member", listID).under("members"))
}

// AddTask shows a task in one more list. The task is then read back, because ClickUp
// answers OK and does nothing while its Tasks in Multiple Lists ClickApp is off.
//
// ClickUp operation: AddTaskToList.
func (s ListService) AddTask(ctx context.Context, listID string, task TaskRef) error {
	if err := s.c.post("/v2/list/{list_id}/task/{task_id}", listID, task).nativeOnly().do(ctx); err != nil {
		return err
	}
	now, err := s.c.Tasks.Get(ctx, task, TaskOptions{})
	if err != nil {
		return fmt.Errorf("ClickUp accepted task %s into list %s, but reading it back to check failed: %w", task, listID, err)
	}
	if !now.isIn(listID) {
		return fmt.Errorf("%w: task %s is not in list %s; turn on the Tasks in Multiple Lists ClickApp, or move the task", ErrIgnored, task, listID)
	}
	return nil
}

func (t Task) isIn(listID string) bool {
	return t.List.ID == listID || slices.ContainsFunc(t.Locations, func(c Container) bool { return c.ID == listID })
}

// RemoveTask takes a task out of a list that is not its home. The task is
// read first, so that the wrong list is an error and not a silent success.
//
// ClickUp operation: RemoveTaskFromList.
func (s ListService) RemoveTask(ctx context.Context, listID string, task TaskRef) error {
	r := s.c.delete("/v2/list/{list_id}/task/{task_id}", listID, task).nativeOnly()
	if r.err != nil {
		return r.err
	}
	switch now, err := s.c.Tasks.Get(ctx, task, TaskOptions{}); {
	case err != nil:
		return err
	case now.List.ID == listID:
		return invalidf("list %s is the home of task %s: move or delete the task instead", listID, task)
	case !now.isIn(listID):
		return invalidf("task %s is not in list %s, so nothing was removed", task, listID)
	}
	return r.do(ctx)
}

package clickup

import (
	"cmp"
	"context"
	"slices"
)

// TaskService reads and writes tasks.
type TaskService struct{ c *Client }

// Task is a task or a subtask.
type Task struct {
	Raw
	ID       string `json:"id"`
	CustomID string `json:"custom_id"` // often still empty in the reply to a create
	TypeID   int64  `json:"custom_item_id"`
	Name     string `json:"name"`
	// Description and TextContent drop links, images and formatting. To edit
	// a description, ask for Markdown and write that back.
	Description     string       `json:"description"`
	TextContent     string       `json:"text_content"`
	Markdown        string       `json:"markdown_description"`
	Status          Status       `json:"status"`
	Priority        Priority     `json:"priority"`
	OrderIndex      string       `json:"orderindex"` // a decimal too long for a float
	Archived        bool         `json:"archived"`
	DateCreated     Time         `json:"date_created"`
	DateUpdated     Time         `json:"date_updated"`
	DateClosed      Time         `json:"date_closed"`
	DateDone        Time         `json:"date_done"`
	StartDate       Time         `json:"start_date"`
	DueDate         Time         `json:"due_date"`
	Points          float64      `json:"points"`
	TimeEstimate    Duration     `json:"time_estimate"`
	TimeSpent       Duration     `json:"time_spent"`
	Creator         User         `json:"creator"`
	Assignees       []User       `json:"assignees"`
	GroupAssignees  []Group      `json:"group_assignees"`
	Watchers        []User       `json:"watchers"`
	Tags            []Tag        `json:"tags"`
	Checklists      []Checklist  `json:"checklists"` // only from Get: a listing always has none
	CustomFields    []Field      `json:"custom_fields"`
	Attachments     []Attachment `json:"attachments"` // only from Get
	Parent          string       `json:"parent"`
	TopLevelParent  string       `json:"top_level_parent"`
	Subtasks        []Task       `json:"subtasks"` // with [TaskOptions.Subtasks]
	Dependencies    []Dependency `json:"dependencies"`
	Links           []TaskLink   `json:"linked_tasks"`
	List            Container    `json:"list"`
	Locations       []Container  `json:"locations"` // the other lists that show it
	Folder          Container    `json:"folder"`
	Space           Container    `json:"space"`
	WorkspaceID     string       `json:"team_id"`
	URL             string       `json:"url"`
	PermissionLevel string       `json:"permission_level"`
}

// Ref names the task in a request.
func (t Task) Ref() TaskRef { return TaskID(t.ID) }

// Finished reports whether the task's status is of the type done or closed.
func (t Task) Finished() bool { return t.Status.Type == StatusDone || t.Status.Type == StatusClosed }

// AssigneeNames returns the names of the people, and then of the groups, that the task is assigned to.
func (t Task) AssigneeNames() []string {
	var names []string
	for _, person := range t.Assignees {
		names = append(names, person.DisplayName())
	}
	for _, group := range t.GroupAssignees {
		names = append(names, cmp.Or(group.Name, group.ID))
	}
	return names
}

// TaskOptions asks for more of a task.
type TaskOptions struct {
	Subtasks     bool          `url:"include_subtasks"`
	Markdown     bool          `url:"include_markdown_description"`
	CustomFields []FieldFilter `url:"custom_fields,json"`
}

// Get returns a task.
//
// ClickUp operation: GetTask.
func (s TaskService) Get(ctx context.Context, task TaskRef, opts TaskOptions) (Task, error) {
	return fetch[Task](ctx, s.c.get("/v2/task/{task_id}", task).fail(checkFilters(opts.CustomFields)).query(opts))
}

// Delete deletes a task and its subtasks.
//
// ClickUp operation: DeleteTask.
func (s TaskService) Delete(ctx context.Context, task TaskRef) error {
	return s.c.delete("/v2/task/{task_id}", task).do(ctx)
}

// Members returns the people with access to a task.
//
// ClickUp operation: GetTaskMembers.
func (s TaskService) Members(ctx context.Context, task TaskRef) ([]User, error) {
	return fetch[[]User](ctx, s.c.get("/v2/task/{task_id}/member", task).nativeOnly().under("members"))
}

// Merge merges the sources into a task, after which they no longer exist.
//
// ClickUp operation: mergeTasks.
func (s TaskService) Merge(ctx context.Context, into TaskRef, sources ...TaskRef) error {
	r := s.c.post("/v2/task/{task_id}/merge", into).about(sources...).nativeOnly()
	if len(sources) == 0 || slices.Contains(sources, into) {
		r = r.fail(invalidf("give at least one task to merge, other than the one that stays"))
	}
	return r.body(map[string][]TaskRef{"source_task_ids": sources}).do(ctx)
}

// TaskMove says what becomes of a task's status and fields in its new list.
type TaskMove struct {
	MoveCustomFields bool     `json:"move_custom_fields,omitzero"`
	CustomFieldIDs   []string `json:"custom_fields_to_move,omitempty"`
	// Statuses is needed when the new list lacks the task's status.
	Statuses []StatusMapping `json:"status_mappings,omitempty"`
}

// StatusMapping turns one status into another, by their ids.
type StatusMapping struct {
	From string `json:"source_status_id"`
	To   string `json:"destination_status_id"`
}

// Move gives a task a new home list.
//
// ClickUp operation: moveTask.
func (s TaskService) Move(ctx context.Context, workspaceID string, task TaskRef, listID string, move TaskMove) error {
	return s.c.put("/v3/workspaces/{workspace_id}/tasks/{task_id}/home_list/{list_id}", workspaceID, task, listID).nativeOnly().body(move).do(ctx)
}

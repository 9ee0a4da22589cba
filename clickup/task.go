package clickup

import (
	"context"

	"github.com/clickcrew/clickcrew/pagination"
)

// TaskService reads and writes tasks.
type TaskService struct{ c *Client }

// Task is a task or a subtask.
type Task struct {
	Raw
	ID           string   `json:"id"`
	CustomID     string   `json:"custom_id"`
	Name         string   `json:"name"`
	DueDate      Time     `json:"due_date"`
	TimeEstimate Duration `json:"time_estimate"`
}

// Ref names the task in a request.
func (t Task) Ref() TaskRef { return TaskID(t.ID) }

// TaskQuery selects the tasks of a list.
type TaskQuery struct {
	Statuses      []string `url:"statuses[]"`
	IncludeClosed bool     `url:"include_closed"`
}

// List lists the tasks of a list, 100 to a page.
//
// ClickUp operation: GetTasks.
func (s TaskService) List(listID string, query TaskQuery) pagination.Pager[Task] {
	return taskPages(s.c.get("/v2/list/{list_id}/task", listID).query(query))
}

// TaskOptions asks for more of a task.
type TaskOptions struct {
	Subtasks bool `url:"include_subtasks"`
	Markdown bool `url:"include_markdown_description"`
}

// Get returns a task.
//
// ClickUp operation: GetTask.
func (s TaskService) Get(ctx context.Context, task TaskRef, opts TaskOptions) (Task, error) {
	return fetch[Task](ctx, s.c.get("/v2/task/{task_id}", task).query(opts))
}

// TaskCreate is a task to create. Only Name is required.
type TaskCreate struct {
	Name    string `json:"name"`
	DueDate Time   `json:"due_date,omitzero"`
}

// Create adds a task to a list.
//
// ClickUp operation: CreateTask.
func (s TaskService) Create(ctx context.Context, listID string, task TaskCreate) (Task, error) {
	return fetch[Task](ctx, s.c.post("/v2/list/{list_id}/task", listID).body(task))
}

// TaskUpdate is a change to a task.
type TaskUpdate struct {
	Name      Optional[string] `json:"name,omitzero"`
	DueDate   Optional[Time]   `json:"due_date,omitzero"`
	Assignees Change[int64]    `json:"assignees,omitzero"`
}

// Update changes what update sets, and nothing else.
//
// ClickUp operation: UpdateTask.
func (s TaskService) Update(ctx context.Context, task TaskRef, update TaskUpdate) (Task, error) {
	return fetch[Task](ctx, s.c.put("/v2/task/{task_id}", task).changes(update))
}

// Delete deletes a task and its subtasks.
//
// ClickUp operation: DeleteTask.
func (s TaskService) Delete(ctx context.Context, task TaskRef) error {
	return s.c.delete("/v2/task/{task_id}", task).do(ctx)
}

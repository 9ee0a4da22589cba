package clickup

import (
	"context"
)

// Dependency says that one task waits on another. The same row appears on both.
type Dependency struct {
	TaskID      string `json:"task_id"`
	DependsOn   string `json:"depends_on"`
	UserID      int64  `json:"userid"`
	DateCreated Time   `json:"date_created"`
}

// TaskLink relates two tasks without ordering them. The same row appears on both.
type TaskLink struct {
	TaskID      string `json:"task_id"`
	LinkID      string `json:"link_id"`
	UserID      int64  `json:"userid"`
	DateCreated Time   `json:"date_created"`
}

// WaitsOn returns the ids of the tasks that block t, finished or not.
func (t Task) WaitsOn() []string {
	var ids []string
	for _, d := range t.Dependencies {
		if d.TaskID == t.ID {
			ids = append(ids, d.DependsOn)
		}
	}
	return ids
}

// Blocks returns the ids of the tasks that wait on t.
func (t Task) Blocks() []string {
	var ids []string
	for _, d := range t.Dependencies {
		if d.DependsOn == t.ID {
			ids = append(ids, d.TaskID)
		}
	}
	return ids
}

// Relation is one side of a dependency: make it with [DependsOn] or [DependencyOf].
type Relation struct {
	key   string
	other TaskRef
}

// DependsOn says that a task waits on blocker.
func DependsOn(blocker TaskRef) Relation { return Relation{"depends_on", blocker} }

// DependencyOf says that a task blocks waiter.
func DependencyOf(waiter TaskRef) Relation { return Relation{"dependency_of", waiter} }

// AddDependency makes one task wait on another.
//
// ClickUp operation: AddDependency.
func (s TaskService) AddDependency(ctx context.Context, task TaskRef, rel Relation) error {
	return s.c.post("/v2/task/{task_id}/dependency", task).about(rel.other).body(map[string]TaskRef{rel.key: rel.other}).do(ctx)
}

// RemoveDependency undoes [TaskService.AddDependency].
//
// ClickUp operation: DeleteDependency.
func (s TaskService) RemoveDependency(ctx context.Context, task TaskRef, rel Relation) error {
	return s.c.delete("/v2/task/{task_id}/dependency", task).about(rel.other).param(rel.key, rel.other.id).do(ctx)
}

// Link links two tasks, and returns the first.
//
// ClickUp operation: AddTaskLink.
func (s TaskService) Link(ctx context.Context, task, other TaskRef) (Task, error) {
	return fetch[Task](ctx, s.c.post("/v2/task/{task_id}/link/{links_to}", task, other).under("task"))
}

// Unlink undoes [TaskService.Link].
//
// ClickUp operation: DeleteTaskLink.
func (s TaskService) Unlink(ctx context.Context, task, other TaskRef) (Task, error) {
	return fetch[Task](ctx, s.c.delete("/v2/task/{task_id}/link/{links_to}", task, other).under("task"))
}

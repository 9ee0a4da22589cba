package clickup

import (
	"slices"
	"strings"
)

// TaskRef names a task in a request: by ClickUp's own id, or by a custom id such as ENG-12.
type TaskRef struct {
	id          string
	workspaceID string
	custom      bool
}

// TaskID names a task by ClickUp's own id.
func TaskID(id string) TaskRef { return TaskRef{id: id} }

// CustomTaskID names a task by its custom id, which means something only within a workspace.
func CustomTaskID(workspaceID, id string) TaskRef {
	return TaskRef{id: id, workspaceID: workspaceID, custom: true}
}

// IsCustom reports whether the id is a custom one.
func (r TaskRef) IsCustom() bool { return r.custom }

// String returns the id.
func (r TaskRef) String() string { return r.id }

// MarshalText writes the id.
func (r TaskRef) MarshalText() ([]byte, error) { return []byte(r.id), nil }

// UnmarshalText reads ClickUp's own id. A custom id does not survive as text, which lacks its workspace.
func (r *TaskRef) UnmarshalText(text []byte) error {
	*r = TaskID(string(text))
	return nil
}

// about notes the tasks that a request names. ClickUp has one switch that makes it read
// every task id of a request as a custom id, so the two styles cannot be mixed.
func (r request) about(tasks ...TaskRef) request {
	for _, task := range tasks {
		switch first := r.task; {
		case strings.TrimSpace(task.id) == "":
			return r.fail(invalidf("a task id cannot be empty: give a real one"))
		case task.custom && task.workspaceID == "":
			return r.fail(invalidf("the custom task id %q needs a workspace id", task.id))
		case first.id == "":
			r.task = task
		case first.workspaceID != task.workspaceID:
			return r.fail(invalidf("%q and %q cannot go in one request: give ClickUp's own id for both, or custom ids of one workspace", first.id, task.id))
		}
		r = r.naming("task", task.id)
	}
	if r.task.custom {
		return r.param("custom_task_ids", "true").param("team_id", r.task.workspaceID)
	}
	return r
}

// aboutAny is about for tasks that may be left out.
func (r request) aboutAny(tasks ...TaskRef) request {
	return r.about(slices.DeleteFunc(tasks, func(task TaskRef) bool { return task == TaskRef{} })...)
}

// nativeOnly marks an endpoint that has no switch for custom ids, and would look for the wrong task.
func (r request) nativeOnly() request {
	if r.task.custom {
		return r.fail(invalidf("ClickUp takes no custom task id here: get the task %q and give its own id", r.task.id))
	}
	return r
}

package clickup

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

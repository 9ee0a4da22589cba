package clickup

import (
	"context"
	"time"
)

// TaskCreate is a task to create. Only Name is required.
type TaskCreate struct {
	Name           string   `json:"name"`
	Description    string   `json:"description,omitzero"`      // plain text
	Markdown       string   `json:"markdown_content,omitzero"` // in place of Description
	Status         string   `json:"status,omitzero"`           // the list's first, if empty
	Priority       Priority `json:"priority,omitzero"`
	TypeID         int64    `json:"custom_item_id,omitzero"`
	Assignees      []int64  `json:"assignees,omitempty"`
	GroupAssignees []string `json:"group_assignees,omitempty"`
	Tags           []string `json:"tags,omitempty"`
	DueDate        Time     `json:"due_date,omitzero"`
	// DueDateTime keeps the time of day. Without it ClickUp keeps only the day
	// on which DueDate falls in the user's time zone, so give noon there.
	DueDateTime         bool           `json:"due_date_time,omitzero"`
	StartDate           Time           `json:"start_date,omitzero"`
	StartDateTime       bool           `json:"start_date_time,omitzero"`
	TimeEstimate        Duration       `json:"time_estimate,omitzero"`
	Points              float64        `json:"points,omitzero"`
	Parent              TaskRef        `json:"parent,omitzero"` // must be in the same list
	LinksTo             TaskRef        `json:"links_to,omitzero"`
	CustomFields        []FieldSetting `json:"custom_fields,omitempty"`
	CheckRequiredFields bool           `json:"check_required_custom_fields,omitzero"`
	Archived            bool           `json:"archived,omitzero"`
	NotifyAll           bool           `json:"notify_all,omitzero"` // the creator too
}

// Create adds a task to a list. If ClickUp creates it but leaves out part of what was
// asked for, Create returns the task together with an [IgnoredError].
//
// ClickUp operation: CreateTask.
func (s TaskService) Create(ctx context.Context, listID string, task TaskCreate) (Task, error) {
	r := s.c.post("/v2/list/{list_id}/task", listID).needs("name", task.Name).aboutAny(task.Parent, task.LinksTo)
	var err error
	if task.CustomFields, err = collectSettings(task.CustomFields); err != nil {
		return Task{}, err
	}
	for _, field := range task.CustomFields {
		r = r.needs("a custom field's id", field.ID).fail(field.Value.check()).about(field.Value.tasks...)
	}
	made, err := fetch[Task](ctx, r.nativeOnly().fail(task.Priority.check()).fail(oneText(task.Description, task.Markdown)).body(task))
	if err != nil {
		return made, err
	}
	return made, task.appliedIn(made).check("task", made.ID, made.Raw)
}

func (c TaskCreate) appliedIn(t Task) applied {
	result := TaskUpdate{
		Status: given(c.Status), Priority: given(c.Priority), TypeID: given(c.TypeID), Parent: c.Parent,
		Assignees: Change[int64]{Add: c.Assignees}, GroupAssignees: Change[string]{Add: c.GroupAssignees},
		DueDate: given(c.DueDate), DueDateTime: c.DueDateTime, StartDate: given(c.StartDate), StartDateTime: c.StartDateTime,
		TimeEstimate: given(c.TimeEstimate), Points: given(c.Points), Archived: given(c.Archived),
	}.appliedIn(t)
	var tags, fields Change[string]
	for _, tag := range c.Tags {
		tags.Add = append(tags.Add, foldName(tag))
	}
	for _, field := range c.CustomFields {
		fields.Add = append(fields.Add, field.ID)
	}
	result["tags"] = showsChange(tags, t.Tags, func(tag Tag) string { return foldName(tag.Name) })
	result["custom_fields"] = showsChange(fields, t.CustomFields, func(f Field) string { return f.ID })
	return result
}

// TaskUpdate is a change to a task. Tags, custom fields and the list are not here because
// ClickUp ignores them in an update: see [TagService], [FieldService] and [TaskService.Move].
type TaskUpdate struct {
	Name           Optional[string]   `json:"name,omitzero"`
	Description    Optional[string]   `json:"description,omitzero"`      // null or empty clears it
	Markdown       Optional[string]   `json:"markdown_content,omitzero"` // in place of Description
	Status         Optional[string]   `json:"status,omitzero"`
	Priority       Optional[Priority] `json:"priority,omitzero" null:"clears"`
	TypeID         Optional[int64]    `json:"custom_item_id,omitzero" null:"clears"`
	Assignees      Change[int64]      `json:"assignees,omitzero"`
	GroupAssignees Change[string]     `json:"group_assignees,omitzero"`
	Watchers       Change[int64]      `json:"watchers,omitzero"`
	DueDate        Optional[Time]     `json:"due_date,omitzero" null:"clears"`
	DueDateTime    bool               `json:"due_date_time,omitzero"` // see [TaskCreate]
	StartDate      Optional[Time]     `json:"start_date,omitzero" null:"clears"`
	StartDateTime  bool               `json:"start_date_time,omitzero"`
	TimeEstimate   Optional[Duration] `json:"time_estimate,omitzero"` // null or zero clears it
	Points         Optional[float64]  `json:"points,omitzero"`
	// Parent moves a task under another, and into that one's list. ClickUp cannot take a parent away.
	Parent   TaskRef        `json:"parent,omitzero"`
	Archived Optional[bool] `json:"archived,omitzero"` // subtasks are not archived with it
}

// Update changes what update sets, and nothing else. If ClickUp leaves out part
// of it, Update returns the task together with an [IgnoredError].
//
// ClickUp operation: UpdateTask.
func (s TaskService) Update(ctx context.Context, task TaskRef, update TaskUpdate) (Task, error) {
	r := s.c.put("/v2/task/{task_id}", task).aboutAny(update.Parent).fail(update.Priority.value.check())
	r = r.fail(oneText(update.Description.value, update.Markdown.value))
	now, err := fetch[Task](ctx, r.changes(update.asClickUpClears()))
	if err != nil {
		return now, err
	}
	return now, update.appliedIn(now).check("task", task.id, now.Raw)
}

func (u TaskUpdate) asClickUpClears() TaskUpdate {
	clearsText := !u.Description.IsZero() || !u.Markdown.IsZero()
	u.Description, u.Markdown = given(u.Description.value), given(u.Markdown.value)
	if clearsText && u.Description.IsZero() && u.Markdown.IsZero() {
		u.Description = Set(" ") // an empty one is ignored
	}
	if u.TimeEstimate.isNull() {
		u.TimeEstimate = Set(Duration(0))
	}
	return u
}

func (u TaskUpdate) appliedIn(t Task) applied {
	return applied{
		"status":          u.Status.IsZero() || foldName(u.Status.value) == foldName(t.Status.Name),
		"priority":        shows(u.Priority, t.Priority),
		"custom_item_id":  shows(u.TypeID, t.TypeID),
		"assignees":       showsChange(u.Assignees, t.Assignees, userID),
		"group_assignees": showsChange(u.GroupAssignees, t.GroupAssignees, func(g Group) string { return g.ID }),
		"due_date":        showsDate(u.DueDate, u.DueDateTime, t.DueDate),
		"start_date":      showsDate(u.StartDate, u.StartDateTime, t.StartDate),
		"time_estimate":   u.TimeEstimate.IsZero() || time.Duration(u.TimeEstimate.value-t.TimeEstimate).Abs() < time.Minute,
		"points":          shows(u.Points, t.Points),
		"parent":          u.Parent.id == "" || u.Parent.id == t.Parent || u.Parent.custom && t.Parent != "",
		"archived":        shows(u.Archived, t.Archived),
	}
}

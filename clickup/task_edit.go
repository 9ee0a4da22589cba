package clickup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// TaskEdit is a [TaskUpdate] together with the changes that each take a request of their own.
type TaskEdit struct {
	TaskUpdate
	Tags   Change[string]
	Fields []FieldEdit
}

// FieldEdit sets a custom field, or clears it if Value is nil. Field needs its ID; its Name makes errors clearer.
type FieldEdit struct {
	Field Field
	Value *FieldValue
}

// PartialError is a write of several requests that failed after some of them were applied.
type PartialError struct {
	TaskID  string
	Applied []string // in words, such as `adding the tag "docs"`
	Failed  string
	Skipped []string
	Err     error
}

func (e *PartialError) Error() string {
	text := fmt.Sprintf("task %s: %s failed: %v. Already applied: %s", e.TaskID, e.Failed, e.Err, strings.Join(e.Applied, ", "))
	if len(e.Skipped) > 0 {
		text += ". Not tried: " + strings.Join(e.Skipped, ", ")
	}
	return text
}

// Unwrap returns why the request failed.
func (e *PartialError) Unwrap() error { return e.Err }

// step is one request of an edit.
type step struct {
	does string
	send func() error
}

// Edit makes every change of edit, and returns the task as it then stands. If a request
// fails after another was applied, the error is a [PartialError]. If ClickUp leaves out part
// of the edit, the rest is still sent, and the task comes with an [IgnoredError].
func (s TaskService) Edit(ctx context.Context, task TaskRef, edit TaskEdit) (Task, error) {
	steps := s.steps(ctx, task, edit)
	if len(steps) == 0 {
		return s.Update(ctx, task, edit.TaskUpdate)
	}
	var ignored error
	if edit.changesTask() {
		steps = slices.Insert(steps, 0, step{"the update itself", func() error {
			_, err := s.Update(ctx, task, edit.TaskUpdate)
			if errors.Is(err, ErrIgnored) {
				ignored, err = err, nil
			}
			return err
		}})
	}
	now, err := s.follow(ctx, task, nil, steps)
	if err == nil {
		err = edit.shownIn(now)
	}
	return now, errors.Join(err, ignored)
}

// shownIn checks the tags, and that each field is set or empty as asked. ClickUp reshapes a value too much to compare it.
func (e TaskEdit) shownIn(t Task) error {
	var missed []string
	fold := func(names []string) (folded []string) {
		for _, name := range names {
			folded = append(folded, foldName(name))
		}
		return folded
	}
	if !showsChange(Change[string]{fold(e.Tags.Add), fold(e.Tags.Remove)}, t.Tags, func(tag Tag) string { return foldName(tag.Name) }) {
		missed = append(missed, "tags")
	}
	for _, asked := range e.Fields {
		i := slices.IndexFunc(t.CustomFields, func(f Field) bool { return f.ID == asked.Field.ID })
		if i >= 0 && (asked.Value == nil && t.CustomFields[i].IsSet() || asked.Value.fills() && !t.CustomFields[i].IsSet()) {
			missed = append(missed, t.CustomFields[i].Name)
		}
	}
	if missed == nil {
		return nil
	}
	return &IgnoredError{Kind: "task", ID: t.ID, Fields: missed}
}

// fills reports whether a field must hold something once it is given v.
func (v *FieldValue) fills() bool {
	if v == nil {
		return false
	}
	switch value := v.value.(type) {
	case string:
		return strings.TrimSpace(value) != ""
	case []string:
		return len(value) > 0
	case Change[int64]:
		return len(value.Add) > 0
	case Change[TaskRef]:
		return len(value.Add) > 0
	case Time, Place:
		return true
	}
	return false // a zero or an unticked box may read back as nothing
}

// CreateTagged is [TaskService.Create], but adds the tags one at a time where ClickUp
// ignores them in a create. If that fails, it returns the task with a [PartialError].
func (s TaskService) CreateTagged(ctx context.Context, listID string, task TaskCreate) (Task, error) {
	made, err := s.Create(ctx, listID, task)
	ignored, ok := errors.AsType[*IgnoredError](err)
	if !ok || !slices.Contains(ignored.Fields, "tags") {
		return made, err
	}
	if ignored.Fields = slices.DeleteFunc(ignored.Fields, func(key string) bool { return key == "tags" }); len(ignored.Fields) == 0 {
		err = nil
	}
	steps := s.steps(ctx, made.Ref(), TaskEdit{Tags: Change[string]{Add: task.Tags}})
	now, failure := s.follow(ctx, made.Ref(), []string{"creating the task"}, steps)
	if failure != nil {
		now = made
	}
	return now, errors.Join(failure, err)
}

func (u TaskUpdate) changesTask() bool { return string(request{}.body(u).payload) != "{}" }

func (s TaskService) steps(ctx context.Context, task TaskRef, edit TaskEdit) (steps []step) {
	for _, tag := range edit.Tags.Remove {
		steps = append(steps, step{fmt.Sprintf("removing the tag %q", tag), func() error { return s.c.Tags.Remove(ctx, task, tag) }})
	}
	for _, tag := range edit.Tags.Add {
		steps = append(steps, step{fmt.Sprintf("adding the tag %q", tag), func() error { return s.c.Tags.Add(ctx, task, tag) }})
	}
	for _, f := range edit.Fields {
		name := cmp.Or(f.Field.Name, f.Field.ID)
		if f.Value == nil {
			steps = append(steps, step{fmt.Sprintf("clearing the field %q", name), func() error { return s.c.Fields.Clear(ctx, task, f.Field.ID) }})
		} else {
			steps = append(steps, step{fmt.Sprintf("setting the field %q", name), func() error { return s.c.Fields.Set(ctx, task, f.Field.ID, *f.Value) }})
		}
	}
	return steps
}

// follow sends steps in turn, and reads the task back.
func (s TaskService) follow(ctx context.Context, task TaskRef, applied []string, steps []step) (Task, error) {
	for i, next := range steps {
		err := next.send()
		switch {
		case err == nil:
			applied = append(applied, next.does)
			continue
		case applied == nil:
			return Task{}, err
		}
		partial := &PartialError{TaskID: task.id, Applied: applied, Failed: next.does, Err: err}
		for _, skipped := range steps[i+1:] {
			partial.Skipped = append(partial.Skipped, skipped.does)
		}
		return Task{}, partial
	}
	now, err := s.Get(ctx, task, TaskOptions{})
	if err != nil {
		return now, &PartialError{TaskID: task.id, Applied: applied, Failed: "reading it back", Err: err}
	}
	return now, nil
}

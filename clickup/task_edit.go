package clickup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/paragraph"
)

// TaskEdit is a [TaskUpdate] together with the changes that each take a request of their own.
type TaskEdit struct {
	TaskUpdate
	Tags     Change[string]
	Fields   []FieldEdit
	Blockers Change[TaskRef] // the tasks that it waits on
	// Append is markdown to add at the end of the description, which ClickUp can only replace whole.
	// The appends of one process take turns. Another process, or a person, can still
	// save over the text: the edit fails with [ErrIgnored] if that shows when it reads back.
	Append string
}

// Edit makes every change of edit, and returns the task as it then stands. If a request
// fails after another was applied, the error is a [PartialError]. If ClickUp leaves out part
// of the edit, the rest is still sent, and the task comes with an [IgnoredError].
func (s TaskService) Edit(ctx context.Context, task TaskRef, edit TaskEdit) (_ Task, err error) {
	if edit.Fields, err = CollectFields(edit.Fields); err != nil {
		return Task{}, err
	}
	if err := edit.refuseContradiction(); err != nil {
		return Task{}, err
	}
	switch {
	case edit.Append == "":
	case edit.Markdown.IsZero() && edit.Description.IsZero():
		return s.appendAndEdit(ctx, task, edit)
	default:
		edit.Markdown, edit.Append = Set(paragraph.Append(edit.Markdown.value, edit.Append)), ""
	}
	if !edit.takesSteps() {
		return s.Update(ctx, task, edit.TaskUpdate)
	}
	return s.apply(ctx, task, edit, edit.shownIn)
}

func (e TaskEdit) takesSteps() bool {
	return !e.Tags.IsZero() || !e.Blockers.IsZero() || len(e.Fields) > 0
}

// refuseContradiction refuses to add and remove one thing, since only the order of requests would decide.
func (e TaskEdit) refuseContradiction() error {
	return cmp.Or(addsAndRemoves("tag", e.foldedTags()), addsAndRemoves("blocker", e.Blockers),
		addsAndRemoves("assignee", e.Assignees), addsAndRemoves("group", e.GroupAssignees), addsAndRemoves("watcher", e.Watchers))
}

func addsAndRemoves[T comparable](kind string, change Change[T]) error {
	for _, item := range change.Add {
		if slices.Contains(change.Remove, item) {
			return invalidf("the %s %v is both added and removed: choose one", kind, item)
		}
	}
	return nil
}

func (e TaskEdit) foldedTags() Change[string] {
	return Change[string]{each.Of(e.Tags.Add, foldName), each.Of(e.Tags.Remove, foldName)}
}

// apply sends the update and then the steps, and judges the result with check.
func (s TaskService) apply(ctx context.Context, task TaskRef, edit TaskEdit, check func(Task) error) (Task, error) {
	steps := s.steps(ctx, task, edit)
	var (
		saved   Task // the reply to the update
		ignored error
	)
	if edit.changesTask() {
		steps = slices.Insert(steps, 0, step{"the update itself", func() (err error) {
			saved, err = s.Update(ctx, task, edit.TaskUpdate)
			if errors.Is(err, ErrIgnored) {
				ignored, err = err, nil
			}
			return err
		}})
	}
	now, err := s.follow(ctx, task, nil, steps, check)
	// A read that is older than the update's reply says nothing of the steps. An append must
	// show all the same, or the next one would read the old description and save over it.
	if now.ID != "" && now.DateUpdated.Before(saved.DateUpdated.Time) && edit.Append == "" {
		return edit.retag(saved), ignored
	}
	return now, errors.Join(err, ignored)
}

// retag returns t with the tags that it has after the edit.
func (e TaskEdit) retag(t Task) Task {
	tags := e.foldedTags()
	t.Tags = slices.DeleteFunc(t.Tags, func(tag Tag) bool { return slices.Contains(union(tags.Add, tags.Remove), foldName(tag.Name)) })
	for _, name := range tags.Add {
		t.Tags = append(t.Tags, Tag{Name: name})
	}
	return t
}

// shownIn checks the tags, and that each field is set or empty as asked. ClickUp reshapes a value too much to compare it.
func (e TaskEdit) shownIn(t Task) error {
	var missed []string
	if !showsChange(e.foldedTags(), t.Tags, func(tag Tag) string { return foldName(tag.Name) }) {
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
	return s.CreateBlocked(ctx, listID, task)
}

// CreateBlocked is [TaskService.CreateTagged] for a task that waits on others, given by ClickUp's own ids.
// ClickUp adds each in a request of its own, so for a moment the task exists without them.
func (s TaskService) CreateBlocked(ctx context.Context, listID string, task TaskCreate, blockers ...TaskRef) (Task, error) {
	if err := (request{}).about(blockers...).nativeOnly().err; err != nil {
		return Task{}, err
	}
	made, err := s.Create(ctx, listID, task)
	rest := TaskEdit{Blockers: Change[TaskRef]{Add: blockers}}
	if ignored, ok := errors.AsType[*IgnoredError](err); ok && slices.Contains(ignored.Fields, "tags") {
		rest.Tags.Add = task.Tags
		ignored.Fields = slices.DeleteFunc(ignored.Fields, func(key string) bool { return key == "tags" })
		if len(ignored.Fields) == 0 {
			err = nil
		}
	}
	if made.ID == "" || !rest.takesSteps() {
		return made, err
	}
	now, failure := s.follow(ctx, made.Ref(), []string{"creating the task"}, s.steps(ctx, made.Ref(), rest), rest.shownIn)
	if now.ID == "" {
		now = made
	}
	return now, errors.Join(failure, err)
}

func (u TaskUpdate) changesTask() bool { return string(request{}.body(u).payload) != "{}" }

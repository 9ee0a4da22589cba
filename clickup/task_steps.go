package clickup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/internal/sleep"
)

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

// steps returns the requests that edit needs beside the update itself.
// Blockers go first, since an agent may claim the task until it has one.
func (s TaskService) steps(ctx context.Context, task TaskRef, edit TaskEdit) (steps []step) {
	for _, blocker := range edit.Blockers.Add {
		steps = append(steps, step{"adding the blocker " + blocker.id, func() error { return s.AddDependency(ctx, task, DependsOn(blocker)) }})
	}
	for _, blocker := range edit.Blockers.Remove {
		steps = append(steps, step{"removing the blocker " + blocker.id, func() error { return s.RemoveDependency(ctx, task, DependsOn(blocker)) }})
	}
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

// follow sends steps in turn, reads the task back, and returns it with what check says of it.
// applied is what came before the steps, if anything.
func (s TaskService) follow(ctx context.Context, task TaskRef, applied []string, steps []step, check func(Task) error) (Task, error) {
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
	// A read may lag behind a write, so a change counts as missing only after several.
	for reads := 1; ; reads++ {
		now, err := s.Get(ctx, task, TaskOptions{Markdown: true})
		if err != nil {
			return now, &PartialError{TaskID: task.id, Applied: applied, Failed: "reading it back", Err: err}
		}
		missing := check(now)
		if missing == nil || reads >= s.c.retry.Attempts || sleep.For(ctx, s.c.retry.Backoff) != nil {
			return now, missing
		}
	}
}

package clickupboard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// edit is a change as ClickUp takes it, and what the board needs to report it.
type edit struct {
	clickup.TaskEdit
	settings []setting
	keys     []string // the id of each blocker, followed by its key
}

func (e *edit) set(settings []setting) {
	e.settings = settings
	for _, set := range settings {
		field := clickup.FieldEdit{Field: clickup.Field{ID: set.ID, Name: set.name}}
		if !set.clears {
			field.Value = &set.Value
		}
		e.Fields = append(e.Fields, field)
	}
}

// relabel asks only for the changes that a task with the labels had needs.
func (e *edit) relabel(had []string, delta taskqueue.Delta) {
	index := func(labels []string, label string) int {
		return slices.IndexFunc(labels, func(name string) bool { return match.Fold(name) == match.Fold(label) })
	}
	for _, label := range delta.Add {
		if index(had, label) < 0 && index(e.Tags.Add, label) < 0 && index(delta.Remove, label) < 0 {
			e.Tags.Add = append(e.Tags.Add, label)
		}
	}
	for _, label := range delta.Remove {
		if i := index(had, label); i >= 0 {
			e.Tags.Remove = append(e.Tags.Remove, had[i])
		}
	}
}

// blockerEdit puts unfinished blockers first: a claimer with another ledger can take a new task until it has one.
func (r *reader) blockerEdit(ctx context.Context, task found, delta taskqueue.Delta) (e edit, _ error) {
	for i, name := range slices.Concat(delta.Add, delta.Remove) {
		blocker, err := r.findBlocker(ctx, name)
		if err != nil {
			return e, err
		}
		e.keys = append(e.keys, blocker.ID, blocker.Key)
		switch adds, has := i < len(delta.Add), slices.Contains(task.BlockerIDs, blocker.ID); {
		case adds && !has:
			if err := r.refuseCycle(ctx, task, blocker); err != nil {
				return e, err
			}
			task.BlockerIDs = append(task.BlockerIDs, blocker.ID)
			at := 0
			if blocker.State.Category.Finished() {
				at = len(e.Blockers.Add)
			}
			e.Blockers.Add = slices.Insert(e.Blockers.Add, at, blocker.raw.Ref())
		case !adds && has:
			e.Blockers.Remove = append(e.Blockers.Remove, blocker.raw.Ref())
		}
	}
	return e, nil
}

func (r *reader) findBlocker(ctx context.Context, name string) (found, error) {
	if blocker, known := r.blockers[name]; known {
		return blocker, nil
	}
	blocker, err := r.find(ctx, name)
	if err == nil {
		r.blockers[name] = blocker
	}
	return blocker, err
}

// refuseCycle follows a blocker's own blockers. Past a few dozen it leaves the matter to ClickUp.
func (r *reader) refuseCycle(ctx context.Context, task, blocker found) error {
	const mostReads = 40
	cycle := taskqueue.Invalidf("%s cannot wait for %s: neither could ever start", task.Key, blocker.Key)
	if task.ID == blocker.ID {
		return cycle
	}
	if len(task.raw.Blocks()) == 0 {
		return nil
	}
	behind := slices.Clone(blocker.BlockerIDs)
	for i := 0; i < min(len(behind), mostReads) && !slices.Contains(behind, task.ID); i++ {
		next, err := r.get(ctx, behind[i])
		if err != nil && !errors.Is(err, taskqueue.ErrNotFound) {
			return err
		}
		behind = append(behind, slices.DeleteFunc(next.BlockerIDs, func(id string) bool { return slices.Contains(behind, id) })...)
	}
	if slices.Contains(behind, task.ID) {
		return cycle
	}
	return nil
}

// written converts what the client answered to an edit. saved says what is saved once its first request has worked.
func (r *reader) written(ctx context.Context, e edit, saved string, task clickup.Task, err error) (taskqueue.Task, error) {
	if partial, ok := errors.AsType[*clickup.PartialError](err); ok {
		byKey := strings.NewReplacer(e.keys...).Replace
		cause := fmt.Errorf("%s: %w. Already applied: %s", byKey(partial.Failed), translate(partial.Err), byKey(strings.Join(partial.Applied, ", ")))
		return taskqueue.Task{}, partly(saved, cause)
	}
	if task.ID == "" {
		return taskqueue.Task{}, translate(err)
	}
	item, readErr := r.item(ctx, task)
	if readErr != nil {
		return taskqueue.Task{}, errors.Join(err, partly(saved, fmt.Errorf("reading its list: %w", readErr)))
	}
	for _, set := range e.settings {
		if set.show != nil && err == nil {
			set.show(&item.Task)
		}
	}
	return item.Task, err
}

// takeTurn keeps others from changing a task between a read and a write of ours. It goes through
// the ledger if one can be opened: without it, an append is still read back and checked.
func (b *Board) takeTurn(ctx context.Context, taskID string) (end func(), err error) {
	ledger, _ := b.ledger(ctx)
	return taskqueue.TakeTurn(ctx, ledger, taskID)
}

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

// step is one request of a write that ClickUp takes only in several.
type step struct {
	does string
	send func(context.Context, clickup.TaskRef) error
	show func(*taskqueue.Task) // or nil. A read back could lag, so the answer is amended instead
}

func (r *reader) settingStep(set setting) step {
	return step{does: "setting " + set.name, show: set.show, send: func(ctx context.Context, task clickup.TaskRef) error {
		if set.clears {
			return r.client.Fields.Clear(ctx, task, set.ID)
		}
		return r.client.Fields.Set(ctx, task, set.ID, set.Value)
	}}
}

func (r *reader) labelSteps(had []string, delta taskqueue.Delta) (steps []step) {
	index := func(label string) int {
		return slices.IndexFunc(had, func(name string) bool { return match.Fold(name) == match.Fold(label) })
	}
	for _, label := range delta.Add {
		if index(label) < 0 {
			steps = append(steps, step{
				does: "adding the label " + label,
				send: func(ctx context.Context, task clickup.TaskRef) error { return r.client.Tags.Add(ctx, task, label) },
				show: func(task *taskqueue.Task) { task.Labels = append(task.Labels, strings.ToLower(label)) },
			})
			had = append(slices.Clip(had), strings.ToLower(label))
		}
	}
	for _, label := range delta.Remove {
		if i := index(label); i >= 0 {
			steps = append(steps, step{
				does: "removing the label " + label,
				send: func(ctx context.Context, task clickup.TaskRef) error { return r.client.Tags.Remove(ctx, task, had[i]) },
				show: func(task *taskqueue.Task) {
					task.Labels = slices.DeleteFunc(task.Labels, func(name string) bool { return name == had[i] })
				},
			})
		}
	}
	return steps
}

// blockerSteps puts unfinished blockers first, since a new task can be claimed until it has one.
func (r *reader) blockerSteps(ctx context.Context, task found, delta taskqueue.Delta) (steps []step, _ error) {
	for i, name := range slices.Concat(delta.Add, delta.Remove) {
		blocker, err := r.find(ctx, name)
		if err != nil {
			return nil, err
		}
		relation := clickup.DependsOn(blocker.raw.Ref())
		switch adds, has := i < len(delta.Add), slices.Contains(task.BlockerIDs, blocker.ID); {
		case adds && !has:
			if err := r.refuseCycle(ctx, task, blocker); err != nil {
				return nil, err
			}
			task.BlockerIDs = append(task.BlockerIDs, blocker.ID)
			at := 0
			if blocker.State.Category.Finished() {
				at = len(steps)
			}
			steps = slices.Insert(steps, at, step{does: "adding the blocker " + blocker.Key, send: func(ctx context.Context, task clickup.TaskRef) error {
				return r.client.Tasks.AddDependency(ctx, task, relation)
			}})
		case !adds && has:
			steps = append(steps, step{does: "removing the blocker " + blocker.Key, send: func(ctx context.Context, task clickup.TaskRef) error {
				return r.client.Tasks.RemoveDependency(ctx, task, relation)
			}})
		}
	}
	return steps, nil
}

// refuseCycle follows a blocker's own blockers. Past a few dozen it leaves the matter to ClickUp.
func (r *reader) refuseCycle(ctx context.Context, task, blocker found) error {
	const mostReads = 40
	cycle := invalid("%s cannot wait for %s: neither could ever start", task.Key, blocker.Key)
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

// follow sends the steps, and returns the task as it then stands. saved says what came before them, if anything.
func (r *reader) follow(ctx context.Context, task clickup.Task, saved string, steps []step) (taskqueue.Task, error) {
	var done []string
	if saved != "" {
		done = append(done, saved)
	}
	fail := func(doing string, err error) (taskqueue.Task, error) {
		if err = fmt.Errorf("%s: %w", doing, translate(err)); len(done) > 0 {
			err = partly(strings.Join(done, ", "), err)
		}
		return taskqueue.Task{}, err
	}
	for _, step := range steps {
		if err := step.send(ctx, task.Ref()); err != nil {
			return fail(step.does, err)
		}
		done = append(done, step.does+" worked")
	}
	item, err := r.item(ctx, task)
	if err != nil {
		return fail("reading its list", err)
	}
	for _, step := range steps {
		if step.show != nil {
			step.show(&item.Task)
		}
	}
	return item.Task, nil
}

package clickupbatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Limits on [Bulk.Where].
const (
	// MostUnexpected is how many tasks a search may choose without the caller saying how many it expects.
	MostUnexpected = 25
	// MostMatches is how many tasks a search may choose.
	MostMatches = 500
)

// Bulk is a change to many tasks, which either Tasks or Where chooses.
type Bulk struct {
	taskqueue.BatchOptions
	Tasks []string // ids, custom ids or URLs
	// Where chooses the tasks once: a repeat of the request works on the same ones, though they may no longer match.
	Where *tasksearch.Query
	// Expect, unless it is zero, is how many tasks must be chosen. A dry run needs none.
	Expect int
	// MoveTo, if set, is the id of a list to move the tasks to, with their subtasks. A task keeps its home list if it was
	// only added to one of Where's lists, or to another sprint of MoveTo's folder. It leaves that list for MoveTo.
	// When MoveTo is a sprint, Where leaves finished tasks behind unless it asks for statuses, closed tasks or done dates.
	MoveTo string
	// MoveFields adds the custom fields of the tasks to MoveTo, which otherwise hides those that it lacks.
	MoveFields bool
	// MoveFieldsOption, if set, is how the caller's user asks for MoveFields. A row names it beside the fields that were hidden.
	MoveFieldsOption string
	// Edit returns the change to one task, given the home that it will have after the move: at least its ID and its Space.
	// It is called for one task at a time, before any write. Nil changes nothing.
	Edit func(task clickup.Task, home clickup.List) (clickup.TaskEdit, error)
	// Fingerprint sums up Where, Edit and MoveTo as they were asked for, so that a RequestID cannot be used again for another change.
	// A repeat keeps to the lists of the first call, though "next sprint" may mean another by then.
	Fingerprint string
	// Note, if set, hears what the caller should know beside the result.
	Note func(string)
}

// bulk is the work on a [Bulk].
type bulk struct {
	*work
	Bulk
	destination clickup.List
	names       []string  // by row
	targets     []*target // by row; nil where there is nothing to do
	selection   *entry
	members     map[string]clickup.Task // the tasks that are left to change, by id
	preparing   sync.Mutex              // Edit is called for one task at a time
}

// target is a task, and the requests that it takes.
type target struct {
	clickup.Task
	entry *entry
	route route
	edit  clickup.TaskEdit
	// unsure marks a task that a listing showed to need no change. A listing may lag, so the task itself is read before it is passed over.
	unsure bool
}

// Update changes tasks, and sends nothing for one that is already as asked. Its errors are those of [Runner.Create].
func (r Runner) Update(ctx context.Context, change Bulk) (none taskqueue.BatchResult, _ error) {
	if err := change.Validate(); err != nil {
		return none, err
	}
	if change.Where != nil && len(change.Tasks) > 0 {
		return none, taskqueue.Invalidf("give the tasks or a search for them, not both")
	}
	j, err := r.openJournal(ctx, change.BatchOptions, "", false)
	if err != nil {
		return none, err
	}
	ctx, end, err := j.begin(ctx, change.DryRun)
	if err != nil {
		return none, err
	}
	defer end()

	b := &bulk{work: r.newWork(ctx, j, change.BatchOptions), Bulk: change}
	b.recallChoices()
	if b.MoveTo != "" {
		if b.destination, err = r.Names.ListDetail(ctx, b.MoveTo); err != nil {
			return none, err
		}
	}
	if err := b.check(ctx); err != nil {
		return none, err
	}
	if !change.DryRun {
		return b.write(ctx)
	}
	result := taskqueue.BatchResult{Rows: b.rows}
	for i, t := range b.targets {
		switch {
		case t == nil:
		case t.unsure:
			result.Requests++
		default:
			b.rows[i].Outcome = taskqueue.RowPlanned
			result.Requests += t.route.requests() + requestsOf(t.edit)
		}
	}
	return result, nil
}

// check works out each task's requests, and finds every bad row.
func (b *bulk) check(ctx context.Context) error {
	chosen, err := b.choose(ctx)
	if err != nil {
		return err
	}
	b.rows, b.writes, b.targets = make([]taskqueue.RowResult, len(b.names)), make([]Write, len(b.names)), make([]*target, len(b.names))
	b.members = map[string]clickup.Task{}
	for _, task := range chosen.found {
		b.members[task.ID] = task
	}
	var problems taskqueue.RowErrors
	seen := map[string]bool{}
	for i, name := range b.names {
		e := b.entryOf(name)
		task, found := chosen.found[name]
		b.rows[i] = taskqueue.RowResult{Outcome: taskqueue.RowAlready, ID: cmp.Or(task.ID, e.TaskID), Key: cmp.Or(keyOf(task), e.TaskKey), Title: task.Name, Earlier: e.Done}
		again := seen[b.rows[i].ID]
		seen[b.rows[i].ID] = true
		switch {
		case e.Done || found && again:
		case !found && b.Where != nil: // it has been deleted since it was chosen
			b.rows[i].ID, b.rows[i].Key = name, name
		case !found:
			problems.Add(i, "", fmt.Errorf("task %.200q %w", name, taskqueue.ErrNotFound))
		default:
			err := b.prepare(ctx, i, task, chosen.listed[task.ID])
			if isAny(err, clickup.ErrRateLimited, clickup.ErrServer, taskqueue.ErrBusy, context.Canceled, context.DeadlineExceeded) {
				return fmt.Errorf("nothing was written: %w", err)
			}
			problems.Add(i, keyOf(task), err)
		}
	}
	return problems.Err()
}

// prepare sets a row's target and its changes.
func (b *bulk) prepare(ctx context.Context, row int, task clickup.Task, listed bool) (err error) {
	b.preparing.Lock()
	defer b.preparing.Unlock()
	t := &target{Task: task, entry: b.entryOf(b.names[row])}
	if t.route, err = b.routeOf(ctx, task, b.members); err != nil {
		return err
	}
	if b.Edit != nil {
		home := clickup.List{ID: task.List.ID, Space: task.Space}
		if t.route.rehomes() {
			home = b.destination
		}
		if t.edit, err = b.Edit(task, home); err != nil {
			return err
		}
		if t.edit.Fields, err = clickup.CollectFields(t.edit.Fields); err != nil {
			return err
		}
	}
	changes := b.prune(ctx, task, &t.edit)
	if err := b.mapStatus(t); err != nil {
		return err
	}
	changes = slices.Concat(t.route.changes, changes)
	b.targets[row], b.rows[row].Changes, t.unsure = t, changes, len(changes) == 0
	if t.unsure && !listed {
		b.targets[row] = nil
	}
	return nil
}

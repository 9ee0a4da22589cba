package plan

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

// Update changes a task, which is named by its key or id, and returns it as it then stands.
func (e Editor) Update(ctx context.Context, task string, change Change) (taskqueue.Task, error) {
	task = strings.TrimSpace(task)
	if given(change.MoveTo) {
		return e.move(ctx, task, change)
	}
	return Fresh(ctx, e.Board, func(ctx context.Context) (none taskqueue.Task, err error) {
		var before taskqueue.Task
		if change.hasNames() {
			if before, err = e.Board.Task(ctx, task); err != nil {
				return none, err
			}
		}
		n, err := e.names(ctx, before.ListID, change.hasNames())
		if err != nil {
			return none, err
		}
		update := n.update(change, n.removalsFrom(before))
		if err := n.takeErr(); err != nil {
			return none, err
		}
		if reflect.ValueOf(update).IsZero() {
			return none, errNoChange
		}
		after, err := e.Board.UpdateTask(ctx, task, update)
		if err == nil {
			n.noteNewLabels()
		}
		return after, err
	})
}

var errNoChange = taskqueue.Invalidf("nothing to change: give a new value, such as title or state")

// move is a batch of one.
func (e Editor) move(ctx context.Context, task string, change Change) (taskqueue.Task, error) {
	result, err := e.UpdateMany(ctx, Bulk{Tasks: []string{task}, Change: change})
	if problems, ok := errors.AsType[taskqueue.RowErrors](err); ok {
		err = problems[0].Err
	}
	if err != nil {
		return taskqueue.Task{}, err
	}
	return e.Board.Task(ctx, result.Rows[0].ID)
}

// Bulk is one change to many tasks.
type Bulk struct {
	Tasks  []string // keys or ids
	Change Change
	// DryRun checks the change and says what it would do to each task, but writes nothing.
	DryRun bool
	// RequestID makes a repeat change only the tasks that are left, so that nothing is appended twice.
	RequestID string
}

// UpdateMany changes tasks, which may be in several lists. Its errors are those of [Editor.CreateMany].
// Taking off a person or a label that only some of the tasks have leaves the others alone.
func (e Editor) UpdateMany(ctx context.Context, bulk Bulk) (taskqueue.BatchResult, error) {
	return Fresh(ctx, e.Board, func(ctx context.Context) (taskqueue.BatchResult, error) { return e.updateMany(ctx, bulk) })
}

func (e Editor) updateMany(ctx context.Context, bulk Bulk) (none taskqueue.BatchResult, _ error) {
	batcher, err := e.batcher()
	if err != nil {
		return none, err
	}
	var destination taskqueue.List
	if given(bulk.Change.MoveTo) {
		if destination, err = FindList(ctx, e.Board, bulk.Change.MoveTo); err != nil {
			return none, err
		}
	}
	// Someone who is taken off may be on only some of the tasks, and unknown to the list that they move to.
	var everyone []taskqueue.Person
	if destination.ID != "" && len(bulk.Change.Assignees.Remove) > 0 {
		if lists, _, err := e.allLists(ctx, true); err == nil {
			everyone = lists.People
		}
	}
	lists := map[string]*names{}
	update := func(task taskqueue.Task) (update taskqueue.TaskUpdate, _ error) {
		n := lists[task.ListID]
		if n == nil {
			var err error
			if n, err = e.names(ctx, task.ListID, bulk.Change.hasNames()); err != nil {
				return update, err
			}
			lists[task.ListID] = n
		}
		update = n.update(bulk.Change, n.removalsFromAny(task, everyone))
		if err := n.takeErr(); err != nil || destination.ID != "" || !reflect.ValueOf(update).IsZero() {
			return update, err
		}
		return update, errNoChange
	}
	result, err := batcher.UpdateTasks(ctx, taskqueue.UpdateBatch{
		BatchOptions: taskqueue.BatchOptions{DryRun: bulk.DryRun, RequestID: bulk.RequestID, Progress: e.Progress},
		Tasks:        bulk.Tasks, MoveTo: destination.ID, Update: update, Fingerprint: batch.Digest(bulk.Change),
	})
	if errors.Is(err, errNoChange) {
		return none, errNoChange
	}
	if err == nil || errors.Is(err, taskqueue.ErrUnfinished) {
		for _, n := range lists {
			n.noteNewLabels()
		}
	}
	return result, err
}

func (c Change) hasNames() bool {
	return given(c.State+c.Type) || len(c.Fields) > 0 ||
		len(slices.Concat(c.Assignees.Add, c.Assignees.Remove, c.Placeholders.Add, c.Placeholders.Remove, c.Labels.Add, c.Labels.Remove)) > 0
}

// removals find what to take off a task.
type removals struct {
	assignee, placeholder, label func(name string) (string, error)
}

// removalsFrom matches a part of a name among what the task has.
func (n *names) removalsFrom(task taskqueue.Task) removals {
	return removals{
		assignee: n.personAmong("assignee of "+task.Key, task.Assignees),
		placeholder: func(name string) (string, error) {
			placeholder, err := wholeOrAmong(n.ctx, KindPlaceholder, placeholderSet("placeholder on "+task.Key, task.Placeholders), n.list.Placeholders, name)
			return placeholder.ID, err
		},
		label: func(name string) (string, error) {
			return wholeOrAmong(n.ctx, KindLabel, match.Strings("label on "+task.Key, task.Labels), n.list.Labels, name)
		},
	}
}

// removalsFromAny matches among all that the list has too, so that a name means the same for each task of a batch.
func (n *names) removalsFromAny(task taskqueue.Task, others []taskqueue.Person) removals {
	people := union(n.list.People, slices.Concat(task.Assignees, others), func(p taskqueue.Person) string { return p.ID })
	placeholders := union(n.list.Placeholders, task.Placeholders, func(p taskqueue.Placeholder) string { return p.ID })
	return removals{
		assignee: n.personAmong("person", people),
		placeholder: func(name string) (string, error) {
			placeholder, err := choose(n.ctx, KindPlaceholder, placeholderSet("placeholder", placeholders), name)
			return placeholder.ID, err
		},
		label: func(name string) (string, error) {
			return choose(n.ctx, KindLabel, match.Strings("label", union(n.list.Labels, task.Labels, match.Fold)), name)
		},
	}
}

func (n *names) update(c Change, remove removals) taskqueue.TaskUpdate {
	update := taskqueue.TaskUpdate{
		Title: c.Title, Description: c.Description, AppendDescription: c.AppendDescription,
		StateID:        n.stateID(c.State),
		TypeID:         n.typeID(c.Type),
		Estimate:       changed(n, c.Estimate, parseEstimate),
		Due:            changed(n, c.Due, n.parseDue),
		Start:          changed(n, c.Start, n.parseStart),
		Fields:         n.fieldValues(c.Fields),
		AssigneeIDs:    n.delta("assignees", n.personIDs(c.Assignees.Add...), all(n, c.Assignees.Remove, remove.assignee)),
		PlaceholderIDs: n.delta("placeholders", n.placeholderIDs(c.Placeholders.Add), all(n, c.Placeholders.Remove, remove.placeholder)),
		Labels:         n.delta("labels", n.labelsToAdd(c.Labels.Add), all(n, c.Labels.Remove, remove.label)),
		BlockedBy:      n.delta("blocked_by", all(n, c.BlockedBy.Add, taskName), all(n, c.BlockedBy.Remove, taskName)),
	}
	if given(c.Priority) {
		update.Priority = changed(n, &c.Priority, parsePriority)
	}
	return update
}

func (n *names) delta(argument string, add, remove []string) taskqueue.Delta {
	if slices.ContainsFunc(add, func(item string) bool { return slices.Contains(remove, item) }) {
		n.errs = append(n.errs, taskqueue.Invalidf("add_%s and remove_%s name the same one: choose", argument, argument))
	}
	return taskqueue.Delta{Add: add, Remove: remove}
}

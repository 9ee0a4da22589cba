package crew

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// Desk is a person's side of the runners that share a journal, on any machine.
// It shows and changes only what is in the lists that its Board can see.
type Desk struct {
	Board   taskqueue.Board
	Journal journal.Store
}

// visibleLists returns every list that the person can see, or else the one that is named.
func (d Desk) visibleLists(ctx context.Context, listID string) ([]taskqueue.List, error) {
	if listID == "" {
		return d.Board.Lists(ctx)
	}
	list, err := d.Board.List(ctx, listID)
	return []taskqueue.List{list.List}, err
}

func listIDs(lists []taskqueue.List) []string {
	return each.Of(lists, func(list taskqueue.List) string { return list.ID })
}

// Attempts returns a task's attempts, oldest first. A task is named by its id or its key.
func (d Desk) Attempts(ctx context.Context, task string) ([]journal.Attempt, error) {
	_, query, err := d.findTask(ctx, task)
	if err != nil {
		return nil, err
	}
	return d.oldestFirst(ctx, query)
}

// findTask also returns the query for the task's attempts, which may have been made in another list that shows it.
func (d Desk) findTask(ctx context.Context, name string) (taskqueue.Task, journal.Query, error) {
	task, err := d.Board.Task(ctx, name)
	if err != nil {
		return task, journal.Query{}, err
	}
	lists, err := d.Board.Lists(ctx)
	return task, journal.Query{ListIDs: append(listIDs(lists), task.ListID), TaskID: task.ID}, err
}

func (d Desk) oldestFirst(ctx context.Context, query journal.Query) ([]journal.Attempt, error) {
	attempts, err := d.Journal.Attempts(ctx, query)
	slices.Reverse(attempts)
	slices.SortStableFunc(attempts, func(a, b journal.Attempt) int { return a.Started.Compare(b.Started) })
	return attempts, err
}

// person returns who is at the desk, unless that is an AI teammate.
func (d Desk) person(ctx context.Context) (string, error) {
	me, err := d.Board.Me(ctx)
	if err == nil && me.AI {
		err = taskqueue.Invalidf("%s is an AI teammate, and this is for a person to decide", me.Name)
	}
	return me.Name, err
}

// Stop asks the runner that is working on a task to stop its command and park the task. It returns that attempt.
// If attemptID is set and that attempt is over, the result is [taskqueue.ErrChanged].
func (d Desk) Stop(ctx context.Context, task, attemptID string) (none journal.Attempt, _ error) {
	by, err := d.person(ctx)
	if err != nil {
		return none, err
	}
	found, query, err := d.findTask(ctx, task)
	if err != nil {
		return none, err
	}
	query.ID, query.Running = attemptID, true
	running, err := d.Journal.Attempts(ctx, query)
	key := cmp.Or(found.Key, found.ID)
	switch {
	case err != nil:
		return none, err
	case len(running) == 0 && attemptID == "":
		return none, taskqueue.Invalidf("no runner is working on %s; to take it from another agent, requeue it", key)
	case len(running) == 0:
		return none, errAttemptOver(key)
	case running[0].RunnerGone:
		return none, taskqueue.Invalidf("the runner of %s, on %s, gives no sign of life: start it again there, or requeue the task", key, running[0].Host)
	}
	asked, err := d.Journal.RequestStop(ctx, running[0].ID, by)
	if err == nil && !asked {
		err = errAttemptOver(key)
	}
	return running[0], err
}

// Pause keeps every runner of a list from claiming, those that start later too, until [Desk.Resume].
// What they have begun goes on. It reports false if a person had already paused the list.
func (d Desk) Pause(ctx context.Context, listID string) (bool, error) {
	by, err := d.mayOrder(ctx, listID)
	if err != nil {
		return false, err
	}
	pauses, err := d.Journal.Pauses(ctx, []string{listID})
	if err != nil || slices.ContainsFunc(pauses, func(p journal.Pause) bool { return p.RunnerID == "" }) {
		return false, err
	}
	err = d.Journal.Pause(ctx, journal.Pause{ListID: listID, Reason: "paused by " + by, Since: time.Now()})
	return err == nil, err
}

// Resume ends a list's pause, and its runners' waits for a usage limit. It reports false if there was neither.
func (d Desk) Resume(ctx context.Context, listID string) (bool, error) {
	if _, err := d.mayOrder(ctx, listID); err != nil {
		return false, err
	}
	return d.Journal.Resume(ctx, listID)
}

func (d Desk) mayOrder(ctx context.Context, listID string) (by string, _ error) {
	if _, err := d.Board.List(ctx, listID); err != nil {
		return "", err
	}
	return d.person(ctx)
}

func errAttemptOver(key string) error {
	return fmt.Errorf("%w: that attempt at %s is already over", taskqueue.ErrChanged, key)
}

package taskqueue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// Requeue implements [Monitor]. It also frees a task from a [Setup] that was never ended.
func (q *Queue) Requeue(ctx context.Context, task string) (Task, error) {
	return runCall(ctx, q, func(ctx context.Context, c *call) (Task, error) {
		if err := c.bookRequests(ctx, 2); err != nil {
			return Task{}, err
		}
		item, err := c.find(ctx, task)
		if err != nil {
			return Task{}, err
		}
		flow, err := c.tracker.Workflow(ctx, item.ListID)
		if err != nil {
			return Task{}, err
		}
		freed, err := c.freeFromSetups(ctx, versionOf(item))
		if err != nil {
			return Task{}, err
		}
		e, err := c.updateEntry(ctx, item.ID, func(e *entry, now time.Time) error { return c.beginRequeue(e, now, item, flow) })
		if freed && errors.Is(err, ErrInvalid) {
			return item.withoutDetail(), nil
		}
		j := e.Job
		if err == nil && e.Phase == phaseReleasing {
			e, err = c.runJob(ctx, e, item, true)
		}
		if errors.Is(err, errOvertaken) {
			err = &BusyError{Cause: "the task is changing hands", RetryAfter: time.Second}
		}
		return item.afterJob(e, j), err
	})
}

func (c *call) beginRequeue(e *entry, now time.Time, item Item, flow Workflow) error {
	e.abandonIfOverdue(now)
	if e.beingClaimed() || e.hasJob() && e.Job.Runner != "" && !e.overdue(now) {
		return &BusyError{Cause: "the task is changing hands", RetryAfter: time.Second}
	}
	c.fileUnderList(e, item)
	e.noteVersion(item)
	leftInProgress := (e.ClaimableInPlace || e.workingMayLand(now)) && e.Last.State == e.WorkingStateID
	switch free := e.Phase == phaseIdle && !leftInProgress; {
	case free && e.hasOpenQuestion():
		return Invalidf(words.RequeueOfQuestion, item.Key)
	case free && e.Attempts == 0:
		return Invalidf(words.NothingToRequeue, item.Key)
	}
	e.noteUnconfirmedWrite(now)
	e.free(now)
	if e.Last.Category.Finished() || e.Last.Approval || e.Last.isWaiting() && e.AddedAssigneeID == "" {
		e.forgetAttempts(now)
		return nil
	}
	target := e.PriorStateID
	if e.Last.isWaiting() {
		target = e.Last.State
	} else if _, exists := flow.state(target); !exists {
		first, err := flow.first(Todo)
		if err != nil {
			return err
		}
		target = first.ID
	}
	e.beginJob(phaseReleasing, now, c.newJob(item, job{StateID: target, ToWaiting: true, Unassign: e.AddedAssigneeID, ByPerson: true}))
	return nil
}

// forgetAttempts forgets a task's history, as a person asks with Requeue.
func (e *entry) forgetAttempts(now time.Time) {
	e.Attempts, e.NotBefore, e.Completed = 0, time.Time{}, false
	e.Rounds, e.RoundsAt = 0, now
	if now.Sub(e.UnconfirmedWaiting) > watchTime {
		e.UnconfirmedWaiting = time.Time{}
	}
}

// afterJob returns a task that was read before a job as the job has left it.
func (it Item) afterJob(e entry, j job) Task {
	task := it.withoutDetail()
	if j.StateID != "" {
		task.State = e.Task.State
		task.Assignees = slices.DeleteFunc(slices.Clone(task.Assignees), func(p Person) bool { return p.ID == j.Unassign })
	}
	return task
}

package taskqueue

import (
	"cmp"
	"context"
	"time"
)

// QueueStatus implements [Monitor]. It shares the claimers' listing, so it can be as old as that.
func (q *Queue) QueueStatus(ctx context.Context, listID string) (QueueStatus, error) {
	return runCall(ctx, q, func(ctx context.Context, c *call) (QueueStatus, error) {
		var status QueueStatus
		s, err := c.scanQueue(ctx, ClaimRequest{ListID: listID})
		if err != nil {
			return status, err
		}
		s.withStarted = s.flow.isReview(s.flow.CompleteTo.ID)
		err = s.report(ctx, func(task candidate, now time.Time) (bool, error) {
			status.add(task, now)
			if task.inReview(s.flowOf(ctx, task)) {
				status.Reviews++
			}
			return true, nil
		})
		status.Partial = s.partial || s.incomplete
		return status, err
	})
}

func (status *QueueStatus) add(c candidate, now time.Time) {
	e, hold, cause := c.entry, c.entry.asHold(now), c.why.Cause
	if hold.Task.State.ID != c.State {
		hold.Task.State = State{} // it has moved since it was named
	}
	switch {
	case cause == CauseParked:
		status.Parked = append(status.Parked, hold)
	case cause == CauseHeld || cause == causeChangingHands && e.Phase != phaseIdle:
		if why := e.whyClaimEnded(c.taskVersion); e.Phase == phaseHeld && why != "" && hold.Note == "" {
			hold.Note = why
		}
		cause, status.Held = CauseHeld, append(status.Held, hold)
	case c.claimable():
		status.Ready++
		if e.Phase == phaseHeld && !e.movedBackToWait(c.taskVersion) {
			hold.Note = "the next claimer takes it over"
			status.Waiting.Held++
			status.Held = append(status.Held, hold)
		}
	case c.leftInProgress(now):
		hold.Note = leftInProgressNote
		cause, status.Parked = CauseParked, append(status.Parked, hold)
	}
	status.Waiting.Add(cause, 1)
}

func (e *entry) asHold(now time.Time) Hold {
	hold := Hold{Task: e.Task, Holder: e.Holder, Agent: e.Agent, Attempt: e.Attempts, Since: e.Since, Note: e.Note}
	if e.Phase != phaseParked && e.Phase != phaseIdle {
		hold.Expires, hold.Overdue = e.Deadline, e.overdue(now)
	}
	if e.beingClaimed() {
		hold.Attempt, hold.Note = e.Attempts+1, "the claim is still being made"
	}
	if e.Phase == phaseReserved { // the task is not read yet, and the holder on record is an earlier one
		hold.Task.Key, hold.Holder, hold.Agent = cmp.Or(e.Task.Key, e.Task.ID), Person{}, ""
	}
	return hold
}

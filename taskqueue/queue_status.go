package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// QueueStatus implements [Monitor]. It shares the claimers' listing, so it can be as old as that.
func (q *Queue) QueueStatus(ctx context.Context, listID string) (QueueStatus, error) {
	return runCall(ctx, q, func(ctx context.Context, c *call) (QueueStatus, error) {
		var status QueueStatus
		s, err := c.scanList(ctx, ClaimRequest{ListID: listID})
		if err != nil {
			return status, err
		}
		if err := s.repairOneJob(ctx); err != nil {
			return status, err
		}
		if err := s.refreshListing(ctx, false); err != nil {
			return status, err
		}
		err = s.walk(ctx, func(task candidate, now time.Time) (bool, error) {
			task, err := s.checkUnlisted(ctx, task, now)
			if err == nil {
				status.add(task, now)
			}
			return true, err
		})
		return status, err
	})
}

// checkUnlisted reads a task that only the ledger knows of, since a person may have changed it.
func (s *listScan) checkUnlisted(ctx context.Context, c candidate, now time.Time) (candidate, error) {
	_, listed := s.sorted.find(c.ID)
	_, read := s.listing.Singles[c.ID]
	mine := c.entry.Holder.ID == s.me.ID
	if !listed && !read && (!mine || !c.entry.beingClaimed() && !c.entry.hasJob()) {
		seen, err := s.readAndShare(ctx, c.ID)
		if errors.Is(err, ErrBusy) { // the ledger's word will do, but not for the title of what may be private
			if !mine {
				c.entry.Task, c.entry.Note = TaskRef{ID: c.ID, Key: c.ID}, ""
			}
			return c, nil
		}
		if err != nil {
			return c, err
		}
		c.taskVersion = s.newest(seen, c.entry)
		if standing := s.judge(c.taskVersion, c.entry, now); standing != mustPark && (standing != ready || c.verdict != blocked) {
			c.verdict = standing
		}
	}
	if hidden := c.Elsewhere && c.Updated == 0; hidden && !mine {
		return candidate{}, nil
	} else if hidden {
		c.entry.Note = "the task can no longer be read"
	}
	over := c.Trashed || c.Category.Finished() && c.Updated > c.entry.Watermark
	if !over || c.entry.Phase != phaseParked && (c.entry.Phase != phaseHeld || !c.entry.overdue(now)) {
		return c, nil
	}
	// A person has dealt with it, and no holder is likely to call.
	_, err := s.updateEntry(ctx, c.ID, func(e *entry, now time.Time) error {
		if e.Phase != c.entry.Phase || !e.Deadline.Equal(c.entry.Deadline) {
			return errOvertaken
		}
		e.Last = c.taskVersion
		e.supersede(now, Item{Trashed: c.Trashed, Updated: time.Unix(0, 0)}, e.whyClaimEnded(c.taskVersion))
		return nil
	})
	if err == nil {
		c.verdict, c.entry = notInQueue, entry{}
	}
	return c, unlessOvertaken(err)
}

func (status *QueueStatus) add(c candidate, now time.Time) {
	e, hold := c.entry, c.entry.asHold(now)
	if hold.Task.State.ID != c.State {
		hold.Task.State = State{} // it has moved since it was named
	}
	switch {
	case c.verdict == parked:
		status.Parked = append(status.Parked, hold)
	case c.verdict == held || c.verdict == changingHands && e.Phase != phaseIdle:
		if why := e.whyClaimEnded(c.taskVersion); e.Phase == phaseHeld && why != "" && hold.Note == "" {
			hold.Note = why
		}
		c.verdict, status.Held = held, append(status.Held, hold)
	case c.verdict == ready || c.verdict == changingHands:
		status.Ready++
		if e.Phase == phaseHeld && !e.movedBackToWait(c.taskVersion) {
			hold.Note = "the next claimer takes it over"
			status.Waiting.Held++
			status.Held = append(status.Held, hold)
		}
	case (e.ClaimableInPlace || e.workingMayLand(now)) && c.State == e.WorkingStateID && c.Updated > e.Watermark && !c.Elsewhere:
		hold.Note = "nobody holds it, but a claim that was cut short may have left it in progress"
		c.verdict, status.Parked = parked, append(status.Parked, hold)
	}
	status.Waiting.count(c.verdict)
}

// forgetAttempts forgets a task's history, as a person asks with Requeue.
func (e *entry) forgetAttempts(now time.Time) {
	e.Attempts, e.NotBefore, e.Completed = 0, time.Time{}, false
	if now.Sub(e.UnconfirmedWaiting) > watchTime {
		e.UnconfirmedWaiting = time.Time{}
	}
}

// Requeue implements [Monitor].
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
		e, err := c.updateEntry(ctx, item.ID, func(e *entry, now time.Time) error { return c.beginRequeue(e, now, item, flow) })
		if err == nil && e.Phase == phaseReleasing {
			unassign := e.Job.Unassign
			e, err = c.runJob(ctx, e, item, true)
			item.State = e.Task.State
			item.Assignees = slices.DeleteFunc(slices.Clone(item.Assignees), func(p Person) bool { return p.ID == unassign })
		}
		if errors.Is(err, errOvertaken) {
			err = &BusyError{Cause: "the task is changing hands", RetryAfter: time.Second}
		}
		return item.withoutDetail(), err
	})
}

func (c *call) beginRequeue(e *entry, now time.Time, item Item, flow Workflow) error {
	e.abandonIfOverdue(now)
	if e.beingClaimed() || e.hasJob() && e.Job.Runner != "" && !e.overdue(now) {
		return &BusyError{Cause: "the task is changing hands", RetryAfter: time.Second}
	}
	c.fileUnderList(e, item)
	e.noteVersion(item)
	astray := (e.ClaimableInPlace || e.workingMayLand(now)) && e.Last.State == e.WorkingStateID
	if e.Phase == phaseIdle && !astray && e.Attempts == 0 {
		return fmt.Errorf("%w: %s is neither held nor parked, so there is nothing to requeue", ErrInvalid, item.Key)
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
	} else if !slices.ContainsFunc(flow.States, func(s State) bool { return s.ID == target }) {
		first := slices.IndexFunc(flow.States, func(s State) bool { return s.Category == Todo })
		if first < 0 {
			return fmt.Errorf("%w: the task's list has no todo state to move it to", ErrInvalid)
		}
		target = flow.States[first].ID
	}
	e.beginJob(phaseReleasing, now, c.newJob(item, job{StateID: target, ToWaiting: true, Unassign: e.AddedAssigneeID, ByPerson: true}))
	return nil
}

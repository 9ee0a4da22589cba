package taskqueue

import (
	"cmp"
	"context"
	"errors"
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
		if verdict := s.judge(c.taskVersion, c.entry, now); verdict != mustPark && (verdict != ready || c.verdict != blocked) {
			c.verdict = verdict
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

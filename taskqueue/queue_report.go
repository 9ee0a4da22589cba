package taskqueue

import (
	"context"
	"errors"
	"time"
)

const leftInProgressNote = "nobody holds it, but a claim that was cut short may have left it in progress"

// report visits a list's tasks for a caller who looks at the queue, and claims nothing.
func (s *listScan) report(ctx context.Context, visit visitor) error {
	s.exactReasons = true
	s.withStarted = s.withStarted || s.policy.Parents != ParentsAny // a subtask in progress holds its parent back
	if err := s.repairOneJob(ctx); err != nil {
		return err
	}
	if err := s.refreshListing(ctx, false); err != nil {
		return err
	}
	if s.withStarted && !s.pass().Whole {
		if err := s.listStarted(ctx); err != nil {
			return err
		}
	}
	return s.walk(ctx, func(task candidate, now time.Time) (bool, error) {
		task, err := s.confirm(ctx, task, now)
		if err == nil {
			task, err = s.dropIfDealtWith(ctx, task, now)
		}
		if err != nil {
			return false, err
		}
		return visit(task, now)
	})
}

// listStarted gets the tasks in progress and in review from a second listing, which claims never pay for.
func (s *listScan) listStarted(ctx context.Context) error {
	second := listScan{call: s.call, req: s.req, flow: s.flow, shared: s.shared, ownWrite: s.ownWrite, exactReasons: true}
	second.listStates(func(state State) bool { return state.Category == InProgress || s.flow.isReview(state.ID) })
	if len(second.states) == 0 {
		return nil
	}
	err := second.refreshListing(ctx, false)
	if outOfRation(ctx, err) {
		s.incomplete = true
		return nil
	}
	if err == nil {
		s.started, s.incomplete = second.sorted, s.incomplete || second.partial
	}
	return err
}

// confirm reads a task that only the ledger knows of, since a person may have changed it, or hidden it from the caller.
func (s *listScan) confirm(ctx context.Context, c candidate, now time.Time) (candidate, error) {
	e := c.entry
	own := s.shared.Writes[c.ID].By == s.me.ID
	mine := own || e.Holder.ID == s.me.ID
	underWay := mine && (e.beingClaimed() || e.hasJob())
	over := e.Phase == phaseIdle && !c.unfinished() && !e.ClaimableInPlace && !e.workingMayLand(now)
	if !s.recentlySeen(c.ID) && !underWay && !over && (!own || !s.partial) {
		_, seen, err := s.read(ctx, c.ID)
		switch earlier, readBefore := s.listing.EarlierSingles[c.ID]; {
		case errors.Is(err, ErrBusy) && (mine || readBefore && !earlier.hidden()):
			return c, nil // the ledger's word will do
		case errors.Is(err, ErrBusy) && e.Task.ID == "": // it is known only from another person's write
			s.incomplete = true
			return candidate{why: Why{Cause: causeGone}}, nil
		case errors.Is(err, ErrBusy):
			return c.anonymous(), nil
		case err != nil:
			return c, err
		}
		if err := s.shareVersions(ctx, seen); err != nil {
			return c, err
		}
		c, err = s.assess(ctx, c, now)
		if err != nil {
			return c, err
		}
	}
	switch {
	case c.hidden() && !mine:
		return candidate{why: Why{Cause: causeGone}}, nil
	case c.hidden():
		c.entry.Note = "the task can no longer be read"
	}
	return c, nil
}

// anonymous returns the task without its text, for a caller who may not be allowed to see it.
func (c candidate) anonymous() candidate {
	c.Title, c.Labels, c.display = "", nil, display{}
	c.entry.Task, c.entry.Note = TaskRef{ID: c.ID, Key: c.ID}, ""
	c.entry.conversation = conversation{JobsDone: c.entry.JobsDone}
	return c
}

// dropIfDealtWith stops following a task that a person has closed or deleted, once no holder is likely to call.
func (s *listScan) dropIfDealtWith(ctx context.Context, c candidate, now time.Time) (candidate, error) {
	old := c.entry
	over := c.Trashed || c.Category.Finished() && c.Updated > old.Watermark
	stuck := old.Phase == phaseParked || old.Phase == phaseHeld && old.overdue(now)
	waitedForPerson := old.Phase == phaseIdle && old.Last.unfinished() && (old.hasOpenQuestion() || old.Review != review{})
	if !over || !stuck && !waitedForPerson {
		return c, nil
	}
	_, err := s.updateEntry(ctx, c.ID, func(e *entry, now time.Time) error {
		if e.Phase != old.Phase || !e.Deadline.Equal(old.Deadline) {
			return errOvertaken
		}
		e.Last = c.taskVersion
		if stuck {
			e.supersede(now, Item{Trashed: c.Trashed, Updated: time.Unix(0, 0)}, e.whyClaimEnded(c.taskVersion))
		}
		return nil
	})
	if err == nil {
		c.why, c.entry = Why{Cause: causeGone}, entry{}
	}
	return c, unlessOvertaken(err)
}

// flowOf returns the workflow of a task's own list. It is empty if that list cannot be read.
func (s *listScan) flowOf(ctx context.Context, c candidate) Workflow {
	if home := c.homeListID(); home != "" && home != s.req.ListID && c.Category != Todo {
		flow, _ := s.workflow(ctx, home) // without it the task is only not counted as a review
		return flow
	}
	return s.flow
}

// claimable reports whether a claim could take the task now, or as soon as the tracker's reads catch up.
func (c candidate) claimable() bool {
	return c.why.Cause == ready || c.why.Cause == causeChangingHands && c.entry.Phase == phaseIdle
}

func (c candidate) inReview(flow Workflow) bool {
	return c.entry.Phase == phaseIdle && flow.isReview(c.State) && c.unfinished() && !c.Elsewhere && !c.Approval
}

// leftInProgress reports whether a late write of ours may be why a task that nobody holds looks taken.
func (c candidate) leftInProgress(now time.Time) bool {
	e := c.entry
	ours := e.Phase == phaseIdle && (e.ClaimableInPlace || e.workingMayLand(now))
	return ours && !c.claimable() && c.State == e.WorkingStateID && c.Updated > e.Watermark && !c.Elsewhere
}

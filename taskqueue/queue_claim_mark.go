package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// updateClaim makes one transition of a claim that is being made, if nobody has taken it away.
func (c *claimCall) updateClaim(ctx context.Context, from entry, change func(e *entry, now time.Time)) (entry, error) {
	return c.updateEntry(ctx, from.Task.ID, func(e *entry, now time.Time) error {
		if e.ClaimID != from.ClaimID || e.Phase != from.Phase {
			return errOvertaken
		}
		change(e, now)
		return nil
	})
}

// cancelClaim ends a claim that was not handed out, and has no write in flight. amend may be nil.
func (c *claimCall) cancelClaim(ctx context.Context, taskID, claimID string, amend func(e *entry, now time.Time)) {
	c.updateOnExit(ctx, taskID, func(e *entry, now time.Time) error {
		if e.ClaimID != claimID || !e.beingClaimed() {
			return errOvertaken
		}
		e.free(now)
		if amend != nil {
			amend(e, now)
		}
		return nil
	})
}

// claimReserved reads a reserved task, marks it in the tracker, and hands it out.
func (c *claimCall) claimReserved(ctx context.Context, e entry, previous instance) (Claim, error) {
	id, claimID, before := e.Task.ID, e.ClaimID, e
	item, flow, err := c.readReserved(ctx, e, previous)
	if err == nil {
		e, err = c.updateClaim(ctx, e, func(e *entry, now time.Time) { c.beginMarking(e, now, item, flow) })
	}
	restore := func(e *entry, _ time.Time) {
		e.Holder, e.WorkingStateID, e.AddedAssigneeID = before.Holder, before.WorkingStateID, before.AddedAssigneeID
	}
	if err != nil {
		c.cancelClaim(ctx, id, claimID, restore)
		return Claim{}, err
	}

	change := Change{StateID: e.WorkingStateID, AssigneeIDs: Delta{Add: []string{c.me.ID}}}
	if before.AddedAssigneeID != "" && before.AddedAssigneeID != c.me.ID {
		change.AssigneeIDs.Remove = []string{before.AddedAssigneeID}
	}
	marked, replied, err := c.set(ctx, id, change, func(item Item, replied bool) bool {
		return item.State.ID == change.StateID && (replied || item.Updated.UnixNano() >= e.Last.Updated)
	})
	if err != nil {
		return Claim{}, c.markingFailed(ctx, e, restore, err)
	}
	confirm := func(e *entry, now time.Time) {
		e.noteVersion(marked)
		e.Watermark, e.ClaimableInPlace = marked.Updated.UnixNano(), true
		e.HolderWasAssigned = slices.Contains(versionOf(marked).Assignees, c.me.ID)
		if !replied {
			e.UnconfirmedWorking = now
		}
	}
	if !versionOf(marked).openTo(c.me.ID, e.AddedAssigneeID) {
		return Claim{}, c.releaseToAssignee(ctx, e, marked, confirm)
	}

	c.noteEvent(ctx, writeEvents(), e, versionOf(marked))

	// This is the moment of the claim, so nothing that can take time comes after it.
	e, err = c.updateClaim(ctx, e, func(e *entry, now time.Time) {
		confirm(e, now)
		e.enter(phaseHeld, now, e.Lease)
		if e.hasRecurred(item) { // those answers were about the last instance
			e.Questions = slices.DeleteFunc(slices.Clone(e.Questions), func(q question) bool { return q.Asked.Before(e.CompletedAt) })
		}
		e.RecentClaimIDs = append([]string{claimID}, e.RecentClaimIDs[:min(len(e.RecentClaimIDs), 3)]...)
		e.Attempts, e.ClaimsSinceEnd, e.ClaimableInPlace, e.Completed = e.Attempts+1, e.ClaimsSinceEnd+1, false, false
		e.Review = review{}
	})
	if err != nil {
		c.cancelClaim(ctx, id, claimID, confirm)
		return Claim{}, err
	}
	item.State, item.Assignees = marked.State, marked.Assignees
	if item.Detail != nil {
		item.Detail.Questions = e.publicQuestions()
	}
	return Claim{ID: claimID, Task: item.Task, Attempt: e.Attempts, Expires: e.Deadline}, nil
}

func (c *claimCall) beginMarking(e *entry, now time.Time, item Item, flow Workflow) {
	e.enter(phaseMarking, now, stepTime)
	e.noteVersion(item)
	if item.State.Category.isWaiting() {
		e.PriorStateID = item.State.ID
	}
	if !slices.Contains(versionOf(item).Assignees, c.me.ID) {
		e.AddedAssigneeID = c.me.ID
	} else if e.AddedAssigneeID != c.me.ID {
		e.AddedAssigneeID = ""
	}
	e.Holder, e.Agent, e.WorkingStateID = c.me.Person, c.req.Agent, flow.Working.ID
	e.Lease = cmp.Or(c.req.Lease, c.policy.Lease)
}

func (c *claimCall) markingFailed(ctx context.Context, e entry, restore func(*entry, time.Time), err error) error {
	id := e.Task.ID
	switch {
	case errors.Is(err, ErrNotFound):
		c.cancelClaim(ctx, id, e.ClaimID, restore)
		c.reads[id] = taskVersion{ID: id, Elsewhere: true}
		return cmp.Or(c.shareVersions(ctx, c.reads[id]), errRejected)
	case errors.Is(err, ErrInvalid):
		c.cancelClaim(ctx, id, e.ClaimID, func(e *entry, now time.Time) {
			restore(e, now)
			e.park(now, words.Parked("the tracker refused to start it: "+err.Error()))
		})
		return fmt.Errorf("task %s is parked until a person requeues it: %w", e.Task.Key, err)
	case errors.Is(err, ErrBusy):
		c.cancelClaim(ctx, id, e.ClaimID, restore)
		return err
	case ctx.Err() != nil:
		c.cancelClaim(ctx, id, e.ClaimID, func(e *entry, now time.Time) { e.ClaimableInPlace, e.UnconfirmedWorking = true, now })
	}
	// Otherwise the entry stays as it is until its deadline, by when the write has probably landed or died.
	return &BusyError{Cause: err.Error(), RetryAfter: time.Second}
}

// releaseToAssignee releases a task that someone was assigned to while it was being marked.
func (c *claimCall) releaseToAssignee(ctx context.Context, e entry, marked Item, confirm func(*entry, time.Time)) error {
	e, err := c.updateClaim(ctx, e, func(e *entry, now time.Time) {
		confirm(e, now)
		e.beginJob(phaseReleasing, now, c.newJob(marked, job{StateID: e.PriorStateID, ToWaiting: true, Unassign: e.AddedAssigneeID, NoBackoff: true}))
	})
	if err == nil {
		_, err = c.runJob(ctx, e, marked, true)
	}
	return cmp.Or(err, errRejected)
}

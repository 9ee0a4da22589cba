package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// step makes one transition of a claim that is being made, if nobody has taken it away.
func (c *claimer) step(ctx context.Context, from entry, change func(e *entry, now time.Time)) (entry, error) {
	return c.revise(ctx, from.Task.ID, func(e *entry, now time.Time) error {
		if e.ClaimID != from.ClaimID || e.Phase != from.Phase {
			return errOvertaken
		}
		change(e, now)
		return nil
	})
}

// withdraw ends a claim that was not handed out, and has no write in flight. amend may be nil.
func (c *claimer) withdraw(ctx context.Context, taskID, claimID string, amend func(e *entry, now time.Time)) {
	c.tidy(ctx, taskID, func(e *entry, now time.Time) error {
		if e.ClaimID != claimID || !e.claiming() {
			return errOvertaken
		}
		if e.free(now); amend != nil {
			amend(e, now)
		}
		return nil
	})
}

// take reads a reserved task, marks it in the tracker, and hands it out.
func (c *claimer) take(ctx context.Context, e entry) (Claim, error) {
	id, claimID, before := e.Task.ID, e.ClaimID, e
	item, flow, err := c.inspect(ctx, e)
	if err == nil {
		e, err = c.step(ctx, e, func(e *entry, now time.Time) { c.beginMarking(e, now, item, flow) })
	}
	restore := func(e *entry, _ time.Time) {
		e.Holder, e.Working, e.Added = before.Holder, before.Working, before.Added
	}
	if err != nil {
		c.withdraw(ctx, id, claimID, restore)
		return Claim{}, err
	}

	change := Change{StateID: e.Working, AssigneeIDs: Delta{Add: []string{c.me.ID}}}
	if before.Added != "" && before.Added != c.me.ID {
		change.AssigneeIDs.Remove = []string{before.Added}
	}
	marked, clean, err := c.set(ctx, id, change, e.Last.Updated-1)
	if err != nil {
		return Claim{}, c.markingFailed(ctx, e, restore, err)
	}
	confirm := func(e *entry, now time.Time) {
		e.saw(marked)
		e.Watermark, e.InPlace = marked.Updated.UnixNano(), true
		e.Assigned = slices.Contains(sight(marked).Assignees, c.me.ID)
		if !clean {
			e.Loose = now
		}
	}
	if !sight(marked).openTo(c.me.ID, e.Added) {
		return Claim{}, c.giveWay(ctx, e, marked, confirm)
	}

	// This is the moment of the claim.
	e, err = c.step(ctx, e, func(e *entry, now time.Time) {
		confirm(e, now)
		e.enter(phaseHeld, now, e.Lease)
		e.Granted = append([]string{claimID}, e.Granted[:min(len(e.Granted), 3)]...)
		e.Attempts, e.Grants, e.InPlace, e.Completed = e.Attempts+1, e.Grants+1, false, false
	})
	if err != nil {
		c.withdraw(ctx, id, claimID, confirm)
		return Claim{}, err
	}
	item.State, item.Assignees = marked.State, marked.Assignees
	return Claim{ID: claimID, Task: item.Task, Attempt: e.Attempts, Expires: e.Deadline}, nil
}

func (c *claimer) beginMarking(e *entry, now time.Time, item Item, flow Workflow) {
	e.enter(phaseMarking, now, stepTime)
	e.saw(item)
	if item.State.Category.waits() {
		e.Prior = item.State.ID
	}
	if !slices.Contains(sight(item).Assignees, c.me.ID) {
		e.Added = c.me.ID
	} else if e.Added != c.me.ID {
		e.Added = ""
	}
	e.Holder, e.Agent, e.Working = c.me.Person, c.req.Agent, flow.Working.ID
	e.Lease = cmp.Or(c.req.Lease, c.policy.Lease)
}

func (c *claimer) markingFailed(ctx context.Context, e entry, restore func(*entry, time.Time), err error) error {
	id := e.Task.ID
	switch {
	case errors.Is(err, ErrNotFound):
		c.withdraw(ctx, id, e.ClaimID, restore)
		return cmp.Or(c.share(ctx, sighting{ID: id, Elsewhere: true}), errRejected)
	case errors.Is(err, ErrInvalid):
		c.withdraw(ctx, id, e.ClaimID, func(e *entry, now time.Time) {
			restore(e, now)
			e.park(now, "the tracker refused to start it: "+err.Error())
		})
		return fmt.Errorf("task %s is parked until a person requeues it: %w", e.Task.Key, err)
	case errors.Is(err, ErrBusy):
		c.withdraw(ctx, id, e.ClaimID, restore)
		return err
	case ctx.Err() != nil:
		c.withdraw(ctx, id, e.ClaimID, func(e *entry, now time.Time) { e.InPlace, e.Loose = true, now })
	}
	// Otherwise the entry stays as it is until its deadline, by when the write has probably landed or died.
	return &BusyError{Cause: err.Error(), RetryAfter: time.Second}
}

// giveWay releases a task that someone was assigned to while it was being marked.
func (c *claimer) giveWay(ctx context.Context, e entry, marked Item, confirm func(*entry, time.Time)) error {
	e, err := c.step(ctx, e, func(e *entry, now time.Time) {
		confirm(e, now)
		e.begin(phaseReleasing, now, c.newJob(marked, job{StateID: e.Prior, Waits: true, Unassign: e.Added, AtOnce: true}))
	})
	if err == nil {
		_, err = c.settle(ctx, e, marked, true)
	}
	return cmp.Or(err, errRejected)
}

// inspect reads a reserved task, with all that its holder is told. If it is not
// claimable after all, the reservation ends and the error is errRejected.
func (c *claimer) inspect(ctx context.Context, e entry) (item Item, flow Workflow, err error) {
	id := e.Task.ID
	if err := c.remember(ctx, e); err != nil {
		return item, flow, err
	}
	item, err = c.get(ctx, id)
	seen, err := c.sightRead(id, item, err)
	if err != nil {
		return item, flow, err
	}
	if c.fit(seen, e) != ready {
		return item, flow, c.reject(ctx, e, item, seen)
	}
	if flow = c.flow; item.ListID != c.req.ListID {
		if flow, err = c.tracker.Workflow(ctx, item.ListID); errors.Is(err, ErrNotFound) {
			flow.Problem = errors.New("it lives in a list whose states cannot be read")
		} else if err != nil {
			return item, flow, err
		}
	}
	if flow.Problem != nil {
		c.withdraw(ctx, id, e.ClaimID, func(e *entry, now time.Time) {
			e.saw(item)
			e.park(now, flow.Problem.Error())
		})
		return item, flow, errRejected
	}
	blocker, err := c.describe(ctx, &item)
	if err == nil && blocker.ID != "" {
		err = cmp.Or(c.share(ctx, blocker), c.passOver(ctx, e, item), errRejected)
	}
	if err == nil {
		err = c.afford(ctx, 1)
	}
	return item, flow, err
}

// remember ties the request id to a reservation, unless a twin has tied it to another.
func (c *claimer) remember(ctx context.Context, e entry) error {
	if c.req.RequestID == "" {
		return nil
	}
	_, err := reviseRecord(ctx, c.ledger, c.replayKey(), func(r *replay, _ time.Time) error {
		if *r != c.earlier {
			return errOvertaken
		}
		*r = replay{TaskID: e.Task.ID, ClaimID: e.ClaimID}
		return nil
	})
	return err
}

func (c *claimer) reject(ctx context.Context, e entry, item Item, seen sighting) error {
	if seen.Updated != 0 && seen.Updated < e.Last.Updated {
		return cmp.Or(c.passOver(ctx, e, item), errRejected)
	}
	if err := c.share(ctx, seen); err != nil {
		return err
	}
	c.withdraw(ctx, e.Task.ID, e.ClaimID, func(e *entry, _ time.Time) {
		if item.ID != "" { // else it is hidden from this caller, which says nothing of the others
			e.saw(item)
			e.InPlace = e.InPlace && !seen.Elsewhere && (e.marked(seen) || seen.waits())
		}
	})
	return errRejected
}

// passOver leaves a task alone for a moment, because a read of it or of a blocker lags behind what is known.
func (c *claimer) passOver(ctx context.Context, e entry, item Item) error {
	_, err := c.step(ctx, e, func(e *entry, now time.Time) {
		e.free(now)
		e.saw(item)
		e.NotBefore, e.Lagging = now.Add(lagTime), true
	})
	return err
}

// describe adds an item's blockers and comments to its Detail. It returns a blocker that is unfinished, if one is.
func (c *claimer) describe(ctx context.Context, item *Item) (unfinished sighting, err error) {
	var detail TaskDetail
	if item.Detail != nil {
		detail = *item.Detail
	}
	detail.Blockers, item.Detail = nil, &detail
	for _, id := range item.BlockerIDs {
		blocker, err := c.get(ctx, id)
		seen, err := c.sightRead(id, blocker, err)
		if err != nil {
			return unfinished, err
		}
		if seen.blocks() {
			unfinished = seen
		}
		if blocker.ID != "" && c.policy.Shows(blocker) {
			detail.Blockers = append(detail.Blockers, blocker.Ref())
		}
	}
	detail.Comments, detail.OlderComments, err = c.comments(ctx, item.ID)
	if errors.Is(err, ErrNotFound) {
		err = nil // deleted a moment ago, as the write will show
	}
	return unfinished, err
}

package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// readReserved reads a reserved task, with all that its holder is told. If it is not
// claimable after all, the reservation ends and the error is errRejected.
func (c *claimCall) readReserved(ctx context.Context, e entry) (item Item, flow Workflow, err error) {
	id := e.Task.ID
	if err := c.saveRequestID(ctx, e); err != nil {
		return item, flow, err
	}
	item, err = c.get(ctx, id)
	seen, err := c.versionFromRead(id, item, err)
	if err != nil {
		return item, flow, err
	}
	if c.judgeVersion(seen, e) != ready {
		return item, flow, c.reject(ctx, e, item, seen)
	}
	flow = c.flow
	if item.ListID != c.req.ListID {
		flow, err = c.tracker.Workflow(ctx, item.ListID)
		if errors.Is(err, ErrNotFound) {
			flow.Problem = errors.New("it lives in a list whose states cannot be read")
		} else if err != nil {
			return item, flow, err
		}
	}
	if flow.Problem != nil {
		c.cancelClaim(ctx, id, e.ClaimID, func(e *entry, now time.Time) {
			e.noteVersion(item)
			e.park(now, flow.Problem.Error())
		})
		return item, flow, errRejected
	}
	blocker, err := c.addContext(ctx, &item)
	if err == nil && blocker.ID != "" {
		err = cmp.Or(c.shareVersion(ctx, blocker), c.skipWhileLagging(ctx, e, item), errRejected)
	}
	if err == nil {
		err = c.bookRequests(ctx, 1)
	}
	return item, flow, err
}

// reject ends the reservation of a task that a read has shown not to be claimable.
func (c *claimCall) reject(ctx context.Context, e entry, item Item, seen taskVersion) error {
	if seen.Updated != 0 && seen.Updated < e.Last.Updated {
		return cmp.Or(c.skipWhileLagging(ctx, e, item), errRejected)
	}
	if err := c.shareVersion(ctx, seen); err != nil {
		return err
	}
	c.cancelClaim(ctx, e.Task.ID, e.ClaimID, func(e *entry, _ time.Time) {
		if item.ID != "" { // else it is hidden from this caller, which says nothing of the others
			e.noteVersion(item)
			e.ClaimableInPlace = e.ClaimableInPlace && !seen.Elsewhere && (e.showsOurMark(seen) || seen.isWaiting())
		}
	})
	return errRejected
}

// skipWhileLagging leaves a task alone for a moment, because a read of it or of a blocker lags behind what is known.
func (c *claimCall) skipWhileLagging(ctx context.Context, e entry, item Item) error {
	_, err := c.updateClaim(ctx, e, func(e *entry, now time.Time) {
		e.free(now)
		e.noteVersion(item)
		e.NotBefore, e.WaitsForLag = now.Add(lagTime), true
	})
	return err
}

// addContext adds an item's blockers and comments to its Detail. It returns a blocker that is unfinished, if one is.
func (c *claimCall) addContext(ctx context.Context, item *Item) (unfinished taskVersion, err error) {
	var detail TaskDetail
	if item.Detail != nil {
		detail = *item.Detail
	}
	detail.Blockers, item.Detail = nil, &detail
	for _, id := range item.BlockerIDs {
		blocker, err := c.get(ctx, id)
		seen, err := c.versionFromRead(id, blocker, err)
		if err != nil {
			return unfinished, err
		}
		if seen.blocksOthers() {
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

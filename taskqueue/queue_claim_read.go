package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// readReserved reads a reserved task, with all that its holder is told. If it is not
// claimable after all, the reservation ends and the error is errRejected.
func (c *claimCall) readReserved(ctx context.Context, e entry, previous instance) (item Item, flow Workflow, err error) {
	id := e.Task.ID
	if err := c.saveRequestID(ctx, e); err != nil {
		return item, flow, err
	}
	c.relatives = map[string]Item{}
	item, seen, err := c.read(ctx, id)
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
			e.park(now, words.Parked(flow.Problem.Error()))
		})
		return item, flow, errRejected
	}
	why, err := c.checkRelatives(ctx, candidate{taskVersion: c.shared.withOwnBlockers(seen), entry: e, previous: previous})
	if err != nil {
		return item, flow, err
	}
	if why.Cause != ready {
		err = c.reject(ctx, e, item, seen)
		if why.Cause == CauseSubtasks && errors.Is(err, errRejected) {
			err = errOpenSubtasks
		}
		return item, flow, err
	}
	err = c.addContext(ctx, &item)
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
	versions := []taskVersion{seen}
	for id := range c.relatives {
		versions = append(versions, c.reads[id])
	}
	if err := c.shareVersions(ctx, versions...); err != nil {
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

// skipWhileLagging leaves a task alone for a moment, because a read of it lags behind what is known.
func (c *claimCall) skipWhileLagging(ctx context.Context, e entry, item Item) error {
	_, err := c.updateClaim(ctx, e, func(e *entry, now time.Time) {
		e.free(now)
		e.noteVersion(item)
		e.NotBefore, e.WaitsForLag = now.Add(lagTime), true
	})
	return err
}

// checkRelatives applies whyWaits to fresh reads of a task's blockers and ancestors.
func (c *claimCall) checkRelatives(ctx context.Context, task candidate) (Why, error) {
	// Where the task's own read shows an open subtask, no older word that it is finished may stand.
	for _, id := range task.OpenSubtasks {
		if c.policy.Parents == ParentsAny {
			break
		}
		subtask, err := c.readRelative(ctx, id)
		if err != nil {
			return Why{}, err
		}
		if subtask.unfinished() {
			break
		}
	}
	now, err := c.now(ctx)
	if err != nil {
		return Why{}, err
	}
	return c.whyWaits(ctx, task, now, c.readRelative)
}

// readRelative reads a related task, once for each reservation, and returns the latest that is then known of it.
func (c *claimCall) readRelative(ctx context.Context, taskID string) (taskVersion, error) {
	if _, done := c.relatives[taskID]; !done {
		item, _, err := c.read(ctx, taskID)
		if err != nil {
			return taskVersion{}, err
		}
		c.relatives[taskID] = item
	}
	seen, _, err := c.known(ctx, taskID)
	return seen, err
}

// addContext gives an item's Detail all that its holder needs: the parent, the blockers, the comments and the answers.
func (c *claimCall) addContext(ctx context.Context, item *Item) error {
	var detail TaskDetail
	if item.Detail != nil {
		detail = *item.Detail
	}
	detail.Parent, detail.Blockers, item.Detail = nil, nil, &detail
	for _, id := range union(c.shared.withOwnBlockers(versionOf(*item)).Blockers, []string{item.ParentID}) {
		if id == "" {
			continue
		}
		seen, err := c.readRelative(ctx, id)
		if err != nil {
			return err
		}
		relative := c.relatives[id]
		if relative.ID == "" || !c.policy.Shows(relative) {
			continue
		}
		if id == item.ParentID {
			item.SetParent(relative.Task)
		}
		if id != item.ParentID || slices.Contains(item.BlockerIDs, id) {
			detail.Blockers = append(detail.Blockers, seen.ref())
		}
	}
	var err error
	detail.Comments, detail.OlderComments, err = c.comments(ctx, item.ID)
	if err != nil && !errors.Is(err, ErrNotFound) { // if it was deleted a moment ago, the write will show that
		return err
	}
	return c.AddHistory(ctx, &item.Task)
}

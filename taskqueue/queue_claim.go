package taskqueue

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"
)

const (
	// maxRejected is how many tasks a claim reads in vain before it answers busy.
	maxRejected = 5
	// lagTime is how long a task is passed over after a read of it proved stale.
	lagTime = 2 * time.Second
	// changingHandsWait is how long a claim with nothing else to take waits for a task that is changing hands.
	changingHandsWait = 5 * time.Second
	// claimRequests are a read of the task, a read of its comments, and the write.
	claimRequests = 3
)

// errRejected is a candidate that, once read, proved not to be claimable.
var errRejected = errors.New("rejected")

// errOpenSubtasks is a candidate whose read showed subtasks that the listing lacks. That is
// no sign of a list that changes quickly, so it does not count towards maxRejected.
var errOpenSubtasks = errors.New("open subtasks")

// claimCall is one call of Claim or ClaimTask.
type claimCall struct {
	*listScan
	taskID    string          // the one task that is wanted, if any
	earlier   replay          // what the request id stood for when it was last read
	rejected  int             // how many reserved tasks proved not to be claimable
	relatives map[string]Item // those read for the task that is reserved
}

// Claim implements [Claimer].
func (q *Queue) Claim(ctx context.Context, req ClaimRequest) (Claim, error) {
	if err := req.Validate(q.policy.Limits); err != nil {
		return Claim{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Claim, error) {
		s, err := c.scanQueue(ctx, req)
		if err != nil {
			return Claim{}, err
		}
		return (&claimCall{listScan: s}).claim(ctx)
	})
}

func (c *claimCall) claim(ctx context.Context) (Claim, error) {
	if err := c.repairOneJob(ctx); err != nil {
		return Claim{}, err
	}
	var waited time.Duration
	for mustBeCurrent, refresh := false, true; ; {
		if claim, err := c.replayedClaim(ctx); claim.ID != "" || err != nil {
			return claim, err
		}
		if refresh {
			if err := c.refreshListing(ctx, mustBeCurrent); err != nil {
				return Claim{}, err
			}
		}
		found, err := c.claimFirst(ctx)
		refresh = !c.partial || !found.rejected // a rejection is no reason to read more pages
		switch {
		case found.claim.ID != "" || err != nil:
			found.claim.Partial = c.partial
			return found.claim, err
		case c.rejected >= maxRejected:
			return Claim{}, &BusyError{Cause: "the list is changing quickly", RetryAfter: time.Second}
		case found.rejected:
		case !c.listingIsCurrent():
			mustBeCurrent = true
		case !found.changingHands:
			// A call with the same request id may have been handed the last task since this call looked.
			if claim, err := c.replayedClaim(ctx); claim.ID != "" || err != nil {
				return claim, err
			}
			return Claim{}, &EmptyError{Waiting: found.waiting}
		default:
			waited, err = waitForHands(ctx, waited)
			if err != nil {
				return Claim{}, err
			}
		}
	}
}

// walkResult is what one walk through the list came to.
type walkResult struct {
	claim         Claim
	rejected      bool // a task was reserved, and proved not to be claimable
	changingHands bool // some task may be ready in a moment
	waiting       Waiting
}

// claimFirst tries to claim the first task that is ready.
func (c *claimCall) claimFirst(ctx context.Context) (found walkResult, _ error) {
	err := c.walk(ctx, func(task candidate, now time.Time) (more bool, err error) {
		if _, written := c.shared.Writes[task.ID]; written && task.why.Cause != ready && task.isWaiting() {
			// It is about to be counted, though a person may have deleted it since we wrote it.
			task, err = c.confirm(ctx, task, now)
			if err != nil {
				return false, err
			}
		}
		found.waiting.Add(task.why.Cause, 1)
		found.changingHands = found.changingHands || task.why.Cause == causeChangingHands
		if task.why.Cause != ready {
			return true, nil
		}
		e, err := c.reserve(ctx, task)
		if errors.Is(err, errOvertaken) {
			found.changingHands = true
			return true, nil
		}
		if err == nil {
			found.claim, err = c.claimReserved(ctx, e, task.previous)
		}
		found.rejected = c.countRejection(err)
		if found.rejected {
			return false, nil
		}
		return false, err
	})
	return found, err
}

// countRejection reports whether an error of claimReserved only means that another task must be tried, and counts it towards maxRejected.
func (c *claimCall) countRejection(err error) bool {
	if errors.Is(err, errRejected) || errors.Is(err, errOvertaken) {
		c.rejected++
		return true
	}
	return errors.Is(err, errOpenSubtasks)
}

// waitForHands pauses for a task that is changing hands, and returns how long the call has now waited in all.
func waitForHands(ctx context.Context, waited time.Duration) (time.Duration, error) {
	const cause = "a task is changing hands, and may come free"
	if waited >= changingHandsWait {
		return waited, &BusyError{Cause: cause, RetryAfter: changingHandsWait}
	}
	pause := max(pollTime, waited/2)
	if waitOrBusy(ctx, pause, cause) != nil {
		return waited, &BusyError{Cause: cause, RetryAfter: time.Second}
	}
	return waited + pause, nil
}

// reserve takes a task in the ledger alone, so that rivals spend no requests on losing it.
func (c *claimCall) reserve(ctx context.Context, task candidate) (entry, error) {
	seen := task.taskVersion
	if err := c.bookRequests(ctx, claimRequests+len(seen.Blockers)); err != nil {
		return entry{}, err
	}
	claimID := strings.ToLower(rand.Text()[:16])
	e, err := c.updateEntry(ctx, seen.ID, func(e *entry, now time.Time) error {
		e.abandonIfOverdue(now)
		e.inheritRounds(task.previous, now)
		seen := c.newest(seen, *e)
		if c.judge(seen, *e, now) != ready {
			return errOvertaken
		}
		if e.Phase == phaseHeld {
			e.ClaimableInPlace = !e.movedBackToWait(seen)
			if !e.ClaimableInPlace {
				e.Attempts = 0
				e.countRound(now)
			}
		}
		e.enter(phaseReserved, now, stepTime)
		e.ClaimID, e.Task.ID, e.Last, e.WaitsForLag = claimID, seen.ID, seen, false
		e.ListID, e.Group = c.req.ListID, c.listGroup(c.req.ListID)
		return nil
	})
	if err != nil && !errors.Is(err, errOvertaken) {
		c.cancelClaim(ctx, seen.ID, claimID, nil)
	}
	return e, err
}

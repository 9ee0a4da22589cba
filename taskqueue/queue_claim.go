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

// claimCall is one call of Claim.
type claimCall struct {
	*listScan
	earlier  replay // what the request id stood for when it was last read
	rejected int
}

// Claim implements [Claimer].
func (q *Queue) Claim(ctx context.Context, req ClaimRequest) (Claim, error) {
	if err := req.Validate(q.policy.Limits); err != nil {
		return Claim{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Claim, error) {
		s, err := c.scanList(ctx, req)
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
	for mustBeCurrent := false; ; {
		if claim, err := c.replayedClaim(ctx); claim.ID != "" || err != nil {
			return claim, err
		}
		if err := c.refreshListing(ctx, mustBeCurrent); err != nil {
			return Claim{}, err
		}
		var claim Claim
		var waiting Waiting
		var doubt, again bool
		err := c.walk(ctx, func(task candidate, _ time.Time) (more bool, err error) {
			waiting.count(task.verdict)
			doubt = doubt || task.verdict == changingHands
			if task.verdict != ready {
				return true, nil
			}
			e, err := c.reserve(ctx, task.taskVersion)
			if errors.Is(err, errOvertaken) {
				doubt = true
				return true, nil
			}
			if err == nil {
				claim, err = c.claimReserved(ctx, e)
			}
			again = errors.Is(err, errRejected) || errors.Is(err, errOvertaken)
			if again {
				c.rejected++
				return false, nil
			}
			return false, err
		})
		switch {
		case claim.ID != "" || err != nil:
			return claim, err
		case c.rejected >= maxRejected:
			return Claim{}, &BusyError{Cause: "the list is changing quickly", RetryAfter: time.Second}
		case again:
		case !c.listingIsCurrent():
			mustBeCurrent = true
		case !doubt:
			// A call with the same request id may have been handed the last task since this call looked.
			if claim, err := c.replayedClaim(ctx); claim.ID != "" || err != nil {
				return claim, err
			}
			return Claim{}, &EmptyError{Waiting: waiting}
		default:
			const cause = "a task is changing hands, and may come free"
			if waited >= changingHandsWait {
				return Claim{}, &BusyError{Cause: cause, RetryAfter: changingHandsWait}
			}
			pause := max(pollTime, waited/2)
			waited += pause
			if waitOrBusy(ctx, pause, cause) != nil {
				return Claim{}, &BusyError{Cause: cause, RetryAfter: time.Second}
			}
		}
	}
}

// reserve takes a task in the ledger alone, so that rivals spend no requests on losing it.
func (c *claimCall) reserve(ctx context.Context, seen taskVersion) (entry, error) {
	if err := c.bookRequests(ctx, claimRequests+len(seen.Blockers)); err != nil {
		return entry{}, err
	}
	claimID := strings.ToLower(rand.Text()[:16])
	e, err := c.updateEntry(ctx, seen.ID, func(e *entry, now time.Time) error {
		e.abandonIfOverdue(now)
		seen := c.newest(seen, *e)
		if c.judge(seen, *e, now) != ready {
			return errOvertaken
		}
		if e.Phase == phaseHeld {
			e.ClaimableInPlace = !e.movedBackToWait(seen)
			if !e.ClaimableInPlace {
				e.Attempts = 0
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

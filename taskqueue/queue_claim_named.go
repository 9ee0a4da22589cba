package taskqueue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// ClaimTask implements [Scheduler].
func (q *Queue) ClaimTask(ctx context.Context, task string, req ClaimRequest) (Claim, error) {
	if err := req.Validate(q.policy.Limits); err != nil {
		return Claim{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Claim, error) {
		item, err := c.find(ctx, task)
		if err != nil {
			return Claim{}, err
		}
		req.ListID = cmp.Or(req.ListID, c.queueOf(item))
		s, err := c.scanQueue(ctx, req)
		if err != nil {
			return Claim{}, err
		}
		if !item.InList(req.ListID) {
			return Claim{}, Invalidf("%s is not in that list; leave the list out, or name its own", item.Key)
		}
		s.exactReasons = true
		s.reads[item.ID] = versionOf(item)
		// The listing is needed only to see whether a parent blocks a task below it.
		if len(item.openSubtasks()) > 0 && c.policy.Parents != ParentsAny {
			if err := s.refreshListing(ctx, false); err != nil {
				return Claim{}, err
			}
		}
		return (&claimCall{listScan: s, taskID: item.ID}).claimNamed(ctx)
	})
}

// queueOf returns a task's own list or, if the policy hides that one, another that shows the task.
func (q *Queue) queueOf(item Item) string {
	if i := slices.IndexFunc(item.OtherListIDs, q.allowsList); i >= 0 && !q.allowsList(item.ListID) {
		return item.OtherListIDs[i]
	}
	return item.ListID
}

func (c *claimCall) claimNamed(ctx context.Context) (Claim, error) {
	if err := c.repairOneJob(ctx); err != nil {
		return Claim{}, err
	}
	for waited := time.Duration(0); c.rejected < maxRejected; {
		if claim, err := c.replayedClaim(ctx); claim.ID != "" || err != nil {
			return claim, err
		}
		task, err := c.assessNamed(ctx)
		if err != nil {
			return Claim{}, err
		}
		switch task.why.Cause {
		case ready:
		case causeGone:
			return Claim{}, fmt.Errorf("task %q: %w", c.taskID, ErrNotFound)
		case causeChangingHands:
			waited, err = waitForHands(ctx, waited)
			if err != nil {
				return Claim{}, err
			}
			continue
		default:
			return Claim{}, &EmptyError{Why: task.why}
		}
		var claim Claim
		e, err := c.reserve(ctx, task)
		if err == nil {
			claim, err = c.claimReserved(ctx, e, task.previous)
		}
		tryAgain := c.countRejection(err)
		if !tryAgain {
			return claim, err
		}
	}
	return Claim{}, &BusyError{Cause: "the task is changing quickly", RetryAfter: time.Second}
}

func (c *claimCall) assessNamed(ctx context.Context) (candidate, error) {
	if _, err := c.loadLedger(ctx); err != nil {
		return candidate{}, err
	}
	e, err := c.loadEntry(ctx, c.taskID)
	if err != nil {
		return candidate{}, err
	}
	now, err := c.now(ctx)
	if err != nil {
		return candidate{}, err
	}
	return c.assess(ctx, candidate{taskVersion: c.reads[c.taskID], entry: e}, now)
}

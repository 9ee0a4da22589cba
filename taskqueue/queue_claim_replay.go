package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// replay is the ledger's record of a ClaimRequest.RequestID.
type replay struct {
	TaskID  string `json:"task"`
	ClaimID string `json:"claim"`
}

func (replay) groupAndExpiry(now time.Time) (string, time.Time) { return "", now.Add(keepTime) }

// replayKey includes all who can tell callers apart, since models choose request ids such as "1".
func (c *claimCall) replayKey() string {
	return recordKey("request", c.me.WorkspaceID, c.me.ID, digest(c.req.RequestID, c.req.Agent, c.req.Caller))
}

// findReplay returns the claim that the request id stands for, if any.
func (c *claimCall) findReplay(ctx context.Context) (_ replay, err error) {
	c.earlier, err = loadRecord[replay](ctx, c.ledger, c.replayKey())
	if err != nil || c.earlier.ClaimID != "" || c.req.Caller != "" {
		return c.earlier, err
	}
	// The first release kept a request id under the person alone.
	old, err := loadRecord[replay](ctx, c.ledger, recordKey("request", c.me.WorkspaceID, c.me.ID, digest(c.req.RequestID)))
	if err != nil || old.ClaimID == "" {
		return replay{}, err
	}
	e, err := c.loadEntry(ctx, old.TaskID)
	if err != nil || e.Agent != c.req.Agent {
		return replay{}, err
	}
	return old, nil
}

// replayedClaim returns the claim that an earlier call with this request id made, if it stands.
// If that call is still at work it waits for it, and in the end takes its place.
func (c *claimCall) replayedClaim(ctx context.Context) (Claim, error) {
	for c.req.RequestID != "" {
		earlier, err := c.findReplay(ctx)
		if err != nil || earlier.ClaimID == "" {
			return Claim{}, err
		}
		e, err := c.updateEntry(ctx, earlier.TaskID, func(e *entry, now time.Time) error {
			switch {
			case (e.ClaimID != earlier.ClaimID || e.hasJob()) && slices.Contains(e.RecentClaimIDs, earlier.ClaimID):
				return fmt.Errorf("%w: "+words.ReplayEnded, ErrClaimLost, c.req.RequestID)
			case e.ClaimID != earlier.ClaimID:
				return errOvertaken
			case e.ListID != c.req.ListID:
				return Invalidf(words.ReplayOtherList, c.req.RequestID)
			case c.taskID != "" && c.taskID != earlier.TaskID:
				return Invalidf(words.ReplayOtherTask, c.req.RequestID)
			case e.Phase == phaseHeld:
				e.Deadline = now.Add(e.Lease)
			case e.beingClaimed() && now.Sub(e.Since) >= duplicateWait:
				e.abandon(now)
			}
			return nil
		})
		switch {
		case err != nil:
			return Claim{}, unlessOvertaken(err)
		case e.Phase == phaseHeld:
			return c.handOutAgain(ctx, e)
		case !e.beingClaimed():
			return Claim{}, nil
		}
		if err := waitOrBusy(ctx, pollTime, "an earlier call with this request id is still at work"); err != nil {
			return Claim{}, err
		}
	}
	return Claim{}, nil
}

func (c *claimCall) handOutAgain(ctx context.Context, e entry) (Claim, error) {
	item, err := c.find(ctx, e.Task.ID)
	if errors.Is(err, ErrNotFound) {
		return Claim{}, supersededError("the task is gone")
	}
	if err != nil {
		return Claim{}, err
	}
	c.relatives = map[string]Item{}
	if err := c.addContext(ctx, &item); err != nil {
		return Claim{}, err
	}
	return Claim{ID: e.ClaimID, Task: item.Task, Attempt: e.Attempts, Expires: e.Deadline, Replayed: true}, nil
}

// saveRequestID ties the request id to a reservation, unless another call with that id has reserved a task first.
func (c *claimCall) saveRequestID(ctx context.Context, e entry) error {
	if c.req.RequestID == "" {
		return nil
	}
	_, err := updateRecord(ctx, c.ledger, c.replayKey(), func(r *replay, _ time.Time) error {
		if *r != c.earlier {
			return errOvertaken
		}
		*r = replay{TaskID: e.Task.ID, ClaimID: e.ClaimID}
		return nil
	})
	return err
}

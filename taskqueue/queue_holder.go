package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// ClaimChecker is a board whose Renew cannot tell what people have done to a task, since that takes a request.
type ClaimChecker interface {
	// CheckClaim reads a held task. If a person has closed, moved, deleted or unassigned it, the claim ends, and the result is [ErrClaimLost].
	CheckClaim(ctx context.Context, task, claimID string) error
}

// isHolder reports whether a caller who gives this claim id, or none, must be the holder.
// Agents share a token, so being the same person as the holder is not enough.
func (c *call) isHolder(e *entry, claimID string) bool {
	return claimID == e.ClaimID || claimID == "" && e.ClaimsSinceEnd <= 1 && e.Holder.ID == c.me.ID
}

// notHolderError explains to a caller why they are not the holder.
func (e *entry) notHolderError(claimID string) error {
	switch {
	case claimID != "" && claimID == e.Outcome.ClaimID && e.Outcome.Superseded != "":
		return supersededError(e.Outcome.Superseded)
	case claimID != "" && claimID == e.Outcome.ClaimID && e.Outcome.Asked:
		return fmt.Errorf("%w: "+words.EndedByQuestion, ErrClaimLost, e.Task.name())
	case claimID != "":
		return fmt.Errorf("%w: that claim has ended, or is not on this task; stop working on it and claim another", ErrClaimLost)
	case e.Phase == phaseHeld && e.ClaimsSinceEnd <= 1:
		return fmt.Errorf("%w: the task is held by %s", ErrClaimLost, e.Holder.Name)
	case e.Phase == phaseHeld:
		return fmt.Errorf("%w: the task has been claimed more than once, so give the claim_id that came with it", ErrClaimLost)
	default:
		return fmt.Errorf("%w: the task is not claimed; claim it first", ErrClaimLost)
	}
}

func supersededError(why string) error { return fmt.Errorf("%w: superseded, as %s", ErrClaimLost, why) }

// Renew implements [Claimer]. Given the task's id, it uses only the ledger.
func (q *Queue) Renew(ctx context.Context, task, claimID string) error {
	_, err := runCall(ctx, q, func(ctx context.Context, c *call) (entry, error) {
		e, err := c.loadEntry(ctx, task)
		if err != nil {
			return e, err
		}
		if e.Holder.ID != c.me.ID || !c.allowsList(e.ListID) {
			item, err := c.find(ctx, task)
			if errors.Is(err, ErrNotFound) {
				return e, fmt.Errorf("%w: %w", ErrClaimLost, err)
			} else if err != nil {
				return e, err
			}
			task = item.ID
		}
		return c.updateEntry(ctx, task, func(e *entry, now time.Time) error {
			if e.Phase != phaseHeld || !c.isHolder(e, claimID) {
				return e.notHolderError(claimID)
			}
			e.Deadline = now.Add(e.Lease)
			return nil
		})
	})
	return err
}

// CheckClaim implements [ClaimChecker].
func (q *Queue) CheckClaim(ctx context.Context, task, claimID string) error {
	_, err := runCall(ctx, q, func(ctx context.Context, c *call) (entry, error) {
		item, err := c.findHeld(ctx, task, claimID)
		if err != nil {
			return entry{}, err
		}
		e, err := c.updateEntry(ctx, item.ID, func(e *entry, now time.Time) error {
			if e.Phase != phaseHeld || !c.isHolder(e, claimID) {
				return e.notHolderError(claimID)
			}
			if why := e.whyClaimEndedIn(item); why != "" {
				e.supersede(now, item, why)
			}
			return nil
		})
		if err == nil && e.Phase != phaseHeld {
			err = supersededError(e.Outcome.Superseded)
		}
		return e, err
	})
	return err
}

// findHeld reads the task that a holder names. If it has been deleted, the claim ends.
func (c *call) findHeld(ctx context.Context, task, claimID string) (Item, error) {
	if err := c.bookRequests(ctx, jobRequests); err != nil {
		return Item{}, err
	}
	item, err := c.find(ctx, task)
	if !errors.Is(err, ErrNotFound) {
		return item, err
	}
	_, ended := c.updateEntry(ctx, cmp.Or(item.ID, task), func(e *entry, now time.Time) error {
		if e.Phase != phaseHeld && !e.hasJob() || e.Holder.ID != c.me.ID || !c.allowsList(e.ListID) || !c.isHolder(e, claimID) {
			return errOvertaken
		}
		e.supersede(now, Item{Trashed: true}, "the task is gone")
		return nil
	})
	if ended == nil {
		return item, fmt.Errorf("%w; %w", err, supersededError("the task is gone"))
	}
	return item, err
}

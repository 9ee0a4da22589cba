package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// settleRequests are a read of the task, the comment, and the write.
const settleRequests = 3

// errTwin is a job that another call is carrying out right now.
var errTwin = errors.New("another call is at work")

// accepts reports whether a caller who gives this claim id, or none, can only be the holder.
// Who the caller is can rule them out but never in, since agents share a token.
func (c *call) accepts(e *entry, claimID string) bool {
	return claimID == e.ClaimID || claimID == "" && e.Grants <= 1 && e.Holder.ID == c.me.ID
}

// refusal explains to a caller why they are not the holder.
func (e *entry) refusal(claimID string) error {
	switch {
	case claimID != "" && claimID == e.Ended.ClaimID && e.Ended.Superseded != "":
		return supersededError(e.Ended.Superseded)
	case claimID != "":
		return fmt.Errorf("%w: that claim has ended, or is not on this task; stop working on it and claim another", ErrClaimLost)
	case e.Phase == phaseHeld && e.Grants <= 1:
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
	_, err := answer(ctx, q, func(ctx context.Context, c *call) (entry, error) {
		e, err := c.entry(ctx, task)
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
		return c.revise(ctx, task, func(e *entry, now time.Time) error {
			if e.Phase != phaseHeld || !c.accepts(e, claimID) {
				return e.refusal(claimID)
			}
			e.Deadline = now.Add(e.Lease)
			return nil
		})
	})
	return err
}

// legible mends words that are often a program's output, where a stray byte must not cost finished work.
func legible(words string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(words, "\x00", "\uFFFD"), "\uFFFD")
}

// Complete implements [Claimer].
func (q *Queue) Complete(ctx context.Context, req CompleteRequest) (Task, error) {
	req.Summary = legible(req.Summary)
	if err := q.policy.Limits.ValidateText("summary", req.Summary); err != nil {
		return Task{}, err
	}
	return answer(ctx, q, func(ctx context.Context, c *call) (Task, error) {
		item, err := c.findHeld(ctx, req.Task, req.ClaimID)
		if err != nil {
			return Task{}, err
		}
		target, err := c.completionState(ctx, item, req.StateID)
		if err != nil {
			return Task{}, err
		}
		if item.Type.Approval {
			return Task{}, c.keepWords(ctx, item, req.Summary, fmt.Errorf("%w: %s is an Approval, which only a person can answer", ErrInvalid, item.Key))
		}
		return c.end(ctx, item, ending{phase: phaseFinishing, claimID: req.ClaimID, text: req.Summary, plan: func(*entry) job {
			return job{StateID: target.ID, Waits: target.Category.waits(), Comment: req.Summary}
		}})
	})
}

func (c *call) completionState(ctx context.Context, item Item, stateID string) (State, error) {
	flow, err := c.tracker.Workflow(ctx, item.ListID)
	if err != nil {
		return State{}, err
	}
	if stateID == "" {
		if flow.CompleteTo.ID == "" {
			return State{}, cmp.Or(flow.Problem, fmt.Errorf("%w: the list has no done state; name the state to complete to", ErrInvalid))
		}
		return flow.CompleteTo, nil
	}
	names := make([]string, len(flow.States))
	for i, state := range flow.States {
		if state.ID == stateID {
			return state, nil
		}
		names[i] = state.Name
	}
	return State{}, fmt.Errorf("%w: the task's list has no state %q; choose from: %s", ErrInvalid, stateID, strings.Join(names, ", "))
}

// Release implements [Claimer].
func (q *Queue) Release(ctx context.Context, req ReleaseRequest) (Task, error) {
	req.Reason = legible(req.Reason)
	if err := q.policy.Limits.ValidateText("reason", req.Reason); err != nil {
		return Task{}, err
	}
	return answer(ctx, q, func(ctx context.Context, c *call) (Task, error) {
		item, err := c.findHeld(ctx, req.Task, req.ClaimID)
		if err != nil {
			return Task{}, err
		}
		return c.end(ctx, item, ending{phase: phaseReleasing, claimID: req.ClaimID, text: req.Reason, plan: func(e *entry) job {
			j := job{StateID: e.Prior, Waits: true, Unassign: e.Added, Comment: req.Reason, AtOnce: req.Interrupted, Uncounted: req.Interrupted}
			if !req.Interrupted && e.Attempts >= c.policy.MaxAttempts {
				j.Park = unfinishedNote(e.Attempts)
				j.Comment = AppendText(j.Comment, parkedComment(j.Park))
			}
			return j
		}})
	})
}

// findHeld is find, and ends the caller's claim on a task that has been deleted.
func (c *call) findHeld(ctx context.Context, task, claimID string) (Item, error) {
	if err := c.afford(ctx, settleRequests); err != nil {
		return Item{}, err
	}
	item, err := c.find(ctx, task)
	if !errors.Is(err, ErrNotFound) {
		return item, err
	}
	_, ended := c.revise(ctx, cmp.Or(item.ID, task), func(e *entry, now time.Time) error {
		if e.Phase != phaseHeld && !e.settling() || e.Holder.ID != c.me.ID || !c.allowsList(e.ListID) || !c.accepts(e, claimID) {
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

// ending is a caller's wish to complete or release.
type ending struct {
	phase   phase
	claimID string
	text    string // the summary or the reason
	plan    func(e *entry) job
}

// repeats reports whether the wish has been granted already, and only the answer was lost.
func (w ending) repeats(e *entry, item Item) bool {
	if e.Ended.Phase != w.phase {
		return false
	}
	if w.claimID != "" {
		return w.claimID == e.Ended.ClaimID
	}
	moved := item.Updated.UnixNano() > e.Last.Updated && item.State.ID != e.Last.State
	return e.ClaimID == "" && e.Ended.Text == digest(w.text) && (e.Ended.Superseded != "" || !moved && w.plan(e).StateID == e.Ended.State.ID)
}

// end records the job in the ledger, from where any process can finish it, and then carries it out.
func (c *call) end(ctx context.Context, item Item, wish ending) (Task, error) {
	for {
		var fresh, repeat bool
		e, err := c.revise(ctx, item.ID, func(e *entry, now time.Time) error {
			e.lapse(now)
			fresh, repeat = false, wish.repeats(e, item)
			unclaimed := wish.claimID == "" && wish.phase == phaseFinishing && e.Phase != phaseHeld && !e.settling() &&
				(e.Grants == 0 || e.Holder.ID != c.me.ID)
			switch {
			case repeat:
				return nil
			case e.Phase == wish.phase && c.accepts(e, wish.claimID):
				if e.Job.Runner != "" && now.Sub(e.Since) < twinTime {
					return errTwin
				}
				e.resume(now)
				return nil
			case e.Phase == phaseHeld && c.accepts(e, wish.claimID):
			case unclaimed:
				e.abandon(now)
				c.adopt(e, item)
			default:
				return e.refusal(wish.claimID)
			}
			fresh = true
			j := c.newJob(item, wish.plan(e))
			j.Text, j.Claimed = digest(wish.text), !unclaimed
			e.begin(wish.phase, now, j)
			return nil
		})
		switch {
		case errors.Is(err, errTwin):
			if err := await(ctx, pollTime, "an earlier call is still at work on this task"); err != nil {
				return Task{}, err
			}
			continue
		case errors.Is(err, ErrClaimLost):
			return Task{}, c.keepWords(ctx, item, wish.text, err)
		case err != nil:
			return Task{}, err
		case !repeat:
			if e, err = c.settle(ctx, e, item, fresh); errors.Is(err, errOvertaken) {
				continue
			} else if err != nil {
				return Task{}, err
			}
		}
		return c.report(ctx, e, item, wish)
	}
}

// adopt files an entry that no claim has, so that a job on it can be found and repaired.
func (c *call) adopt(e *entry, item Item) {
	e.Task = item.Ref()
	if e.ListID == "" || !item.InList(e.ListID) {
		e.ListID, e.Group = item.ListID, c.listGroup(item.ListID)
	}
}

// report answers with the stored outcome of a job.
func (c *call) report(ctx context.Context, e entry, item Item, wish ending) (Task, error) {
	var lost error
	if e.Ended.Superseded != "" {
		lost = supersededError(e.Ended.Superseded)
	}
	// A repeat may have other words.
	if err := c.keepWords(ctx, item, wish.text, lost); err != nil {
		return Task{}, err
	}
	task := item.brief()
	if item.Updated.UnixNano() <= e.Ended.Updated {
		task.State = e.Ended.State
		task.Assignees = slices.DeleteFunc(slices.Clone(task.Assignees), func(p Person) bool { return p.ID == e.Ended.Unassigned })
	}
	return task, nil
}

// keepWords saves, once, the words of a call that changes nothing else, and says so in its refusal, if any.
func (c *call) keepWords(ctx context.Context, item Item, words string, refusal error) error {
	if strings.TrimSpace(words) == "" {
		return refusal
	}
	e, err := c.entry(ctx, item.ID)
	if sum := digest(words); err == nil && e.Ended.Text != sum && e.Saved != sum {
		if err = c.comment(ctx, item.ID, words); err == nil {
			c.tidy(ctx, item.ID, func(e *entry, _ time.Time) error {
				e.Saved = sum
				return nil
			})
		}
	}
	switch {
	case refusal == nil || errors.Is(err, ErrBusy):
		return err
	case err != nil:
		return fmt.Errorf("%w (the text could not be saved: %s)", refusal, err.Error())
	default:
		return fmt.Errorf("%w (the text was saved as a comment)", refusal)
	}
}

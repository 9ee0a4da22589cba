package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// jobRequests are a read of the task, the comment, and the write.
const jobRequests = 3

// errJobRunning is a job that another call is carrying out right now.
var errJobRunning = errors.New("another call is at work")

// endRequest is a caller's request to complete a task, release it or ask about it.
type endRequest struct {
	phase   phase
	claimID string
	text    string // the summary or the reason
	asks    bool   // text is a question
	makeJob func(e *entry) job
}

// alreadyDone reports whether an earlier call has carried out this request, and only its reply was lost.
func (req endRequest) alreadyDone(e *entry, item Item, now time.Time) bool {
	anotherQuestion := req.asks && e.Outcome.Superseded == "" && e.Outcome.TextDigest != digest(req.text)
	if e.Outcome.Phase != req.phase || e.Outcome.Asked != req.asks || anotherQuestion {
		return false
	}
	if req.claimID != "" {
		return req.claimID == e.Outcome.ClaimID
	}
	moved := item.Updated.UnixNano() > e.Last.Updated && item.State.ID != e.Last.State
	sameResult := !moved && !req.asks && req.makeJob(e).StateID == e.Outcome.State.ID
	justRecurred := e.hasRecurred(item) && now.Sub(e.Since) < stepTime
	return e.ClaimID == "" && e.Outcome.TextDigest == digest(req.text) && (e.Outcome.Superseded != "" || sameResult || justRecurred)
}

// endClaim records the job in the ledger, from where any process can finish it, and then carries it out.
func (c *call) endClaim(ctx context.Context, item Item, req endRequest) (Task, error) {
	if req.claimID == "" { // the task may never have been claimed, and may now need a person
		if err := c.registerQueue(ctx, c.queueOf(item)); err != nil {
			return Task{}, err
		}
	}
	for {
		var fresh, repeat bool
		e, err := c.updateEntry(ctx, item.ID, func(e *entry, now time.Time) error {
			e.abandonIfOverdue(now)
			fresh, repeat = false, req.alreadyDone(e, item, now)
			unclaimed := req.claimID == "" && (req.phase == phaseFinishing || req.asks) && e.Phase != phaseHeld && !e.hasJob() &&
				(e.ClaimsSinceEnd == 0 || e.Holder.ID != c.me.ID)
			switch {
			case repeat:
				return nil
			case req.asks && e.hasOpenQuestion():
				return errQuestionOpen
			case e.Phase == req.phase && e.Job.asks() == req.asks && c.isHolder(e, req.claimID):
				if e.Job.Runner != "" && now.Sub(e.Since) < duplicateWait {
					return errJobRunning
				}
				e.takeOverJob(now)
				return nil
			case e.Phase == phaseHeld && c.isHolder(e, req.claimID):
			case unclaimed:
				c.fileUnderList(e, item)
			default:
				return e.notHolderError(req.claimID)
			}
			fresh = true
			j := c.newJob(item, req.makeJob(e))
			j.TextDigest, j.ByHolder = digest(req.text), !unclaimed
			if unclaimed {
				e.abandon(now)
			}
			e.beginJob(req.phase, now, j)
			return nil
		})
		switch {
		case errors.Is(err, errJobRunning):
			if err := waitOrBusy(ctx, pollTime, "an earlier call is still at work on this task"); err != nil {
				return Task{}, err
			}
			continue
		case errors.Is(err, ErrClaimLost):
			return Task{}, c.saveText(ctx, item, req.text, err)
		case err != nil:
			return Task{}, err
		case !repeat:
			e, err = c.runJob(ctx, e, item, fresh)
			if errors.Is(err, errOvertaken) {
				continue
			} else if err != nil {
				return Task{}, err
			}
		}
		return c.reportOutcome(ctx, e, item, req)
	}
}

// fileUnderList files an entry that no claim has, so that a job on it can be found and repaired.
func (c *call) fileUnderList(e *entry, item Item) {
	e.Task = item.Ref()
	if e.ListID == "" || !item.InList(e.ListID) {
		e.ListID, e.Group = item.ListID, c.listGroup(item.ListID)
	}
}

// reportOutcome answers with the stored outcome of a job.
func (c *call) reportOutcome(ctx context.Context, e entry, item Item, req endRequest) (Task, error) {
	var lost error
	if e.Outcome.Superseded != "" {
		lost = supersededError(e.Outcome.Superseded)
	}
	// A repeat may have another text.
	if err := c.saveText(ctx, item, req.text, lost); err != nil {
		return Task{}, err
	}
	task := item.withoutDetail()
	if item.Updated.UnixNano() <= e.Outcome.Updated {
		task.State = e.Outcome.State
		task.Assignees = slices.DeleteFunc(slices.Clone(task.Assignees), func(p Person) bool { return p.ID == e.Outcome.Unassigned })
	}
	return task, nil
}

// saveText posts the summary or reason of a call that changes nothing else, unless it has
// been posted already. If the call was refused, the refusal then says what became of the text.
func (c *call) saveText(ctx context.Context, item Item, text string, refusal error) error {
	if strings.TrimSpace(text) == "" {
		return refusal
	}
	e, err := c.loadEntry(ctx, item.ID)
	if sum := digest(text); err == nil && e.Outcome.TextDigest != sum && e.SavedDigest != sum {
		err = c.comment(ctx, item.ID, text)
		if err == nil {
			c.updateOnExit(ctx, item.ID, func(e *entry, _ time.Time) error {
				e.SavedDigest = sum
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

package taskqueue

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// asValidText replaces the bytes that text may not hold. A summary is often a program's
// output, and a stray byte in it must not make a completion fail.
func asValidText(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// Complete implements [Claimer].
func (q *Queue) Complete(ctx context.Context, req CompleteRequest) (Task, error) {
	req.Summary = asValidText(req.Summary)
	if err := q.policy.Limits.ValidateText("summary", req.Summary); err != nil {
		return Task{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Task, error) {
		item, err := c.findHeld(ctx, req.Task, req.ClaimID)
		if err != nil {
			return Task{}, err
		}
		target, err := c.completionState(ctx, item, req.StateID)
		if err != nil {
			return Task{}, err
		}
		if item.Type.Approval {
			return Task{}, c.saveText(ctx, item, req.Summary, fmt.Errorf("%w: %s is an Approval, which only a person can answer", ErrInvalid, item.Key))
		}
		task, err := c.endClaim(ctx, item, endRequest{phase: phaseFinishing, claimID: req.ClaimID, text: req.Summary, makeJob: func(e *entry) job {
			to := target
			if req.StateID == "" && e.Phase != phaseHeld && item.State.Category == Done && !target.Category.Finished() {
				to = item.State // a repeat that comes after the approval must not undo it
			}
			return job{StateID: to.ID, ToWaiting: to.Category.isWaiting(), Closes: to.Category.Finished(), Comment: req.Summary}
		}})
		if err == nil {
			task.OpenSubtasks = item.openSubtasks()
		}
		return task, err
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
	req.Reason = asValidText(req.Reason)
	if err := q.policy.Limits.ValidateText("reason", req.Reason); err != nil {
		return Task{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Task, error) {
		item, err := c.findHeld(ctx, req.Task, req.ClaimID)
		if err != nil {
			return Task{}, err
		}
		return c.endClaim(ctx, item, endRequest{phase: phaseReleasing, claimID: req.ClaimID, text: req.Reason, makeJob: func(e *entry) job {
			j := job{StateID: e.PriorStateID, ToWaiting: true, Unassign: e.AddedAssigneeID, NoBackoff: req.Interrupted, Uncounted: req.Interrupted}
			switch {
			case req.Park:
				j.ParkReason = words.ParkedByHolder(req.Reason)
			case !req.Interrupted && e.Attempts >= c.policy.MaxAttempts:
				j.ParkReason = words.ParkedUnfinished(e.Attempts, req.Reason)
			}
			j.Comment = cmp.Or(j.ParkReason, req.Reason)
			return j
		}})
	})
}

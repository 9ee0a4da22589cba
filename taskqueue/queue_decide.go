package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Decide implements [Inbox]. Like a completion, a decision is a job in the ledger, which any later call can finish.
func (q *Queue) Decide(ctx context.Context, decision Decision) (Task, error) {
	if err := decision.Validate(q.me.Person, q.policy); err != nil {
		return Task{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Task, error) {
		if err := c.bookRequests(ctx, jobRequests); err != nil {
			return Task{}, err
		}
		item, err := c.find(ctx, decision.Task)
		if err != nil {
			return Task{}, err
		}
		flow, err := c.workflow(ctx, item.ListID)
		if err != nil {
			return Task{}, err
		}
		for {
			task, err := c.decide(ctx, decision, item, flow)
			if !errors.Is(err, errJobRunning) && !errors.Is(err, errOvertaken) {
				return task, err
			}
			if err := waitOrBusy(ctx, pollTime, "an earlier call is still at work on this task"); err != nil {
				return Task{}, err
			}
		}
	})
}

func (c *call) decide(ctx context.Context, decision Decision, item Item, flow Workflow) (Task, error) {
	sum := digest(string(decision.Verdict), decision.Text)
	var fresh bool
	e, err := c.updateEntry(ctx, item.ID, func(e *entry, now time.Time) error {
		e.abandonIfOverdue(now)
		fresh = !e.hasJob()
		switch {
		case e.hasJob() && e.Job.Runner != "" && now.Sub(e.Since) < duplicateWait:
			return errJobRunning
		case e.hasJob():
			e.takeOverJob(now)
			return nil
		}
		if err := c.beginDecision(e, now, decision, item, flow); err != nil {
			return err
		}
		if e.hasJob() {
			e.Job.TextDigest, e.Job.Comment = sum, decision.Text
		}
		return nil
	})
	switch {
	case err != nil:
		return Task{}, err
	case !e.hasJob(): // a requeue that needs no write
		return item.withoutDetail(), c.saveText(ctx, item, decision.Text, nil)
	}
	j := e.Job
	e, err = c.runJob(ctx, e, item, fresh)
	switch {
	case err != nil:
		return Task{}, err
	case j.TextDigest != sum:
		return Task{}, errOvertaken // that was another call's job, and this decision comes after it
	case e.Last.Trashed || j.StateID != "" && e.Outcome.Superseded != "":
		return Task{}, fmt.Errorf("%w: %s", ErrChanged, e.Outcome.Superseded)
	}
	return item.afterJob(e, j), nil
}

// beginDecision checks a decision against what the task needs now, and gives the entry its job.
func (c *call) beginDecision(e *entry, now time.Time, decision Decision, item Item, flow Workflow) error {
	e.noteVersion(item)
	task := candidate{taskVersion: e.Last, entry: *e, why: Why{Cause: CauseState}}
	need, err := decision.Choose(e.Task, task.needs(flow, now))
	switch {
	case err != nil:
		return err
	case decision.Verdict == VerdictRequeue:
		return c.beginRequeue(e, now, item, flow)
	case need.Kind == NeedApproval && len(e.Last.Assignees) > 0 && !slices.Contains(e.Last.Assignees, c.me.ID):
		return Invalidf("%s is an Approval that is assigned to %s, and only they can answer it", item.Key, e.Last.assigneeNames())
	}
	next, j := phaseReleasing, job{ByPerson: true}
	var target State
	switch decision.Verdict {
	case VerdictAnswer:
		answered := e.lastQuestion()
		answered.Answer, answered.AnsweredBy = decision.Text, c.me.Person
		j.Question = &answered
		if e.Phase == phaseParked {
			j.ParkReason = e.Note
		}
	case VerdictApprove:
		target, err = flow.first(Done)
		next, j.Closes = phaseFinishing, true
	case VerdictReject:
		target, err = flow.first(Cancelled)
		next, j.Closes = phaseFinishing, true
	case VerdictSendBack:
		target, err = flow.first(Todo)
		j.ToWaiting, j.SendsBack, j.Unassign = true, need.Kind == NeedReview, e.Review.AddedAssigneeID
	}
	if err != nil {
		return err
	}
	j.StateID = target.ID
	c.fileUnderList(e, item)
	e.abandon(now)
	e.Rounds, e.RoundsAt = 0, now
	e.beginJob(next, now, c.newJob(item, j))
	return nil
}

package crew

import (
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// shiftClaimer is the board as the Worker sees it. It records each claim, and leaves alone those that a command has ended.
type shiftClaimer struct{ *shift }

func (s shiftClaimer) Claim(ctx context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	s.lock.noteRequest(req)
	claim, err := s.Board.Claim(ctx, req)
	recorded := err == nil && s.newJob(claim).save(ctx)
	if recorded || errors.Is(err, taskqueue.ErrEmpty) {
		s.lock.clearRequest()
	}
	return claim, err
}

func (s shiftClaimer) Renew(ctx context.Context, task, claimID string) error {
	return s.job(claimID).unlessEnded(func() error { return s.Board.Renew(ctx, task, claimID) })
}

func (s shiftClaimer) Complete(ctx context.Context, req taskqueue.CompleteRequest) (task taskqueue.Task, _ error) {
	job := s.job(req.ClaimID)
	err := job.unlessEnded(func() (err error) {
		req.StateID = job.proposal.StateID
		if task, err = s.Board.Complete(ctx, req); err == nil {
			job.ending = ending{journal.Completed, req.Summary, task.State}
		}
		return err
	})
	return task, err
}

func (s shiftClaimer) Release(ctx context.Context, req taskqueue.ReleaseRequest) (task taskqueue.Task, _ error) {
	job := s.job(req.ClaimID)
	if stopped, ok := errors.AsType[stoppedError](job.failure); ok {
		req.Interrupted, req.Park, req.Reason = false, true, stopped.Error()
	}
	err := job.unlessEnded(func() (err error) {
		task, err = s.Board.Release(ctx, req)
		return err
	})
	return task, err
}

package crew

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// checkEvery is how often a running task is read on a [taskqueue.ClaimChecker].
const checkEvery = time.Minute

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

func (s shiftClaimer) Renew(ctx context.Context, _, claimID string) error {
	job := s.job(claimID)
	return job.unlessEnded(ctx, func() error { return job.renew(ctx) })
}

func (s shiftClaimer) Complete(ctx context.Context, req taskqueue.CompleteRequest) (task taskqueue.Task, _ error) {
	job := s.job(req.ClaimID)
	err := job.unlessEnded(ctx, func() (err error) {
		req.StateID = job.proposal.StateID
		if task, err = s.Board.Complete(ctx, req); err == nil {
			job.ending = completion(req.Summary, task)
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
	err := job.unlessEnded(ctx, func() (err error) {
		task, err = s.Board.Release(ctx, req)
		return err
	})
	return task, err
}

// Check returns [taskqueue.ErrClaimLost] once the job's claim has ended, however it did.
func (j *Job) Check(ctx context.Context) error {
	j.claimMu.Lock()
	defer j.claimMu.Unlock()
	switch err := j.confirm(ctx); {
	case errors.Is(err, taskqueue.ErrBusy):
		return nil // the command may be about to repeat its call
	case err != nil:
		return err
	case j.ending.outcome != "":
		return j.errEnded()
	}
	return j.renew(ctx)
}

func (j *Job) errEnded() error {
	return fmt.Errorf("%w: the claim has ended as %s", taskqueue.ErrClaimLost, j.ending.outcome)
}

func (j *Job) ended() ending {
	j.claimMu.Lock()
	defer j.claimMu.Unlock()
	return j.ending
}

func (j *Job) proposed() taskqueue.CompleteRequest {
	j.claimMu.Lock()
	defer j.claimMu.Unlock()
	return j.proposal
}

// unlessEnded makes one of the runner's calls about the claim, or none if the command has ended that.
func (j *Job) unlessEnded(ctx context.Context, call func() error) error {
	j.claimMu.Lock()
	defer j.claimMu.Unlock()
	if err := j.confirm(ctx); err != nil || j.ending.outcome != "" {
		return err
	}
	return call()
}

// confirm finishes the command's unconfirmed call if the board has recorded it, which shows in the claim being no longer held.
func (j *Job) confirm(ctx context.Context) error {
	if j.unconfirmed == nil {
		return nil
	}
	err := j.shift.Board.Renew(ctx, j.Claim.Task.ID, j.Claim.ID)
	if errors.Is(err, taskqueue.ErrClaimLost) {
		var ended ending
		if ended, err = j.unconfirmed(ctx); err == nil {
			j.ending = ended
		}
	}
	if err == nil || claimIsOver(err) {
		j.unconfirmed = nil
	}
	return err
}

// renew renews the lease, with claimMu held. On a board where a claim outlasts a move to another list, it gives
// a moved task back, since the command's tools no longer reach it.
func (j *Job) renew(ctx context.Context) error {
	s, task := j.shift, j.Claim.Task.ID
	err := s.withinList().Renew(ctx, task, j.Claim.ID)
	if err == nil {
		return j.checkNowAndThen(ctx)
	}
	if !errors.Is(err, taskqueue.ErrNotFound) {
		return err
	}
	switch failure := s.release(ctx, taskqueue.ReleaseRequest{Task: task, ClaimID: j.Claim.ID, Interrupted: true}); {
	case claimIsOver(failure): // it was deleted or hidden, and not moved
		return err
	case failure != nil:
		return failure
	}
	j.ending = ending{outcome: journal.Lost, text: "Someone moved the task to another list."}
	j.stop(j.errEnded())
	return j.errEnded()
}

// checkNowAndThen learns what people have done to the task, on a board where that takes a request.
func (j *Job) checkNowAndThen(ctx context.Context) error {
	checker, ok := j.shift.Board.(taskqueue.ClaimChecker)
	if !ok || time.Since(j.checked) < checkEvery {
		return nil
	}
	j.checked = time.Now()
	if err := checker.CheckClaim(ctx, j.Claim.Task.ID, j.Claim.ID); errors.Is(err, taskqueue.ErrClaimLost) {
		return err
	}
	return nil // after any other failure the lease still stands
}

// withinList returns the board as the commands' tools see it, if it can be had so.
func (s *shift) withinList() taskqueue.Claimer {
	if confiner, ok := s.Board.(taskqueue.Confiner); ok {
		// A type that wraps a board inherits Confine, which would drop the wrapper.
		if confined, err := confiner.Confine(s.listIDs()); err == nil && reflect.TypeOf(confined) == reflect.TypeOf(s.Board) {
			return confined
		}
	}
	return s.Board
}

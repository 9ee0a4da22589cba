package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// workerCallTime bounds one call of the board.
	workerCallTime = 45 * time.Second
	// graceTime is how long a worker that is stopped goes on with a call, so as to leave nothing held.
	graceTime = 10 * time.Second
	// A lease is renewed at least this often, since a renewal is also how a lost claim is noticed.
	longestRenewal = 15 * time.Second
	// A call that fails for no known reason is made mostTries times, with pauses that double up to longestRetry.
	mostTries    = 6
	longestRetry = 30 * time.Second
)

// work does a claimed task, and tells the board how that went.
func (w Worker) work(ctx context.Context, claim Claim) Outcome {
	summary, failure, lost := "", context.Cause(ctx), error(nil)
	if failure == nil {
		held, stop := w.hold(ctx, claim)
		summary, failure = w.do(held, claim)
		lost = stop()
	}
	outcome := Outcome{claim, Failed, failure}
	switch {
	case failure == nil:
		outcome.Ending = Completed // even if the claim is lost: the board then keeps the summary
	case lost != nil:
		return Outcome{claim, Lost, lost}
	case ctx.Err() != nil:
		outcome = Outcome{claim, Interrupted, context.Cause(ctx)}
	case errors.Is(failure, ErrInterrupted):
		outcome.Ending = Interrupted
	}

	ctx, cancel := withGrace(ctx)
	defer cancel()
	err := w.persist(ctx, w.Follow, func(call context.Context) error { return w.finish(call, outcome, summary) })
	switch {
	case errors.Is(err, ErrClaimLost), errors.Is(err, ErrNotFound):
		return Outcome{claim, Lost, err}
	case err != nil:
		return Outcome{claim, Unrecorded, err}
	}
	return outcome
}

func (w Worker) do(ctx context.Context, claim Claim) (summary string, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return w.Do(ctx, claim)
}

func (w Worker) finish(ctx context.Context, o Outcome, summary string) (err error) {
	task, claimID := o.Claim.Task.ID, o.Claim.ID
	switch o.Ending {
	case Completed:
		_, err = w.Claimer.Complete(ctx, CompleteRequest{Task: task, ClaimID: claimID, Summary: asValidText(summary)})
	case Interrupted:
		_, err = w.Claimer.Release(ctx, ReleaseRequest{Task: task, ClaimID: claimID, Interrupted: true})
	default:
		_, err = w.Claimer.Release(ctx, ReleaseRequest{Task: task, ClaimID: claimID, Reason: asValidText(o.Err.Error())})
	}
	return err
}

// hold renews a claim until stop is called. If the claim is lost, held ends and stop says why.
func (w Worker) hold(ctx context.Context, claim Claim) (held context.Context, stop func() error) {
	pause := longestRenewal
	if lease := cmp.Or(w.Request.Lease, time.Until(claim.Expires)); lease > 0 {
		pause = min(pause, max(lease/3, pollTime))
	}
	held, cancel := context.WithCancelCause(ctx)
	lost := make(chan error, 1)
	go func() {
		defer close(lost)
		for {
			select {
			case <-held.Done():
				return
			case <-time.After(pause):
			}
			call, done := context.WithTimeout(held, longestRenewal)
			err := w.Claimer.Renew(call, claim.Task.ID, claim.ID)
			done()
			if errors.Is(err, ErrNotFound) && !errors.Is(err, ErrClaimLost) {
				err = fmt.Errorf("%w: %w", ErrClaimLost, err)
			}
			if errors.Is(err, ErrClaimLost) {
				lost <- err
				cancel(err)
			} else if err != nil && held.Err() == nil {
				w.Logger.WarnContext(ctx, "the lease was not renewed", "task", claim.Task.Key, "error", err)
			}
		}
	}()
	return held, func() error {
		cancel(nil)
		return <-lost
	}
}

// persist repeats a call while the board is busy, and a few times, or forever, while it fails.
// When ctx ends no other try is begun, but the one under way gets a little longer:
// cutting it off would leave unknown whether it changed the board.
func (w Worker) persist(ctx context.Context, forever bool, call func(context.Context) error) error {
	for failures, backoff := 0, time.Second; ; {
		lenient, cancel := withGrace(ctx)
		bounded, done := context.WithTimeout(lenient, workerCallTime)
		err := call(bounded)
		done()
		cancel()

		pause := backoff
		switch busy, isBusy := errors.AsType[*BusyError](err); {
		case isBusy:
			pause = max(busy.RetryAfter, pollTime)
		case err == nil, errors.Is(err, ErrEmpty), errors.Is(err, ErrClaimLost), errors.Is(err, ErrInvalid), errors.Is(err, ErrNotFound):
			return err
		default:
			if failures, backoff = failures+1, min(2*backoff, longestRetry); failures == mostTries && !forever {
				return err
			}
		}
		if ctx.Err() != nil {
			return err
		}
		w.Logger.WarnContext(ctx, "the board will be asked again", "in", pause, "error", err)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}

// withGrace returns a context that ends graceTime after ctx does.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	lenient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(graceTime):
			cancel()
		case <-lenient.Done():
		}
	})
	return lenient, func() {
		stop()
		cancel()
	}
}

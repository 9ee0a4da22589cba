package taskqueue

import (
	"context"
	"errors"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
	"github.com/clickcrew/clickcrew/internal/sleep"
)

// call holds the state of one call of a Queue's methods.
type call struct {
	*Queue
	booked int // requests that the rate budget has granted and the call has not made yet
}

// runCall runs a call against a slightly early deadline, and turns running out of time into a [*BusyError].
func runCall[T any](ctx context.Context, q *Queue, work func(context.Context, *call) (T, error)) (T, error) {
	early := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		early, cancel = context.WithDeadline(ctx, deadline.Add(-min(cleanupTime, time.Until(deadline)/8)))
		defer cancel()
	}
	value, err := work(early, &call{Queue: q})
	switch {
	case err == nil:
		return value, nil
	case errors.Is(ctx.Err(), context.Canceled):
		err = ctx.Err()
	case early.Err() != nil && !refused(err) && !errors.Is(err, ErrEmpty) && !errors.Is(err, ErrClaimLost):
		err = &BusyError{Cause: "the call ran out of time", RetryAfter: time.Second}
	}
	return *new(T), err
}

// cleanupContext returns a context for recording in the ledger what happened. It outlives a cancelled call.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	left := duplicateWait
	if deadline, ok := ctx.Deadline(); ctx.Err() != nil {
		left = 0
	} else if ok {
		left = min(left, time.Until(deadline))
	}
	return context.WithTimeout(context.WithoutCancel(ctx), left+cleanupTime)
}

// updateOnExit revises an entry on the way out of a failed call. If that fails too,
// the entry's deadline has the same effect later.
func (q *Queue) updateOnExit(ctx context.Context, taskID string, change func(e *entry, now time.Time) error) {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	_, _ = q.updateEntry(ctx, taskID, change)
}

// canWait reports whether a wait leaves time for the requests that follow it.
func canWait(ctx context.Context, wait time.Duration) bool {
	const requestsTime = 6 * time.Second
	const rationedWait = 2 * time.Second
	if ration.Applies(ctx) && wait > rationedWait {
		return false
	}
	deadline, ok := ctx.Deadline()
	left := time.Until(deadline)
	return !ok || wait <= 0 || wait < left-min(requestsTime, left/2)
}

// waitOrBusy waits, or answers busy at once if there is no time to.
func waitOrBusy(ctx context.Context, wait time.Duration, cause string) error {
	if !canWait(ctx, wait) {
		return &BusyError{Cause: cause, RetryAfter: max(wait, time.Second)}
	}
	return sleep.For(ctx, wait)
}

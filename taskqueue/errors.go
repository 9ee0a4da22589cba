package taskqueue

import (
	"errors"
	"fmt"
	"time"
)

// What can go wrong, for [errors.Is].
var (
	// ErrNotFound is something that does not exist, or that the caller may not see.
	ErrNotFound = errors.New("not found")
	// ErrInvalid is a request that cannot work as it stands. Nothing was changed.
	ErrInvalid = errors.New("invalid request")
	// ErrClaimLost is a claim that has ended, or that belongs to another holder.
	ErrClaimLost = errors.New("claim lost")
	// ErrEmpty is an [*EmptyError].
	ErrEmpty = errors.New("nothing to claim")
	// ErrBusy is a [*BusyError].
	ErrBusy = errors.New("busy")
	// ErrChanged is a [Decision] about something that has since been dealt with or replaced. It is also [ErrInvalid].
	ErrChanged = fmt.Errorf("%w: too late", ErrInvalid)
)

// Invalidf returns an [ErrInvalid] that gives its reason, formatted as by [fmt.Errorf].
func Invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrInvalid, fmt.Errorf(format, args...))
}

// EmptyError says that nothing can be claimed, and what is still waiting.
type EmptyError struct {
	Waiting Waiting
	// AtLeast says that so many tasks wait that the board stopped counting. QueueStatus counts them all.
	AtLeast bool
	// Why is set, in place of the counts, by [Scheduler.ClaimTask].
	Why Why
}

func (e *EmptyError) Error() string {
	if e.Why.Cause != "" {
		return fmt.Sprintf("%s: %s", ErrEmpty, e.Why)
	}
	return ErrEmpty.Error()
}

// Unwrap returns [ErrEmpty].
func (e *EmptyError) Unwrap() error { return ErrEmpty }

// BusyError says that the board cannot answer just now. It never means that the queue is empty.
type BusyError struct {
	Cause      string
	RetryAfter time.Duration
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("busy: %s; call again in %s", e.Cause, max(e.RetryAfter.Round(time.Second), time.Second))
}

// Unwrap returns [ErrBusy].
func (e *BusyError) Unwrap() error { return ErrBusy }

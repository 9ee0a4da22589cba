package taskqueue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// Defaults for a [Worker].
const (
	DefaultPoll        = time.Second
	DefaultMaxFailures = 5
)

// ErrFailing is a [Worker] that stopped because task after task failed.
var ErrFailing = errors.New("too many tasks failed in a row")

// ErrInterrupted is what [Worker.Do] returns, or wraps, to give a task back without counting an attempt.
// The task can be claimed again at once, so [Worker.MayClaim] should hold off until the cause has passed.
var ErrInterrupted = errors.New("interrupted")

// Worker claims the tasks of a list and runs a function for each. Claimer, Request.ListID and Do are required.
type Worker struct {
	Claimer Claimer
	// Request says which tasks to claim. The worker sets its RequestID and SkipCounts.
	Request ClaimRequest
	// Do does one task, while the worker renews its lease. A nil error completes the task with
	// the summary; any other, or a panic, releases it with that reason. ctx ends when the worker
	// is stopped, or with [ErrClaimLost] as its cause when the task is taken away.
	Do func(ctx context.Context, claim Claim) (summary string, err error)

	// Parallel is how many tasks run at once, 1 when zero.
	Parallel int
	// Follow waits for more tasks, and out any outage of the board, until the context ends.
	Follow bool
	// Poll is the pause after finding nothing to claim.
	Poll time.Duration
	// MaxFailures is how many different tasks may fail in a row before the worker stops,
	// so that an outage of something that they need does not park the list. Negative means any number.
	MaxFailures int

	// MayClaim, if set, is asked before each claim. After false the worker waits for Poll and asks again.
	// After an error it claims no more, and returns that once the running tasks have finished.
	MayClaim func(context.Context) (bool, error)
	// After, if set, runs when a claim has ended, and keeps that task's place among Parallel until it returns.
	After func(context.Context, Outcome)
	// Report, if set, hears how each claim ended. It is never called twice at once.
	Report func(Outcome)
	// Logger, if set, hears of the board's errors that the worker waits out.
	Logger *slog.Logger
}

// Ending is how a worker's claim ended.
type Ending string

// The endings.
const (
	Completed   Ending = "completed"
	Failed      Ending = "failed"      // released, and the attempt counts
	Interrupted Ending = "interrupted" // released because the worker was stopped or after [ErrInterrupted], and the attempt does not count
	Lost        Ending = "lost"        // a person or a takeover ended the claim
	Unrecorded  Ending = "unrecorded"  // the board would not take the result, so the task is still held
)

// Outcome is a claim that a [Worker] is done with.
type Outcome struct {
	Claim  Claim
	Ending Ending
	Err    error // why, unless it was completed
}

// Run works until nothing is left to claim and none of its own tasks is running, and then returns nil.
// It stops claiming after [ErrFailing], an [Unrecorded] result or a lasting error of the board,
// and returns that once the running tasks have finished. If ctx ends, it stops them and
// releases them, and returns the context's cause.
func (w Worker) Run(ctx context.Context) error {
	if w.Claimer == nil || w.Do == nil || w.Parallel < 0 || w.Poll < 0 {
		return fmt.Errorf("%w: a worker needs a Claimer and Do, and neither Parallel nor Poll can be negative", ErrInvalid)
	}
	w.Parallel, w.Poll, w.MaxFailures = cmp.Or(w.Parallel, 1), cmp.Or(w.Poll, DefaultPoll), cmp.Or(w.MaxFailures, DefaultMaxFailures)
	w.Logger = cmp.Or(w.Logger, slog.New(slog.DiscardHandler))
	s := &shift{Worker: w, ended: make(chan Outcome), failing: map[string]bool{}}
	s.claimAll(ctx)
	for s.running > 0 {
		s.record(<-s.ended)
	}
	return errors.Join(context.Cause(ctx), s.err)
}

// shift is one run of a Worker. Its fields belong to the goroutine that claims.
type shift struct {
	Worker
	ended   chan Outcome
	running int
	failing map[string]bool // the tasks that have failed since one was completed
	request string          // the id of a claim whose outcome is not known yet
	err     error
}

func (s *shift) claimAll(ctx context.Context) {
	for ctx.Err() == nil && s.err == nil {
		if s.running == s.Parallel {
			s.record(<-s.ended)
			continue
		}
		select {
		case outcome := <-s.ended:
			s.record(outcome)
			continue
		default:
		}
		if !s.mayClaim(ctx) {
			continue
		}
		claim, err := s.claim(ctx)
		empty, isEmpty := errors.AsType[*EmptyError](err)
		switch {
		case err == nil:
			s.running++
			go func() {
				outcome := s.work(ctx, claim)
				if s.After != nil {
					s.After(ctx, outcome)
				}
				s.ended <- outcome
			}()
		case ctx.Err() != nil, errors.Is(err, errHeldOff):
		case !errors.Is(err, ErrEmpty):
			s.err = fmt.Errorf("claiming a task: %w", err)
		case s.running == 0 && !s.Follow && (!isEmpty || empty.Waiting.BackingOff == 0):
			return
		default:
			s.idle(ctx)
		}
	}
}

// mayClaim has already waited, or ended the shift, when it returns false.
func (s *shift) mayClaim(ctx context.Context) bool {
	if s.MayClaim == nil {
		return true
	}
	may, err := s.MayClaim(ctx)
	if err != nil {
		s.err = err
		return false
	}
	if !may {
		s.idle(ctx)
	}
	return may
}

// errHeldOff is a claim that was not tried again, since MayClaim has said no meanwhile.
var errHeldOff = fmt.Errorf("%w: claiming is held off", ErrEmpty)

// claim repeats one request id until it has an answer, so that a claim whose reply was lost is not left held.
func (s *shift) claim(ctx context.Context) (claim Claim, err error) {
	req, tried := s.Request, false
	req.RequestID, req.SkipCounts = cmp.Or(s.request, rand.Text()), true
	err = s.persist(ctx, s.Follow, func(call context.Context) (err error) {
		if tried && s.MayClaim != nil {
			// After an error there would be no later try to learn what became of the first.
			if may, err := s.MayClaim(ctx); !may && err == nil {
				return errHeldOff
			}
		}
		tried = true
		if claim, err = s.Claimer.Claim(call, req); errors.Is(err, ErrClaimLost) {
			req.RequestID = rand.Text() // that claim was made, and has been ended since
			claim, err = s.Claimer.Claim(call, req)
		}
		return err
	})
	s.request = ""
	if errors.Is(err, errHeldOff) {
		s.request = req.RequestID
	}
	return claim, err
}

// idle ends early when a task does, since that may unblock others.
func (s *shift) idle(ctx context.Context) {
	select {
	case outcome := <-s.ended:
		s.record(outcome)
	case <-time.After(s.Poll):
	case <-ctx.Done():
	}
}

func (s *shift) record(o Outcome) {
	s.running--
	switch o.Ending {
	case Completed:
		clear(s.failing)
	case Failed:
		if s.failing[o.Claim.Task.ID] = true; len(s.failing) == s.MaxFailures && s.err == nil {
			s.err = fmt.Errorf("%w (%d different ones): fix the cause, and run again", ErrFailing, s.MaxFailures)
		}
	case Unrecorded:
		s.err = errors.Join(s.err, fmt.Errorf("%s is still held, and may need to be requeued: %w", cmp.Or(o.Claim.Task.Key, o.Claim.Task.ID), o.Err))
	}
	if s.Report != nil {
		s.Report(o)
	}
}

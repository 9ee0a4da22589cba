package clickupbatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

const (
	// mostFailures is how many rows may fail in a row before the rest are left for a repeat.
	mostFailures = 8
	// lastCall is how long before a deadline the last request may start, so that few are cut off with no reply.
	lastCall = 3 * time.Second
)

// work is the writing of one batch.
type work struct {
	Runner
	journal *journal
	rows    []taskqueue.RowResult
	writes  []Write // by row
	stopAt  time.Time

	mu       sync.Mutex
	progress batch.Counter
	failures int   // since the last success
	halt     error // why no more requests are sent
	cause    error // the first failure
}

func (r Runner) newWork(ctx context.Context, j *journal, options taskqueue.BatchOptions) *work {
	w := &work{Runner: r, journal: j, progress: batch.Counter{Report: options.Progress}}
	if deadline, ok := ctx.Deadline(); ok {
		w.stopAt = deadline.Add(-min(lastCall, time.Until(deadline)/4))
	}
	return w
}

// inParallel calls do for each row, a few at a time, until the batch halts. Each call may touch only its own row.
func (w *work) inParallel(ctx context.Context, rows []int, do func(row int) error) {
	var group errgroup.Group
	group.SetLimit(cmp.Or(w.Concurrency, DefaultConcurrency))
	for _, row := range rows {
		group.Go(func() error {
			if !w.halted(ctx) {
				w.note(row, do(row))
			}
			return nil
		})
	}
	_ = group.Wait() // each failure is noted with its row
}

func (w *work) halted(ctx context.Context) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.halt != nil:
	case ctx.Err() != nil:
		w.halt = context.Cause(ctx)
	case !w.stopAt.IsZero() && time.Now().After(w.stopAt):
		w.halt = fmt.Errorf("time ran out: %w", context.DeadlineExceeded)
	}
	return w.halt != nil
}

// note takes in how a row's step ended. What is no fault of the row's halts the batch.
func (w *work) note(row int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil {
		w.failures = 0
		w.progress.Step()
		return
	}
	err = withoutAdvice(err)
	_, partly := errors.AsType[*clickup.PartialError](err)
	general := isAny(err, clickup.ErrRateLimited, clickup.ErrUnauthorized, errLedger, context.Canceled, context.DeadlineExceeded)
	if w.cause = cmp.Or(w.cause, err); !general || partly {
		w.rows[row].Err = err
	}
	if !isAny(err, clickup.ErrInvalid, clickup.ErrNotFound, clickup.ErrIgnored) { // a repeat would only meet such rows again
		w.failures++
	}
	if general || w.failures >= mostFailures {
		w.halt = cmp.Or(w.halt, err)
	}
}

func isAny(err error, targets ...error) bool {
	for _, target := range targets {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

// shortened is an error with less text.
type shortened struct {
	text string
	err  error
}

func (e shortened) Error() string { return e.text }

func (e shortened) Unwrap() error { return e.err }

// withoutAdvice drops the client's advice to check a lost write by hand, since a repeat of the batch does that.
func withoutAdvice(err error) error {
	if _, partly := errors.AsType[*clickup.PartialError](err); partly {
		return err
	}
	text, _, _ := strings.Cut(err.Error(), "; "+clickup.ErrOutcomeUnknown.Error())
	return shortened{text, err}
}

// tellQueue makes the writes count at once.
func (w *work) tellQueue(ctx context.Context) error {
	var writes []Write
	for _, write := range w.writes {
		if write.TaskID != "" {
			writes = append(writes, write)
		}
	}
	if w.Queue == nil || writes == nil {
		return nil
	}
	return w.Queue.Wrote(ctx, writes)
}

// result returns the rows, with [taskqueue.ErrUnfinished] if any is not done or something else is left.
func (w *work) result(left error) (taskqueue.BatchResult, error) {
	result := taskqueue.BatchResult{Rows: w.rows}
	done := result.Count(taskqueue.RowDone) + result.Count(taskqueue.RowAlready)
	if done == len(w.rows) && left == nil {
		return result, nil
	}
	result.RequestID = w.journal.requestID
	counts := fmt.Sprintf("%d of %d done", done, len(w.rows))
	for _, outcome := range []taskqueue.RowOutcome{taskqueue.RowPartial, taskqueue.RowUnknown, taskqueue.RowRemaining} {
		if count := result.Count(outcome); count > 0 {
			counts += fmt.Sprintf(", %d %s", count, outcome)
		}
	}
	return result, fmt.Errorf("%w (%s): %w", taskqueue.ErrUnfinished, counts, cmp.Or(w.halt, w.cause, left, errUnsettled))
}

var errUnsettled = errors.New("a task whose reply was lost may still turn up, so it is too soon to create it again")

func keyOf(task clickup.Task) string { return cmp.Or(task.CustomID, task.ID) }

package workcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// runReport tells the terminal how a run goes.
type runReport struct {
	a              *app.App
	zone           *time.Location
	stdout, stderr io.Writer
	tally          string // empty until a run that began has ended
}

func newRunReport(a *app.App, zone *time.Location) *runReport {
	lock := new(sync.Mutex)
	r := &runReport{a: a, zone: zone, stdout: lockedWriter{a.Stdout, lock}, stderr: lockedWriter{a.Stderr, lock}}
	if !forPeople(a) {
		r.stdout = r.stderr // stdout is for the rows at the end
	}
	return r
}

// lockedWriter keeps the commands' output and the run's warnings from being written at once.
type lockedWriter struct {
	to   io.Writer
	lock *sync.Mutex
}

func (w lockedWriter) Write(data []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.to.Write(data)
}

func (r *runReport) notef(format string, args ...any) {
	if !r.a.Flags.Quiet {
		fmt.Fprintln(r.stderr, compact.Printable(fmt.Sprintf(format, args...)))
	}
}

func (r *runReport) logger() *slog.Logger {
	if r.a.Flags.Quiet {
		return nil
	}
	return slog.New(slog.NewTextHandler(r.stderr, nil))
}

func (r *runReport) event(e crew.Event) {
	switch e.Kind {
	case crew.EventAttemptStarted:
		r.notef("%s started, attempt %d: %s", e.Task, e.Attempt.Number, oneLine(e.Title))
	case crew.EventAttemptEnded:
		why, _, _ := strings.Cut(e.Text, "\n") // the rest is output, which has been shown
		if why == "" || e.Attempt.Outcome == journal.Completed {
			r.notef("%s %s", e.Task, e.Attempt.Outcome)
		} else {
			r.notef("%s %s: %s", e.Task, e.Attempt.Outcome, why)
		}
	case crew.EventRecovered:
		r.notef("%s was held by a runner that died, and is no longer.", e.Task)
	case crew.EventAsked:
		r.notef("%s waits for `work answer %[1]s --text …`.", e.Task)
	case crew.EventReview:
		r.notef("%s is ready for review.", e.Task)
	case crew.EventParked:
		r.notef("%s is parked until `work requeue %[1]s`.", e.Task)
	case crew.EventPaused:
		r.notef("%s", describePause(e.Text, e.Until, r.zone))
	case crew.EventResumed:
		r.notef("Resumed.")
	case crew.EventEnded:
		r.tally = e.Text
	}
}

// finish sums a run up, and returns what the command is to fail with, given the runner's error.
func (r *runReport) finish(ctx context.Context, board taskqueue.Monitor, list taskqueue.List, attempts []journal.Attempt, err error) error {
	if r.tally == "" {
		return err
	}
	if ctx.Err() != nil && !slices.ContainsFunc(attempts, func(a journal.Attempt) bool { return a.Outcome == journal.Unrecorded }) {
		err = errors.New("interrupted: the tasks that were running are back in the queue")
	}
	rows := each.Of(attempts, func(a journal.Attempt) attemptRow { return viewAttempt(a, r.zone) })
	if forPeople(r.a) && len(rows) > 0 {
		r.notef("\n%s", table(rows, app.TerminalWidth(r.a.Stderr), "key,title,attempt,outcome,took,verify?,branch?,tokens?,cost?"))
	}
	r.notef("%s", r.tally)
	if err == nil {
		// The work is done, whether or not the rest can be counted.
		if status, err := board.QueueStatus(ctx, list.ID); err == nil && status.Waiting != (taskqueue.Waiting{}) {
			r.notef("Left in %s: %s.", list.Name, status.Waiting)
		}
	}
	err = cmp.Or(err, failureOf(attempts))
	if !forPeople(r.a) {
		if failure := printRows(context.WithoutCancel(ctx), r.a, rows, "key", "title", "attempt", "outcome"); failure != nil {
			// It is not wrapped, since other commands take a closed pipe for a quiet end.
			err = cmp.Or(err, errors.New("the run's results cannot be written: "+failure.Error()))
		}
	}
	return err
}

// failureOf names the tasks whose last attempt failed.
func failureOf(attempts []journal.Attempt) error {
	undone := map[string]bool{}
	for _, attempt := range attempts {
		delete(undone, attempt.Key)
		if attempt.Outcome == journal.Failed {
			undone[attempt.Key] = true
		}
	}
	if len(undone) == 0 {
		return nil
	}
	return fmt.Errorf("the command failed on %s; `work log TASK` says why, and `work requeue` frees the tasks that were parked",
		strings.Join(slices.Sorted(maps.Keys(undone)), ", "))
}

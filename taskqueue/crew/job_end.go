package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// completion is the ending for a task that the board has completed. The record names any subtasks that are still open.
func completion(summary string, task taskqueue.Task) ending {
	if len(task.OpenSubtasks) > 0 {
		open := each.Of(task.OpenSubtasks, func(t taskqueue.TaskRef) string { return cmp.Or(t.Key, t.ID) })
		summary = taskqueue.AppendText(summary, "These subtasks are still open: "+strings.Join(open, ", ")+".")
	}
	return ending{journal.Completed, summary, task.State}
}

// conclude does all that follows the end of the claim.
func (j *Job) conclude(ctx context.Context, o taskqueue.Outcome) {
	s := j.shift
	outcome, detail := j.outcome(o)
	if outcome == journal.Completed {
		detail = j.afterCompletion(ctx, detail)
	}
	if j.worktree != nil {
		j.worktree.unlock()
	}
	j.closeOutput()
	j.update(func(a *journal.Attempt) { a.Ended, a.Outcome, a.Detail = time.Now(), outcome, detail })
	saved := j.save(ctx)

	record := j.snapshot()
	s.mu.Lock()
	delete(s.jobs, j.Claim.ID)
	if !saved {
		s.unsaved = append(s.unsaved, j)
	}
	s.spent += record.CostUSD
	kept := record
	kept.Detail = firstLine(detail) // a run may last for months
	s.ended = append(s.ended, kept)
	s.mu.Unlock()

	s.emit(attemptEvent(EventAttemptEnded, record))
	if kind := j.news(ctx, outcome); kind != "" {
		s.emit(attemptEvent(kind, record))
	}
}

func (j *Job) outcome(o taskqueue.Outcome) (_ journal.Outcome, detail string) {
	if ended := j.ended(); ended.outcome != "" {
		return ended.outcome, ended.text
	}
	stopped, wasStopped := errors.AsType[stoppedError](j.failure)
	switch {
	case o.Ending == taskqueue.Lost:
		return journal.Lost, o.Err.Error()
	case o.Ending == taskqueue.Unrecorded && j.failure == nil:
		return journal.Unrecorded, "The work succeeded, so complete the task yourself if it stays held. On-done has not run.\n" + o.Err.Error()
	case o.Ending == taskqueue.Unrecorded:
		return journal.Unrecorded, o.Err.Error()
	case wasStopped:
		return journal.Stopped, stopped.Error()
	case errors.As(j.failure, new(*LimitError)):
		return journal.Limited, j.failure.Error()
	case o.Ending == taskqueue.Interrupted:
		return journal.Interrupted, ""
	}
	return journal.Failed, cmp.Or(j.failure, o.Err).Error()
}

// afterCompletion runs OnDone and clears the worktree away. It returns the summary with what went wrong, if anything did.
func (j *Job) afterCompletion(ctx context.Context, summary string) string {
	s, key := j.shift, j.snapshot().Key
	if s.OnDone != "" {
		// Saved first, so that whoever finds this runner dead knows that the task was completed.
		j.update(func(a *journal.Attempt) { a.Step = journal.OnDoneStep })
		j.save(ctx)
	}
	ctx, done := j.stoppable(ctx)
	defer done()
	if err := j.runHook(ctx, journal.OnDoneStep, s.OnDone, summary); err != nil {
		summary = taskqueue.AppendText(summary, err.Error())
		s.mu.Lock()
		s.hookErr = errors.Join(s.hookErr, fmt.Errorf("%s is completed, but %s", key, firstLine(err.Error())))
		s.mu.Unlock()
	}
	if j.worktree != nil {
		if err := j.worktree.removeIfClean(context.WithoutCancel(ctx)); err != nil {
			s.Logger.WarnContext(ctx, "the worktree is kept", "task", key, "path", j.worktree.dir, "reason", err)
		}
	}
	return summary
}

// news is what a person would want to be told of an outcome, if anything.
func (j *Job) news(ctx context.Context, outcome journal.Outcome) EventKind {
	switch outcome {
	case journal.Asked:
		return EventAsked
	case journal.Completed:
		if j.ended().state.Category.Finished() {
			return EventDone
		}
		return EventReview
	case journal.Failed, journal.Released, journal.Stopped:
		if j.parked(ctx) {
			return EventParked
		}
	}
	return ""
}

// parked asks the board, since only that knows how many attempts a task gets.
func (j *Job) parked(ctx context.Context) bool {
	s := j.shift
	monitor, ok := s.Board.(taskqueue.Monitor)
	if !ok || s.Notify == "" && s.Report == nil {
		return false
	}
	var status taskqueue.QueueStatus
	s.write(ctx, "whether the task is parked is unknown", func(ctx context.Context) error {
		return whenNotBusy(ctx, func() (err error) {
			status, err = monitor.QueueStatus(ctx, s.Request.ListID)
			return err
		})
	})
	return slices.ContainsFunc(status.Parked, func(hold taskqueue.Hold) bool { return hold.Task.ID == j.Claim.Task.ID })
}

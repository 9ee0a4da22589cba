package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// do is the Worker's Do. It turns what the work came to into what the Worker is to tell the board.
func (j *Job) do(ctx context.Context) (string, error) {
	j.shift.emit(attemptEvent(EventAttemptStarted, j.snapshot()))
	working, done := j.stoppable(ctx)
	defer done()
	summary, err := j.work(working)
	if cause := context.Cause(working); err != nil && errors.As(cause, new(stoppedError)) {
		err = cause // git does not say why it was interrupted
	}
	j.failure = err
	limit, limited := errors.AsType[*LimitError](err)
	if limited {
		j.shift.pauseFor(ctx, limit)
	} else {
		j.shift.limitPassed()
	}
	switch ended := j.ended(); {
	case ended.outcome == journal.Completed:
		return "", nil
	case ended.outcome == journal.Released:
		return "", errors.New(ended.text)
	case ended.outcome == journal.Asked, ended.outcome == journal.Lost, limited, errors.As(err, new(stoppedError)):
		return "", taskqueue.ErrInterrupted
	case err != nil:
		return "", errors.New(asComment(err))
	}
	return summary, nil
}

// work runs the steps up to the completion.
func (j *Job) work(ctx context.Context) (summary string, err error) {
	s := j.shift
	if err := j.prepare(ctx); err != nil {
		return "", err
	}
	if err := j.runHook(ctx, journal.SetupStep, s.Setup, ""); err != nil {
		return "", err
	}
	if j.ended().outcome != "" {
		return "", nil // Setup has asked about the task, released it or completed it
	}
	if summary, err = j.runCommand(ctx); err != nil {
		return "", err
	}
	switch ended := j.ended(); ended.outcome {
	case journal.Completed:
		return "", j.commit(ctx) // what it changed after it had completed the task
	case journal.Asked, journal.Released, journal.Lost:
		return "", nil
	}
	summary = cmp.Or(j.proposed().Summary, summary)
	if err := j.checkStillReady(ctx); err != nil {
		return "", err
	}
	if j.worktree != nil {
		if err := j.worktree.finishMerging(ctx); err != nil {
			return "", err
		}
	}
	if err := j.verify(ctx, summary); err != nil {
		return "", err
	}
	if err := j.commit(ctx); err != nil {
		return "", err
	}
	if record := j.snapshot(); record.Branch != "" {
		summary = taskqueue.AppendText(summary, fmt.Sprintf("Branch %s: %s.", record.Branch, record.Changes))
	}
	return summary, nil
}

// prepare sets up the worktree and the prompt.
func (j *Job) prepare(ctx context.Context) (err error) {
	s := j.shift
	earlier := s.attemptsAt(ctx, j.Claim.Task.ID)
	j.brief = newBrief(j.Claim)
	j.brief.Verify, j.brief.HasTools, j.brief.LastFailure = s.Verify, s.Tools != nil, lastFailure(earlier)
	if s.repo != nil {
		sources, err := j.sources(ctx)
		if wasDone(earlier) && j.brief.SentBack == "" { // it has recurred or been re-opened, and its branch is old
			sources = slices.Insert(sources, 0, s.repo.base)
		}
		if err == nil {
			j.worktree, err = s.repo.checkOut(ctx, branchNames(j.Claim.Task.Ref(), earlier), sources)
		}
		if err != nil {
			return fmt.Errorf("the worktree could not be set up: %w", err)
		}
		j.Dir, j.brief.Branch, j.brief.Conflicts, j.brief.Unmerged = j.worktree.workDir, j.worktree.branch, j.worktree.conflicts, j.worktree.unmerged
		j.update(func(a *journal.Attempt) { a.Branch = j.worktree.branch })
	}
	if s.prompt != nil {
		j.Prompt, err = render(s.prompt, j.brief)
	} else {
		j.Prompt, err = s.briefJSON(j.brief, "")
	}
	if err != nil {
		s.abort(err) // it is not the task's fault
	}
	return err
}

// wasDone reports whether a task has ever been completed by a runner.
func wasDone(earlier []journal.Attempt) bool {
	return slices.ContainsFunc(earlier, func(a journal.Attempt) bool { return a.Outcome == journal.Completed })
}

// lastFailure is why the task's last attempt failed, looking past those that said nothing about the work.
func lastFailure(earlier []journal.Attempt) string {
	for _, attempt := range earlier {
		switch attempt.Outcome {
		case journal.Failed, journal.Released:
			return attempt.Detail
		case journal.Completed:
			return ""
		}
	}
	return ""
}

// checkStillReady fails an attempt at a task that has gained a blocker, such as an Approval, since it was claimed.
// A plain command with nothing to verify is taken at its word.
func (j *Job) checkStillReady(ctx context.Context) error {
	s, claimed := j.shift, j.Claim.Task.Detail
	if s.Verify == "" && s.Agent == nil && !s.Worktree || claimed == nil {
		return nil
	}
	now, err := s.readTask(ctx, j.Claim.Task.ID)
	if err != nil || now.Detail == nil {
		return nil //nolint:nilerr // The completion will wait out an outage, which must not fail the work.
	}
	for _, blocker := range now.Detail.Blockers {
		isNew := !slices.ContainsFunc(claimed.Blockers, func(old taskqueue.TaskRef) bool { return old.ID == blocker.ID })
		if isNew && !blocker.State.Category.Finished() {
			return fmt.Errorf("the task was not completed, since it is now blocked by %s", cmp.Or(blocker.Key, blocker.ID))
		}
	}
	return nil
}

func (j *Job) verify(ctx context.Context, summary string) error {
	if j.shift.Verify == "" {
		return nil
	}
	err := j.runHook(ctx, journal.VerifyStep, j.shift.Verify, summary)
	switch {
	case err == nil:
		j.update(func(a *journal.Attempt) { a.Verify = journal.VerifyPassed })
	case ctx.Err() == nil:
		j.update(func(a *journal.Attempt) { a.Verify = journal.VerifyFailed })
	}
	return err
}

func (j *Job) commit(ctx context.Context) error {
	if j.worktree == nil {
		return nil
	}
	record := j.snapshot()
	changes, err := j.worktree.commit(ctx, record.Key+": "+oneLine(record.Title))
	if err != nil {
		return fmt.Errorf("the work could not be committed: %w", err)
	}
	j.update(func(a *journal.Attempt) { a.Changes = changes })
	return nil
}

package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// Job is an attempt that is under way. A [Runner.Func] and a [ToolServer] are given one.
type Job struct {
	Claim  taskqueue.Claim
	Dir    string // where to work
	Prompt string // what a command would get on stdin

	shift    *shift
	brief    Brief
	worktree *worktree // nil without one
	failure  error     // what the work came to, in full; the board hears only the end of it

	// claimMu is held during each call that renews or ends the claim, so that the
	// runner never takes the command's own ending for the loss of the claim.
	claimMu  sync.Mutex
	ending   ending                    // zero while the claim is held
	proposal taskqueue.CompleteRequest // a completion by the command, which waits for Verify

	saveMu sync.Mutex // keeps saves in order

	mu       sync.Mutex
	record   journal.Attempt
	changed  bool // since the last save
	progress Progress
	output   output
	cancel   context.CancelCauseFunc // of the work or of OnDone, whichever is running
	stopped  error
}

// ending is how the claim ended, if the board has taken a completion or the command ended it.
type ending struct {
	outcome journal.Outcome
	text    string
	state   taskqueue.State
}

// stoppedError is a person's request to stop.
type stoppedError struct{ by string }

func (e stoppedError) Error() string { return "Stopped by " + e.by + "." }

// newJob gives a claim the first free slot.
func (s *shift) newJob(claim taskqueue.Claim) *Job {
	task := claim.Task
	job := &Job{Claim: claim, Dir: s.Dir, shift: s, changed: true, record: journal.Attempt{
		ID: newID(), ListID: s.Request.ListID, TaskID: task.ID, Key: cmp.Or(task.Key, task.ID), Title: task.Title,
		Number: claim.Attempt, ClaimID: claim.ID, RunnerID: s.id, Host: s.host, Slot: 1,
		Started: time.Now(), Outcome: journal.Running, TimeLimit: s.TimeLimit, SilenceLimit: s.SilenceLimit,
	}}
	job.openOutput()
	s.mu.Lock()
	defer s.mu.Unlock()
	var taken []int
	for _, other := range s.jobs {
		taken = append(taken, other.snapshot().Slot)
	}
	for slices.Contains(taken, job.record.Slot) {
		job.record.Slot++
	}
	s.jobs[claim.ID] = job
	return job
}

// Report records what a [Runner.Func] is doing, and all that it has spent so far.
func (j *Job) Report(action string, usage journal.Usage) {
	j.update(func(a *journal.Attempt) { a.Action, a.Usage, a.LastOutput = oneLine(action), usage, time.Now() })
}

func (j *Job) update(change func(*journal.Attempt)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.record)
	j.changed = true
}

func (j *Job) snapshot() journal.Attempt {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.record
}

// save writes the record and the new output to the journal. After a failure, the next save has it all again.
func (j *Job) save(ctx context.Context) bool {
	j.saveMu.Lock()
	defer j.saveMu.Unlock()
	j.mu.Lock()
	record, changed := j.record, j.changed
	unsaved := j.output.unsaved(record.OutputBytes)
	j.changed = false
	j.mu.Unlock()
	if !changed {
		return true
	}
	saved := j.shift.write(ctx, "an attempt was not recorded", func(ctx context.Context) error {
		return j.shift.Journal.SaveAttempt(ctx, record, unsaved)
	})
	j.mu.Lock()
	defer j.mu.Unlock()
	if saved {
		j.output.savedBytes = record.OutputBytes
	} else {
		j.changed = true
	}
	return saved
}

// stop ends what is running, be it a command or git, and keeps anything else from starting.
func (j *Job) stop(why error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stopped = why
	if j.cancel != nil {
		j.cancel(why)
	}
}

// stoppable returns a context that [Job.stop] ends.
func (j *Job) stoppable(ctx context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.cancel = cancel
	if j.stopped != nil {
		cancel(j.stopped)
	}
	return ctx, func() { cancel(nil) }
}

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

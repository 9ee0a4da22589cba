package crew

import (
	"cmp"
	"context"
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
	// unconfirmed is the command's last call to end the claim, if the board was busy. The board may have recorded it all the same.
	unconfirmed func(context.Context) (ending, error)
	checked     time.Time // when a [taskqueue.ClaimChecker] last read the task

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
	job := &Job{Claim: claim, Dir: s.Dir, shift: s, changed: true, checked: time.Now(), record: journal.Attempt{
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

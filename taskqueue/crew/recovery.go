package crew

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// freeDeaths is how many runners in a row may die on one task before that counts as the task's failure.
const freeDeaths = 2

// runLock is a file that a runner keeps locked. The system unlocks it when the runner dies, so unlike a
// process id or a missed heartbeat it is proof. It also holds the claim request that is under way, if any.
type runLock struct{ *os.File }

func newRunLock(path string) (*runLock, error) {
	file, err := waitForLock(context.Background(), path) // nobody else knows the name yet
	return &runLock{file}, err
}

// waitForLock creates a file if need be, and locks it until it is closed.
func waitForLock(ctx context.Context, path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		locked, err := tryLock(file)
		if locked {
			return file, nil
		}
		if err == nil {
			err = sleep.For(ctx, 20*time.Millisecond)
		}
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
}

// lockOfDead takes over the lock of a runner that has died. It is nil for one that lives, or is on another machine.
func lockOfDead(runner journal.Runner) *runLock {
	if filepath.Base(runner.LockFile) != runner.ID+".lock" {
		return nil // the path comes from a shared database, and the file is about to be removed
	}
	file, err := os.OpenFile(runner.LockFile, os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	if locked, _ := tryLock(file); !locked {
		file.Close()
		return nil
	}
	return &runLock{file}
}

// noteRequest is for a death between a claim and its record. If it fails, such a claim waits for a person to requeue it.
func (l *runLock) noteRequest(req taskqueue.ClaimRequest) {
	text, _ := json.Marshal(req)
	_, _ = l.WriteAt(text, 0)
}

func (l *runLock) clearRequest() { _ = l.Truncate(0) }

func (l *runLock) request() (req taskqueue.ClaimRequest, found bool) {
	err := json.NewDecoder(io.NewSectionReader(l, 0, 1<<20)).Decode(&req)
	return req, err == nil
}

func (l *runLock) remove() {
	_ = l.Close() // first, as Windows removes no open file
	_ = os.Remove(l.Name())
}

// recoverDead frees the claims of the list's runners that have died on this machine. Their commands died with them.
func (s *shift) recoverDead(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	runners, err := s.Journal.Runners(ctx, s.listIDs())
	for _, runner := range runners {
		if runner.ID == s.id {
			continue
		}
		lock := lockOfDead(runner)
		if lock == nil {
			continue
		}
		if failure := s.freeClaims(ctx, runner, lock); failure != nil {
			err = errors.Join(err, failure, lock.Close())
		} else {
			lock.remove()
		}
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		s.Logger.WarnContext(ctx, "the claims of dead runners were not freed, and will be tried again", "error", err)
	}
}

func (s *shift) freeClaims(ctx context.Context, dead journal.Runner, lock *runLock) error {
	attempts, err := s.Journal.Attempts(ctx, journal.Query{ListIDs: s.listIDs(), RunnerID: dead.ID, Running: true})
	if err != nil {
		return err
	}
	for _, attempt := range attempts {
		if err := s.abandon(ctx, attempt); err != nil {
			return err
		}
	}
	if req, found := lock.request(); found {
		// A repeat of the request returns the claim that it made, if it made one.
		var claim taskqueue.Claim
		err := whenNotBusy(ctx, func() (err error) {
			claim, err = s.Board.Claim(ctx, req)
			return err
		})
		if err == nil {
			err = s.release(ctx, taskqueue.ReleaseRequest{Task: claim.Task.ID, ClaimID: claim.ID, Interrupted: true})
		}
		if err != nil && !errors.Is(err, taskqueue.ErrEmpty) && !claimIsOver(err) {
			return err
		}
	}
	return s.Journal.RemoveRunner(ctx, dead.ID)
}

// abandon ends an attempt whose runner has died.
func (s *shift) abandon(ctx context.Context, attempt journal.Attempt) error {
	earlier, err := s.Journal.Attempts(ctx, journal.Query{ListIDs: s.listIDs(), TaskID: attempt.TaskID, Ended: true, Limit: freeDeaths})
	if err != nil {
		return err
	}
	const died = "Its runner died."
	req := taskqueue.ReleaseRequest{Task: attempt.TaskID, ClaimID: attempt.ClaimID, Interrupted: true}
	if len(earlier) == freeDeaths && !slices.ContainsFunc(earlier, func(a journal.Attempt) bool { return a.Outcome != journal.Abandoned }) {
		req.Interrupted, req.Reason = false, "Runner after runner has died while working on this task."
	}
	attempt.Ended, attempt.Outcome, attempt.Detail = time.Now(), journal.Abandoned, died
	if attempt.Step == journal.OnDoneStep {
		attempt.Outcome, attempt.Detail = journal.Completed, "Its runner died during on-done, which may not have finished."
	} else if err := s.release(ctx, req); claimIsOver(err) {
		attempt.Detail = "Its runner died, and the claim had already ended. If the task was completed, on-done did not run."
	} else if err != nil {
		return err
	}
	if err := s.Journal.SaveAttempt(ctx, attempt, nil); err != nil {
		return err
	}
	_ = os.RemoveAll(s.scratchDir(attempt.ID)) // the token in it died with its runner
	s.emit(attemptEvent(EventRecovered, attempt))
	return nil
}

func (s *shift) release(ctx context.Context, req taskqueue.ReleaseRequest) error {
	return whenNotBusy(ctx, func() error {
		_, err := s.Board.Release(ctx, req)
		return err
	})
}

func claimIsOver(err error) bool {
	return errors.Is(err, taskqueue.ErrClaimLost) || errors.Is(err, taskqueue.ErrNotFound)
}

// whenNotBusy repeats a call for as long as the board is busy.
func whenNotBusy(ctx context.Context, call func() error) error {
	for {
		err := call()
		busy, isBusy := errors.AsType[*taskqueue.BusyError](err)
		if !isBusy || sleep.For(ctx, max(busy.RetryAfter, 100*time.Millisecond)) != nil {
			return err
		}
	}
}

package crew

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

const (
	// heartbeat is how often a runner says that it is alive, and looks for dead ones.
	heartbeat = journal.RunnerTimeout / 6
	// journalTime bounds one call of the journal.
	journalTime = 15 * time.Second
)

// shift is one run of a Runner.
type shift struct {
	Runner
	id, host string
	started  time.Time
	program  string             // the path of the command; empty with a Func
	prompt   *template.Template // nil for JSON
	repo     *repository        // nil without worktrees
	abort    func(error)        // stops the run, and counts no failure
	screen   *screen
	lock     *runLock
	watchdog watchdog
	notifier notifier
	pacing   pacing

	mu    sync.Mutex
	jobs  map[string]*Job // by claim id
	ended []journal.Attempt
	spent float64 // by the attempts that have ended
	// unsaved are the jobs that have ended, and whose last record the journal has not taken yet.
	unsaved []*Job
	// hookErr gathers the failures of OnDone, which come too late to fail their attempts.
	hookErr error
}

// newShift finds what would fail for every task, so that none is claimed for it. It changes nothing.
func newShift(ctx context.Context, r Runner, abort func(error)) (_ *shift, err error) {
	// Commands run in other directories, so no path may stay relative.
	if r.Dir, err = filepath.Abs(r.Dir); err != nil {
		return nil, err
	}
	if r.StateDir, err = filepath.Abs(r.StateDir); err != nil {
		return nil, err
	}
	s := &shift{Runner: r, id: newID(), started: time.Now(), abort: abort, jobs: map[string]*Job{}}
	s.screen = &screen{stdout: r.Stdout, stderr: r.Stderr, report: r.Report, broken: abort}
	s.watchdog.logger = r.Logger
	if s.host, err = os.Hostname(); err != nil {
		s.host = "unknown"
	}
	if r.Func == nil {
		if s.program, err = findProgram(s.commandName(), r.Dir, r.Env); err != nil {
			return nil, err
		}
	}
	if r.Prompt != "" {
		if s.prompt, err = parsePrompt(r.Prompt); err != nil {
			return nil, err
		}
	}
	if r.Worktree {
		if s.repo, err = openRepository(ctx, r); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func (s *shift) commandName() string {
	if s.Agent != nil {
		return s.Agent.Program
	}
	return s.Command[0]
}

func (s *shift) logDir() string { return filepath.Join(s.StateDir, "logs") }

// scratchDir is an attempt's [Launch.Scratch].
func (s *shift) scratchDir(attemptID string) string {
	return filepath.Join(s.StateDir, "scratch", safeName(attemptID))
}

func (s *shift) listIDs() []string { return []string{s.Request.ListID} }

// open makes the run known, on this machine and in the journal.
func (s *shift) open(ctx context.Context) (err error) {
	if err := os.MkdirAll(s.logDir(), 0o700); err != nil {
		return err
	}
	if s.lock, err = newRunLock(filepath.Join(s.StateDir, "runners", s.id+".lock")); err != nil {
		return err
	}
	if err := s.Journal.SaveRunner(ctx, s.record()); err != nil {
		s.lock.remove()
		return fmt.Errorf("recording the run: %w", err)
	}
	s.prune(ctx)
	return nil
}

func (s *shift) record() journal.Runner {
	return journal.Runner{
		ID: s.id, ListID: s.Request.ListID, Host: s.host, Agent: s.Request.Agent, Parallel: s.Parallel,
		BudgetUSD: s.BudgetUSD, SpentUSD: s.spend(), Started: s.started, LockFile: s.lock.Name(),
	}
}

// close says that the run is over, and returns what it came to, given the Worker's error.
func (s *shift) close(ctx context.Context, err error) error {
	text := tally(s.ended)
	if errors.Is(err, errBudgetSpent) {
		text += fmt.Sprintf(" The budget is spent: $%.2f of $%.2f.", s.spend(), s.BudgetUSD)
		err = without(err, errBudgetSpent)
	}
	ended := Event{Kind: EventEnded, Text: text}
	if err = errors.Join(err, s.hookErr); err != nil {
		ended.Error = err.Error()
	}
	removeRunner := func(ctx context.Context) error { return s.Journal.RemoveRunner(ctx, s.id) }
	if s.saveEnded(ctx) && s.write(ctx, "the end of the run was not recorded", removeRunner) {
		s.lock.remove()
	} else {
		_ = s.lock.Close() // the next runner then takes this one for dead, and frees what it has left
	}
	s.emit(ended)
	s.notifier.wait()
	s.watchdog.close()
	return err
}

// without returns what is left of joined errors when one is taken out.
func without(err, unwanted error) error {
	joined, ok := err.(interface{ Unwrap() []error }) // only the outermost is taken apart
	if !ok {
		if errors.Is(err, unwanted) {
			return nil
		}
		return err
	}
	var rest error
	for _, part := range joined.Unwrap() {
		rest = errors.Join(rest, without(part, unwanted))
	}
	return rest
}

// write makes a call of the journal that is still made when the run is being stopped, and whose failure the run outlives.
func (s *shift) write(ctx context.Context, warning string, call func(context.Context) error) (ok bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), journalTime)
	defer cancel()
	err := call(ctx)
	if err != nil {
		s.Logger.WarnContext(ctx, warning, "error", err)
	}
	return err == nil
}

func (s *shift) job(claimID string) *Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.jobs[claimID]
}

func (s *shift) running() []*Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.jobs))
}

// spend counts what the running attempts have reported so far too.
func (s *shift) spend() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	spent := s.spent
	for _, job := range s.jobs {
		spent += job.snapshot().CostUSD
	}
	return spent
}

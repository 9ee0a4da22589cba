// Package journal is what the runners of package crew write down: their attempts with the output of each,
// and that they are alive. People's pauses and requests to stop go through it too, so they reach other machines.
//
// The SQL stores implement [Store]. It knows nothing of who may see what: each
// read names its lists, so pass only those that the person's board shows.
package journal

import (
	"context"
	"time"
)

const (
	// KeptOutput is how many bytes of the end of an attempt's output a [Store] keeps.
	KeptOutput = 256 << 10
	// Retention is how long runners keep records and logs.
	Retention = 30 * 24 * time.Hour
	// RunnerTimeout is how long after its last heartbeat a runner is taken to be gone.
	RunnerTimeout = 30 * time.Second
)

// Store keeps the journal. It is safe for concurrent use, by any number of processes.
type Store interface {
	// SaveAttempt adds or replaces an attempt, and appends output, which ends at attempt.OutputBytes.
	// Repeating a call is harmless.
	SaveAttempt(ctx context.Context, attempt Attempt, output []byte) error
	// Attempts returns those that match, the latest to end first, after any that have not ended.
	Attempts(ctx context.Context, query Query) ([]Attempt, error)
	// Output returns an attempt's output from an offset on, or as much of it as is still kept.
	Output(ctx context.Context, attemptID string, from int64) (Output, error)
	// RequestStop asks the runner of an attempt to stop it. It reports false if the attempt has ended.
	RequestStop(ctx context.Context, attemptID, by string) (bool, error)
	// Totals sums the attempts that ended in each of count periods of one length, the first of which begins at from.
	Totals(ctx context.Context, listIDs []string, from time.Time, period time.Duration, count int) ([]Total, error)

	// SaveRunner adds a runner, or records that it is still alive.
	SaveRunner(ctx context.Context, runner Runner) error
	// RemoveRunner forgets a runner and its own pause. Its attempts stay.
	RemoveRunner(ctx context.Context, runnerID string) error
	// Runners returns those of some lists, gone or not, oldest first.
	Runners(ctx context.Context, listIDs []string) ([]Runner, error)

	// Pause adds a pause, or replaces the one of the same list and runner.
	Pause(ctx context.Context, pause Pause) error
	// Resume ends every pause of a list. It reports false if none was in force.
	Resume(ctx context.Context, listID string) (bool, error)
	// Pauses returns those of some lists that are in force.
	Pauses(ctx context.Context, listIDs []string) ([]Pause, error)

	// Version is a number that differs after every change but a heartbeat. It costs one small read.
	Version(ctx context.Context) (int64, error)
	// Prune drops the attempts that ended, and the runners last seen, before a time.
	Prune(ctx context.Context, before time.Time) error
}

// Query selects attempts. Each field that is set narrows it, and with neither ListIDs nor AnyList nothing matches.
type Query struct {
	ListIDs   []string
	AnyList   bool // in place of ListIDs, for the attempts at one TaskID, which may have moved
	ID        string
	TaskID    string
	RunnerID  string
	Running   bool // only those that have not ended
	Ended     bool // only those that have
	StopAsked bool // only those that a person has asked to stop
	Limit     int  // none when zero
}

// Output is a stretch of an attempt's output. The text is safe to show in a terminal.
type Output struct {
	Text string
	From int64 // where Text begins, which is later than was asked if the start is no longer kept
	Next int64 // the offset to ask for next time
}

// Total is what the attempts of one period came to.
type Total struct {
	From      time.Time `json:"from"`
	Attempts  int       `json:"attempts"`
	Completed int       `json:"completed"`
	Usage
}

// Runner is one run of a crew.
type Runner struct {
	ID        string    `json:"id"`
	ListID    string    `json:"list_id"`
	Host      string    `json:"host"`
	Agent     string    `json:"agent"` // the name beside its claims
	Parallel  int       `json:"parallel"`
	BudgetUSD float64   `json:"budget_usd,omitzero"`
	SpentUSD  float64   `json:"spent_usd,omitzero"`
	Started   time.Time `json:"started"`
	// LockFile is a file on its machine that it keeps locked for as long as it lives.
	LockFile string `json:"-"`

	// Gone is set by the store, when the last heartbeat is older than [RunnerTimeout].
	Gone bool `json:"gone,omitzero"`
}

// Pause keeps runners from claiming. What they have begun goes on.
type Pause struct {
	ListID   string    `json:"list_id"`
	RunnerID string    `json:"runner_id,omitzero"` // the one that has met a usage limit; empty for all of the list's
	Reason   string    `json:"reason"`
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until,omitzero"` // zero for until it is resumed
}

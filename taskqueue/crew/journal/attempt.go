package journal

import (
	"fmt"
	"time"
)

// Attempt is one claim of a task by a runner, from its start to its outcome.
type Attempt struct {
	ID     string `json:"id"`
	ListID string `json:"list_id"`
	TaskID string `json:"task_id"`
	Key    string `json:"key"`
	Title  string `json:"title"`
	// Number is the claim's attempt. It repeats after an attempt that did not count.
	Number  int    `json:"attempt"`
	ClaimID string `json:"-"`

	RunnerID string `json:"runner_id"`
	Host     string `json:"host"`
	Slot     int    `json:"slot"` // which of the runner's workers, from 1

	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Outcome Outcome   `json:"outcome"`
	// Detail is the summary of a completed attempt, the question of one that asked, and otherwise why it ended.
	Detail string `json:"detail,omitzero"`

	// Step is the command that is running or ran last. The limits apply to each step, and are zero for none.
	Step         Step          `json:"step,omitzero"`
	StepStarted  time.Time     `json:"step_started,omitzero"`
	TimeLimit    time.Duration `json:"-"`
	SilenceLimit time.Duration `json:"-"`
	Action       string        `json:"action,omitzero"` // the latest, in one line
	LastOutput   time.Time     `json:"last_output,omitzero"`

	Verify  Verdict `json:"verify,omitzero"`
	Branch  string  `json:"branch,omitzero"`
	Changes string  `json:"changes,omitzero"` // of the branch against its base: "2 files changed, 9 insertions(+)"
	Usage

	LogFile     string `json:"log_file,omitzero"` // on Host, with the whole output
	OutputBytes int64  `json:"-"`                 // how long the output is, as [Store.Output] counts

	// The store sets these.
	StopAskedBy string `json:"stop_asked_by,omitzero"`
	RunnerGone  bool   `json:"runner_gone,omitzero"` // it has not ended, and its runner gives no sign of life
}

// Worker names who made the attempt: "buildbox#2".
func (a Attempt) Worker() string { return fmt.Sprintf("%s#%d", a.Host, a.Slot) }

// Elapsed is how long the attempt took, or has taken by now.
func (a Attempt) Elapsed(now time.Time) time.Duration {
	if !a.Ended.IsZero() {
		now = a.Ended
	}
	return max(now.Sub(a.Started), 0)
}

// Outcome is how an attempt ended.
type Outcome string

// The outcomes.
const (
	Running     Outcome = "running"
	Completed   Outcome = "completed"   // the task is done, or ready for review
	Failed      Outcome = "failed"      // the attempt counts
	Released    Outcome = "released"    // the command gave the task back itself
	Asked       Outcome = "asked"       // the task waits for a person's answer
	Limited     Outcome = "limited"     // a usage limit, or exit 75; the attempt does not count
	Stopped     Outcome = "stopped"     // by a person, which parks the task
	Interrupted Outcome = "interrupted" // the run was stopped; the attempt does not count
	Abandoned   Outcome = "abandoned"   // the runner died, and another freed the task
	Lost        Outcome = "lost"        // a person or a takeover ended the claim
	Unrecorded  Outcome = "unrecorded"  // the board would not take the result, so the task is still held
)

// Step is one of the commands of an attempt.
type Step string

// The steps, in order.
const (
	SetupStep   Step = "setup"
	CommandStep Step = "command"
	VerifyStep  Step = "verify"
	OnDoneStep  Step = "on-done"
)

// Verdict is what the verify command found. It is empty if that did not run.
type Verdict string

// The verdicts.
const (
	VerifyPassed Verdict = "passed"
	VerifyFailed Verdict = "failed"
)

// Usage is what an agent says that it has spent.
type Usage struct {
	InputTokens  int64   `json:"input_tokens,omitzero"` // cached ones included
	OutputTokens int64   `json:"output_tokens,omitzero"`
	CostUSD      float64 `json:"cost_usd,omitzero"`
}

// Add returns the sum of two usages.
func (u Usage) Add(more Usage) Usage {
	return Usage{u.InputTokens + more.InputTokens, u.OutputTokens + more.OutputTokens, u.CostUSD + more.CostUSD}
}

package crew

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"os"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// Defaults for a [Runner]. The two limits apply only with an [Agent].
const (
	DefaultTimeLimit    = 2 * time.Hour
	DefaultSilenceLimit = 15 * time.Minute
	DefaultGrace        = 5 * time.Second
	DefaultLimitBackoff = 5 * time.Second
)

// ExitLimited is the exit code by which a command says that it has met a usage limit (EX_TEMPFAIL).
const ExitLimited = 75

// Runner works through a list. Board, Journal, Request.ListID, StateDir and one of Command, Agent and Func are required.
type Runner struct {
	// Board hands out the tasks. As a [taskqueue.Monitor] it also tells which are parked,
	// and as [taskqueue.Tasks] what the tasks before a task waited for.
	Board   taskqueue.Claimer
	Journal journal.Store
	Request taskqueue.ClaimRequest
	// StateDir holds the logs, the worktrees and the runners' locks. It must lie outside the repository.
	StateDir string

	// Command is the program to run for each task, and its arguments. No shell is involved.
	// Beside an Agent, it is only arguments, which are added to the agent's own.
	Command []string
	Agent   *Agent
	// Func does a task within this process, in place of a command. It must return when ctx ends.
	Func func(ctx context.Context, job *Job) (summary string, err error)
	// Prompt is a text/template over a [Brief], for the command's stdin. Without one, an Agent
	// gets [DefaultPrompt], and any other command the task as JSON.
	Prompt string
	// TaskJSON gives a task as a JSON object. It is [json.Marshal] when nil.
	TaskJSON func(taskqueue.Task) ([]byte, error)
	// Tools, if set, serves the work tools to each command.
	Tools ToolServer

	// Dir is where commands run, and Env is all of their environment but the task's variables.
	Dir string
	Env []string
	// Worktree gives each task a git worktree and a branch of the repository that Dir is in.
	Worktree bool
	// Base is the branch or commit that those start from. It is the one that Dir has checked out when empty.
	Base string

	// The hooks are shell commands. Each but Notify runs where the command does, with the task as JSON on stdin.
	Setup  string // before the command
	Verify string // after it; the task is completed only if this exits 0
	OnDone string // after the task is completed
	Notify string // with an [Event] as JSON on stdin

	// TimeLimit and SilenceLimit stop a command or a hook that runs, or prints nothing, for so long.
	// Zero means the default, and negative means no limit.
	TimeLimit, SilenceLimit time.Duration
	// Grace is how long a command that is being stopped has after each signal.
	Grace time.Duration
	// LimitBackoff is the first pause after a usage limit whose end is unknown. It doubles, up to 15 minutes.
	LimitBackoff time.Duration
	// BudgetUSD, if set, ends the claiming once this run has spent so much. What is running goes on.
	BudgetUSD float64

	// Parallel, Follow and MaxFailures are those of [taskqueue.Worker].
	Parallel    int
	Follow      bool
	MaxFailures int
	// Poll is how often the runner looks for tasks and for people's orders, and saves what its commands have printed.
	Poll time.Duration

	// Stdout and Stderr, if set, get the commands' output in whole lines, each after its task's key and
	// safe for a terminal. A failure to write stops the run.
	Stdout, Stderr io.Writer
	// Report, if set, hears of each event. It is never called twice at once, nor during a write to Stdout or Stderr.
	Report func(Event)
	// Logger, if set, hears of trouble that the run outlives.
	Logger *slog.Logger
}

// ToolServer lets commands call the work tools. Package mcp/crewtools has one.
type ToolServer interface {
	// Admit gives one command access to a list until revoke is called. If the command holds a claim, job
	// is that: then each call must pass [Job.Check], and those that can end a claim must go through [Job.Guard].
	Admit(ctx context.Context, listID string, job *Job) (_ Access, revoke func(), _ error)
}

// Run checks all that it can, frees the claims of runners that died on this machine, and then works as
// [taskqueue.Worker.Run] does. It returns its attempts in the order in which they ended, also beside an error.
// A failed attempt is no error, and neither is a spent budget.
func (r Runner) Run(ctx context.Context) ([]journal.Attempt, error) {
	if err := r.validate(); err != nil {
		return nil, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s, err := newShift(ctx, r.withDefaults(), abort)
	if err != nil {
		return nil, err
	}
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	s.recoverDead(ctx)
	stopUpkeep := s.startUpkeep(ctx)
	err = taskqueue.Worker{
		Claimer: shiftClaimer{s}, Request: s.Request, Parallel: s.Parallel, Follow: s.Follow, Poll: s.Poll, MaxFailures: s.MaxFailures,
		MayClaim: s.mayClaim, Logger: s.Logger,
		Do:    func(ctx context.Context, claim taskqueue.Claim) (string, error) { return s.job(claim.ID).do(ctx) },
		After: func(ctx context.Context, outcome taskqueue.Outcome) { s.job(outcome.Claim.ID).conclude(ctx, outcome) },
	}.Run(ctx)
	stopUpkeep()
	return s.ended, s.close(ctx, err)
}

func (r Runner) validate() error {
	if info, err := os.Stat(cmp.Or(r.Dir, ".")); err != nil || !info.IsDir() {
		return taskqueue.Invalidf("a runner's Dir must be a directory, and %q is not", r.Dir)
	}
	switch hasCommand := len(r.Command) > 0 || r.Agent != nil; {
	case r.Board == nil || r.Journal == nil || r.Request.ListID == "" || r.StateDir == "":
		return taskqueue.Invalidf("a runner needs a Board, a Journal, a Request.ListID and a StateDir")
	case hasCommand == (r.Func != nil):
		return taskqueue.Invalidf("a runner needs a Command or an Agent, or else a Func")
	case r.Agent != nil && (r.Agent.Prepare == nil || r.Agent.NewReader == nil):
		return taskqueue.Invalidf("an Agent needs Prepare and NewReader")
	case r.Parallel < 0 || r.Poll < 0 || r.Grace < 0 || r.LimitBackoff < 0:
		return taskqueue.Invalidf("a runner's Parallel, Poll, Grace and LimitBackoff cannot be negative")
	case r.Base != "" && !r.Worktree:
		return taskqueue.Invalidf("a base branch is only for worktrees: ask for those too, or leave it out")
	case r.BudgetUSD < 0 || math.IsNaN(r.BudgetUSD) || math.IsInf(r.BudgetUSD, 0):
		return taskqueue.Invalidf("a budget must be an amount above zero")
	case r.BudgetUSD > 0 && r.Func == nil && r.Agent == nil:
		return taskqueue.Invalidf("a budget needs an agent CLI that reports its cost, and a plain command reports none")
	case r.BudgetUSD > 0 && r.Agent != nil && !r.Agent.ReportsCost:
		return taskqueue.Invalidf("%s reports no cost, so a budget could never be reached: leave it out", r.Agent.Name)
	}
	return nil
}

func (r Runner) withDefaults() Runner {
	if r.Agent != nil {
		r.TimeLimit, r.SilenceLimit = cmp.Or(r.TimeLimit, DefaultTimeLimit), cmp.Or(r.SilenceLimit, DefaultSilenceLimit)
		r.Prompt = cmp.Or(r.Prompt, DefaultPrompt)
	}
	r.TimeLimit, r.SilenceLimit = max(r.TimeLimit, 0), max(r.SilenceLimit, 0)
	r.Parallel, r.Poll = cmp.Or(r.Parallel, 1), cmp.Or(r.Poll, taskqueue.DefaultPoll)
	r.Grace, r.LimitBackoff = cmp.Or(r.Grace, DefaultGrace), cmp.Or(r.LimitBackoff, DefaultLimitBackoff)
	r.Logger = cmp.Or(r.Logger, slog.New(slog.DiscardHandler))
	return r
}

// LimitError is a usage limit, which a [Runner.Func] may return. The attempt does not count, and the run pauses.
type LimitError struct {
	Reason  string
	ResetAt time.Time // zero if it is not known
}

func (e *LimitError) Error() string { return cmp.Or(e.Reason, "a usage limit was reached") }

// errBudgetSpent ends the claiming, and is no failure of the run.
var errBudgetSpent = errors.New("the budget is spent")

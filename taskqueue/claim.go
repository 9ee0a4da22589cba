package taskqueue

import (
	"cmp"
	"time"
)

// Defaults for a [Policy].
const (
	// DefaultLease is long because agents rarely heartbeat, and silence does not mean death.
	DefaultLease       = 4 * time.Hour
	DefaultMaxAttempts = 3
	DefaultBackoff     = 5 * time.Second
)

// A task can come back without ever failing: something reopens it each time that it is completed,
// or moves it back while it is held. Each such claim is a round.
const (
	// MaxRounds is how many rounds in a row park a task for a person.
	MaxRounds = 10
	// RoundsRest is how long a task must go unclaimed for its rounds to be forgotten.
	RoundsRest = 12 * time.Hour
)

// ParentOrder says when a task that has subtasks is handed out.
type ParentOrder string

// The orders.
const (
	// ParentsLast holds a parent back until its subtasks are finished, unless it blocks one of them. It is the default.
	ParentsLast ParentOrder = "last"
	// ParentsAny hands a parent out like any other task.
	ParentsAny ParentOrder = "any"
)

// Policy is how a board hands out tasks. Its zero value works.
type Policy struct {
	// Lease is how long a claim lasts, unrenewed, before it is overdue.
	Lease time.Duration
	// Takeover passes an overdue task to the next claimer. Without it the task is only reported.
	Takeover bool
	// MaxAttempts is how many claims may end unfinished before the task is parked for a person.
	MaxAttempts int
	// TrustedCreatorIDs, if any, are the only people whose tasks are claimed.
	TrustedCreatorIDs []string
	// ListIDs, if any, are the only lists that exist for this board.
	ListIDs []string
	// Backoff is how long a released task waits before it can be claimed again. Negative means not at all.
	Backoff time.Duration
	// Limits bound the text and estimates that the board accepts.
	Limits Limits
	// Parents says whether a parent waits for its subtasks.
	Parents ParentOrder
	// SprintFolder is the project whose lists are the sprints, and Zone is where their days begin: the machine's
	// when nil. Both are for the SQL board. On ClickUp, the resolver's own settings apply.
	SprintFolder string
	Zone         *time.Location
}

// WithDefaults returns p with the default in place of each zero.
func (p Policy) WithDefaults() Policy {
	p.Lease = cmp.Or(p.Lease, DefaultLease)
	p.MaxAttempts = cmp.Or(p.MaxAttempts, DefaultMaxAttempts)
	p.Backoff = cmp.Or(p.Backoff, DefaultBackoff)
	p.Parents = cmp.Or(p.Parents, ParentsLast)
	return p
}

// ClaimRequest asks for the next task of a list.
type ClaimRequest struct {
	ListID         string
	Label          string // only tasks with this label
	IncludeBacklog bool
	Agent          string        // a name to show beside the claim
	RequestID      string        // a repeat by the same person, Caller and Agent returns the same claim
	Lease          time.Duration // overrides the Policy's
	// Caller tells apart those who act as one person, such as two tokens. It is never shown.
	Caller string
	// SkipCounts is for a caller that polls. Of an [EmptyError]'s counts it needs only BackingOff,
	// so a board may save the work of the others.
	SkipCounts bool
}

// Claim is the right to work on a task.
type Claim struct {
	ID      string
	Task    Task
	Attempt int // 1 the first time that the task is handed out
	Expires time.Time
	// Replayed says that an earlier call with the same RequestID made the claim.
	Replayed bool
	// Partial says that the task is the best of those seen so far, in a list too long to read in one call.
	Partial bool
}

// CompleteRequest finishes a task.
type CompleteRequest struct {
	Task    string
	ClaimID string // may be left out while only one holder can be meant
	Summary string // saved as a comment
	StateID string // overrides the list's CompleteTo
}

// ReleaseRequest gives a task back.
type ReleaseRequest struct {
	Task    string
	ClaimID string // may be left out while only one holder can be meant
	Reason  string // saved as a comment
	// Interrupted says that the work was stopped rather than failed:
	// the attempt does not count, and the task can be claimed again at once.
	Interrupted bool
	// Park has a [Scheduler] park the task at once, whatever its attempts. It wins over Interrupted.
	Park bool
}

// QueueStatus is a list seen as a queue.
type QueueStatus struct {
	Ready   int // what the caller could claim now
	Waiting Waiting
	Held    []Hold
	Parked  []Hold
	Reviews int  // completed, and waiting for a person to approve them
	Partial bool // the backend has not seen the whole list yet, so the counts may be low
}

// Hold is a task that is claimed, or parked after its last claim.
type Hold struct {
	Task    TaskRef
	Holder  Person
	Agent   string
	Attempt int
	Since   time.Time
	Expires time.Time
	Overdue bool
	Note    string // why it is parked, or how the tracker disagrees with the claim
}

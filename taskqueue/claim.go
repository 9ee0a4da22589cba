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
}

// WithDefaults returns p with the default in place of each zero.
func (p Policy) WithDefaults() Policy {
	p.Lease = cmp.Or(p.Lease, DefaultLease)
	p.MaxAttempts = cmp.Or(p.MaxAttempts, DefaultMaxAttempts)
	p.Backoff = cmp.Or(p.Backoff, DefaultBackoff)
	return p
}

// ClaimRequest asks for the next task of a list.
type ClaimRequest struct {
	ListID         string
	Label          string // only tasks with this label
	IncludeBacklog bool
	Agent          string        // a name to show beside the claim
	RequestID      string        // a repeat of it returns the same claim
	Lease          time.Duration // overrides the Policy's
}

// Claim is the right to work on a task.
type Claim struct {
	ID      string
	Task    Task
	Attempt int // 1 the first time that the task is handed out
	Expires time.Time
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
}

// Waiting counts the tasks of a list that wait but cannot be claimed, by cause.
type Waiting struct {
	Blocked          int // by an unfinished task
	AssignedToOthers int
	Untrusted        int // created by someone outside Policy.TrustedCreatorIDs
	BackingOff       int // released a moment ago
	Held             int
	Parked           int
}

// QueueStatus is a list seen as a queue.
type QueueStatus struct {
	Ready   int // what the caller could claim now
	Waiting Waiting
	Held    []Hold
	Parked  []Hold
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

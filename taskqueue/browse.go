package taskqueue

import (
	"context"
	"time"
)

// Browser is a board that can be shown to a person again and again. No method's cost grows with the size of a list,
// unless a query searches it.
type Browser interface {
	// Browse is [Tasks.Tasks] for one list, but gives the newest first, and each task with its BlockerIDs.
	Browse(ctx context.Context, query TaskQuery) (TaskPage, error)
	// Holds returns the Held of [Monitor.QueueStatus], without counting the rest.
	Holds(ctx context.Context, listID string) ([]Hold, error)
	// Completions returns the latest claims that were completed after a time, the latest first.
	// A backend that forgets old claims returns fewer.
	Completions(ctx context.Context, after time.Time, limit int) ([]Completion, error)
}

// Completion is a claim that ended with its task done, or ready for review.
type Completion struct {
	Task   TaskRef
	ListID string
	Holder Person
	Agent  string
	At     time.Time
}

// Remote is a board whose reads spend a rate limit, and which knows without a request what was written through its ledger.
type Remote interface {
	// RecentWrites returns the tasks that any process sharing the ledger has lately created, changed, commented on,
	// claimed or given back. Other people's writes are among them, so show only tasks that the caller has read.
	RecentWrites(ctx context.Context) ([]Write, error)
	// ActiveLists returns the lists that have lately been used as queues or written to, the latest first.
	// Other people's lists are among them.
	ActiveLists(ctx context.Context) ([]ActiveList, error)
}

// ActiveList is a list in which something goes on.
type ActiveList struct {
	ID        string
	HasClaims bool // an agent holds one of its tasks
}

// Write is a task as a write left it, without its Detail.
type Write struct {
	Task Task
	At   time.Time
}

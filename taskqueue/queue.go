package taskqueue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// DefaultListingAge is how long a [Queue] relies on a listing before it makes another.
const DefaultListingAge = 15 * time.Second

const (
	// stepTime is how long a claim, a completion or a release may take before others repair it.
	stepTime = 2 * time.Minute
	// writeTime bounds a write to the tracker, so that a late one is rarely very late.
	writeTime = 15 * time.Second
	// duplicateWait is how long a repeated call waits for the first one before it takes over.
	duplicateWait = 20 * time.Second
	// cleanupTime is kept back from a caller's deadline for leaving the ledger in order.
	cleanupTime = 3 * time.Second
	// pollTime is the pause between looks at what another process is doing.
	pollTime = 100 * time.Millisecond
)

// QueueConfig is what a [Queue] is made of. Tracker, Ledger and Me are required.
type QueueConfig struct {
	Tracker Tracker
	Ledger  Ledger
	Me      Identity // who the Tracker acts as; WorkspaceID keeps trackers apart in one Ledger
	Policy  Policy
	// ListingAge is how long a new or newly urgent task may be passed over:
	// [DefaultListingAge] when zero, and not at all when negative. It grows as
	// needed to keep listing within a third of the rate limit.
	ListingAge time.Duration
}

// Queue makes claims on a [Tracker] exclusive. A [Ledger] decides who holds a
// task; the tracker supplies the candidates and displays the result.
//
// All of its state is in the ledger, so a Queue is cheap to make and needs no
// closing, and whatever a crashed process leaves half done, a later call
// finishes. A call that cannot answer before its context's deadline returns a
// [*BusyError] in time, and can be repeated.
//
// docs/claim-engine.md describes the phases, the invariants and the terms of the queue_*.go files.
type Queue struct {
	tracker    Tracker
	ledger     *jsonLedger
	me         Identity
	policy     Policy
	listingAge time.Duration

	changed    atomic.Bool
	lastSorted sync.Map // by key, the last *sortedListing, since a long one is slow to put in order
	lastFlows  sync.Map // by list id, the last Workflow read, for when a ration allows no other
}

var (
	_ Claimer   = (*Queue)(nil)
	_ Monitor   = (*Queue)(nil)
	_ Scheduler = (*Queue)(nil)
	_ Asker     = (*Queue)(nil)
	_ Inbox     = (*Queue)(nil)
	_ Preparer  = (*Queue)(nil)
	_ Remote    = (*Queue)(nil)
)

// NewQueue returns a Queue. It calls neither the tracker nor the ledger.
func NewQueue(config QueueConfig) (*Queue, error) {
	if config.Tracker == nil || config.Ledger == nil || config.Me.ID == "" {
		return nil, fmt.Errorf("%w: a queue needs a Tracker, a Ledger and Me.ID", ErrInvalid)
	}
	return &Queue{
		tracker:    config.Tracker,
		ledger:     &jsonLedger{Ledger: config.Ledger},
		me:         config.Me,
		policy:     config.Policy.WithDefaults(),
		listingAge: cmp.Or(config.ListingAge, DefaultListingAge),
	}, nil
}

// Changed tells this Queue that the caller has just written to the tracker, so that its next
// claim does not rely on a listing from before. [Queue.Wrote] tells every process, and needs no listing.
func (q *Queue) Changed() { q.changed.Store(true) }

func (q *Queue) taskKey(taskID string) string { return recordKey("task", q.me.WorkspaceID, taskID) }

func (q *Queue) listGroup(listID string) string { return recordKey("list", q.me.WorkspaceID, listID) }

func (q *Queue) now(ctx context.Context) (time.Time, error) {
	now, err := q.ledger.Now(ctx)
	if err != nil {
		return now, ledgerError(err)
	}
	return now, nil
}

func (q *Queue) loadEntry(ctx context.Context, taskID string) (entry, error) {
	return loadRecord[entry](ctx, q.ledger, q.taskKey(taskID))
}

// updateEntry is the one way in which a task's entry changes.
func (q *Queue) updateEntry(ctx context.Context, taskID string, change func(e *entry, now time.Time) error) (entry, error) {
	return updateRecord(ctx, q.ledger, q.taskKey(taskID), change)
}

func (q *Queue) allowsList(listID string) bool {
	return len(q.policy.ListIDs) == 0 || slices.Contains(q.policy.ListIDs, listID)
}

// WithRation returns a context for a caller that polls a tracker, and must leave its rate limit to the agents.
// Each request first calls take. If that returns false, the request is not sent and the call is a [*BusyError].
//
// A Queue's QueueStatus, Ready, Waiting and Needs then answer from the ledger and the last listing, however
// old. They fail only if there has never been one. A board in a database ignores the ration.
func WithRation(ctx context.Context, take func() bool) context.Context { return ration.With(ctx, take) }

package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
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
type Queue struct {
	tracker    Tracker
	ledger     *jsonLedger
	me         Identity
	policy     Policy
	listingAge time.Duration

	changed    atomic.Bool
	lastSorted atomic.Pointer[sortedListing] // the last listing read, since a long one is slow to put in order
}

var (
	_ Claimer = (*Queue)(nil)
	_ Monitor = (*Queue)(nil)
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

// Changed tells the queue that the caller has just written to the tracker, so
// that the next claim does not rely on a listing from before.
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

// call is one call of a Queue's methods.
type call struct {
	*Queue
	booked int // requests that the rate budget has granted and the call has not made yet
}

// runCall runs a call against a slightly early deadline, and turns running out of time into a [*BusyError].
func runCall[T any](ctx context.Context, q *Queue, work func(context.Context, *call) (T, error)) (T, error) {
	early := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		early, cancel = context.WithDeadline(ctx, deadline.Add(-min(cleanupTime, time.Until(deadline)/8)))
		defer cancel()
	}
	value, err := work(early, &call{Queue: q})
	switch {
	case err == nil:
		return value, nil
	case errors.Is(ctx.Err(), context.Canceled):
		err = ctx.Err()
	case early.Err() != nil && !refused(err) && !errors.Is(err, ErrEmpty) && !errors.Is(err, ErrClaimLost):
		err = &BusyError{Cause: "the call ran out of time", RetryAfter: time.Second}
	}
	return *new(T), err
}

// refused reports whether a write that failed certainly changed nothing.
func refused(err error) bool {
	return errors.Is(err, ErrBusy) || errors.Is(err, ErrInvalid) || errors.Is(err, ErrNotFound)
}

// cleanupContext returns a context for recording what happened, which outlives a cancelled call.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	left := duplicateWait
	if deadline, ok := ctx.Deadline(); ctx.Err() != nil {
		left = 0
	} else if ok {
		left = min(left, time.Until(deadline))
	}
	return context.WithTimeout(context.WithoutCancel(ctx), left+cleanupTime)
}

// updateOnExit revises an entry on the way out of a failed call. If that fails too,
// the entry's deadline has the same effect later.
func (q *Queue) updateOnExit(ctx context.Context, taskID string, change func(e *entry, now time.Time) error) {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	_, _ = q.updateEntry(ctx, taskID, change)
}

// canWait reports whether a wait leaves time for the requests that follow it.
func canWait(ctx context.Context, wait time.Duration) bool {
	const requestsTime = 6 * time.Second
	deadline, ok := ctx.Deadline()
	left := time.Until(deadline)
	return !ok || wait <= 0 || wait < left-min(requestsTime, left/2)
}

// waitOrBusy waits, or answers busy at once if there is no time to.
func waitOrBusy(ctx context.Context, wait time.Duration, cause string) error {
	if !canWait(ctx, wait) {
		return &BusyError{Cause: cause, RetryAfter: max(wait, time.Second)}
	}
	if wait <= 0 {
		return ctx.Err()
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *call) get(ctx context.Context, task string) (Item, error) {
	if err := c.spendRequest(ctx); err != nil {
		return Item{}, err
	}
	return c.tracker.Get(ctx, task)
}

// find is get for a task that the caller named, who learns nothing of what the policy hides.
func (c *call) find(ctx context.Context, task string) (Item, error) {
	item, err := c.get(ctx, task)
	if errors.Is(err, ErrNotFound) || err == nil && !c.policy.Shows(item) {
		return item, fmt.Errorf("task %q: %w", task, ErrNotFound)
	}
	return item, err
}

// errUnconfirmed is a write that may have landed, or may yet.
var errUnconfirmed = errors.New("the tracker has not confirmed the change")

// set writes a change once, and returns a version of the task, later than since, that shows it.
// It is clean if that version is the write's own reply. An error is either refused or errUnconfirmed.
func (c *call) set(ctx context.Context, taskID string, change Change, since int64) (item Item, clean bool, err error) {
	c.booked-- // afforded beforehand: no wait may come between the ledger's consent and the write
	writeCtx, cancel := context.WithTimeout(ctx, writeTime)
	item, err = c.tracker.Set(writeCtx, taskID, change)
	cancel()
	if refused(err) {
		return item, false, err
	}
	if err == nil && item.State.ID == change.StateID {
		return item, true, nil
	}
	read, readErr := c.get(ctx, taskID)
	if readErr == nil && read.State.ID == change.StateID && read.Updated.UnixNano() > since {
		return read, false, nil
	}
	if err != nil {
		return item, false, fmt.Errorf("%w (%s)", errUnconfirmed, err.Error())
	}
	return item, false, errUnconfirmed
}

func (c *call) comment(ctx context.Context, taskID, text string) error {
	if err := c.spendRequest(ctx); err != nil {
		return err
	}
	return c.tracker.Comment(ctx, taskID, text)
}

func (c *call) comments(ctx context.Context, taskID string) ([]Comment, bool, error) {
	reader, ok := c.tracker.(CommentReader)
	if !ok {
		return nil, false, nil
	}
	if err := c.spendRequest(ctx); err != nil {
		return nil, false, err
	}
	return reader.Comments(ctx, taskID)
}

// Package clickupbatch creates and changes many ClickUp tasks in one call, in ClickUp's own terms.
//
// ClickUp has no transactions and no way to send a create twice safely. So a [Runner] checks every row
// first, notes each request in a ledger before it sends it, and looks for a task whose reply was lost
// before it creates that task again. A repeat with the same request id, from any process that shares
// the ledger, finishes what is left.
//
// Take the Runner from a clickupboard.Board if agents claim tasks from the same lists.
package clickupbatch

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Defaults for a [Runner].
const (
	DefaultConcurrency = 6
	DefaultSettle      = 10 * time.Second
)

// Runner runs batches as one person. Client and Names are required.
type Runner struct {
	Client *clickup.Client
	Names  *resolve.Resolver
	// Ledger opens the record of what batches have sent. Without one, a batch cannot be resumed, and takes no request id.
	Ledger func(context.Context) (taskqueue.Ledger, error)
	// Queue, if set, keeps new tasks from being claimed until they are whole, and hears of each write.
	Queue Queue
	// Shows, if set, says which tasks exist for this person. It is called by one goroutine at a time.
	Shows func(context.Context, clickup.Task) bool
	// Concurrency is how many requests are under way at once. The client keeps them within the rate limit.
	Concurrency int
	// Settle is how long a task whose reply was lost may take to turn up, in a list that shows the batch's other
	// tasks. Only then is it created again. With no other task to go by, it gets three times as long.
	Settle time.Duration
}

// Queue is the work queue on the lists that batches write to.
type Queue interface {
	taskqueue.Preparer
	// Wrote makes writes count at once, though ClickUp's reads may lag.
	Wrote(ctx context.Context, writes []Write) error
}

// Write is what a batch did to one task.
type Write struct {
	TaskID, ParentID string
	Reply            clickup.Task    // the task as it now stands; zero if no reply has shown that
	Blockers         taskqueue.Delta // ids
}

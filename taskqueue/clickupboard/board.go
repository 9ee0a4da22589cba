// Package clickupboard is a [taskqueue.Board] over a ClickUp workspace.
//
// ClickUp has no transactions, so claims are made exclusive by a
// [taskqueue.Queue] and a ledger that all the claimers share. States are a
// list's statuses, labels are tags, blockers are dependencies, placeholder
// people are the options of a labels field named "Placeholders", an Approval is
// a task type of that name, and wikis are Docs. What is archived is in the Trash.
package clickupboard

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Config sets up a [Board]. Only Client is required, and Ledger for the queue.
type Config struct {
	Client *clickup.Client
	// Resolver chooses the workspace, and caches its lists, people and fields. Boards on one
	// token should share one. When nil, the board makes its own, for the token's only workspace.
	Resolver *resolve.Resolver
	// Ledger opens the claim ledger. It is called when a claim or a write first needs it, and again after an error.
	// Give it to a board that only creates tasks too: through it the claimers learn of them, and of their blockers, at once.
	Ledger func(context.Context) (taskqueue.Ledger, error)
	Policy taskqueue.Policy
	// Lists says what statuses mean where the guess is wrong, by a list's id, path or name.
	Lists map[string]StatusMap
	// TrustedLists is for a program that takes Lists from a source that it trusts less, such as a project's file.
	// Where these send a list's completed tasks to review, Lists cannot have them finished at once.
	TrustedLists map[string]StatusMap
	// AITeammates are the people, by id, email or name, whose tasks nobody else may claim.
	AITeammates []string
	// Wikis, if any, are the only Docs that serve as wikis, by id or name.
	Wikis []string
	// ListingAge is as in [taskqueue.QueueConfig].
	ListingAge time.Duration
}

// Board is one person's view of one workspace. It is safe for concurrent use.
type Board struct {
	config   Config
	client   *clickup.Client
	resolver *resolve.Resolver
	confined sync.Map // the boards that Confine has made, by their lists

	opening    sync.Mutex
	opened     atomic.Pointer[taskqueue.Queue]
	unrecorded atomic.Bool // the ledger has missed a write since the queue was last used
}

var (
	_ taskqueue.Board     = (*Board)(nil)
	_ taskqueue.Scheduler = (*Board)(nil)
	_ taskqueue.Asker     = (*Board)(nil)
	_ taskqueue.Inbox     = (*Board)(nil)
	_ taskqueue.Preparer  = (*Board)(nil)
	_ taskqueue.Remote    = (*Board)(nil)
)

// New returns a Board. It makes no request and opens nothing, so one can be made for each call.
func New(config Config) *Board {
	b := &Board{config: config, client: config.Client, resolver: config.Resolver}
	if b.resolver == nil {
		b.resolver = resolve.New(b.client, resolve.Config{})
	}
	return b
}

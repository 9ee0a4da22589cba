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
	"errors"
	"fmt"
	"sync"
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
	// Ledger opens the claim ledger. It is called when a method of [taskqueue.Claimer]
	// or [taskqueue.Monitor] first needs it, and again after an error.
	Ledger func(context.Context) (taskqueue.Ledger, error)
	Policy taskqueue.Policy
	// Lists says what statuses mean where the guess is wrong, by a list's id, path or name.
	Lists map[string]StatusMap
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

	mu      sync.Mutex
	opened  *taskqueue.Queue
	written bool // since the queue was last used
}

var _ taskqueue.Board = (*Board)(nil)

// New returns a Board. It makes no request and opens nothing, so one can be made for each call.
func New(config Config) *Board {
	b := &Board{config: config, client: config.Client, resolver: config.Resolver}
	if b.resolver == nil {
		b.resolver = resolve.New(b.client, resolve.Config{})
	}
	return b
}

func (b *Board) ledger(ctx context.Context) (taskqueue.Ledger, error) {
	if b.config.Ledger == nil {
		return nil, errors.New("claims on ClickUp need a ledger: set clickupboard.Config.Ledger")
	}
	ledger, err := b.config.Ledger(ctx)
	if err != nil {
		return nil, fmt.Errorf("claim ledger: %w", err)
	}
	return ledger, nil
}

func (b *Board) queue(ctx context.Context) (*taskqueue.Queue, error) {
	me, err := b.Me(ctx)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.opened == nil {
		ledger, err := b.ledger(ctx)
		if err != nil {
			return nil, err
		}
		b.opened, err = taskqueue.NewQueue(taskqueue.QueueConfig{
			Tracker: tracker{b}, Ledger: ledger, Me: me, Policy: b.config.Policy, ListingAge: b.config.ListingAge,
		})
		if err != nil {
			return nil, err
		}
	}
	if b.written {
		b.opened.Changed()
	}
	b.written = false
	return b.opened, nil
}

// wrote makes this board's next claim see what it has just written.
func (b *Board) wrote() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.written = true
}

func queued[In, Out any](ctx context.Context, b *Board, method func(*taskqueue.Queue, context.Context, In) (Out, error), in In) (Out, error) {
	queue, err := b.queue(ctx)
	if err != nil {
		return *new(Out), err
	}
	return method(queue, ctx, in)
}

// Claim implements [taskqueue.Claimer]. To save a request, the task's parent comes with only its id.
func (b *Board) Claim(ctx context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	return queued(ctx, b, (*taskqueue.Queue).Claim, req)
}

// Renew implements [taskqueue.Claimer].
func (b *Board) Renew(ctx context.Context, task, claimID string) error {
	queue, err := b.queue(ctx)
	if err != nil {
		return err
	}
	return queue.Renew(ctx, task, claimID)
}

// Complete implements [taskqueue.Claimer].
func (b *Board) Complete(ctx context.Context, req taskqueue.CompleteRequest) (taskqueue.Task, error) {
	return queued(ctx, b, (*taskqueue.Queue).Complete, req)
}

// Release implements [taskqueue.Claimer].
func (b *Board) Release(ctx context.Context, req taskqueue.ReleaseRequest) (taskqueue.Task, error) {
	return queued(ctx, b, (*taskqueue.Queue).Release, req)
}

// QueueStatus implements [taskqueue.Monitor].
func (b *Board) QueueStatus(ctx context.Context, listID string) (taskqueue.QueueStatus, error) {
	return queued(ctx, b, (*taskqueue.Queue).QueueStatus, listID)
}

// Requeue implements [taskqueue.Monitor].
func (b *Board) Requeue(ctx context.Context, task string) (taskqueue.Task, error) {
	return queued(ctx, b, (*taskqueue.Queue).Requeue, task)
}

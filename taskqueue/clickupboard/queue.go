package clickupboard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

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

// queue returns the board's queue, and opens the ledger the first time.
func (b *Board) queue(ctx context.Context) (*taskqueue.Queue, error) {
	queue := b.opened.Load()
	if queue == nil {
		me, err := b.Me(ctx)
		if err != nil {
			return nil, err
		}
		queue, err = b.openQueue(ctx, me)
		if err != nil {
			return nil, err
		}
	}
	if b.unrecorded.Swap(false) {
		queue.Changed()
	}
	return queue, nil
}

func (b *Board) openQueue(ctx context.Context, me taskqueue.Identity) (*taskqueue.Queue, error) {
	b.opening.Lock()
	defer b.opening.Unlock()
	if queue := b.opened.Load(); queue != nil {
		return queue, nil
	}
	ledger, err := b.ledger(ctx)
	if err != nil {
		return nil, err
	}
	queue, err := taskqueue.NewQueue(taskqueue.QueueConfig{
		Tracker: tracker{b}, Ledger: ledger, Me: me, Policy: b.config.Policy, ListingAge: b.config.ListingAge,
	})
	b.opened.Store(queue)
	return queue, err
}

func queued[In, Out any](ctx context.Context, b *Board, method func(*taskqueue.Queue, context.Context, In) (Out, error), in In) (Out, error) {
	queue, err := b.queue(ctx)
	if err != nil {
		return *new(Out), err
	}
	return method(queue, ctx, in)
}

// Claim implements [taskqueue.Claimer].
func (b *Board) Claim(ctx context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	return queued(ctx, b, (*taskqueue.Queue).Claim, req)
}

// ClaimTask implements [taskqueue.Scheduler].
func (b *Board) ClaimTask(ctx context.Context, task string, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	queue, err := b.queue(ctx)
	if err != nil {
		return taskqueue.Claim{}, err
	}
	return queue.ClaimTask(ctx, task, req)
}

// Renew implements [taskqueue.Claimer].
func (b *Board) Renew(ctx context.Context, task, claimID string) error {
	queue, err := b.queue(ctx)
	if err != nil {
		return err
	}
	return queue.Renew(ctx, task, claimID)
}

// CheckClaim implements [taskqueue.ClaimChecker].
func (b *Board) CheckClaim(ctx context.Context, task, claimID string) error {
	queue, err := b.queue(ctx)
	if err != nil {
		return err
	}
	return queue.CheckClaim(ctx, task, claimID)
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

// Ready implements [taskqueue.Scheduler]. The query needs a ListID or a Parent.
func (b *Board) Ready(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return queued(ctx, b, (*taskqueue.Queue).Ready, query)
}

// Waiting implements [taskqueue.Scheduler]. The query needs a ListID or a Parent.
func (b *Board) Waiting(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return queued(ctx, b, (*taskqueue.Queue).Waiting, query)
}

// Ask implements [taskqueue.Asker]. A reply in the comment's thread answers the question.
func (b *Board) Ask(ctx context.Context, req taskqueue.AskRequest) (taskqueue.Question, error) {
	return queued(ctx, b, (*taskqueue.Queue).Ask, req)
}

// Needs implements [taskqueue.Inbox]. With no ListID it covers the lists that are
// used as queues, those with an Approval, and those that are given a CompleteTo.
func (b *Board) Needs(ctx context.Context, query taskqueue.NeedQuery) (taskqueue.NeedPage, error) {
	return queued(ctx, b, (*taskqueue.Queue).Needs, query)
}

// Decide implements [taskqueue.Inbox].
func (b *Board) Decide(ctx context.Context, decision taskqueue.Decision) (taskqueue.Task, error) {
	return queued(ctx, b, (*taskqueue.Queue).Decide, decision)
}

// RecentWrites implements [taskqueue.Remote].
func (b *Board) RecentWrites(ctx context.Context) ([]taskqueue.Write, error) {
	queue, err := b.queue(ctx)
	if err != nil {
		return nil, err
	}
	return queue.RecentWrites(ctx)
}

// ActiveLists implements [taskqueue.Remote].
func (b *Board) ActiveLists(ctx context.Context) ([]taskqueue.ActiveList, error) {
	queue, err := b.queue(ctx)
	if err != nil {
		return nil, err
	}
	return queue.ActiveLists(ctx)
}

// Completions implements [taskqueue.Browser], for the last 24 hours.
func (b *Board) Completions(ctx context.Context, after time.Time, limit int) ([]taskqueue.Completion, error) {
	queue, err := b.queue(ctx)
	if err != nil {
		return nil, err
	}
	return queue.Completions(ctx, after, limit)
}

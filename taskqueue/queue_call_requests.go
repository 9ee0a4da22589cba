package taskqueue

import (
	"context"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// refused reports whether a write that failed certainly changed nothing.
func refused(err error) bool {
	return errors.Is(err, ErrBusy) || errors.Is(err, ErrInvalid) || errors.Is(err, ErrNotFound)
}

func (c *call) get(ctx context.Context, task string) (Item, error) {
	if err := c.spendRequest(ctx); err != nil {
		return Item{}, err
	}
	return c.tracker.Get(ctx, task)
}

// find reads a task that the caller named. A task that the policy hides is not found.
func (c *call) find(ctx context.Context, task string) (Item, error) {
	item, err := c.get(ctx, task)
	if errors.Is(err, ErrNotFound) || err == nil && !c.policy.Shows(item) {
		return item, fmt.Errorf("task %q: %w", task, ErrNotFound)
	}
	return item, err
}

// errUnconfirmed is a write that may have landed, or may yet.
var errUnconfirmed = errors.New("the tracker has not confirmed the change")

// set sends a change once, and returns a version of the task that shows it.
// replied says that this version is the reply to the write. Otherwise it was read afterwards,
// and the write itself may still be on its way. An error is a refusal or errUnconfirmed.
func (c *call) set(ctx context.Context, taskID string, change Change, shows func(item Item, replied bool) bool) (item Item, replied bool, err error) {
	// The caller has booked this request, so that no wait comes between its step in the ledger and the write.
	c.booked--
	writeCtx, cancel := context.WithTimeout(ctx, writeTime)
	item, err = c.tracker.Set(writeCtx, taskID, change)
	cancel()
	if refused(err) {
		return item, false, err
	}
	if err == nil && shows(item, true) {
		return item, true, nil
	}
	read, readErr := c.get(ctx, taskID)
	if readErr == nil && shows(read, false) {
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

// workflow returns a list's states. Under a ration that allows no request, the last ones read will do.
func (q *Queue) workflow(ctx context.Context, listID string) (Workflow, error) {
	flow, err := q.tracker.Workflow(ctx, listID)
	if err == nil {
		q.lastFlows.Store(listID, flow)
	} else if last, ok := q.lastFlows.Load(listID); ok && outOfRation(ctx, err) {
		return last.(Workflow), nil
	}
	return flow, err
}

// outOfRation reports whether a read could not be made for a caller who would rather have an old answer than none.
func outOfRation(ctx context.Context, err error) bool {
	return errors.Is(err, ErrBusy) && ration.Applies(ctx)
}

package sqlboard

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

func (b *board) Renew(ctx context.Context, task, claimID string) error {
	_, err := b.change(ctx, task, func(e *edit) error {
		c, err := e.meant(ctx, claimID)
		switch {
		case err != nil:
			return err
		case c.id == "":
			return lost("%s is not claimed", e.Key)
		case c.outcome != lasting:
			return e.ended(c)
		}
		e.expires = b.now() + c.lease
		return nil
	})
	if errors.Is(err, taskqueue.ErrNotFound) {
		return fmt.Errorf("%w: %w", taskqueue.ErrClaimLost, err)
	}
	return err
}

// refusal is an error after which a call's text is still saved.
type refusal struct{ error }

// finish runs fn, which ends a claim and saves text as a comment. If fn finds the claim lost,
// or returns a refusal, it must have changed nothing: then the text alone is saved.
func (b *board) finish(ctx context.Context, task, text string, fn func(e *edit, text string) error) (taskqueue.Task, error) {
	if err := b.policy.Limits.ValidateText("comment", strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")); err != nil {
		return taskqueue.Task{}, err
	}
	// The text is often a program's output, and a stray byte must not cost finished work.
	text = storable(text)
	var refused error
	result, err := b.change(ctx, task, func(e *edit) error {
		refused = fn(e, text)
		if r, ok := errors.AsType[refusal](refused); ok {
			refused = r.error
		} else if !errors.Is(refused, taskqueue.ErrClaimLost) {
			return refused
		}
		return e.sayOnce(ctx, text)
	})
	switch {
	case err != nil:
		return taskqueue.Task{}, err
	case refused != nil && strings.TrimSpace(text) != "":
		return taskqueue.Task{}, fmt.Errorf("%w (the text was saved as a comment)", refused)
	case refused != nil:
		return taskqueue.Task{}, refused
	}
	return result, nil
}

func (e *edit) say(ctx context.Context, text string) (err error) {
	if strings.TrimSpace(text) != "" {
		_, err = e.comment(ctx, text)
	}
	return err
}

// sayOnce is say for a call that may be a repeat.
func (e *edit) sayOnce(ctx context.Context, text string) error {
	var said bool
	err := e.tx.Row(ctx, `SELECT EXISTS (SELECT 1 FROM {comments} WHERE task_id = $1 AND author_id = $2 AND text = $3)`,
		e.row, e.board.member, text).Scan(&said)
	if err != nil || said {
		return err
	}
	return e.say(ctx, text)
}

func (b *board) Complete(ctx context.Context, req taskqueue.CompleteRequest) (taskqueue.Task, error) {
	return b.finish(ctx, req.Task, req.Summary, func(e *edit, summary string) error {
		state, err := e.completesTo(ctx, req.StateID)
		if err != nil {
			return err
		}
		c, err := e.meant(ctx, req.ClaimID)
		switch {
		case err != nil:
			return err
		case e.Type.Approval:
			return refusal{e.approvalIsFixed()}
		case c.outcome != lasting && c.outcome != completed:
			return e.ended(c)
		}
		if e.OpenSubtasks, err = openSubtasks(ctx, e.tx, e.row); err != nil {
			return err
		}
		// A repeat that comes after the approval must not undo it.
		approved := req.StateID == "" && e.State.Category == taskqueue.Done && !state.Category.Finished()
		switch {
		case c.outcome == completed, c.id == "" && (e.State == state || approved):
			return e.sayOnce(ctx, summary)
		case c.id != "":
			e.endClaim(completed)
		}
		e.hold, e.attempts, e.notBefore = free, 0, 0
		e.setState(state)
		if err := e.conclude(ctx, summary); err != nil {
			return err
		}
		return e.parkIfGoingRound(ctx)
	})
}

// conclude saves the words with which a task is finished: as a comment, and for the tasks that it blocks.
func (e *edit) conclude(ctx context.Context, summary string) error {
	e.write(`UPDATE {task_texts} SET summary = $2, sent_back = '' WHERE task_id = $1 AND (summary <> $2 OR sent_back <> '')`, e.row, summary)
	return e.say(ctx, summary)
}

func (e *edit) completesTo(ctx context.Context, stateID string) (taskqueue.State, error) {
	if stateID == "" {
		return completeTo(ctx, e.tx, e.list)
	}
	return chooseState(ctx, e.tx, e.list, stateID, "")
}

func (b *board) Release(ctx context.Context, req taskqueue.ReleaseRequest) (taskqueue.Task, error) {
	return b.finish(ctx, req.Task, req.Reason, func(e *edit, reason string) error {
		c, err := e.meant(ctx, req.ClaimID)
		switch {
		case err != nil:
			return err
		case c.id == "":
			return lost("%s is not claimed, so there is nothing to release", e.Key)
		case c.outcome == released:
			return nil
		case c.outcome != lasting:
			return e.ended(c)
		}
		if err := e.giveBack(ctx, released); err != nil {
			return err
		}
		switch {
		case req.Park:
			return e.parkWith(ctx, words.ParkedByHolder(reason))
		case req.Interrupted:
			e.attempts--
			e.rounds--
		case e.attempts >= b.policy.MaxAttempts:
			return e.park(ctx, reason)
		default:
			e.notBefore = b.now() + b.policy.Backoff.Milliseconds()
		}
		return e.say(ctx, reason)
	})
}

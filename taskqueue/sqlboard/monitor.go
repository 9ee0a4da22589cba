package sqlboard

import (
	"context"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

func (b *board) QueueStatus(ctx context.Context, listID string) (taskqueue.QueueStatus, error) {
	return within(ctx, b.db.View, func(tx sqldb.Querier) (status taskqueue.QueueStatus, err error) {
		list, err := b.findList(ctx, tx, listID)
		if err != nil {
			return status, err
		}
		counts, err := b.countAll(ctx, tx, list)
		if err != nil {
			return status, err
		}
		status.Ready, status.Waiting = counts.ready, counts.waiting
		states, err := reviewStates(ctx, tx, sqldb.IDs{list})
		if err != nil {
			return status, err
		}
		if err := tx.Row(ctx, `SELECT count(*) FROM {tasks} t WHERE `+inReview("$1"), states).Scan(&status.Reviews); err != nil {
			return status, err
		}
		if status.Held, err = b.holds(ctx, tx, list, held); err != nil {
			return status, err
		}
		status.Parked, err = b.holds(ctx, tx, list, parked)
		return status, err
	})
}

func (b *board) holds(ctx context.Context, q sqldb.Querier, list int64, which hold) ([]taskqueue.Hold, error) {
	holds, err := sqldb.All(ctx, q, func(h *taskqueue.Hold) []any {
		return slices.Concat(refColumns(&h.Task), personColumns(&h.Holder),
			[]any{&h.Agent, &h.Attempt, sqldb.Time(&h.Since), sqldb.Time(&h.Expires), &h.Note})
	}, `
		SELECT t.id, t.key, t.title, s.id, s.name, s.category, m.id, m.name, m.email, m.ai, c.agent, c.attempt, c.since, t.expires, c.note
		FROM {tasks} t JOIN {states} s ON s.id = t.state_id JOIN {claims} c ON c.id = t.claim_id JOIN {members} m ON m.id = c.member_id
		WHERE t.list_id = $1 AND t.hold <> '' AND t.hold = $2 ORDER BY c.since, t.id`, list, string(which))
	now := time.UnixMilli(b.now())
	for i := range holds {
		holds[i].Overdue = which == held && !now.Before(holds[i].Expires)
	}
	return holds, err
}

func refColumns(t *taskqueue.TaskRef) []any {
	return append([]any{taskKind.into(&t.ID), &t.Key, &t.Title}, stateColumns(&t.State)...)
}

func (b *board) Requeue(ctx context.Context, task string) (taskqueue.Task, error) {
	return b.change(ctx, task, func(e *edit) error {
		if e.hold == free && e.asked {
			return taskqueue.Invalidf(words.RequeueOfQuestion, e.Key)
		} else if e.hold == free && e.attempts == 0 {
			return taskqueue.Invalidf(words.NothingToRequeue, e.Key)
		}
		e.record(Requeued, "")
		return e.requeue(ctx)
	})
}

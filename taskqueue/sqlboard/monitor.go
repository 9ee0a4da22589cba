package sqlboard

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// count sorts the tasks that a request is about by the first thing that keeps each from it.
func (b *board) count(ctx context.Context, q sqldb.Querier, req taskqueue.ClaimRequest) (ready int, w taskqueue.Waiting, err error) {
	args := arguments{listKind.row(req.ListID), b.member, b.now()}
	trusted, where := b.trusted(&args), `t.list_id = $1`
	if req.Label != "" {
		where += ` AND ` + labelled(args.add(match.Fold(req.Label)))
	}
	counts := map[string]*int{
		"ready": &ready, "others": &w.AssignedToOthers, "untrusted": &w.Untrusted, "blocked": &w.Blocked,
		"backoff": &w.BackingOff, string(held): &w.Held, string(parked): &w.Parked,
	}
	err = q.Each(ctx, func(row sqldb.Row) error {
		var cause string
		var n int
		if err := row.Scan(&cause, &n); err != nil {
			return err
		}
		*counts[cause] = n
		return nil
	}, `
		SELECT CASE
			WHEN NOT (t.taker IN (0, $2) OR `+b.sharedWithMe()+`) THEN 'others'
			WHEN NOT (`+trusted+`) THEN 'untrusted'
			WHEN t.open_blockers > 0 THEN 'blocked'
			WHEN t.not_before > $3 THEN 'backoff'
			ELSE 'ready' END, count(*)
		FROM {tasks} t WHERE `+where+` AND `+inQueue+` AND t.category IN (`+strings.Join(claimable(req), ", ")+`) GROUP BY 1
		UNION ALL SELECT t.hold, count(*) FROM {tasks} t WHERE `+where+` AND t.hold <> '' GROUP BY 1`, args...)
	return ready, w, err
}

func (b *board) QueueStatus(ctx context.Context, listID string) (taskqueue.QueueStatus, error) {
	return within(ctx, b.db.View, func(tx sqldb.Querier) (status taskqueue.QueueStatus, err error) {
		list, err := b.findList(ctx, tx, listID)
		if err != nil {
			return status, err
		}
		if status.Ready, status.Waiting, err = b.count(ctx, tx, taskqueue.ClaimRequest{ListID: listID}); err != nil {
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
		if e.hold == free && e.attempts == 0 {
			return invalid("%s is neither held nor parked; to have it done again, move it to a todo state", e.Key)
		}
		e.record(Requeued, "")
		return e.requeue(ctx)
	})
}

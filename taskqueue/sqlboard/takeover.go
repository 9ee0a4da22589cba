package sqlboard

import (
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// errNotTaken rolls a takeover back, so that the old holder can still finish.
var errNotTaken = errors.New("not taken over")

// takeOver claims an overdue task, ahead of those that wait, or returns nil.
func (b *board) takeOver(ctx context.Context, req taskqueue.ClaimRequest) (*taskRow, error) {
	overdue, err := b.overdue(ctx, b.db.Querier, req)
	if err != nil {
		return nil, err
	}
	for _, row := range overdue {
		t, err := within(ctx, b.db.Update, func(tx sqldb.Querier) (*taskRow, error) { return b.takeOverRow(ctx, tx, req, row) })
		if t != nil || err != nil && !errors.Is(err, errNotTaken) {
			return t, err
		}
	}
	return nil, nil
}

// overdue returns the overdue tasks that the request could take once their holder is off them.
func (b *board) overdue(ctx context.Context, q sqldb.Querier, req taskqueue.ClaimRequest) ([]int64, error) {
	args := arguments{listKind.row(req.ListID), b.member, b.now()}
	where := b.trusted(&args)
	if req.Label != "" {
		where += ` AND ` + labelled(args.add(match.Fold(req.Label)))
	}
	return sqldb.Column[int64](ctx, q, `
		SELECT t.id FROM {tasks} t JOIN {claims} c ON c.id = t.claim_id
		WHERE t.list_id = $1 AND t.hold <> '' AND t.hold = 'held' AND t.expires <= $3 AND t.open_blockers = 0 AND `+where+`
			AND (c.added_assignee AND t.taker = c.member_id OR `+assignedTo("$2")+`)
			AND EXISTS (SELECT 1 FROM {visible_lists} WHERE list_id = $1 AND member_id = $2)
		ORDER BY t.urgency, t.id`, args...)
}

// takeOverRow ends the old claim and makes an ordinary one. It parks a task that has had its attempts.
func (b *board) takeOverRow(ctx context.Context, tx sqldb.Querier, req taskqueue.ClaimRequest, row int64) (*taskRow, error) {
	e, err := b.lockRow(ctx, tx, row)
	if err != nil {
		return nil, err
	} else if e.hold != held || e.expires > b.now() {
		return nil, errNotTaken
	}
	if err := e.giveBack(ctx, takenOver); err != nil {
		return nil, err
	}
	if e.attempts >= b.policy.MaxAttempts {
		if err := e.park(ctx, "Its lease ran out."); err != nil {
			return nil, err
		}
		return nil, e.save(ctx)
	}
	if err := e.save(ctx); err != nil {
		return nil, err
	}
	var r taskReader
	req.IncludeBacklog = true // it has been started, wherever it came from
	if err := tx.Run(ctx, b.claimStatements(req, row, &r)...); err != nil {
		return nil, err
	} else if len(r.tasks) == 0 {
		return nil, errNotTaken
	}
	return r.assemble(true)[0], nil
}

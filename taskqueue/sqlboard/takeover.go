package sqlboard

import (
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// errNotTaken rolls a takeover back, so that the old holder can still finish.
var errNotTaken = errors.New("not taken over")

// takeOver claims an overdue task, ahead of those that wait, or returns nil.
func (b *board) takeOver(ctx context.Context, c claiming) (*taskRow, error) {
	overdue, err := b.overdue(ctx, b.db.Querier, c)
	if err != nil {
		return nil, err
	}
	for _, row := range overdue {
		t, err := within(ctx, b.db.Update, func(tx sqldb.Querier) (*taskRow, error) { return b.takeOverRow(ctx, tx, c, row) })
		if t != nil || err != nil && !errors.Is(err, errNotTaken) {
			return t, err
		}
	}
	return nil, nil
}

// overdue returns the overdue tasks that the request could take once their holder is off them.
func (b *board) overdue(ctx context.Context, q sqldb.Querier, c claiming) ([]int64, error) {
	e := b.eligibility(c.list, c.ClaimRequest)
	where := e.trusted + ` AND ` + e.labelled
	if c.only != 0 {
		where += ` AND t.id = ` + e.args.add(c.only)
	}
	return sqldb.Column[int64](ctx, q, `
		SELECT t.id FROM {tasks} t JOIN {claims} c ON c.id = t.claim_id
		WHERE t.list_id = $1 AND t.hold <> '' AND t.hold = 'held' AND t.expires <= $3 AND t.open_blockers = 0 AND `+where+`
			AND (c.added_assignee AND t.taker = c.member_id OR `+assignedTo("$2")+`)
			AND EXISTS (SELECT 1 FROM {visible_lists} WHERE list_id = $1 AND member_id = $2)
		ORDER BY t.urgency, t.id`, e.args...)
}

// takeOverRow ends the old claim and makes an ordinary one. It parks a task that has had its attempts.
func (b *board) takeOverRow(ctx context.Context, tx sqldb.Querier, c claiming, row int64) (*taskRow, error) {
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
		if err := e.park(ctx, words.LeaseRanOut); err != nil {
			return nil, err
		}
		return nil, e.save(ctx)
	}
	if err := e.save(ctx); err != nil {
		return nil, err
	}
	c.only, c.IncludeBacklog = row, true // it has been started, wherever it came from
	t, err := b.takeIn(ctx, tx, c)
	if t == nil && err == nil {
		err = errNotTaken
	}
	return t, err
}

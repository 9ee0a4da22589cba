package sqlboard

import (
	"context"
	"math"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// mostCounted bounds the tasks that an empty claim counts in each index, so that its cost does not grow with the board.
const mostCounted = 1000

// tally is the tasks of a list, counted by what keeps each from a request.
type tally struct {
	ready   int
	waiting taskqueue.Waiting
	capped  bool // there are more than were counted
}

// add counts, by a cause, the first tasks that a condition selects. The condition may end with an order.
func (t *tally) add(ctx context.Context, q sqldb.Querier, e *eligibility, cause, condition string, most int) error {
	args, seen := append(arguments{}, e.args...), 0
	// Every parameter must be used, for PostgreSQL to know its type.
	const usesAll = `CAST($2 AS BIGINT) <> 0 AND CAST($3 AS BIGINT) <> 0 AND `
	query := `SELECT cause, count(*) FROM (
		SELECT ` + cause + ` AS cause FROM {tasks} t WHERE ` + usesAll + `t.list_id = $1 AND ` + e.labelled + ` AND ` + condition + `
		LIMIT ` + args.add(most+1) + `) causes GROUP BY cause`
	err := q.Each(ctx, func(row sqldb.Row) error {
		var cause string
		var n int
		if err := row.Scan(&cause, &n); err != nil {
			return err
		}
		if cause == "" {
			t.ready += n
		}
		t.waiting.Add(taskqueue.Cause(cause), n)
		seen += n
		return nil
	}, query, args...)
	t.capped = t.capped || seen > most
	return err
}

// count tallies the tasks that a request is about.
func (b *board) count(ctx context.Context, q sqldb.Querier, c claiming, most int) (t tally, _ error) {
	e := b.eligibility(c.list, c.ClaimRequest)
	// Only their creator can keep these from a caller. Asking no more lets the index answer alone.
	byCreator := `CASE WHEN ` + e.trusted + ` THEN '' ELSE '` + string(taskqueue.CauseUntrusted) + `' END`
	for _, part := range []struct{ cause, condition string }{
		{e.cause(), onHold},
		{e.cause(), restricted + ` AND t.hold = '' AND ` + e.inCategory() + ` ORDER BY t.category, t.id`},
		{byCreator, plain + ` AND ` + e.inCategory()},
	} {
		if err := t.add(ctx, q, e, part.cause, part.condition, most); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (b *board) countAll(ctx context.Context, q sqldb.Querier, list int64) (tally, error) {
	return b.count(ctx, q, claiming{list: list}, math.MaxInt32-1)
}

// emptyError says what waits, to a request that found nothing.
func (b *board) emptyError(ctx context.Context, q sqldb.Querier, c claiming) (err error) {
	var all tally
	if !c.SkipCounts {
		if all, err = b.count(ctx, q, c, mostCounted); err != nil {
			return err
		}
	}
	if c.SkipCounts || all.capped {
		// A caller goes by this count to decide whether to wait. A back-off is short, so those tasks are the first to wake.
		var soonest tally
		e := b.eligibility(c.list, c.ClaimRequest)
		if err := soonest.add(ctx, q, e, e.cause(), asleep+` ORDER BY t.wakes`, mostCounted/10); err != nil {
			return err
		}
		all.waiting.BackingOff = max(all.waiting.BackingOff, soonest.waiting.BackingOff)
	}
	return &taskqueue.EmptyError{Waiting: all.waiting, AtLeast: all.capped}
}

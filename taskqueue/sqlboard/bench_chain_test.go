package sqlboard_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const (
	chainRounds = 9
	chainSteps  = 50 // tasks, or empty claims, in a round
)

// BenchmarkChain sets a chain of 100,000 tasks, each blocked by the one before, beside a chain of 1,000. It compares the
// rate at which a Worker with four places drains each, and the rate of the empty claims of someone who waits.
// It takes its own measurements, so run it with -benchtime 1x.
func BenchmarkChain(b *testing.B) {
	for _, dialect := range []storetest.Dialect{storetest.SQLite, storetest.Postgres} {
		b.Run(string(dialect), func(b *testing.B) {
			short, long := newChain(b, dialect, 1_000), newChain(b, dialect, 100_000)
			samples := map[string][]float64{}
			add := func(unit string, shortRate, longRate float64) {
				samples[unit+"/s"] = append(samples[unit+"/s"], longRate)
				samples[unit+"-100k/1k"] = append(samples[unit+"-100k/1k"], longRate/shortRate)
			}
			// Waiting comes first, while the short chain is still whole.
			shortHead, longHead := short.holdHead(), long.holdHead()
			for range chainRounds {
				add("polls", short.emptyClaims(true), long.emptyClaims(true))
				add("counts", short.emptyClaims(false), long.emptyClaims(false))
			}
			short.complete(shortHead)
			long.complete(longHead)
			for range chainRounds {
				add("tasks", short.drain(), long.drain())
			}
			reportMedians(b, samples)
		})
	}
}

type chain struct {
	b     *testing.B
	board taskqueue.Board
	list  string
}

func newChain(b *testing.B, dialect storetest.Dialect, tasks int) chain {
	database := dialect.NewDatabase(b)
	h := newHarness(b, database)
	list := h.AddList("Queue")
	h.fill(list, tasks, taskqueue.NewTask{})
	require.NoError(b, sqlboard.DatabaseOf(h.store).Batch(b.Context(),
		sqldb.Do(`INSERT INTO {task_blockers} (task_id, blocker_id) SELECT id, id - 1 FROM {tasks} WHERE id > 1`),
		sqldb.Do(`UPDATE {tasks} SET open_blockers = 1 WHERE id > 1`)))
	return chain{b, settledBoard(b, database, h), list}
}

func (c chain) holdHead() taskqueue.Claim {
	return ok(c.board.Claim(c.b.Context(), taskqueue.ClaimRequest{ListID: c.list}))(c.b)
}

func (c chain) complete(claim taskqueue.Claim) {
	ok(c.board.Complete(c.b.Context(), taskqueue.CompleteRequest{Task: claim.Task.ID, ClaimID: claim.ID}))(c.b)
}

// emptyClaims returns how many claims a second find nothing.
func (c chain) emptyClaims(skipCounts bool) float64 {
	start := time.Now()
	for range chainSteps {
		_, err := c.board.Claim(c.b.Context(), taskqueue.ClaimRequest{ListID: c.list, SkipCounts: skipCounts})
		require.ErrorIs(c.b, err, taskqueue.ErrEmpty)
	}
	return chainSteps / time.Since(start).Seconds()
}

// drain does the chain's next tasks, and returns how many a second.
func (c chain) drain() float64 {
	enough := errors.New("enough")
	var done atomic.Int64
	start := time.Now()
	require.ErrorIs(c.b, taskqueue.Worker{
		Claimer: c.board, Request: taskqueue.ClaimRequest{ListID: c.list}, Parallel: 4,
		Do: func(context.Context, taskqueue.Claim) (string, error) {
			done.Add(1)
			return "Finished", nil
		},
		MayClaim: func(context.Context) (bool, error) {
			if done.Load() >= chainSteps {
				return false, enough
			}
			return true, nil
		},
	}.Run(c.b.Context()), enough)
	return float64(done.Load()) / time.Since(start).Seconds()
}

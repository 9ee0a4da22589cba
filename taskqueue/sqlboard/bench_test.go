package sqlboard_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const (
	benchWorkers = 8
	benchRounds  = 15
	benchClaims  = 400 // in a round
)

// BenchmarkClaim sets the whole claim, with the task read in full, beside the least that can be called a claim: one
// UPDATE of a narrow table in the same database. Both commit durably. Each ratio is the median of interleaved rounds.
// It takes its own measurements, so run it with -benchtime 1x.
func BenchmarkClaim(b *testing.B) {
	for _, dialect := range []storetest.Dialect{storetest.SQLite, storetest.Postgres} {
		b.Run(string(dialect), func(b *testing.B) {
			database := dialect.NewDatabase(b)
			small := wholeClaim(b, database, 10_000, 0)
			bare := bareClaim(b, database, 10_000)
			large := wholeClaim(b, dialect.NewDatabase(b), 100_000, 0)
			crowded := wholeClaim(b, dialect.NewDatabase(b), 100_000, 1_000)

			samples := map[string][]float64{}
			for range benchRounds {
				floor, base := rate(b, bare), rate(b, small)
				for unit, value := range map[string]float64{
					"bare/s": floor, "claims/s": base, "whole/bare": base / floor,
					"100k/10k": rate(b, large) / base, "100k-behind-1k/10k": rate(b, crowded) / base,
				} {
					samples[unit] = append(samples[unit], value)
				}
			}
			reportMedians(b, samples)
		})
	}
}

func reportMedians(b *testing.B, samples map[string][]float64) {
	for unit, values := range samples {
		b.ReportMetric(slices.Sorted(slices.Values(values))[len(values)/2], unit)
	}
	b.ReportMetric(0, "ns/op")
}

func rate(b *testing.B, claim func(context.Context) error) float64 {
	var workers errgroup.Group
	var taken atomic.Int64
	start := time.Now()
	for range benchWorkers {
		workers.Go(func() (err error) {
			for err == nil && taken.Add(1) <= benchClaims {
				err = claim(b.Context())
			}
			return err
		})
	}
	require.NoError(b, workers.Wait())
	return benchClaims / time.Since(start).Seconds()
}

func wholeClaim(b *testing.B, database storetest.Database, tasks, othersAtTheHead int) func(context.Context) error {
	h := newHarness(b, database)
	list := h.AddList("Queue")
	if othersAtTheHead > 0 {
		h.fill(list, othersAtTheHead, taskqueue.NewTask{Priority: taskqueue.Urgent, AssigneeIDs: []string{h.AddPerson("Other")}})
	}
	h.fill(list, tasks, taskqueue.NewTask{})
	board := settledBoard(b, database, h)
	return func(ctx context.Context) error {
		_, err := board.Claim(ctx, taskqueue.ClaimRequest{ListID: list, Agent: "bench"})
		return err
	}
}

// settledBoard returns the owner's board on the real clock, with statistics as autovacuum would soon leave them.
func settledBoard(b *testing.B, database storetest.Database, h *harness) taskqueue.Board {
	if database.URL != "" {
		ok(sqlboard.DatabaseOf(h.store).Exec(b.Context(), `VACUUM ANALYZE {tasks}, {task_texts}, {task_labels}, {task_blockers}, {comments}, {activity}`))(b)
	}
	return ok(database.Store(b, nil).Board(b.Context(), h.workspace.Owner(), taskqueue.Policy{}))(b)
}

func bareClaim(b *testing.B, database storetest.Database, jobs int) func(context.Context) error {
	db := sqlboard.DatabaseOf(database.Store(b, nil))
	require.NoError(b, db.Run(b.Context(),
		sqldb.Do(`CREATE TABLE {jobs} (id BIGINT PRIMARY KEY, urgency BIGINT NOT NULL, taken BOOLEAN NOT NULL)`),
		sqldb.Do(`CREATE INDEX jobs_in_queue ON {jobs} (urgency, id) WHERE NOT taken`),
		sqldb.Do(numbers+`INSERT INTO {jobs} SELECT n, 1 + n * 7 % 5, FALSE FROM numbers`, jobs)))
	statement := func(table, lock string) string {
		return `UPDATE ` + table + ` SET taken = TRUE
			WHERE id = (SELECT id FROM ` + table + ` WHERE NOT taken ORDER BY urgency, id LIMIT 1 ` + lock + `) RETURNING id`
	}
	if database.URL == "" {
		update := statement("jobs", "")
		return func(ctx context.Context) error {
			_, err := db.Exec(ctx, update)
			return err
		}
	}
	// Straight through pgx, so that none of the store's own overhead lowers the floor.
	ok(db.Exec(b.Context(), `VACUUM ANALYZE {jobs}`))(b)
	config := ok(pgxpool.ParseConfig(database.URL))(b)
	config.MaxConns = benchWorkers
	pool := ok(pgxpool.NewWithConfig(b.Context(), config))(b)
	b.Cleanup(pool.Close)
	update := statement(database.Schema+".jobs", "FOR NO KEY UPDATE SKIP LOCKED")
	return func(ctx context.Context) error { return pool.QueryRow(ctx, update).Scan(new(int64)) }
}

package sqlboard

import (
	"context"
	"encoding/json"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Journal returns the database's record of runners and their attempts, on this board or on another tracker.
func (s *Store) Journal() journal.Store { return runJournal{s.db, s.ledger.Now} }

type runJournal struct {
	db  *sqldb.DB
	now func(context.Context) (time.Time, error) // the clock that all machines share
}

// raiseVersion goes last in each change, so that its one row is locked only briefly.
const raiseVersion = `UPDATE {journal_version} SET version = version + 1`

// change runs statements as one transaction that raises the version.
func (j runJournal) change(ctx context.Context, statements ...sqldb.Statement) error {
	return j.db.Batch(ctx, append(statements, sqldb.Do(raiseVersion))...)
}

// changeAny is change for one statement, and reports whether that found any row.
func (j runJournal) changeAny(ctx context.Context, query string, args ...any) (found bool, _ error) {
	err := j.change(ctx, sqldb.Statement{SQL: query + ` RETURNING 1`, Args: args, Each: func(sqldb.Row) error {
		found = true
		return nil
	}})
	return found && err == nil, err
}

// among is the argument of {AMONG $n}.
func among(values []string) string {
	array, _ := json.Marshal(append([]string{}, values...)) // strings always can be
	return string(array)
}

func (j runJournal) Version(ctx context.Context) (version int64, err error) {
	err = j.db.Row(ctx, `SELECT version FROM {journal_version}`).Scan(&version)
	return version, err
}

func (j runJournal) Prune(ctx context.Context, before time.Time) error {
	cutoff := sqldb.Millis(before)
	return j.change(ctx,
		sqldb.Do(`DELETE FROM {runners} WHERE seen < $1`, cutoff),
		sqldb.Do(`DELETE FROM {pauses} WHERE ends <> 0 AND ends < $1`, cutoff),
		sqldb.Do(`DELETE FROM {attempts} WHERE ended < $1`, cutoff),
		// These never ended, because their runner died and nobody came after it.
		sqldb.Do(`DELETE FROM {attempts} WHERE ended = `+notEndedSQL+` AND started < $1 AND runner_id NOT IN (SELECT id FROM {runners})`, cutoff))
}

func (j runJournal) SaveRunner(ctx context.Context, r journal.Runner) error {
	now, err := j.now(ctx)
	if err != nil {
		return err
	}
	// A runner that was taken for gone is news, like one that is new or has spent more.
	beat, err := j.db.Exec(ctx, `UPDATE {runners} SET seen = $2 WHERE id = $1 AND spent_usd = $3 AND seen >= $4`,
		r.ID, sqldb.Millis(now), r.SpentUSD, aliveSince(now))
	if err != nil || beat > 0 {
		return err
	}
	return j.change(ctx, sqldb.Do(`
		INSERT INTO {runners} (id, list_id, host, agent, slots, budget_usd, spent_usd, started, lock_file, seen)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (id) DO UPDATE SET spent_usd = excluded.spent_usd, seen = excluded.seen`,
		r.ID, r.ListID, storable(r.Host), storable(r.Agent), r.Parallel, r.BudgetUSD, r.SpentUSD, sqldb.Millis(r.Started), storable(r.LockFile), sqldb.Millis(now)))
}

// aliveSince is the oldest heartbeat of a runner that is not gone.
func aliveSince(now time.Time) int64 { return sqldb.Millis(now.Add(-journal.RunnerTimeout)) }

func (j runJournal) RemoveRunner(ctx context.Context, runnerID string) error {
	return j.change(ctx,
		sqldb.Do(`DELETE FROM {runners} WHERE id = $1`, runnerID),
		sqldb.Do(`DELETE FROM {pauses} WHERE runner_id <> '' AND runner_id = $1`, runnerID))
}

func (j runJournal) Runners(ctx context.Context, listIDs []string) ([]journal.Runner, error) {
	now, err := j.now(ctx)
	if err != nil {
		return nil, err
	}
	return sqldb.All(ctx, j.db.Querier, func(r *journal.Runner) []any {
		return []any{&r.ID, &r.ListID, &r.Host, &r.Agent, &r.Parallel, &r.BudgetUSD, &r.SpentUSD, sqldb.Time(&r.Started), &r.LockFile, &r.Gone}
	}, `
		SELECT id, list_id, host, agent, slots, budget_usd, spent_usd, started, lock_file, seen < $2
		FROM {runners} WHERE list_id {AMONG $1} ORDER BY started, id`, among(listIDs), aliveSince(now))
}

func (j runJournal) Pause(ctx context.Context, p journal.Pause) error {
	return j.change(ctx, sqldb.Do(`
		INSERT INTO {pauses} (list_id, runner_id, reason, since, ends) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (list_id, runner_id) DO UPDATE SET reason = excluded.reason, since = excluded.since, ends = excluded.ends`,
		p.ListID, p.RunnerID, storable(p.Reason), sqldb.Millis(p.Since), sqldb.Millis(p.Until)))
}

func (j runJournal) Resume(ctx context.Context, listID string) (bool, error) {
	now, err := j.now(ctx)
	if err != nil {
		return false, err
	}
	return j.changeAny(ctx, `DELETE FROM {pauses} WHERE list_id = $1 AND (ends = 0 OR ends > $2)`, listID, sqldb.Millis(now))
}

func (j runJournal) Pauses(ctx context.Context, listIDs []string) ([]journal.Pause, error) {
	now, err := j.now(ctx)
	if err != nil {
		return nil, err
	}
	return sqldb.All(ctx, j.db.Querier, func(p *journal.Pause) []any {
		return []any{&p.ListID, &p.RunnerID, &p.Reason, sqldb.Time(&p.Since), sqldb.Time(&p.Until)}
	}, `
		SELECT list_id, runner_id, reason, since, ends FROM {pauses}
		WHERE list_id {AMONG $1} AND (ends = 0 OR ends > $2) ORDER BY list_id, runner_id`, among(listIDs), sqldb.Millis(now))
}

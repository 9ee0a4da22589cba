package sqlboard

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Ledger returns the database's claim ledger, which makes claims exclusive on a
// tracker such as ClickUp. Unless [Options] gave a clock it uses the database's,
// so that several machines agree on deadlines.
func (s *Store) Ledger() taskqueue.Ledger { return s.ledger }

type ledger struct {
	db     *sqldb.DB
	clock  func() time.Time // or nil
	pruned atomic.Int64     // when expired records were last dropped
}

func (l *ledger) Now(ctx context.Context) (now time.Time, err error) {
	if l.clock != nil {
		return l.clock(), nil
	}
	err = l.db.Row(ctx, `SELECT {CLOCK}`).Scan(sqldb.Time(&now))
	return now, err
}

const selectRecords = `SELECT key, version, filed_in, value, expires FROM {ledger} WHERE `

func recordColumns(r *taskqueue.Record) []any {
	return []any{&r.Key, &r.Version, &r.Group, &r.Value, sqldb.Time(&r.Expires)}
}

func (l *ledger) Get(ctx context.Context, keys ...string) ([]taskqueue.Record, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	array, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	return sqldb.All(ctx, l.db.Querier, recordColumns, selectRecords+`key {AMONG $1}`, string(array))
}

func (l *ledger) Group(ctx context.Context, group string) ([]taskqueue.Record, error) {
	return sqldb.All(ctx, l.db.Querier, recordColumns, selectRecords+`filed_in <> '' AND filed_in = $1`, group)
}

func (l *ledger) Swap(ctx context.Context, r taskqueue.Record) (bool, error) {
	query := `UPDATE {ledger} SET version = $2, filed_in = $3, value = $4, expires = $5 WHERE key = $1 AND version + 1 = $2`
	if r.Version == 0 {
		if err := l.prune(ctx); err != nil {
			return false, err
		}
		query = `INSERT INTO {ledger} (key, version, filed_in, value, expires) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`
	}
	changed, err := l.db.Exec(ctx, query, r.Key, r.Version+1, r.Group, append([]byte{}, r.Value...), sqldb.Millis(r.Expires))
	return changed == 1, err
}

// prune drops expired records, at most once an hour.
func (l *ledger) prune(ctx context.Context) error {
	now, err := l.Now(ctx)
	if err != nil {
		return err
	}
	if last := l.pruned.Load(); now.Sub(time.UnixMilli(last)) < time.Hour || !l.pruned.CompareAndSwap(last, now.UnixMilli()) {
		return nil
	}
	_, err = l.db.Exec(ctx, `DELETE FROM {ledger} WHERE expires <> 0 AND expires <= $1`, now.UnixMilli())
	return err
}

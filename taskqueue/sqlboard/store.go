// Package sqlboard is a task board in a SQL database. Get a [Store] from package sqlite or postgres.
//
// [Store.Board] gives what an agent may do, as one member of one workspace.
// [Store.Admin] gives what only a person may do.
package sqlboard

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// ErrNewerDatabase is a database that a later version of this module has migrated. It is left untouched.
var ErrNewerDatabase = sqldb.ErrNewer

// Options adjust a [Store]. The zero value works.
type Options struct {
	// Now is the clock. It defaults to [time.Now].
	Now func() time.Time
}

// Store is an open database. It is safe for concurrent use, as are several Stores
// on one database, in any number of processes.
type Store struct {
	db     *sqldb.DB
	now    func() time.Time
	ledger *ledger
}

// New is how packages sqlite and postgres make a Store. Other programs call those.
func New(db *sqldb.DB, options Options) *Store {
	ledger := &ledger{db: db, clock: options.Now}
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Store{db: db, now: options.Now, ledger: ledger}
}

// Migrate brings the database's tables up to date, or returns [ErrNewerDatabase].
// Processes may call it together. Open has already done so.
func (s *Store) Migrate(ctx context.Context) error { return s.db.Migrate(ctx) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.db.Row(ctx, `SELECT 1`).Scan(new(int)) }

// Revision returns text that differs after any process has changed the database, for one query that reads no table.
// It may also differ when nothing has changed.
func (s *Store) Revision(ctx context.Context) (string, error) { return s.db.Revision(ctx) }

// Close closes the connections that the Store opened.
func (s *Store) Close() error { return s.db.Close() }

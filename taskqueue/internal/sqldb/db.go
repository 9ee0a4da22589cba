// Package sqldb runs one body of SQL on SQLite and on PostgreSQL.
//
// Statements number their parameters from $1, and put in braces what differs:
//
//	{tasks}        a table, in the store's own schema
//	{IN $1}        is one of the [IDs] given as $1
//	{AMONG $1}     is one of the strings in the JSON array given as $1
//	{CLOCK}        the database's time, in milliseconds
//	{LOCK}         after a SELECT: hold its rows until the transaction ends
//	{SKIP_LOCKED}  the same, passing over rows that others hold
//	{GREATEST}     the function that returns the greatest of its arguments
//	{POSITION}     the function that finds its second argument in its first
//	{SERIAL}       the column type of a generated primary key, never reused
//	{OWN_IDS}      before VALUES: the rows bring their own {SERIAL} keys; see [Querier.AdvanceSerial]
//	{BYTES}        the column type of a byte string
//
// On SQLite a writing transaction has the database to itself, so both locks are empty.
// On PostgreSQL it runs at READ COMMITTED, and must lock the rows that it decides by.
// Times are stored as BIGINT milliseconds: see [Millis] and [Time].
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Fault is what a driver's error means to a caller.
type Fault int

// The faults.
const (
	Other        Fault = iota
	Duplicate          // a unique constraint
	Deadlock           // the transaction was rolled back, and can be run again
	Busy               // a lock or a connection could not be had in time
	Disconnected       // the connection ended while it was in use
	Pooled             // a pooler has mixed up the prepared statements of its connections
)

// Dialect is all that differs between the databases.
type Dialect struct {
	// Name says which database this is, in an error about its connection.
	Name  string
	Goose goose.Dialect
	// Schema, with its dot, goes before each table's name.
	Schema string
	// Words replace the upper-case words in braces. In those of "IN" and "AMONG", ? stands for the parameter.
	Words map[string]string
	// HasVersions is a query that says whether the table schema_versions exists.
	HasVersions string
	// Revision is a query whose one value differs after every commit.
	Revision string
	// RevisionPool, if set, is a pool for that query alone. It is closed with the others.
	RevisionPool *sql.DB
	// AdvanceSerial, if it is needed, moves the generator of a table's ids past them all. ? stands for the table.
	AdvanceSerial string
	// Replan, if it is needed, has the database measure its tasks again, and drop the plans that it made for fewer.
	Replan string
	// Measure, if it is needed, does the same for every table that grows with the tasks. It is slower.
	Measure string
	// Prepare runs first in the transaction that makes that table.
	Prepare []string
	// Classify says what a driver's error means.
	Classify func(error) Fault
	// Pipeline, if set, runs the statements of [DB.Batch] in one round trip.
	Pipeline func(context.Context, []Statement) error
}

// DB is a database of either dialect. Its own [Querier] methods run single statements
// outside a transaction; those that return rows must not write.
type DB struct {
	Querier
	dialect        Dialect
	reader, writer *sql.DB
	expanded       sync.Map
}

// New returns a DB over two pools, which may be the same.
func New(dialect Dialect, reader, writer *sql.DB) *DB {
	db := &DB{dialect: dialect, reader: reader, writer: writer}
	db.Querier = Querier{db: db, reader: reader, writer: writer}
	return db
}

// Close closes the pools.
func (db *DB) Close() (err error) {
	if db.dialect.RevisionPool != nil {
		err = db.dialect.RevisionPool.Close()
	}
	return errors.Join(err, db.reader.Close(), db.writer.Close())
}

// Update runs fn in a writing transaction, which commits unless fn fails. After a deadlock fn runs again.
// It must use only tx: SQLite has one writing connection.
func (db *DB) Update(ctx context.Context, fn func(tx Querier) error) error {
	return db.retrying(func() error {
		return db.transact(ctx, db.writer, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, fn)
	})
}

// Exec is [Querier.Exec]. A lone statement runs at the server's default
// isolation, where a rival's write can roll it back, so then it runs again.
func (db *DB) Exec(ctx context.Context, query string, args ...any) (changed int64, _ error) {
	err := db.retrying(func() (err error) {
		changed, err = db.Querier.Exec(ctx, query, args...)
		return err
	})
	return changed, db.unconfirmed(err)
}

func (db *DB) retrying(transaction func() error) (err error) {
	for range 5 {
		if err = transaction(); err == nil || db.dialect.Classify(err) != Deadlock {
			break
		}
	}
	return err
}

// View runs fn on one unchanging snapshot of the database.
func (db *DB) View(ctx context.Context, fn func(tx Querier) error) error {
	return db.transact(ctx, db.reader, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, fn)
}

func (db *DB) transact(ctx context.Context, pool *sql.DB, options *sql.TxOptions, fn func(Querier) error) error {
	tx, err := pool.BeginTx(ctx, options)
	if err != nil {
		return db.explain(ctx, err)
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit, and adds nothing to an error
	if err := fn(Querier{db: db, reader: tx, writer: tx}); err != nil {
		return err
	}
	err = db.explain(ctx, tx.Commit())
	if options.ReadOnly {
		return err
	}
	return db.unconfirmed(err)
}

// Statement is one step of a [DB.Batch].
type Statement struct {
	SQL  string
	Args []any
	Each func(Row) error // called for each row; nil if there are none
}

// Batch runs statements as one transaction. None depends on Go code reading
// another's result, so PostgreSQL gets them all in one round trip.
func (db *DB) Batch(ctx context.Context, statements ...Statement) error {
	if db.dialect.Pipeline != nil {
		expanded := make([]Statement, len(statements))
		for i, s := range statements {
			expanded[i] = Statement{db.expand(s.SQL), s.Args, s.Each}
		}
		return db.unconfirmed(db.explain(ctx, db.dialect.Pipeline(ctx, expanded)))
	}
	return db.Update(ctx, func(tx Querier) error { return tx.Run(ctx, statements...) })
}

// IsDuplicate reports whether err comes from a unique constraint.
func (db *DB) IsDuplicate(err error) bool { return err != nil && db.dialect.Classify(err) == Duplicate }

// explain turns a driver's error into one that callers of a board know.
func (db *DB) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	switch db.dialect.Classify(err) {
	case Busy:
		return &taskqueue.BusyError{Cause: "the database is in heavy use", RetryAfter: time.Second}
	case Disconnected:
		return fmt.Errorf("the connection to %s was lost (%w)", db.dialect.Name, err)
	case Pooled:
		return fmt.Errorf("%w: if %s is behind a connection pooler, add default_query_exec_mode=exec to its URL", err, db.dialect.Name)
	}
	return err
}

// unconfirmed adds a warning to the error of a step that commits, if the commit may have happened all the same.
func (db *DB) unconfirmed(err error) error {
	if err != nil && db.dialect.Classify(err) == Disconnected {
		return fmt.Errorf("%w, so the outcome is unknown: the change may have been saved, so check before you repeat it", err)
	}
	return err
}

var braces = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\w+( \$\d+)?\}`) })

func (db *DB) expand(query string) string {
	if text, ok := db.expanded.Load(query); ok {
		return text.(string)
	}
	text := braces().ReplaceAllStringFunc(query, func(found string) string {
		word, parameter, _ := strings.Cut(strings.Trim(found, "{}"), " ")
		if replacement, ok := db.dialect.Words[word]; ok {
			return strings.ReplaceAll(replacement, "?", parameter)
		}
		return db.dialect.Schema + word
	})
	db.expanded.Store(query, text)
	return text
}

// Package sqlite keeps a board, its claim ledger and its tokens in one SQLite file.
//
// It is pure Go. Any number of processes on one machine may share the file,
// but not over a network file system: use package postgres for that.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const (
	// lockWait is how long a write waits for other processes before it answers that the board is busy.
	lockWait = 30 * time.Second
	readers  = 8
)

// Options adjust a store. The zero value works.
type Options struct {
	// Now is the clock. It defaults to [time.Now].
	Now func() time.Time
}

// Open opens the database at path and brings it up to date.
// If it is missing it is created, with its directory, for this user alone.
func Open(ctx context.Context, path string, options Options) (*sqlboard.Store, error) {
	db, err := connect(path)
	if err == nil {
		if err = prepare(ctx, db); err == nil {
			return sqlboard.New(db, sqlboard.Options{Now: options.Now}), nil
		}
		db.Close()
	}
	return nil, fmt.Errorf("opening the database %q: %w", path, err)
}

func connect(path string) (*sqldb.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	name.RawQuery = fmt.Sprintf("_txlock=immediate&_busy_timeout=%d&_foreign_keys=on&_synchronous=full", lockWait.Milliseconds())
	connector, err := sqlite.NewConnector(name.String())
	if err != nil {
		return nil, err
	}
	reader, writer := sql.OpenDB(cachingConnector{connector}), sql.OpenDB(cachingConnector{connector})
	reader.SetMaxOpenConns(readers)
	reader.SetMaxIdleConns(readers)
	// Goroutines queue for one connection, since SQLite's own wait for a lock polls, and can starve some of them.
	writer.SetMaxOpenConns(1)
	// data_version counts the commits of other connections, and each connection has its own count.
	watcher := sql.OpenDB(connector)
	watcher.SetMaxOpenConns(1)
	return sqldb.New(dialect(watcher), reader, writer), nil
}

// create makes the file before SQLite does, which would let everyone read it. The log beside it takes the same mode.
func create(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return errors.New("it is a directory: name a file in it")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func prepare(ctx context.Context, db *sqldb.DB) error {
	var foreign bool
	const query = `SELECT count(*) > 0 AND NOT max(name = 'schema_versions') FROM sqlite_schema`
	if err := db.Row(ctx, query).Scan(&foreign); err != nil {
		return err
	} else if foreign {
		return errors.New("it holds another program's tables: name a new file")
	}
	if err := db.Migrate(ctx); err != nil {
		return err
	}
	// Changing the journal can fail at once, without SQLite's wait, when processes start together.
	for deadline := time.Now().Add(lockWait); ; time.Sleep(5 * time.Millisecond) {
		_, err := db.Exec(ctx, `PRAGMA journal_mode = WAL`)
		if !errors.Is(err, taskqueue.ErrBusy) || time.Now().After(deadline) {
			return err
		}
	}
}

func dialect(watcher *sql.DB) sqldb.Dialect {
	return sqldb.Dialect{
		Goose: goose.DialectSQLite3,
		Words: map[string]string{
			"IN":          "IN (SELECT value FROM json_each(?))",
			"AMONG":       "IN (SELECT value FROM json_each(?))",
			"CLOCK":       "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
			"LOCK":        "",
			"SKIP_LOCKED": "",
			"GREATEST":    "max",
			"POSITION":    "instr",
			"SERIAL":      "INTEGER PRIMARY KEY AUTOINCREMENT",
			"OWN_IDS":     "",
			"BYTES":       "BLOB",
		},
		HasVersions:  `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'schema_versions'`,
		Revision:     `PRAGMA data_version`,
		RevisionPool: watcher,
		Classify:     classify,
	}
}

func classify(err error) sqldb.Fault {
	failure, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case !ok:
		return sqldb.Other
	case failure.Code() == codes.SQLITE_CONSTRAINT_UNIQUE, failure.Code() == codes.SQLITE_CONSTRAINT_PRIMARYKEY:
		return sqldb.Duplicate
	case failure.Code()&0xff == codes.SQLITE_BUSY:
		return sqldb.Busy
	}
	return sqldb.Other
}

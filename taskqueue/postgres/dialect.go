package postgres

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"

	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// cancelGrace is how long a batch that was sent may go on after its context has ended.
const cancelGrace = 2 * time.Second

func dialect(pool *pgxpool.Pool, schema string) sqldb.Dialect {
	return sqldb.Dialect{
		Name:   describe(pool),
		Goose:  goose.DialectPostgres,
		Schema: schema + ".",
		Words: map[string]string{
			"IN":    "= ANY (translate(?, '[]', '{}')::bigint[])",
			"AMONG": "= ANY (ARRAY(SELECT json_array_elements_text(?::text::json)))",
			"CLOCK": "(extract(epoch FROM clock_timestamp()) * 1000)::bigint",
			// FOR UPDATE would also conflict with inserting a row that refers to the locked one, such as a comment.
			"LOCK":        "FOR NO KEY UPDATE",
			"SKIP_LOCKED": "FOR NO KEY UPDATE SKIP LOCKED",
			"GREATEST":    "greatest",
			"POSITION":    "strpos",
			"SERIAL":      "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
			"OWN_IDS":     "OVERRIDING SYSTEM VALUE",
			"BYTES":       "BYTEA",
		},
		AdvanceSerial: `SELECT setval(pg_get_serial_sequence('?', 'id'), max(id)) FROM ?`,
		Replan:        `ANALYZE (SKIP_LOCKED) {tasks} (id, parent_id, trashed, category, approval), {task_blockers}`,
		Measure:       `ANALYZE (SKIP_LOCKED) {tasks}, {task_texts}, {task_blockers}, {task_labels}, {task_assignees}, {comments}, {claims}, {activity}`,
		HasVersions:   `SELECT to_regclass('{schema_versions}') IS NOT NULL`,
		// The snapshot names the transactions that have ended, in all of the server's databases.
		Revision: `SELECT txid_current_snapshot()::text`,
		Prepare: []string{
			// IF NOT EXISTS alone fails when two sessions race.
			`SELECT pg_advisory_xact_lock(hashtext('{schema_versions}'))`,
			// And CREATE SCHEMA IF NOT EXISTS needs a right that the owner of a ready-made schema may lack.
			fmt.Sprintf(`DO $$ BEGIN
				IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '%s') THEN CREATE SCHEMA %[1]s; END IF;
			END $$`, schema),
		},
		Classify: classify,
		Pipeline: func(ctx context.Context, statements []sqldb.Statement) error { return pipeline(ctx, pool, statements) },
	}
}

// describe names a pool's database, without its user or password.
func describe(pool *pgxpool.Pool) string {
	c := pool.Config().ConnConfig
	return fmt.Sprintf("the PostgreSQL database %q at %s", cmp.Or(c.Database, c.User), net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))))
}

func classify(err error) sqldb.Fault {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch failure.Code {
		case "23505": // unique_violation
			return sqldb.Duplicate
		case "40P01", "40001": // deadlock_detected, serialization_failure
			return sqldb.Deadlock
		case "55P03", "53300": // lock_not_available, too_many_connections
			return sqldb.Busy
		case "42P05", "26000": // duplicate_prepared_statement, invalid_sql_statement_name
			return sqldb.Pooled
		}
	}
	if disconnected(err) {
		return sqldb.Disconnected
	}
	return sqldb.Other
}

// disconnected reports whether err is the end of a connection that had been open.
func disconnected(err error) bool {
	if errors.As(err, new(*pgconn.ConnectError)) {
		return false
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.SeverityUnlocalized == "FATAL"
	}
	return errors.As(err, new(*net.OpError)) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, driver.ErrBadConn) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// pipeline sends one whole transaction at once.
func pipeline(ctx context.Context, pool *pgxpool.Pool, statements []sqldb.Statement) error {
	var batch pgx.Batch
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED") // a stricter default would make rival claims fail
	for _, s := range statements {
		queued := batch.Queue(s.SQL, s.Args...)
		if s.Each == nil {
			continue
		}
		queued.Query(func(rows pgx.Rows) error {
			for rows.Next() {
				if err := s.Each(rows); err != nil {
					return err
				}
			}
			return rows.Err()
		})
	}
	batch.Queue("COMMIT")
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	// Once sent, the batch commits whether or not anyone listens, so the caller had better hear the outcome.
	sending, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cancelGrace, cancel) })()
	return conn.SendBatch(sending, &batch).Close()
}

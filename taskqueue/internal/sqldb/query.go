package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"time"
)

// Querier runs statements, in a transaction or outside one.
// Their text is cached, so it must never contain a value.
type Querier struct {
	db             *DB
	reader, writer executor
}

type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Row is one row of a result.
type Row interface {
	Scan(dest ...any) error
}

type rowFunc func(dest ...any) error

func (f rowFunc) Scan(dest ...any) error { return f(dest...) }

// Exec runs a statement and returns how many rows it changed.
func (q Querier) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := q.writer.ExecContext(ctx, q.db.expand(query), args...)
	if err != nil {
		return 0, q.db.explain(ctx, err)
	}
	return result.RowsAffected()
}

// Row returns a query's first row. Without one, its Scan returns [sql.ErrNoRows].
func (q Querier) Row(ctx context.Context, query string, args ...any) Row {
	return rowFunc(func(dest ...any) error {
		return q.db.explain(ctx, q.reader.QueryRowContext(ctx, q.db.expand(query), args...).Scan(dest...))
	})
}

// Each calls fn for each row of a query. It must not run statements of its own.
func (q Querier) Each(ctx context.Context, fn func(Row) error, query string, args ...any) error {
	rows, err := q.reader.QueryContext(ctx, q.db.expand(query), args...)
	if err != nil {
		return q.db.explain(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := fn(rows); err != nil {
			return err
		}
	}
	return q.db.explain(ctx, rows.Err())
}

// Run runs statements in order, up to the first that fails.
func (q Querier) Run(ctx context.Context, statements ...Statement) (err error) {
	for _, s := range statements {
		if s.Each != nil {
			err = q.Each(ctx, s.Each, s.SQL, s.Args...)
		} else {
			_, err = q.Exec(ctx, s.SQL, s.Args...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// AdvanceSerial must follow inserts with {OWN_IDS}, or the table's next row would be given an id that is taken.
func (q Querier) AdvanceSerial(ctx context.Context, table string) (err error) {
	if query := q.db.dialect.AdvanceSerial; query != "" {
		_, err = q.Exec(ctx, strings.ReplaceAll(query, "?", "{"+table+"}"))
	}
	return err
}

// manyRows is the least that a transaction must add for the database's plans to be worth making again.
const manyRows = 512

// Grew is for a transaction that adds very many tasks or blockers, to call with the count so far. PostgreSQL keeps the
// plans that it made while a table was small, which read all of it, and nothing else tells it of rows that are not committed.
func (q Querier) Grew(ctx context.Context, count int) (err error) {
	if doubled := count >= manyRows && count&(count-1) == 0; doubled && q.db.dialect.Replan != "" {
		_, err = q.Exec(ctx, q.db.dialect.Replan)
	}
	return err
}

// Loaded is for a transaction to call once it has added all its tasks, with their count.
// Without it PostgreSQL would read whole tables for a few rows until autovacuum came by.
func (q Querier) Loaded(ctx context.Context, count int) (err error) {
	if count >= manyRows && q.db.dialect.Measure != "" {
		_, err = q.Exec(ctx, q.db.dialect.Measure)
	}
	return err
}

// Do is a [Statement] that returns no rows.
func Do(query string, args ...any) Statement { return Statement{SQL: query, Args: args} }

// All returns every row of a query. columns says where in a T each column goes.
func All[T any](ctx context.Context, q Querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	err := q.Each(ctx, func(row Row) error {
		all = append(all, *new(T))
		return row.Scan(columns(&all[len(all)-1])...)
	}, query, args...)
	return all, err
}

// Column returns every row of a query of one column.
func Column[T any](ctx context.Context, q Querier, query string, args ...any) ([]T, error) {
	return All(ctx, q, func(value *T) []any { return []any{value} }, query, args...)
}

// IDs is the argument of {IN $n}.
type IDs []int64

// Value implements [driver.Valuer].
func (ids IDs) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]int64{}, ids...))
	return string(text), err
}

// Millis is t as it is stored. The zero time is 0.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// Time scans what [Millis] stored, or NULL, into t, in UTC.
func Time(t *time.Time) sql.Scanner {
	return Into(func(millis int64) {
		if *t = (time.Time{}); millis != 0 {
			*t = time.UnixMilli(millis).UTC()
		}
	})
}

// Into scans a column and hands it to set. NULL is the zero value.
func Into[T any](set func(T)) sql.Scanner { return setter[T](set) }

type setter[T any] func(T)

func (set setter[T]) Scan(src any) error {
	var value sql.Null[T]
	err := value.Scan(src)
	set(value.V)
	return err
}

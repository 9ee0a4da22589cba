package mirror

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/clickcrew/clickcrew/clickup/search"
)

// state is what a mirror covers, and how far it has got.
type state struct {
	Began    time.Time
	Alias    *string // how the last sync named the workspace, if not by its id
	Spaces   []string
	Comments bool

	Cursor  int64     // every change up to this date_updated is stored, or lies in a span
	Checked time.Time // when ClickUp last said what had changed
	Asked   time.Time // when it was last asked; zero if a write of ours has made the answer old
	Failure string    // why it did not say

	Pass        int  // the number of the full pass that is under way, or else of the last
	InPass      bool // whether it is under way
	PassBegan   time.Time
	Expected    int       // how many tasks the lists say that they have
	Whole       bool      // whether a pass over all that is covered has ended
	FullPass    time.Time // when the last pass to end began
	DocsChecked time.Time
	Reread      time.Time // when comments were last queued to be read again

	// Syncer and SyncSeen say who last worked on a sync, so that other processes need not do the same in the background.
	Syncer   string
	SyncSeen time.Time

	Rebuilt    string // why, until someone has been told
	Rebuilding bool   // until a refresh or a sync has tried to fill it again
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func loadState(ctx context.Context, db querier) (st state, _ error) {
	var text []byte
	err := db.QueryRowContext(ctx, `SELECT json FROM state`).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) || err == nil && json.Unmarshal(text, &st) != nil {
		err = errDamaged
	}
	return st, err
}

func (m *Mirror) state(ctx context.Context) (st state, _ error) {
	err := m.use(ctx, func(f *file) (err error) {
		st, err = loadState(ctx, f.reader)
		return err
	})
	return st, err
}

// change is one transaction. Its first failure sticks, and makes every later statement do nothing.
type change struct {
	state
	now time.Time

	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

// change runs fn in a transaction, and saves what it does to the state.
func (m *Mirror) change(ctx context.Context, f *file, fn func(*change)) error {
	// A sync must not go on filling a file that has been deleted.
	if identity, err := os.Stat(m.path); err != nil || !os.SameFile(identity, f.identity) {
		return fmt.Errorf("%w: it was deleted or replaced meanwhile", search.ErrNoMirror)
	}
	ctx = context.WithoutCancel(ctx) // what has been fetched is worth the moment that it takes to store
	tx, err := f.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it fails after a commit
	c := &change{now: m.now(), ctx: ctx, tx: tx, prepared: map[string]*sql.Stmt{}}
	if c.state, err = loadState(ctx, tx); err != nil {
		return err
	}
	fn(c)
	c.exec(`UPDATE state SET json = ?`, toJSON(c.state))
	if c.err != nil {
		return c.err
	}
	return tx.Commit()
}

// statement compiles each query once, since storing a page runs a few of them a hundred times.
func (c *change) statement(query string) *sql.Stmt {
	if c.err == nil && c.prepared[query] == nil {
		c.prepared[query], c.err = c.tx.PrepareContext(c.ctx, query)
	}
	return c.prepared[query]
}

// exec runs a statement, and returns how many rows it changed.
func (c *change) exec(query string, args ...any) (rows int64) {
	if result := c.run(query, args); result != nil {
		rows, c.err = result.RowsAffected()
	}
	return rows
}

// insert runs a statement, and returns the number of the row that it added.
func (c *change) insert(query string, args ...any) (number int64) {
	if result := c.run(query, args); result != nil {
		number, c.err = result.LastInsertId()
	}
	return number
}

func (c *change) run(query string, args []any) (result sql.Result) {
	if statement := c.statement(query); c.err == nil {
		result, c.err = statement.ExecContext(c.ctx, args...)
	}
	return result
}

// find reads the row that a query of one argument gives, and reports whether there was one.
func (c *change) find(query string, arg any, into ...any) bool {
	statement := c.statement(query)
	if c.err != nil {
		return false
	}
	err := statement.QueryRowContext(c.ctx, arg).Scan(into...)
	if !errors.Is(err, sql.ErrNoRows) {
		c.err = err
	}
	return err == nil
}

// ids returns a column of text.
func (c *change) ids(query string, args ...any) (ids []string) {
	if c.err == nil {
		ids, c.err = column[string](c.ctx, c.tx, query, args...)
	}
	return ids
}

// collect returns a T for each row. The columns are read into what fields returns.
func collect[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) (all []T, _ error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func column[T any](ctx context.Context, db querier, query string, args ...any) ([]T, error) {
	return collect(ctx, db, func(value *T) []any { return []any{value} }, query, args...)
}

// among compares with a JSON array, so that a query takes any number of values as one argument.
const among = ` IN (SELECT value FROM json_each(?))`

func toJSON(plain any) string {
	text, _ := json.Marshal(plain) // it holds only text, numbers and times
	return string(text)
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

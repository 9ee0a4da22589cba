// Package storetest gives each test a fresh database of each dialect.
package storetest

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue/postgres"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// Dialect is a kind of database.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
)

// Each runs test once for each dialect.
func Each(t *testing.T, test func(*testing.T, Dialect)) {
	for _, dialect := range []Dialect{SQLite, Postgres} {
		t.Run(string(dialect), func(t *testing.T) {
			if dialect == Postgres {
				PostgresURL(t)
			}
			test(t, dialect)
		})
	}
}

// PostgresURL returns CLICKUP_TEST_POSTGRES, or skips the test.
func PostgresURL(t testing.TB) string {
	url := os.Getenv("CLICKUP_TEST_POSTGRES")
	if url == "" {
		t.Skip("CLICKUP_TEST_POSTGRES is not set; `.ci/postgres start DIR` prints a value for it")
	}
	return url
}

// Database is where a store lives. It can be handed to another process as JSON.
type Database struct {
	Path        string // of SQLite's file
	URL, Schema string // of PostgreSQL's tables
}

// NewDatabase names an empty database that is removed when the test ends.
func (d Dialect) NewDatabase(t testing.TB) Database {
	if d == SQLite {
		return Database{Path: filepath.Join(t.TempDir(), "board.db")}
	}
	database := Database{URL: PostgresURL(t), Schema: "test_" + strings.ToLower(rand.Text())}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, database.URL)
		require.NoError(t, err)
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, "DROP SCHEMA IF EXISTS "+database.Schema+" CASCADE")
		require.NoError(t, err)
	})
	return database
}

// NewStore opens a store on a new database. now may be nil.
func (d Dialect) NewStore(t testing.TB, now func() time.Time) *sqlboard.Store {
	return d.NewDatabase(t).Store(t, now)
}

// Store opens one more store on the database, until the test ends. now may be nil.
func (d Database) Store(t testing.TB, now func() time.Time) *sqlboard.Store {
	store, err := d.Open(t.Context(), now)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

// Open opens a store that the caller closes. now may be nil.
func (d Database) Open(ctx context.Context, now func() time.Time) (*sqlboard.Store, error) {
	if d.Path != "" {
		return sqlite.Open(ctx, d.Path, sqlite.Options{Now: now})
	}
	return postgres.Open(ctx, d.URL, postgres.Options{Schema: d.Schema, Now: now})
}

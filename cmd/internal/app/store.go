package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/taskqueue/postgres"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// database remembers only a success, so that a server recovers when its database comes up.
type database struct {
	mu    sync.Mutex
	store *sqlboard.Store
}

// Store opens the database of the board, the claims and the tokens.
func (a *App) Store(ctx context.Context) (_ *sqlboard.Store, err error) {
	a.db.mu.Lock()
	defer a.db.mu.Unlock()
	if a.db.store == nil {
		if a.db.store, err = a.openStore(ctx); err != nil {
			return nil, err
		}
		a.onClose(a.db.store.Close)
	}
	return a.db.store, nil
}

func (a *App) openStore(ctx context.Context) (*sqlboard.Store, error) {
	if a.Flags.Demo {
		dir, err := os.MkdirTemp("", "clickup-cli-demo-")
		if err != nil {
			return nil, err
		}
		a.onClose(func() error { return os.RemoveAll(dir) })
		return sqlite.Open(ctx, filepath.Join(dir, "demo.db"), sqlite.Options{})
	}
	location, err := a.Database()
	switch {
	case err != nil:
		return nil, err
	case IsPostgres(location):
		return postgres.Open(ctx, location, postgres.Options{})
	}
	return sqlite.Open(ctx, location, sqlite.Options{})
}

// hasDatabase reports whether opening the database would find one, and not create it.
func (a *App) hasDatabase() bool {
	a.db.mu.Lock()
	defer a.db.mu.Unlock()
	if a.db.store != nil || a.Flags.Demo {
		return a.db.store != nil
	}
	location, err := a.Database()
	if err != nil || IsPostgres(location) {
		return err == nil
	}
	_, err = os.Stat(location)
	return err == nil
}

// Database returns the SQLite path or the PostgreSQL URL, which may hold a password.
func (a *App) Database() (string, error) {
	switch db := a.Settings.DB; {
	case IsPostgres(db):
		return db, nil
	case strings.Contains(db, "://"), strings.Contains(db, "password="), db == ":memory:":
		return "", errors.New("--db takes the path of a SQLite file, or a postgres:// URL")
	case db != "":
		return a.Path(db), nil
	case a.Getenv("CLICKUP_REQUIRE_DB") != "":
		return "", errors.New("give --db or CLICKUP_DB: a postgres:// URL, or a file on a mounted volume. " +
			"A database inside a container is lost with it, and its claims exclude no other container")
	case a.Paths.State == "":
		return "", errors.New("there is no home directory for the database: give --db or CLICKUP_DB")
	}
	return filepath.Join(a.Paths.State, "clickcrew.db"), nil
}

// IsPostgres reports whether a database location is a PostgreSQL URL.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Package postgres keeps a board, its claim ledger and its tokens in PostgreSQL,
// for agents and servers on several machines. All its tables are in a schema of their own.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// DefaultSchema holds the tables unless [Options] names another.
const DefaultSchema = "clickcrew"

const (
	connectTimeout = 10 * time.Second
	pingTimeout    = 5 * time.Second
	connections    = 8
)

// Options adjust a store. The zero value works.
type Options struct {
	// Schema holds the tables: lower-case letters, digits and underscores. It is created if missing.
	Schema string
	// Now is the clock. It defaults to [time.Now].
	Now func() time.Time
}

// Open connects to the database at a postgres:// URL and brings it up to date.
// The URL takes pgx's parameters, such as pool_max_conns. No error shows its password.
func Open(ctx context.Context, url string, options Options) (*sqlboard.Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	store, err := newStore(pool, owningConnector{stdlib.GetPoolConnector(pool), pool}, options)
	if err != nil {
		pool.Close()
		return nil, err
	}
	if err := store.Migrate(ctx); err != nil {
		store.Close()
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return store, nil
}

// New returns a store over a pool that the caller owns and closes. It sends nothing, and changes
// no setting of the pool's connections. Call [sqlboard.Store.Migrate] before the first use, or when deploying.
func New(pool *pgxpool.Pool, options Options) (*sqlboard.Store, error) {
	return newStore(pool, stdlib.GetPoolConnector(pool), options)
}

func parse(url string) (*pgxpool.Config, error) {
	// The parser's own error is dropped: it quotes the URL, and cannot find the password in a malformed one.
	// A stray @ means that part of a password would be read, and later shown, as the host or the database.
	config, err := pgxpool.ParseConfig(url)
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return nil, errors.New("the database URL cannot be used: write postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
			"percent-encode any of @ / ? # % in the password, and check its parameters and the files that they name")
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	// Without one, an idle connection that a failover has silenced uses up a whole call.
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = max(config.MaxConns, connections)
	}
	return config, nil
}

func newStore(pool *pgxpool.Pool, connector driver.Connector, options Options) (*sqlboard.Store, error) {
	schema := cmp.Or(options.Schema, DefaultSchema)
	if !regexp.MustCompile(`^[a-z_][a-z0-9_]*$`).MatchString(schema) || len(schema) > 63 {
		return nil, fmt.Errorf("%q cannot name a schema: use up to 63 lower-case letters, digits and underscores", schema)
	}
	db := sql.OpenDB(connector)
	db.SetMaxIdleConns(0) // idle connections belong to the pool
	return sqlboard.New(sqldb.New(dialect(pool, schema), db, db), sqlboard.Options{Now: options.Now}), nil
}

// owningConnector has database/sql close the pool with the store.
type owningConnector struct {
	driver.Connector
	pool *pgxpool.Pool
}

func (c owningConnector) Close() error {
	c.pool.Close()
	return nil
}

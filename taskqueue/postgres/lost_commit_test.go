package postgres_test

import (
	"bytes"
	"context"
	"net"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/postgres"
)

// forgetful is a connection that, while armed, breaks in place of reporting a commit.
type forgetful struct {
	net.Conn
	armed *atomic.Bool
}

func (c forgetful) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if bytes.Contains(p[:n], []byte("C\x00\x00\x00\x0bCOMMIT\x00")) && c.armed.CompareAndSwap(true, false) {
		c.Close()
		return c.Conn.Read(p)
	}
	return n, err
}

func TestALostCommitSaysThatTheOutcomeIsUnknown(t *testing.T) {
	ctx, database := t.Context(), storetest.Postgres.NewDatabase(t)
	config, err := pgxpool.ParseConfig(database.URL)
	require.NoError(t, err)
	var armed atomic.Bool
	dial := config.ConnConfig.DialFunc
	config.ConnConfig.TLSConfig, config.ConnConfig.Fallbacks = nil, nil
	config.ConnConfig.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		return forgetful{conn, &armed}, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	require.NoError(t, err)
	defer pool.Close()
	store, err := postgres.New(pool, postgres.Options{Schema: database.Schema})
	require.NoError(t, err)
	require.NoError(t, store.Migrate(ctx))
	board, next := boardWithTasks(t, store, 0)
	assertUnknown := func(err error) {
		t.Helper()
		require.ErrorContains(t, err, "the outcome is unknown")
		assert.ErrorContains(t, err, `PostgreSQL database "`+config.ConnConfig.Database+`" at `+config.ConnConfig.Host)
	}

	armed.Store(true)
	_, err = board.CreateTask(ctx, taskqueue.NewTask{ListID: next.ListID, Title: "Landed"})
	assertUnknown(err)

	armed.Store(true)
	next.RequestID = "retried"
	_, err = board.Claim(ctx, next)
	assertUnknown(err)
	claim, err := board.Claim(ctx, next)
	require.NoError(t, err)
	assert.Equal(t, []any{"Landed", true}, []any{claim.Task.Title, claim.Replayed})

	armed.Store(true)
	_, err = board.Task(ctx, "AQ-1")
	require.ErrorContains(t, err, "was lost")
	assert.NotContains(t, err.Error(), "unknown", "a read has no outcome")
}

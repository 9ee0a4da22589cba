package postgres_test

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/postgres"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// boardWithTasks initialises a store, and adds tasks to its list.
func boardWithTasks(t *testing.T, store *sqlboard.Store, tasks int) (taskqueue.Board, taskqueue.ClaimRequest) {
	workspace, _, err := store.Init(t.Context(), sqlboard.NewWorkspace{})
	require.NoError(t, err)
	board, err := store.Board(t.Context(), workspace.Owner(), taskqueue.Policy{})
	require.NoError(t, err)
	lists, err := board.Lists(t.Context())
	require.NoError(t, err)
	for range tasks {
		_, err := board.CreateTask(t.Context(), taskqueue.NewTask{ListID: lists[0].ID, Title: "Work"})
		require.NoError(t, err)
	}
	return board, taskqueue.ClaimRequest{ListID: lists[0].ID}
}

func TestAHostsPoolOfOneIsEnoughAndStaysOpen(t *testing.T) {
	database := storetest.Postgres.NewDatabase(t)
	config, err := pgxpool.ParseConfig(database.URL)
	require.NoError(t, err)
	config.MaxConns = 1
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	require.NoError(t, err)
	defer pool.Close()

	_, err = postgres.New(pool, postgres.Options{Schema: `x"; DROP`})
	require.ErrorContains(t, err, "cannot name a schema")
	store, err := postgres.New(pool, postgres.Options{Schema: database.Schema})
	require.NoError(t, err)
	require.NoError(t, store.Migrate(t.Context()))
	board, next := boardWithTasks(t, store, 1)
	_, err = board.Claim(t.Context(), next)
	require.NoError(t, err)
	require.NoError(t, store.Close())

	var inSight bool
	require.NoError(t, pool.QueryRow(t.Context(), `SELECT to_regclass('task_blockers') IS NOT NULL`).Scan(&inSight))
	assert.False(t, inSight, "the tables keep to their schema, and the search path is as it was")
}

// Poolers need a mode without prepared statements, and some servers default to a stricter isolation.
func TestClaimsWorkWhateverTheConnectionsSettings(t *testing.T) {
	for _, setting := range []string{"default_query_exec_mode=exec", "default_query_exec_mode=simple_protocol", "default_transaction_isolation=serializable"} {
		t.Run(setting, func(t *testing.T) {
			database := storetest.Postgres.NewDatabase(t)
			address, err := url.Parse(database.URL)
			require.NoError(t, err)
			address.RawQuery += "&" + setting
			database.URL = address.String()
			store := database.Store(t, nil)

			const agents, each = 8, 5
			board, next := boardWithTasks(t, store, agents*each)
			var swaps atomic.Int64
			var group errgroup.Group
			for range agents {
				group.Go(func() error {
					for version := range int64(each) {
						_, claimErr := board.Claim(t.Context(), next)
						swapped, swapErr := store.Ledger().Swap(t.Context(), taskqueue.Record{Key: "contested", Version: version})
						if err := errors.Join(claimErr, swapErr); err != nil {
							return err
						} else if swapped {
							swaps.Add(1)
						}
					}
					return nil
				})
			}
			require.NoError(t, group.Wait())
			assert.EqualValues(t, each, swaps.Load())
			_, err = board.Claim(t.Context(), next)
			assert.Equal(t, &taskqueue.EmptyError{Waiting: taskqueue.Waiting{Held: agents * each}}, err)
		})
	}
}

func TestAMalformedURLsErrorHidesItsPassword(t *testing.T) {
	for _, password := range []string{"hunter2%zz", "1/hunter2"} {
		ctx, cancel := context.WithCancel(t.Context())
		cancel() // nothing is dialled, however the URL is read
		_, err := postgres.Open(ctx, "postgres://app:"+password+"@127.0.0.1/app", postgres.Options{})
		require.ErrorContains(t, err, "percent-encode", password)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestARestartGivesErrorsAndThenRecovery(t *testing.T) {
	storetest.PostgresURL(t)
	dir, err := os.MkdirTemp("", "cluster") // t.TempDir is out of reach of the user that the server runs as
	require.NoError(t, err)
	cluster := func(command string) string {
		script := exec.Command("../../.ci/postgres", command, dir)
		script.Stderr = os.Stderr
		out, err := script.Output()
		require.NoError(t, err)
		return strings.TrimSpace(string(out))
	}
	defer os.RemoveAll(dir)
	defer cluster("stop")
	ctx, url := t.Context(), cluster("start")
	store, err := postgres.Open(ctx, url, postgres.Options{})
	require.NoError(t, err)
	defer store.Close()
	board, next := boardWithTasks(t, store, 2)
	first, err := board.Claim(ctx, next)
	require.NoError(t, err)

	cluster("stop")
	_, err = board.Claim(ctx, next)
	require.Error(t, err)
	assert.NotErrorIs(t, err, taskqueue.ErrEmpty)
	assert.NotErrorIs(t, board.Renew(ctx, first.Task.ID, first.ID), taskqueue.ErrClaimLost)
	config, err := pgxpool.ParseConfig(url)
	require.NoError(t, err)
	_, err = postgres.Open(ctx, url, postgres.Options{})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), config.ConnConfig.Password)

	cluster("start")
	require.Eventually(t, func() bool { return store.Ping(ctx) == nil }, time.Minute, 10*time.Millisecond)
	second, err := board.Claim(ctx, next)
	require.NoError(t, err)
	assert.Equal(t, "AQ-2", second.Task.Key)
	_, err = board.Complete(ctx, taskqueue.CompleteRequest{Task: first.Task.ID, ClaimID: first.ID})
	assert.NoError(t, err, "a claim outlives a restart")
}

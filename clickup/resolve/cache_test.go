package resolve_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func TestAMissRefreshesOnce(t *testing.T) {
	w := newWorld(t)
	require.ErrorIs(t, failure(w.names.Person(t.Context(), "Kim")), resolve.ErrNoMatch)
	require.Equal(t, 1, w.requests(), "the reply was fresh already")
	require.ErrorIs(t, failure(w.names.Person(t.Context(), "Kim")), resolve.ErrNoMatch)
	require.Equal(t, 1, w.requests())
	kim := w.AddMember("Kim", "kim@example.com")
	is(t, kim.ID)(w.names.Person(t.Context(), "Kim"))
	is(t, kim.ID)(w.names.Person(t.Context(), "Kim"))
	require.Equal(t, 1, w.requests())
}

func TestLookUpsExpire(t *testing.T) {
	w, now := newWorld(t), time.Now()
	names := resolve.New(w.client, resolve.Config{Now: func() time.Time { return now }})
	for _, c := range []struct {
		later    time.Duration
		requests int
	}{{0, 1}, {resolve.DefaultTTL - 1, 0}, {1, 1}, {-time.Second, 1}} {
		now = now.Add(c.later)
		is(t, int64(clickuptest.UserID))(names.Person(t.Context(), "me"))
		require.Equal(t, c.requests, w.requests(), c.later)
	}
}

func TestForget(t *testing.T) {
	w := newWorld(t)
	names := resolve.New(w.client, resolve.Config{Cache: resolve.FileCache(t.TempDir(), clickuptest.Token)})
	is(t, clickuptest.SprintListID)(names.List(t.Context(), "Sprint"))
	first := w.AddList(clickuptest.SpaceID, "Sprint")
	names.Forget()
	is(t, first)(names.List(t.Context(), "Sprint"))
}

// slowWorld is for a synctest bubble, into which the validator's own goroutines and channels must not come.
func slowWorld(t *testing.T) (*clickuptest.Server, *resolve.Resolver) {
	server := clickuptest.New()
	server.SetLatency(time.Second)
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://127.0.0.1/api", Transport: server.Transport()})
	require.NoError(t, err)
	return server, resolve.New(client, resolve.Config{})
}

func TestCallersShareRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, names := slowWorld(t)
		together := func(list string, want error) int {
			server.ClearRequests()
			var callers sync.WaitGroup
			for range 20 {
				callers.Go(func() { assert.ErrorIs(t, failure(names.List(t.Context(), list)), want) })
			}
			callers.Wait()
			return len(server.Requests())
		}
		server.Fail(clickuptest.Fault{Status: http.StatusBadRequest})
		require.Equal(t, 1, together("Sprint 12", clickup.ErrInvalid), "a failure is shared, and not remembered")
		require.Equal(t, 7, together("Sprint 12", nil))
		server.AddList(clickuptest.SpaceID, "Sprint 13")
		require.Equal(t, 7, together("Sprint 13", nil))
	})
}

func TestOneCallerGivingUpDoesNotFailAnother(t *testing.T) {
	for quitter := range 2 {
		synctest.Test(t, func(t *testing.T) {
			_, names := slowWorld(t)
			var callers sync.WaitGroup
			for caller := range 2 {
				patience, want := time.Minute, error(nil)
				if caller == quitter {
					patience, want = time.Millisecond, context.DeadlineExceeded
				}
				callers.Go(func() {
					ctx, cancel := context.WithTimeout(t.Context(), patience)
					defer cancel()
					assert.ErrorIs(t, failure(names.Me(ctx)), want)
				})
				synctest.Wait()
			}
			callers.Wait()
		})
	}
}

func TestFileCache(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	run := func(dir, token string) int {
		names := resolve.New(w.client, resolve.Config{Cache: resolve.FileCache(dir, token)})
		is(t, clickuptest.SprintListID)(names.List(t.Context(), "Sprint 12"))
		is(t, "review")(names.Status(t.Context(), clickuptest.SprintListID, "Review"))
		return w.requests()
	}
	cold := run(dir, clickuptest.Token)
	require.Zero(t, run(dir, clickuptest.Token))

	files, err := filepath.Glob(filepath.Join(dir, "*", "*"))
	require.NoError(t, err)
	require.Len(t, files, cold)
	for i, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NotContains(t, file+string(data), clickuptest.Token)
		if info, err := os.Stat(file); assert.NoError(t, err) && runtime.GOOS != "windows" {
			require.Equal(t, os.FileMode(0o600), info.Mode())
		}
		require.NoError(t, os.WriteFile(file, [][]byte{data[:len(data)/2], nil, []byte("{}")}[i%3], 0o600))
	}
	require.Equal(t, cold, run(dir, clickuptest.Token), "damaged files")
	require.Zero(t, run(dir, clickuptest.Token))
	require.Equal(t, cold, run(dir, clickuptest.MemberToken), "another token")
	require.Equal(t, cold, run(files[0], clickuptest.Token), "a file where the directory should be")
}

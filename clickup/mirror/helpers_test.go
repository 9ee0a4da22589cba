package mirror_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/internal/each"
)

const (
	workspaceTasks = "/v2/team/*/task"
	anyTask        = "/v2/task/*"
)

// world is a fake ClickUp and one process that mirrors it.
type world struct {
	testing.TB
	*mirror.Mirror
	server *fake.Server
	dir    string
	set    *mirror.Set
	client *clickup.Client
	names  *resolve.Resolver
	// before, if set, runs before each request is served.
	before func(*http.Request)
}

// simulate runs a test on a simulated clock.
func simulate(t *testing.T, test func(*world), opts ...fake.Option) {
	synctest.Test(t, func(t *testing.T) { test(newWorld(t, fake.New(opts...), t.TempDir(), fake.Token)) })
}

func newWorld(t testing.TB, server *fake.Server, dir, token string) *world {
	w := &world{TB: t, server: server, dir: dir}
	var err error
	w.set, err = mirror.NewSet(mirror.Config{Dir: dir, Client: clickup.Config{Token: token, BaseURL: "http://clickup.test/api", Transport: w}})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, w.set.Close()) })
	w.client = w.set.Client()
	w.names = resolve.New(w.client, resolve.Config{Workspace: fake.WorkspaceID})
	w.Mirror, err = w.set.Of(t.Context(), w.names)
	require.NoError(t, err)
	return w
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	if w.before != nil {
		w.before(r)
	}
	return w.server.Transport().RoundTrip(r)
}

// anotherProcess shares the fake and the directory.
func (w *world) anotherProcess(token string) *world { return newWorld(w.TB, w.server, w.dir, token) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) sync(opts mirror.SyncOptions) mirror.Synced {
	w.Helper()
	synced, err := w.Sync(w.Context(), opts)
	require.NoError(w, err)
	return synced
}

func (w *world) refresh(kinds ...search.Kind) search.Coverage {
	w.Helper()
	coverage, err := w.Refresh(w.Context(), kinds...)
	require.NoError(w, err)
	return coverage
}

// hits refreshes and searches, as every caller does.
func (w *world) hits(q search.Query) []search.Hit {
	w.Helper()
	w.refresh(q.Kinds...)
	results, err := w.Search(w.Context(), q, w.names)
	require.NoError(w, err)
	return results.Hits
}

func (w *world) find(text string) []string {
	w.Helper()
	return each.Of(w.hits(search.Query{Text: text}), func(h search.Hit) string { return h.ID })
}

// do is someone else's change, a moment after the last.
func (w *world) do(method, path, body string) {
	w.Helper()
	time.Sleep(time.Millisecond)
	status, reply := w.server.Do(fake.Token, method, path, body)
	require.Less(w, status, 300, "%s %s: %s", method, path, reply)
}

func (w *world) rename(id, name string) {
	w.do("PUT", "/v2/task/"+id, fmt.Sprintf(`{"name":%q}`, name))
}

// requests returns how many requests fn makes.
func (w *world) requests(fn func()) int {
	w.server.ClearRequests()
	fn()
	return w.server.Count("", "")
}

// addTasks adds tasks that were last updated a step apart, up to an hour ago. With no step they are a tie.
func (w *world) addTasks(list string, count int, step time.Duration) []string {
	tasks, last := make([]fake.Task, count), time.Now().Add(-time.Hour)
	for i := range tasks {
		tasks[i] = fake.Task{Name: fmt.Sprint("filler ", i), Created: last.Add(-time.Duration(count-1-i) * step)}
	}
	return w.server.AddTasks(list, tasks...)
}

// stopAfter returns a context that ends at one of the requests to come.
func (w *world) stopAfter(requests int) context.Context {
	ctx, stop := context.WithCancel(w.Context())
	w.Cleanup(stop)
	w.server.ClearRequests()
	w.before = func(*http.Request) {
		if w.server.Count("", "") >= requests {
			stop()
		}
	}
	return ctx
}

package resolve_test

import (
	"cmp"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/spectest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is the sample workspace, with its owner's client and a resolver.
type world struct {
	*clickuptest.Server
	t      *testing.T
	client *clickup.Client
	names  *resolve.Resolver
}

func newWorld(t *testing.T, opts ...clickuptest.Option) *world {
	w := &world{Server: clickuptest.New(opts...), t: t}
	w.client = w.clientOf(clickuptest.Token)
	w.names = resolve.New(w.client, resolve.Config{})
	return w
}

func (w *world) clientOf(token string) *clickup.Client {
	client, err := clickup.New(clickup.Config{Token: token, BaseURL: "http://127.0.0.1/api", Transport: spectest.Transport(w.t, w.Transport())})
	require.NoError(w.t, err)
	return client
}

// requests counts those made since it was last called.
func (w *world) requests() int {
	defer w.ClearRequests()
	return len(w.Requests())
}

// elsewhere makes a change behind the resolver's back, and returns the id in the reply.
func (w *world) elsewhere(method, path, body string) string {
	status, reply := w.Do(clickuptest.Token, method, path, body)
	require.Equal(w.t, http.StatusOK, status, string(reply))
	var made struct {
		ID   string
		View struct{ ID string }
	}
	require.NoError(w.t, clickup.Unmarshal(reply, &made))
	return cmp.Or(made.ID, made.View.ID)
}

// is returns a check of a look-up's two results.
func is[T any](t *testing.T, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func failure[T any](_ T, err error) error { return err }

package clickup_test

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/spectest"
	"github.com/clickcrew/clickcrew/pagination"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const ws = fake.WorkspaceID

var (
	ctx    = context.Background()
	bug    = TaskID(fake.TaskID)
	bugKey = CustomTaskID(ws, fake.TaskCustomID)
	noon   = time.Date(2031, 3, 4, 12, 0, 0, 0, time.UTC)
	yes    = new(true)
)

// must ends an exercise at an error: see [exercise].
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func all[T any](p pagination.Pager[T]) []T {
	return must(p.Collect(ctx, pagination.Options{All: true})).Items
}

func over(transport http.RoundTripper, cfg Config) *Client {
	cfg.Token, cfg.BaseURL, cfg.Transport = cmp.Or(cfg.Token, fake.Token), "http://clickup.test/api", transport
	return must(New(cfg))
}

func start(t testing.TB) (*Client, *fake.Server) {
	server := fake.New()
	return over(spectest.Transport(t, server.Transport()), Config{}), server
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func answering(status int, body string) roundTripper {
	return func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

package clickuptest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const (
	team   = "/v2/team/" + WorkspaceID
	v3     = "/v3/workspaces/" + WorkspaceID
	sprint = "/v2/list/" + SprintListID
	queue  = "/v2/list/" + QueueListID
	bug    = "/v2/task/" + TaskID
)

// api speaks raw HTTP to a server whose clock moves only when told to.
type api struct {
	*Server
	t     *testing.T
	token string
	now   *time.Time
}

func newAPI(t *testing.T, opts ...Option) api {
	now := time.Date(2027, 1, 13, 12, 0, 0, 0, time.UTC)
	return api{New(append(opts, WithClock(func() time.Time { return now }))...), t, Token, &now}
}

func (a api) as(token string) api {
	a.token = token
	return a
}

func (a api) wait(d time.Duration) { *a.now = a.now.Add(d) }

func (a api) request(method, path string, body io.Reader) *http.Request {
	req, err := http.NewRequestWithContext(a.t.Context(), method, "http://clickup.test/api"+path, body)
	require.NoError(a.t, err)
	req.Header.Set("Authorization", a.token)
	return req
}

func (a api) roundTrip(req *http.Request) reply {
	a.t.Helper()
	resp, err := a.Transport().RoundTrip(req)
	require.NoError(a.t, err)
	defer resp.Body.Close()
	raw, err := io.ReadAll(resp.Body)
	require.NoError(a.t, err)
	r := reply{status: resp.StatusCode, header: resp.Header, raw: string(raw)}
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "application/json") {
		require.NoError(a.t, json.Unmarshal(raw, &r.json))
	}
	return r
}

// try sends a request. With args, body is a format.
func (a api) try(method, path, body string, args ...any) reply {
	a.t.Helper()
	if len(args) > 0 {
		body = fmt.Sprintf(body, args...)
	}
	return a.roundTrip(a.request(method, path, strings.NewReader(body)))
}

func (a api) must(method, path, body string, args ...any) reply {
	a.t.Helper()
	r := a.try(method, path, body, args...)
	require.Less(a.t, r.status, 300, "%s %s: %s", method, path, r.raw)
	return r
}

func (a api) get(path string) reply { a.t.Helper(); return a.must("GET", path, "") }
func (a api) del(path string) reply { a.t.Helper(); return a.must("DELETE", path, "") }

func (a api) post(path, body string, args ...any) reply {
	a.t.Helper()
	return a.must("POST", path, body, args...)
}

func (a api) put(path, body string, args ...any) reply {
	a.t.Helper()
	return a.must("PUT", path, body, args...)
}

// refusal returns the status and error code of a request, such as "401 OAUTH_027".
func (a api) refusal(method, path, body string, args ...any) string {
	a.t.Helper()
	r := a.try(method, path, body, args...)
	return strings.TrimSpace(fmt.Sprint(r.status, " ", r.text("ECODE")))
}

func (a api) task(id string) Task {
	a.t.Helper()
	task, ok := a.Task(id)
	require.True(a.t, ok, "task %s", id)
	return task
}

type reply struct {
	status int
	header http.Header
	raw    string
	json   any
}

const absent = "(absent)"

// at follows a dotted path such as "tasks.0.name", in which * stands for every element.
func (r reply) at(path string) any { return follow(r.json, strings.Split(path, ".")) }

func follow(v any, path []string) any {
	if len(path) == 0 {
		return v
	}
	switch v := v.(type) {
	case map[string]any:
		if child, ok := v[path[0]]; ok {
			return follow(child, path[1:])
		}
	case []any:
		if path[0] == "*" {
			all := []any{}
			for _, item := range v {
				all = append(all, follow(item, path[1:]))
			}
			return all
		}
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(v) {
			return follow(v[i], path[1:])
		}
	}
	return absent
}

func text(v any) string {
	if n, ok := v.(float64); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	if v == absent {
		return ""
	}
	return fmt.Sprint(v)
}

func (r reply) text(path string) string { return text(r.at(path)) }

func (r reply) texts(path string) []string {
	all := []string{}
	for _, item := range r.at(path).([]any) {
		all = append(all, text(item))
	}
	return all
}

func (r reply) taskIDs() []string { return r.texts("tasks.*.id") }

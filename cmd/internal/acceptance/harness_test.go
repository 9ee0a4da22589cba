package acceptance

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
	"github.com/clickcrew/clickcrew/internal/spectest"
)

// user is someone with a ClickUp of their own, an empty home and an empty working directory.
type user struct {
	t       testing.TB
	clickup *clickuptest.Server
	home    string
	dir     string
	env     []string
	stdin   string
}

func newUser(t testing.TB, opts ...clickuptest.Option) *user {
	fake := clickuptest.New(opts...)
	u := newUserOf(t, fake)
	u.clickup = fake
	return u
}

// newUserOf is newUser with any handler as their ClickUp.
func newUserOf(t testing.TB, api http.Handler) *user {
	server := httptest.NewServer(spectest.Handler(t, api))
	t.Cleanup(server.Close)
	u := &user{t: t, home: t.TempDir(), dir: t.TempDir()}
	return u.with("HOME="+u.home, "PATH="+os.Getenv("PATH"),
		"CLICKUP_API_URL="+server.URL+"/api", "CLICKUP_TOKEN="+clickuptest.Token, "CLICKUP_WORKSPACE="+clickuptest.WorkspaceID)
}

// with returns the same user with more variables, each as NAME=VALUE. An empty value unsets one of ours.
func (u *user) with(env ...string) *user {
	changed := *u
	changed.env = append(append([]string{}, u.env...), env...)
	return &changed
}

// typing returns the same user with text on stdin.
func (u *user) typing(stdin string) *user {
	changed := *u
	changed.stdin = stdin
	return &changed
}

// write saves a file, in the working directory unless its path is absolute.
func (u *user) write(path, content string) string {
	u.t.Helper()
	path = u.process().Path(path)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (u *user) process() app.Process {
	return app.Process{Name: "clickup-cli", Stdin: strings.NewReader(u.stdin), Environ: u.env, Dir: u.dir}
}

// outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// try runs a command, however it ends.
func (u *user) try(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	process := u.process()
	process.Stdout, process.Stderr = &stdout, &stderr
	code := cli.Run(u.t.Context(), process, args)
	if code == 0 {
		exercised.command(args)
	}
	return outcome{stdout.String(), stderr.String(), code}
}

// run runs a command that must succeed, and returns its stdout.
func (u *user) run(args ...string) string {
	u.t.Helper()
	got := u.try(args...)
	require.Zero(u.t, got.code, "%q: %s", args, got.stderr)
	return got.stdout
}

// fails runs a command that must exit with code, and returns its stderr.
func (u *user) fails(code int, args ...string) string {
	u.t.Helper()
	got := u.try(args...)
	require.Equal(u.t, code, got.code, "%q: %s%s", args, got.stdout, got.stderr)
	return got.stderr
}

// record is a flat row.
type record = map[string]string

// rows runs a command and returns its rows.
func (u *user) rows(args ...string) []record {
	u.t.Helper()
	return decode[[]record](u.t, u.run(append([]string{"--output", "json-compact"}, args...)...))
}

// row runs a command that must print one row.
func (u *user) row(args ...string) record {
	u.t.Helper()
	return only(u.t, u.rows(args...))
}

// stored reads a path of the API behind the product's back, to check what a write did.
// It returns the value at a dotted path in the reply, as jq would: "folders.0.name".
func (u *user) stored(apiPath, dotted string) any {
	u.t.Helper()
	status, reply := u.clickup.Do(clickuptest.Token, http.MethodGet, apiPath, "")
	require.Equal(u.t, http.StatusOK, status, "%s", reply)
	value := decode[any](u.t, string(reply))
	for key := range strings.FieldsFuncSeq(dotted, func(r rune) bool { return r == '.' }) {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			index := decode[int](u.t, key)
			require.Less(u.t, index, len(parent), "%s in %s", dotted, reply)
			value = parent[index]
		default:
			require.Failf(u.t, "no such path", "%s in %s", dotted, reply)
		}
	}
	return value
}

// gone requires that a path of the API can no longer be read.
func (u *user) gone(apiPath string) {
	u.t.Helper()
	status, reply := u.clickup.Do(clickuptest.Token, http.MethodGet, apiPath, "")
	if status == http.StatusOK && strings.HasPrefix(apiPath, "/v2/list/") { // ClickUp goes on serving a deleted list
		require.Contains(u.t, string(reply), `"deleted":true`)
		return
	}
	require.Contains(u.t, []int{http.StatusNotFound, http.StatusUnauthorized}, status, "%s", reply)
}

// writes returns the requests so far that were not reads, as "POST /v2/…".
func (u *user) writes() []string {
	var writes []string
	for _, r := range u.clickup.Requests() {
		if r.Method != http.MethodGet {
			writes = append(writes, r.Method+" "+r.Path)
		}
	}
	return writes
}

func decode[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func only[T any](t testing.TB, values []T) T {
	t.Helper()
	require.Len(t, values, 1)
	return values[0]
}

// column returns one field of each row.
func column(rows []record, key string) []string {
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = row[key]
	}
	return values
}

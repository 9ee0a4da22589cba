package acceptance

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/cmd/internal/cli"
)

// teamServer is a user's `mcp serve --http`.
type teamServer struct {
	t              testing.TB
	url            string // of /mcp, on the address where it listens
	client         *http.Client
	stdout, stderr transcript
	// stop is Ctrl-C. It returns the exit code.
	stop func() int
}

// serveHTTP starts a server on a free port, with more flags.
func (u *user) serveHTTP(flags ...string) *teamServer {
	u.t.Helper()
	s := &teamServer{t: u.t, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}}
	process := u.process()
	process.Stdout, process.Stderr = &s.stdout, &s.stderr
	ctx, interrupt := context.WithCancel(context.WithoutCancel(u.t.Context()))
	exit := make(chan int, 1)
	go func() {
		exit <- cli.Run(ctx, process, append([]string{"mcp", "serve", "--http", "127.0.0.1:0"}, flags...))
	}()
	s.stop = sync.OnceValue(func() int {
		s.client.CloseIdleConnections()
		interrupt()
		return <-exit
	})
	u.t.Cleanup(func() { require.Zero(u.t, s.stop(), s.stderr.String()) })

	started := s.stderr.await(u.t, `listening on (\S+)\)|Error: .*`)
	require.NotEmpty(u.t, started[1], started[0])
	s.url = "http://" + started[1] + "/mcp"
	return s
}

// token creates a token, with more flags.
func (u *user) token(name string, flags ...string) string {
	u.t.Helper()
	return strings.TrimSpace(u.run(append([]string{"token", "create", "-q", "--name", name}, flags...)...))
}

// agent connects the SDK's client with a token.
func (s *teamServer) agent(token string) *agent {
	s.t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: s.url, HTTPClient: &http.Client{Transport: withBearer{token, s.client.Transport}}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(s.t.Context(), transport, nil)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { session.Close() })
	return &agent{s.t, session}
}

type withBearer struct {
	token string
	next  http.RoundTripper
}

func (b withBearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.next.RoundTrip(r)
}

// offered returns the names of the tools that an agent is shown.
func (a *agent) offered() (names []string) {
	a.t.Helper()
	listed, err := a.session.ListTools(a.t.Context(), nil)
	require.NoError(a.t, err)
	for _, t := range listed.Tools {
		names = append(names, t.Name)
	}
	return names
}

// refused calls a tool that the agent must not have, and returns the protocol's error.
func (a *agent) refused(name string) string {
	a.t.Helper()
	_, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: name})
	require.ErrorContains(a.t, err, "Method not found")
	return err.Error()
}

// httpReply is all of a response but its date.
type httpReply struct {
	status int
	header http.Header
	body   string
}

const whoamiCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami"}}`

// post sends a body with a token, if there is one. Each header is "Name: value".
func (s *teamServer) post(token, body string, headers ...string) httpReply {
	s.t.Helper()
	if token != "" {
		headers = append(slices.Clip(headers), "Authorization: Bearer "+token)
	}
	return s.send(http.MethodPost, "/mcp", body, append([]string{"Content-Type: application/json"}, headers...)...)
}

func (s *teamServer) send(method, path, body string, headers ...string) httpReply {
	s.t.Helper()
	r, err := http.NewRequestWithContext(s.t.Context(), method, strings.TrimSuffix(s.url, "/mcp")+path, strings.NewReader(body))
	require.NoError(s.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = r.Header.Get("Host")
	response, err := s.client.Do(r)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	response.Header.Del("Date")
	return httpReply{response.StatusCode, response.Header, string(text)}
}

// transcript is output that a test can read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// await returns the first match of a pattern, with its groups, once there is one.
func (s *transcript) await(t testing.TB, pattern string) []string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	for start := time.Now(); !wanted.MatchString(s.String()); time.Sleep(2 * time.Millisecond) {
		require.Less(t, time.Since(start), time.Minute, "no %s in: %s", pattern, s)
	}
	return wanted.FindStringSubmatch(s.String())
}

package mcp_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// byName takes the Authorization header as the caller's name.
func byName(r *http.Request) (mcp.Caller, error) {
	switch name := r.Header.Get("Authorization"); name {
	case "":
		return mcp.Caller{}, fmt.Errorf("inner detail: %w", mcp.ErrUnauthorized)
	case "outage":
		return mcp.Caller{}, fmt.Errorf("inner detail: %w", assert.AnError)
	default:
		return mcp.Caller{Name: name}, nil
	}
}

func newHandler(t testing.TB, config mcp.Config, web mcp.HTTPConfig) http.Handler {
	t.Helper()
	if web.Authenticator == nil {
		web.Authenticator = byName
	}
	handler, err := newServer(t, config).Handler(web)
	require.NoError(t, err)
	return handler
}

// post sends a body as "first" to a loopback address. Each header is "Name: value", and replaces a default.
func post(ctx context.Context, handler http.Handler, body string, headers ...string) *httptest.ResponseRecorder {
	ctx = context.WithValue(ctx, http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv6loopback, Port: 4000})
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/mcp", strings.NewReader(body))
	defaults := []string{"Host: localhost:4000", "Authorization: first", "Content-Type: application/json", "Accept: application/json, text/event-stream"}
	for _, header := range append(defaults, headers...) {
		name, value, _ := strings.Cut(header, ":")
		r.Header.Set(name, strings.TrimSpace(value))
	}
	if r.Host = r.Header.Get("Host"); r.Header.Get("Transfer-Encoding") != "" {
		r.ContentLength = -1
	}
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w
}

type authorizing struct {
	header string
	next   http.RoundTripper
}

func (a authorizing) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", a.header)
	return a.next.RoundTrip(r)
}

func listen(t testing.TB, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func TestSDKClientOverHTTP(t *testing.T) {
	var log logbook
	web := listen(t, newHandler(t, mcp.Config{Logger: log.logger()}, mcp.HTTPConfig{}))
	session := connectTo(t, &sdk.StreamableClientTransport{Endpoint: web.URL, HTTPClient: &http.Client{Transport: authorizing{"first", web.Client().Transport}}})
	assert.Equal(t, "2026-07-28", session.InitializeResult().ProtocolVersion)
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, "note_get", listed.Tools[0].Name)
	assert.Equal(t, "private", listed.CacheScope)

	assert.Contains(t, callText(t, session, "test_panic", nil), "internal error")
	_, err = session.CallTool(t.Context(), &sdk.CallToolParams{Name: "user_invite"})
	assert.ErrorContains(t, err, "not allowed for this token")
	assert.JSONEq(t, `{"message":"private words"}`, callText(t, session, "note_get", textArgs{"private words"}))
	assert.Contains(t, log.String(), "msg=call who=first tool=note_get outcome=ok duration=")
	assert.Contains(t, log.String(), "who=first tool=user_invite outcome=denied")
	_, err = session.CallTool(t.Context(), &sdk.CallToolParams{Name: "private_words"})
	assert.ErrorContains(t, err, "Method not found")
	assert.Contains(t, log.String(), `who=first tool="" outcome=unknown`)
	assert.NotContains(t, log.String(), "words")
}

func TestAuthenticatorThatHangsGets503(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		handler := newHandler(t, mcp.Config{}, mcp.HTTPConfig{Authenticator: func(r *http.Request) (mcp.Caller, error) {
			return mcp.Caller{}, pause(r.Context(), time.Hour)
		}})
		assert.Equal(t, http.StatusServiceUnavailable, post(t.Context(), handler, listTools).Code)
		assert.Equal(t, mcp.DefaultStallTimeout, time.Since(start))
	})
}

// A stream that stayed open would hold one of its caller's slots, and keep the server from stopping.
func TestListeningOverHTTPEndsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newHandler(t, mcp.Config{Prompts: []mcp.Prompt{{Name: "any"}}}, mcp.HTTPConfig{})
		w := post(t.Context(), handler, listenForChanges, "Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")
		assert.Equal(t, http.StatusOK, w.Code, w.Body)
		assert.Contains(t, w.Body.String(), `"id":3,"result"`)
	})
}

func TestBadHTTPConfig(t *testing.T) {
	for want, config := range map[string]mcp.HTTPConfig{
		"no unauthenticated mode": {},
		"cannot be negative":      {Authenticator: byName, MaxWait: -1},
		"must be like https://":   {Authenticator: byName, PublicURL: "mcp.example.com"},
	} {
		_, err := newServer(t, mcp.Config{}).Handler(config)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyPost(t *testing.T) {
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		w := httptest.NewRecorder()
		newHandler(t, mcp.Config{}, mcp.HTTPConfig{}).ServeHTTP(w, httptest.NewRequest(method, "/mcp", nil))
		assert.Equal(t, http.StatusMethodNotAllowed, w.Code)
		assert.Equal(t, "POST", w.Header().Get("Allow"))
	}
}

func TestStatuses(t *testing.T) {
	const limit = 100_000
	handler := newHandler(t, mcp.Config{MaxMessageBytes: limit}, mcp.HTTPConfig{PublicURL: "https://mcp.example.com/team"})
	nested := func(depth int) string {
		return callOf(1, "note_get", strings.Repeat("[", depth)+strings.Repeat("]", depth))
	}
	for _, c := range []struct {
		body, header string
		status       int
		says         string
	}{
		{listTools, "Authorization:", 401, "Bearer TOKEN"},
		{listTools, "Authorization: outage", 503, "try again"},
		{listTools, "Content-Type: text/plain", 415, "application/json"},
		{listTools, "Content-Type: Application/JSON; charset=utf-8", 200, "note_get"},
		{listTools, "Accept: text/html", 406, "application/json"},
		{listTools, "Host: other.example.com", 403, "public URL"},
		{listTools, "Host: MCP.example.com", 200, "note_get"},
		{listTools, "Host: [::1]:4000", 200, "note_get"},
		{listTools, "Origin: https://other.example.com", 403, "cross-origin"},
		{listTools, "Origin: https://mcp.example.com", 200, "note_get"},
		{listTools, "Origin: http://localhost:4000", 200, "note_get"},
		{"\uFEFF" + listTools + "\r\n", "X:", 200, "note_get"},
		{paddedCall(1, limit), "X:", 200, "xxx"},
		{paddedCall(1, limit), "Transfer-Encoding: chunked", 200, "xxx"},
		{paddedCall(1, limit+1), "X:", 413, "limit of 100000 bytes"},
		{paddedCall(1, limit+1), "Transfer-Encoding: chunked", 413, "limit of 100000 bytes"},
		{nested(2000), "X:", 400, "depth"},
		{nested(20_000), "X:", 400, "depth"},
		{"", "X:", 400, "-32700"},
		{"{", "X:", 400, "-32700"},
		{"null", "X:", 400, "-32600"},
		{"[" + listTools + "]", "X:", 400, "one JSON-RPC object at a time"},
		{`{"jsonrpc":"2.0","method":"notifications/initialized"}`, "X:", 202, ""},
	} {
		w := post(t.Context(), handler, c.body, c.header)
		assert.Equal(t, c.status, w.Code, "%s %.80s", c.header, c.body)
		assert.Contains(t, w.Body.String(), c.says)
		assert.NotContains(t, w.Body.String(), "inner detail")
		assert.Equal(t, c.status == 401, w.Header().Get("WWW-Authenticate") != "")
		assert.Empty(t, w.Header().Get("Mcp-Session-Id"))
	}
}

func TestStreamsOnlyToClientsThatAcceptIt(t *testing.T) {
	handler := newHandler(t, mcp.Config{}, mcp.HTTPConfig{})
	for _, accept := range []string{"", "*/*", "application/json"} {
		w := post(t.Context(), handler, stepsWithProgress, "Accept: "+accept)
		assert.Equal(t, "application/json", w.Header().Get("Content-Type"))
		assert.Equal(t, []string{`{"message":"done"}`}, parse(t, w.Body.String()).texts())
	}
	for _, accept := range []string{"text/event-stream", "application/json, text/event-stream;q=0.9"} {
		w := post(t.Context(), handler, stepsWithProgress, "Accept: "+accept)
		assert.Equal(t, "text/event-stream", w.Header().Get("Content-Type"))
		assert.Equal(t, 20, strings.Count(w.Body.String(), "notifications/progress"))
		assert.Contains(t, w.Body.String(), "done")
	}
}

func TestCallersFilterNarrowsTheServers(t *testing.T) {
	var filter mcp.Filter
	handler := newHandler(t, mcp.Config{Filter: mcp.Filter{Profile: "safe", ExcludeGroups: []string{"test"}}},
		mcp.HTTPConfig{Authenticator: func(*http.Request) (mcp.Caller, error) { return mcp.Caller{Filter: filter}, nil }})
	for _, c := range []struct {
		filter mcp.Filter
		want   []string
	}{
		{mcp.Filter{}, []string{"note_get", "note_add"}},
		{mcp.Filter{Groups: []string{}}, nil},
		{mcp.Filter{Profile: "read"}, []string{"note_get"}},
		{mcp.Filter{Profile: "from a later version"}, nil},
		{mcp.Filter{Profile: "all", Tools: []string{"note_add", "note_delete", "user_invite", "gone"}}, []string{"note_add"}},
	} {
		filter = c.filter
		assert.Equal(t, c.want, parse(t, post(t.Context(), handler, listTools).Body.String()).toolNames(t))
		var callable []string
		for _, sample := range sampleTools() {
			if parse(t, post(t.Context(), handler, callOf(1, sample.Name, `{}`)).Body.String()).Error.Code != -32601 {
				callable = append(callable, sample.Name)
			}
		}
		assert.Equal(t, c.want, callable)
	}
}

func TestCallersCannotCancelEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log logbook
		handler := newHandler(t, mcp.Config{Logger: log.logger()}, mcp.HTTPConfig{})
		leaving, leave := context.WithCancel(t.Context())
		var calls sync.WaitGroup
		calls.Go(func() { post(leaving, handler, sleepOf(1, 30*time.Second)) })
		calls.Go(func() {
			assert.Contains(t, post(t.Context(), handler, sleepOf(1, 30*time.Second), "Authorization: second").Body.String(), "slept")
		})
		time.Sleep(time.Second)
		post(t.Context(), handler, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		leave()
		calls.Wait()
		assert.Contains(t, log.String(), "who=first tool=test_sleep outcome=cancelled duration=1s")
		assert.Contains(t, log.String(), "who=second tool=test_sleep outcome=ok duration=30s")
	})
}

func TestRequestsPastTheLimitWaitAndThenGet429(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newHandler(t, mcp.Config{MaxCalls: 2}, mcp.HTTPConfig{})
		outcomes, start := make(chan string), time.Now()
		for range 9 {
			go func() {
				status := post(t.Context(), handler, sleepOf(1, 3*time.Second)).Code
				outcomes <- fmt.Sprint(status, " after ", time.Since(start))
			}()
		}
		synctest.Wait()
		assert.Equal(t, http.StatusOK, post(t.Context(), handler, listTools, "Authorization: second").Code)
		refused := post(t.Context(), handler, listTools)
		assert.Contains(t, refused.Body.String(), "2 calls at once")
		assert.NotEmpty(t, refused.Header().Get("Retry-After"))

		counts := map[string]int{}
		for range 9 {
			counts[<-outcomes]++
		}
		assert.Equal(t, map[string]int{"429 after 0s": 1, "200 after 3s": 2, "429 after 5s": 4, "200 after 6s": 2}, counts)
		assert.Equal(t, http.StatusOK, post(t.Context(), handler, listTools).Code)
	})
}

func TestStalledClientIsRefusedWhileOthersGoOn(t *testing.T) {
	for _, c := range []struct {
		caller string
		length int
		stall  time.Duration
		status int
	}{
		{"first", 100, 50 * time.Millisecond, 408},
		{"", 100, time.Hour, 401},
		{"first", mcp.DefaultMaxMessageBytes + 1, time.Hour, 413},
	} {
		handler := newHandler(t, mcp.Config{CallTimeout: time.Hour}, mcp.HTTPConfig{StallTimeout: c.stall})
		conn, err := net.Dial("tcp", listen(t, handler).Listener.Addr().String())
		require.NoError(t, err)
		fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n{", c.caller, c.length)
		assert.Equal(t, http.StatusOK, post(t.Context(), handler, listTools).Code)

		require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err)
		assert.Equal(t, c.status, response.StatusCode)
		response.Body.Close()
		conn.Close()
	}
}

func TestCallOutlastsTheStallTimeoutAndEndsWithItsConnection(t *testing.T) {
	const stall = 250 * time.Millisecond
	lasted, ended := make(chan error), make(chan error)
	hang := declare("test_hang", tool.Read, func(ctx context.Context, _ noArgs) (tool.Result, error) {
		lasted <- pause(ctx, 2*stall)
		ended <- pause(ctx, time.Hour)
		return tool.Result{}, nil
	})
	web := listen(t, newHandler(t, mcp.Config{Tools: []tool.Tool{hang}}, mcp.HTTPConfig{StallTimeout: stall}))
	conn, err := net.Dial("tcp", web.Listener.Addr().String())
	require.NoError(t, err)
	body := callOf(1, "test_hang", `{}`)
	_, err = io.WriteString(conn, fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: first\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(body), body))
	require.NoError(t, err)
	assert.NoError(t, <-lasted)
	conn.Close()
	assert.ErrorIs(t, <-ended, context.Canceled)
}

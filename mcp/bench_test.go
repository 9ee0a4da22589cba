package mcp_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// BenchmarkCallsAtOnce compares 20 calls sent together over stdio with 20 sent in turn,
// against a ClickUp that takes 100 ms. The target is under 0.3.
func BenchmarkCallsAtOnce(b *testing.B) {
	const calls = 20
	fake := clickuptest.New()
	fake.SetLatency(100 * time.Millisecond)
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: listen(b, fake).URL + "/api"})
	require.NoError(b, err)
	session := clickuptools.Session{Client: client, Names: resolve.New(client, resolve.Config{Workspace: clickuptest.WorkspaceID, Zone: time.UTC})}
	c := converse(b, newServer(b, mcp.Config{Tools: clickuptools.Tools(tool.Constant(session))}))
	timed := func(together int) time.Duration {
		fake.ClearRequests()
		start := time.Now()
		for range calls / together {
			for id := range together {
				c.say(callOf(id, "clickup_space_list", `{}`))
			}
			for range together {
				require.Contains(b, c.hear().texts()[0], `"name"`)
			}
		}
		require.Len(b, fake.Requests(), calls)
		return time.Since(start)
	}
	var atOnce, inTurn time.Duration
	for b.Loop() {
		atOnce += timed(calls)
		inTurn += timed(1)
	}
	b.ReportMetric(float64(atOnce)/float64(inTurn), "at-once/in-turn")
}

// poster calls one tool on a handler, over loopback TCP.
type poster struct {
	b             *testing.B
	url           string
	client        *http.Client
	authorization string
}

const benchClients = 8

func newPoster(b *testing.B, handler http.Handler, authorization string) poster {
	web := listen(b, handler)
	web.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = benchClients
	return poster{b, web.URL, web.Client(), authorization}
}

func (p poster) call() string {
	r, _ := http.NewRequest(http.MethodPost, p.url, strings.NewReader(callOf(1, "note_get", `{}`)))
	r.Header = http.Header{"Authorization": {p.authorization}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := p.client.Do(r)
	if !assert.NoError(p.b, err) {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	assert.Equal(p.b, http.StatusOK, response.StatusCode)
	return string(body)
}

func (p poster) time(calls int) time.Duration {
	start := time.Now()
	var clients sync.WaitGroup
	for range benchClients {
		clients.Go(func() {
			for range calls / benchClients {
				p.call()
			}
		})
	}
	clients.Wait()
	return time.Since(start)
}

func benchNote() string { return strings.Repeat("A line of a note. ", 60) }

// ourPoster has all that a real server has: a token that is looked up in SQLite on each call, and a log.
func ourPoster(b *testing.B) poster {
	tokens := openStore(b).Tokens()
	header := issue(b, tokens, token.Token{Name: "bench", Grant: token.Grant{Backend: token.ClickUp}}, "")
	note := benchNote()
	get := declare("note_get", tool.Read, func(context.Context, noArgs) (tool.Result, error) { return tool.Result{Message: note}, nil })
	handler := newHandler(b, mcp.Config{Tools: []tool.Tool{get}, Logger: slog.New(slog.NewTextHandler(io.Discard, nil))},
		mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.ClickUp)})
	return newPoster(b, handler, strings.TrimPrefix(header, "Authorization: "))
}

// BenchmarkHTTP compares the rate of authenticated calls with that of a bare
// SDK handler that returns the same bytes. The target is 0.7 or more.
func BenchmarkHTTP(b *testing.B) {
	text := `{"message":"` + benchNote() + `"}`
	server := sdk.NewServer(&sdk.Implementation{Name: "bare"}, nil)
	server.AddTool(&sdk.Tool{Name: "note_get", InputSchema: map[string]any{"type": "object"}},
		func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
		})
	ours := ourPoster(b)
	bare := newPoster(b, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true}), ours.authorization)
	require.Equal(b, bare.call(), ours.call())

	const calls = 200
	var oursTook, bareTook time.Duration
	for b.Loop() {
		oursTook += ours.time(calls)
		bareTook += bare.time(calls)
	}
	b.ReportMetric(float64(bareTook)/float64(oursTook), "rate/bare-rate")
	b.ReportMetric(float64(b.N*calls)/oursTook.Seconds(), "calls/s")
}

// BenchmarkHTTPSoak compares the live heap and the goroutines after 100,000 calls with those after the first 2,000.
func BenchmarkHTTPSoak(b *testing.B) {
	ours := ourPoster(b)
	after := func(calls int) (heap, goroutines float64) {
		ours.time(calls)
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc), float64(runtime.NumGoroutine())
	}
	heapBefore, goroutinesBefore := after(2000)
	for b.Loop() {
		heap, goroutines := after(100_000)
		b.ReportMetric(heap/heapBefore, "heap-after/before")
		b.ReportMetric(goroutines/goroutinesBefore, "goroutines-after/before")
	}
}

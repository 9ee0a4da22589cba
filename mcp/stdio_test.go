package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
)

func initializeWith(revision string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`, revision)
}

func TestInitialize(t *testing.T) {
	for asked, want := range map[string]string{
		"2024-11-05": "2024-11-05", "2025-06-18": "2025-06-18", "2025-11-25": "2025-11-25",
		"2026-07-28": "2025-11-25", "1999-01-01": "2025-11-25", "": "2025-11-25",
	} {
		said := pipe(t, newServer(t, mcp.Config{}), initializeWith(asked), `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		require.Len(t, said, 1)
		assert.Equal(t, want, said[0].Result.ProtocolVersion, asked)
		assert.JSONEq(t, `{"tools":{}}`, string(said[0].Result.Capabilities))
	}
}

func TestCallBeforeInitialize(t *testing.T) {
	c := converse(t, newServer(t, mcp.Config{}))
	c.say(callOf(1, "note_get", `{"text":"<a> & b"}`))
	assert.Equal(t, []string{`{"message":"<a> & b"}`}, c.hear().texts())
	c.say(initializeWith("2025-06-18"))
	assert.Equal(t, "2025-06-18", c.hear().Result.ProtocolVersion)
}

func TestBadLineGetsAnErrorAndTheNextIsServed(t *testing.T) {
	for name, c := range map[string]struct {
		line, id string
		code     int
	}{
		"not JSON":       {`hello`, "null", -32700},
		"cut short":      {`{"jsonrpc":"2.0","id":7,"method":"ping"`, "null", -32700},
		"two on a line":  {listTools + listTools, "null", -32700},
		"no version":     {`{"id":"a","method":"ping"}`, `"a"`, -32600},
		"object as id":   {`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null", -32600},
		"not an object":  {`42`, "null", -32600},
		"batch":          {"[" + listTools + "]", "null", -32600},
		"deeply nested":  {callOf(7, "note_get", strings.Repeat("[", 2000)+strings.Repeat("]", 2000)), "7", -32600},
		"oversized":      {paddedCall(7, 200_000), "7", -32600},
		"unknown method": {`{"jsonrpc":"2.0","id":7,"method":"nope"}`, "7", -32601},
		"bad params":     {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":1}}`, "7", -32602},
		"null params":    {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":null}`, "7", -32600},
	} {
		t.Run(name, func(t *testing.T) {
			talk := converse(t, newServer(t, mcp.Config{MaxMessageBytes: 10_000}))
			talk.say(c.line)
			refusal := talk.hear()
			assert.Equal(t, c.code, refusal.Error.Code, refusal.Error.Message)
			assert.Equal(t, c.id, string(refusal.ID))
			talk.say(callOf(8, "note_get", `{"text":"still here"}`))
			assert.Equal(t, []string{`{"message":"still here"}`}, talk.hear().texts())
		})
	}
}

func TestLineAtAndPastTheLimit(t *testing.T) {
	const limit = 100_000
	server := newServer(t, mcp.Config{MaxResult: mcp.NoBound, MaxMessageBytes: limit})
	for _, ending := range []string{"", "\n", "\r\n"} {
		assert.Len(t, pipe(t, server, paddedCall(1, limit)+ending)[0].texts(), 1)
		past := pipe(t, server, paddedCall(1, limit+1)+ending)
		require.Len(t, past, 1)
		assert.Contains(t, past[0].Error.Message, "limit of 100000 bytes")
	}
}

func TestLinesAsShellsWriteThem(t *testing.T) {
	said := pipe(t, newServer(t, mcp.Config{}), "\uFEFF"+listTools+"\r", "", "  \r", listTools)
	require.Len(t, said, 2)
	assert.NotEmpty(t, said[0].Result.Tools)
	assert.NotEmpty(t, said[1].Result.Tools)
}

func TestEOFAnswersPendingCallsButDoesNotListen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var answered []string
		for _, m := range pipe(t, newServer(t, mcp.Config{}), sleepOf(1, 2*time.Second), sleepOf(2, time.Second), listenForChanges) {
			assert.Zero(t, m.Error)
			if m.Method == "" {
				assert.False(t, m.Result.IsError)
				answered = append(answered, string(m.ID))
			}
		}
		assert.Equal(t, []string{"3", "2", "1"}, answered)
	})
}

func TestCallsWithOneIDRunInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		said := pipe(t, newServer(t, mcp.Config{}), sleepOf(1, time.Second), callOf(1, "note_get", `{"text":"second"}`))
		require.Len(t, said, 2)
		assert.Equal(t, []string{`{"message":"second"}`}, said[1].texts())
	})
}

func TestCallsAtAndPastTheLimit(t *testing.T) {
	for calls, want := range map[int]time.Duration{mcp.DefaultMaxCalls: time.Second, mcp.DefaultMaxCalls + 1: 2 * time.Second, 5 * mcp.DefaultMaxCalls: 5 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			var lines []string
			for id := range calls {
				lines = append(lines, sleepOf(id, time.Second))
			}
			start := time.Now()
			said := pipe(t, newServer(t, mcp.Config{}), lines...)
			assert.Equal(t, want, time.Since(start))
			require.Len(t, said, calls)
			for _, m := range said {
				assert.Equal(t, []string{`{"message":"slept"}`}, m.texts())
			}
		})
	}
}

func TestCancellationEndsOnlyItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := converse(t, newServer(t, mcp.Config{}))
		start := time.Now()
		c.say(sleepOf(1, 30*time.Second))
		c.say(sleepOf(2, 30*time.Second))
		c.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
		c.say(sleepOf(2, time.Second)) // it waits for the id to be free
		assert.Equal(t, []string{`{"message":"slept"}`}, c.hear().texts())
		assert.Equal(t, time.Second, time.Since(start))
		assert.Equal(t, "1", string(c.hear().ID))
	})
}

func TestEndOfContextCancelsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		err := newServer(t, mcp.Config{}).ServeStdio(ctx, strings.NewReader(sleepOf(1, time.Hour)), io.Discard)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestBrokenStreamsEndTheServer(t *testing.T) {
	server := newServer(t, mcp.Config{})
	assert.ErrorIs(t, server.ServeStdio(t.Context(), iotest.ErrReader(assert.AnError), io.Discard), assert.AnError)

	reader, closed := io.Pipe()
	reader.Close()
	assert.ErrorIs(t, server.ServeStdio(t.Context(), strings.NewReader(listTools+"\n"+listTools), closed), io.ErrClosedPipe)
}

func FuzzServeStdio(f *testing.F) {
	for _, seed := range []string{listTools, initializeWith("x"), callOf(1, "note_get", `{"text":1}`), `{"id":1e99}`, "[]\n{\n", `{"jsonrpc":"2.0","id":1,"result":{}}`,
		`{"jsonrpc":"2.0","id":1,"method":"notifications/cancelled"}`, `{"jsonrpc":"2.0","id":1,"method":"initialize"}`, paddedCall(1, 600)} {
		f.Add(seed)
	}
	server := newServer(f, mcp.Config{MaxMessageBytes: 500, Filter: mcp.Filter{Groups: []string{"note"}}})
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		last := `{"jsonrpc":"2.0","id":"last","method":"ping"}`
		require.NoError(t, server.ServeStdio(t.Context(), strings.NewReader(input+"\n"+last), &out))
		assert.Contains(t, out.String(), `"id":"last","result"`)
		for line := range bytes.Lines(out.Bytes()) {
			assert.True(t, json.Valid(line), "%s", line)
		}
	})
}

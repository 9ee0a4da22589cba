package mcp_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
)

func cancelOf(id string) string {
	return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`
}

func withID(id, call string) string { return strings.Replace(call, `"id":1,`, `"id":`+id+`,`, 1) }

func TestAnIDComesBackAsItWasWritten(t *testing.T) {
	server, handler := newServer(t, mcp.Config{}), newHandler(t, mcp.Config{}, mcp.HTTPConfig{})
	for _, id := range []string{"9007199254740993", "-9007199254740993", "123456789012345678901234567890", "1.5", "1e3", "0", `"9007199254740993"`} {
		for _, call := range []string{withID(id, callOf(1, "note_get", `{}`)), withID(id, callOf(1, "absent", `{}`))} {
			assert.Equal(t, id, string(pipe(t, server, call)[0].ID))
			assert.Equal(t, id, string(parse(t, post(t.Context(), handler, call).Body.String()).ID))
			assert.Contains(t, post(t.Context(), handler, call, "Accept: text/event-stream").Body.String(), `"id":`+id+",")
		}
	}
	steps := post(t.Context(), handler, strings.Replace(stepsWithProgress, `"p"`, "9007199254740993", 1))
	assert.Contains(t, steps.Body.String(), `"progressToken":9007199254740993`)
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	for _, ids := range [][2]string{{"1", "2"}, {`"a"`, `"b"`}, {"9007199254740992", "9007199254740993"}} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			said := pipe(t, newServer(t, mcp.Config{}),
				withID(ids[0], sleepOf(1, time.Second)), withID(ids[1], sleepOf(1, 30*time.Second)), cancelOf(ids[1]), cancelOf("404"))
			require.Len(t, said, 1)
			assert.Equal(t, ids[0], string(said[0].ID))
			assert.Equal(t, time.Second, time.Since(start))
		})
	}
}

func TestAnUnknownToolHasTheCodeOfItsRevision(t *testing.T) {
	server := newServer(t, mcp.Config{Filter: mcp.Filter{Profile: mcp.ProfileRead}})
	current := func(name string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"_meta":{`+
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`, name)
	}
	for name, want := range map[string]string{
		"note_gte": "note_gte (did you mean note_get?)", "zebra": "zebra", "note_add": "note_add (filtered out at startup)",
	} {
		earlier, later := pipe(t, server, callOf(1, name, `{}`))[0].Error, pipe(t, server, current(name))[0].Error
		assert.Equal(t, -32601, earlier.Code)
		assert.Equal(t, "Method not found: "+want, earlier.Message)
		assert.Equal(t, -32602, later.Code)
		assert.Equal(t, "Method not found: "+want, later.Message)
	}
	var out strings.Builder
	require.NoError(t, server.ServeStdio(t.Context(), strings.NewReader(current("note_get")), &out))
	assert.Contains(t, out.String(), `"resultType":"complete"`)
}

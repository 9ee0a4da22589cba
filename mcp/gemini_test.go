package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
)

func TestOnlyGeminiCLIGetsAnEmptyStructuredContent(t *testing.T) {
	call := callOf(2, "note_get", `{"text":"gemini-cli-mcp-client"}`)
	for name, want := range map[string]bool{"gemini-cli-mcp-client": true, "codex-mcp-client": false} {
		handshake := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"clientInfo":{"name":%q}}}`, name)

		c := converse(t, newServer(t, mcp.Config{}))
		c.say(handshake)
		c.hear()
		c.say(call)
		overStdio, err := c.out.ReadString('\n')
		require.NoError(t, err)

		handler := newHandler(t, mcp.Config{}, mcp.HTTPConfig{})
		session := post(t.Context(), handler, handshake).Header().Get("Mcp-Session-Id")
		assert.Equal(t, want, session != "", name)
		overHTTP := post(t.Context(), handler, call, "Mcp-Session-Id: "+session).Body.String()

		for _, reply := range []string{overStdio, overHTTP} {
			assert.Equal(t, []string{`{"message":"gemini-cli-mcp-client"}`}, parse(t, reply).texts())
			assert.Equal(t, want, strings.Contains(reply, `"structuredContent":{}`), "%s: %s", name, reply)
		}
	}
}

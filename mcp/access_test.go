package mcp_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func TestAConfinedTokenHasOnlyTheToolsThatKeepToLists(t *testing.T) {
	keeps := declare("task_get", tool.Read, echo)
	keeps.KeepsToLists = true
	tokens := new(token.MemoryStore)
	header := issue(t, tokens, token.Token{Name: "n", Grant: token.Grant{Backend: token.ClickUp, ListIDs: []string{"1"}}}, "")
	for _, discover := range []bool{false, true} {
		config := mcp.Config{Tools: append(sampleTools(), keeps), Discover: discover}
		handler := newHandler(t, config, mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.ClickUp)})
		ask := func(request string) message {
			return parse(t, post(t.Context(), handler, request, header).Body.String())
		}

		assert.False(t, ask(callOf(1, "task_get", `{}`)).Result.IsError)
		assert.Contains(t, ask(callOf(1, "note_get", `{}`)).texts()[0], "confined to some lists")
		if discover {
			assert.Contains(t, ask(callOf(1, "call_read", `{"tool":"note_get"}`)).texts()[0], "not among the tools")
		} else {
			assert.Equal(t, []string{"task_get"}, ask(listTools).toolNames(t))
		}
	}
}

func TestAGrantsFilterHoldsUnderAnyAuthenticator(t *testing.T) {
	bearer := token.Bearer{Token: token.Token{Grant: token.Grant{Filter: token.Filter{Profile: mcp.ProfileRead}}}}
	handler := newHandler(t, mcp.Config{}, mcp.HTTPConfig{Authenticator: func(*http.Request) (mcp.Caller, error) {
		return mcp.Caller{Name: "n", Filter: mcp.Filter{Groups: []string{"note"}}, Value: bearer}, nil
	}})
	assert.Equal(t, []string{"note_get"}, parse(t, post(t.Context(), handler, listTools).Body.String()).toolNames(t))
}

func TestAToolLearnsThatItsTokenWasRevoked(t *testing.T) {
	tokens := new(token.MemoryStore)
	var callers []string
	waits := declare("test_wait", tool.Write, func(ctx context.Context, args textArgs) (tool.Result, error) {
		callers = append(callers, tool.CallerOf(ctx).ID)
		assert.NoError(t, tool.CheckAccess(ctx))
		assert.NoError(t, tokens.Revoke(ctx, args.Text))
		return tool.Result{}, tool.CheckAccess(ctx)
	})
	handler := newHandler(t, mcp.Config{Tools: []tool.Tool{waits}}, mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.Board)})
	for _, name := range []string{"a", "b"} {
		header := issue(t, tokens, token.Token{Name: name, Grant: token.Grant{Backend: token.Board, MemberID: "same"}}, "")
		assert.Contains(t, post(t.Context(), handler, callOf(1, "test_wait", `{"text":"`+name+`"}`), header).Body.String(), "revoked or expired during this call")
	}
	require.Len(t, callers, 2)
	assert.NotEqual(t, callers[0], callers[1])
}

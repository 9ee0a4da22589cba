package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

func openStore(t testing.TB) *sqlboard.Store {
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "tokens.db"), sqlite.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

// issue returns the header that carries a new token.
func issue(t testing.TB, store token.Store, record token.Token, credential string) string {
	t.Helper()
	secret, err := token.Issue(t.Context(), store, record, credential)
	require.NoError(t, err)
	return "Authorization: Bearer " + secret
}

func TestEveryBadTokenGetsTheSame401(t *testing.T) {
	ctx, store := t.Context(), openStore(t)
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	require.NoError(t, err)
	admin, err := store.Admin(ctx, workspace.Owner())
	require.NoError(t, err)
	member, err := admin.AddMember(ctx, sqlboard.NewMember{Name: "Leaver"})
	require.NoError(t, err)

	tokens := store.Tokens()
	as := func(memberID string) token.Grant {
		return token.Grant{Backend: token.Board, WorkspaceID: workspace.ID, MemberID: memberID}
	}
	good := issue(t, tokens, token.Token{Name: "good", Grant: as(workspace.OwnerID), Expires: time.Now().Add(time.Hour)}, "")
	revoked := issue(t, tokens, token.Token{Name: "revoked", Grant: as(workspace.OwnerID)}, "")
	removed := issue(t, tokens, token.Token{Name: "removed", Grant: as(member.ID)}, "")
	expired := issue(t, tokens, token.Token{Name: "expired", Grant: as(workspace.OwnerID), Expires: time.Now()}, "")
	elsewhere := issue(t, tokens, token.Token{Name: "elsewhere", Grant: token.Grant{Backend: token.ClickUp}}, "pk_1")

	var log logbook
	handler := newHandler(t, mcp.Config{Logger: log.logger()}, mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.Board)})
	call := callOf(1, "note_get", `{}`)
	for _, header := range []string{good, revoked, removed} {
		require.Equal(t, http.StatusOK, post(ctx, handler, call, header).Code)
	}
	require.NoError(t, tokens.Revoke(ctx, "revoked"))
	require.NoError(t, admin.RemoveMember(ctx, member.ID))

	missing := post(ctx, handler, call, "Authorization:")
	require.Equal(t, http.StatusUnauthorized, missing.Code)
	for _, header := range []string{good + "x", "Authorization: Bearer pk_1", "Authorization: Bearer", revoked, removed, expired, elsewhere} {
		assert.Equal(t, missing, post(ctx, handler, call, header))
	}
	assert.Equal(t, http.StatusOK, post(ctx, handler, call, good).Code)
	assert.Contains(t, log.String(), "who=good")
	assert.NotContains(t, log.String(), token.Prefix)

	store.Close()
	assert.Equal(t, http.StatusServiceUnavailable, post(ctx, handler, call, good).Code, "an outage is not a bad token")
}

func TestPerCredential(t *testing.T) {
	tokens := openStore(t).Tokens()
	opened := 0
	sessions := mcp.PerCredential(3, func(credential, workspaceID string) (string, error) {
		opened++
		return credential + " in " + workspaceID, nil
	})
	whoami := tool.Def[string, noArgs]{Name: "whoami", Class: tool.Read,
		Run: func(_ context.Context, session string, _ noArgs) (tool.Result, error) {
			return tool.Result{Object: session}, nil
		},
	}.Bind(sessions)
	handler := newHandler(t, mcp.Config{Tools: []tool.Tool{whoami}}, mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.ClickUp)})
	issued := 0
	caller := func(credential, workspaceID string) func() string {
		issued++
		header := issue(t, tokens, token.Token{Name: fmt.Sprint(issued), Grant: token.Grant{Backend: token.ClickUp, WorkspaceID: workspaceID}}, credential)
		return func() string { return post(t.Context(), handler, callOf(1, "whoami", `{}`), header).Body.String() }
	}
	a1, again, a2, b1 := caller("a", "1"), caller("a", "1"), caller("a", "2"), caller("b", "1")

	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { assert.Contains(t, a1(), "a in 1") })
		calls.Go(func() { assert.Contains(t, again(), "a in 1") })
		calls.Go(func() { assert.Contains(t, a2(), "a in 2") })
		calls.Go(func() { assert.Contains(t, b1(), "b in 1") })
	}
	calls.Wait()
	assert.Equal(t, 3, opened, "one for each credential and workspace")

	a1()
	b1()
	caller("c", "1")()
	a1()
	b1()
	assert.Equal(t, 4, opened, "the ones used last are kept")
	assert.Contains(t, a2(), "a in 2")
	assert.Equal(t, 5, opened, "the other was dropped")

	assert.Contains(t, caller("", "1")(), "without a credential")
	_, err := sessions(t.Context())
	assert.ErrorIs(t, err, mcp.ErrUnauthorized)
}

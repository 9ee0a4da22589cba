package acceptance

import (
	"context"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/token"
)

func TestInAnOutageFiltersTakeNamesThatOnlyASyncHasRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("sync")
	u.ageMirror()
	u.clickup.Fail(clickuptest.Fault{Times: -1})
	for _, filter := range [][]string{{"--list", "Sprint 12"}, {"--list", "engineering/sprint 12"}, {"--space", "Engineering"}, {"--assignee", "me"}, {"--assignee", "Alex"}} {
		assert.Contains(t, u.run(append([]string{"search", "-q", "login"}, filter...)...), clickuptest.TaskID, filter)
	}
	assert.NotContains(t, u.run("search", "-q", "login", "--folder", "Platform"), clickuptest.TaskID)
	assert.Contains(t, u.try("search", "login", "--list", "Unheard of").stderr, "cannot be reached")
}

func TestOverHTTPOnlyTheTokensOwnMirrorAnswersInALongOutage(t *testing.T) {
	t.Parallel()
	fake, tokens := clickuptest.New(), new(token.MemoryStore)
	var hours atomic.Int64
	now := func() time.Time { return time.Now().Add(time.Duration(hours.Load()) * time.Hour) }
	set, err := mirror.NewSet(mirror.Config{Dir: t.TempDir(), Now: now, Client: clickup.Config{
		Token: clickuptest.Token, Transport: fake.Transport(), Retry: clickup.Retry{Attempts: 1},
	}})
	require.NoError(t, err)
	defer set.Close()
	names := resolve.New(set.Client(), resolve.Config{Workspace: clickuptest.WorkspaceID, Now: now})
	sync := func(workspace string) {
		own, err := set.Of(t.Context(), names.In(workspace))
		require.NoError(t, err)
		_, err = own.Sync(t.Context(), mirror.SyncOptions{})
		require.NoError(t, err)
	}
	sync(clickuptest.WorkspaceID)

	server, err := mcp.NewServer(mcp.Config{Tools: clickuptools.Tools(func(context.Context) (clickuptools.Session, error) {
		return clickuptools.Session{Client: set.Client(), Names: names, Mirror: app.FindIn(set)}, nil
	})})
	require.NoError(t, err)
	handler, err := server.Handler(mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.ClickUp)})
	require.NoError(t, err)
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	grant := token.Grant{Backend: token.ClickUp, WorkspaceID: clickuptest.WorkspaceID}
	secret, err := token.Issue(t.Context(), tokens, token.Token{Name: "reader", Grant: grant}, clickuptest.Token)
	require.NoError(t, err)
	a, login := (&teamServer{t: t, url: web.URL + "/mcp", client: web.Client()}).agent(secret), args{"query": "login"}
	assert.Contains(t, a.said("clickup_search", login), "From the mirror")

	me, err := names.Me(t.Context())
	require.NoError(t, err)
	joined := fake.AddWorkspace("Other", me.ID)
	sync(joined.ID)
	hours.Add(1)
	fake.Fail(clickuptest.Fault{Path: "/v2/team", Times: -1})
	fake.Fail(clickuptest.Fault{Path: "/v2/team/*/task", Times: -1})
	assert.Contains(t, a.said("clickup_search", login), "It is stale")
	assert.Contains(t, a.fails("clickup_search", args{"query": "login", "team_id": joined.ID}), "502")
	assert.Contains(t, a.fails("clickup_task_get", args{"task_id": clickuptest.TaskID}), "502")

	hours.Add(1)
	fake.ClearFaults()
	assert.Contains(t, a.fails("clickup_search", login), "joined another workspace")
}

package acceptance

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/token"
)

// The service is built as the manual says, and checks nothing itself.
func TestAnEmbeddersServiceEnforcesEveryFieldOfAGrant(t *testing.T) {
	t.Parallel()
	fake, tokens := clickuptest.New(), new(token.MemoryStore)
	server, err := mcp.NewServer(mcp.Config{Tools: clickuptools.Tools(mcp.PerCredential(0, func(credential, workspaceID string) (clickuptools.Session, error) {
		client, err := clickup.New(clickup.Config{Token: credential, Transport: fake.Transport()})
		return clickuptools.Session{Client: client, Names: resolve.New(client, resolve.Config{Workspace: workspaceID})}, err
	}))})
	require.NoError(t, err)
	handler, err := server.Handler(mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.ClickUp)})
	require.NoError(t, err)
	web := httptest.NewServer(handler)
	defer web.Close()
	service := &teamServer{t: t, url: web.URL + "/mcp", client: web.Client()}

	read := func(name string, grant token.Grant) string {
		secret, err := token.Issue(t.Context(), tokens, token.Token{Name: name, Grant: grant}, clickuptest.Token)
		require.NoError(t, err)
		return service.post(secret, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"clickup_task_get","arguments":{"task_id":"`+clickuptest.TaskID+`"}}}`).body
	}
	assert.Contains(t, read("whole", token.Grant{Backend: token.ClickUp, WorkspaceID: clickuptest.WorkspaceID}), "Fix login")
	for refusal, grant := range map[string]token.Grant{
		"confined to some lists":     {Backend: token.ClickUp, ListIDs: []string{clickuptest.InfraListID}},
		"another person":             {Backend: token.ClickUp, MemberID: "1"},
		"another workspace":          {Backend: token.ClickUp, WorkspaceID: "1"},
		"not allowed for this token": {Backend: token.ClickUp, Filter: token.Filter{Groups: []string{"doc"}}},
		"Unauthorized":               {Backend: token.Board, WorkspaceID: "1", MemberID: "1"},
	} {
		answer := read(refusal, grant)
		assert.Contains(t, answer, refusal)
		assert.NotContains(t, answer, "Fix login", refusal)
	}
}

func TestAWaitingClaimTakesNothingOnceItsTokenIsRevoked(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		s, waiting := c.serveHTTP("--toolset", "work"), make(chan struct{}, 1)
		client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) {
				select {
				case waiting <- struct{}{}:
				default:
				}
			},
		})
		transport := &sdk.StreamableClientTransport{Endpoint: s.url, HTTPClient: &http.Client{Transport: withBearer{c.token("leaver"), s.client.Transport}}}
		session, err := client.Connect(t.Context(), transport, nil)
		require.NoError(t, err)
		defer session.Close()

		call := &sdk.CallToolParams{Name: "claim_next_task", Arguments: args{"list": "Jobs", "wait_seconds": 40}}
		call.SetProgressToken("wait")
		answered := make(chan *sdk.CallToolResult, 1)
		go func() {
			result, err := session.CallTool(t.Context(), call)
			assert.NoError(t, err)
			answered <- result
		}()
		<-waiting
		c.run("token", "revoke", "leaver")
		key := c.work().add("Secret", nil)

		result := <-answered
		require.NotNil(t, result)
		assert.Contains(t, result.Content[0].(*sdk.TextContent).Text, "revoked")
		assert.Equal(t, key, c.work().claim().Task.Key)
	})
}

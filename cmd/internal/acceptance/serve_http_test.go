package acceptance

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

var anyToken = regexp.MustCompile(`tc_\w+`)

func TestAnEmptyBoardIsSetUpAndPrintsOneFirstToken(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=", "CLICKUP_BACKEND=board")
	u.fails(1, "mcp", "serve", "--http", ":0", "--tls-cert", "none.pem", "--tls-key", "none.pem") // and does not use up the first start
	s := u.serveHTTP()
	first := anyToken.FindString(s.stdout.String())
	assert.Contains(t, s.stdout.String(), fmt.Sprintf(`claude mcp add --transport http clickcrew %s --header "Authorization: Bearer %s"`, s.url, first))
	assert.NotContains(t, s.stderr.String(), first)

	a := s.agent(first)
	assert.Equal(t, "2026-07-28", a.session.InitializeResult().ProtocolVersion)
	assert.Len(t, a.offered(), 19)
	a.call("create_task", args{"list": "Agent queue", "title": "Say hello"})
	assert.Contains(t, a.call("claim_next_task", args{"list": "AQ"}), "Say hello")
	assert.Contains(t, a.call("complete_task", args{"task": "AQ-1"}), `"state":"Done"`)

	again := u.serveHTTP()
	assert.Empty(t, again.stdout.String())
	assert.Contains(t, again.agent(first).call("get_task", args{"task": "AQ-1"}), "Say hello")

	u.run("token", "revoke", "first")
	locked := u.serveHTTP()
	assert.Empty(t, locked.stdout.String(), "a restart does not undo a revocation")
	assert.Contains(t, locked.stderr.String(), "--backend board token create")
}

func TestTheDemoServesHTTP(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.serveHTTP("--demo", "--discover")
	a := s.agent(anyToken.FindString(s.stdout.String()))
	assert.Contains(t, a.call("call_read", args{"tool": "clickup_task_list", "arguments": args{"list_id": "Sprint 12"}}), clickuptest.TaskID)
	assert.Contains(t, a.fails("call_write", args{"tool": "clickup_user_invite"}), "not among the tools")
	assert.Empty(t, u.clickup.Requests())
}

func TestRoutesOverHTTP(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	s := u.serveHTTP()
	bearer := "Authorization: Bearer " + u.token("laptop")
	for request, status := range map[string]int{
		"POST /mcp": 200, "POST /mcp/": 200, "GET /mcp": 405, "DELETE /mcp": 405, "POST /": 404, "POST /healthz": 405,
	} {
		method, path, _ := strings.Cut(request, " ")
		assert.Equal(t, status, s.send(method, path, whoamiCall, bearer, "Content-Type: application/json").status, request)
	}
	health := s.send(http.MethodGet, "/healthz", "")
	assert.Equal(t, "200 ok\n", fmt.Sprint(health.status, " ", health.body))
}

func TestBadRequestsAreRefusedWhileOtherCallsGoOn(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	s, token := u.serveHTTP(), u.token("laptop")
	begin := func(length int) net.Conn {
		conn, err := net.Dial("tcp", strings.TrimSuffix(strings.TrimPrefix(s.url, "http://"), "/mcp"))
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n{", token, length)
		return conn
	}
	begin(100) // stalls throughout; package mcp tests the 408 that it would get

	oversized, err := http.ReadResponse(bufio.NewReader(begin(16<<20+1)), nil)
	require.NoError(t, err)
	oversized.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, oversized.StatusCode)

	nested := s.post(token, strings.Repeat(`{"a":`, 50_000))
	assert.Equal(t, http.StatusBadRequest, nested.status)
	assert.Contains(t, nested.body, "depth")
	assert.Equal(t, http.StatusUnsupportedMediaType, s.post(token, whoamiCall, "Content-Type: application/x-www-form-urlencoded").status)
	assert.Contains(t, s.post(token, whoamiCall).body, "Ada")
}

func TestPublicURLIsInTheSnippetsAndAcceptedAsHost(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	proxied := u.serveHTTP("--backend", "board", "--public-url", "https://mcp.example.com/team/")
	token := anyToken.FindString(proxied.stdout.String())
	assert.Contains(t, proxied.stdout.String(), "clickcrew https://mcp.example.com/team/mcp --header")
	assert.Equal(t, http.StatusOK, proxied.post(token, whoamiCall, "Host: mcp.example.com").status)
	assert.Equal(t, http.StatusForbidden, proxied.post(token, whoamiCall, "Host: other.example.com").status)
	assert.Equal(t, http.StatusForbidden, proxied.post(token, whoamiCall, "Origin: https://other.example.com").status)
	assert.Contains(t, u.serveHTTP("--backend", "board").post(token, whoamiCall, "Host: mcp.example.com").body, "public URL")
}

func TestServeTLS(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	asSaved := func(kind string, der []byte) string {
		return "\uFEFF" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", "\r\n")
	}
	u := newUser(t)
	u.write("cert.pem", asSaved("CERTIFICATE", lender.Certificate().Raw))
	u.write("key.pem", asSaved("PRIVATE KEY", key))

	s := u.serveHTTP("--backend", "board", "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	token := anyToken.FindString(s.stdout.String())
	assert.Equal(t, http.StatusBadRequest, s.send(http.MethodGet, "/healthz", "").status, "nothing is served in the clear")
	s.url, s.client = strings.Replace(s.url, "http:", "https:", 1), lender.Client()
	assert.Contains(t, s.stdout.String(), s.url)
	assert.Contains(t, s.agent(token).call("list_lists", nil), "Agent queue")
}

func TestTheLogHasALineForEachCallAndNoArguments(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	token := u.token("Ada's laptop", "--exclude-groups", "wiki")
	s := u.serveHTTP()
	a := s.agent(token)
	a.call("create_task", args{"list": "AQ", "title": "private words"})
	a.fails("create_task", args{"list": "private words", "title": "x"})
	a.refused("get_wiki_page")
	_, calls, _ := strings.Cut(s.stderr.String(), ")\n")
	assert.Equal(t, `level=INFO msg=call who="Ada's laptop" tool=create_task outcome=ok
level=INFO msg=call who="Ada's laptop" tool=create_task outcome=error
level=INFO msg=call who="Ada's laptop" tool=get_wiki_page outcome=denied
`, regexp.MustCompile(`time=\S+ (.*) duration=\S+s`).ReplaceAllString(calls, "$1"))

	asJSON := u.serveHTTP("--output", "json")
	asJSON.post(token, whoamiCall)
	assert.Equal(t, "whoami", decode[struct{ Tool string }](t, asJSON.stderr.await(t, `\{.*\}`)[0]).Tool)
}

func TestStoppingLetsTheCallsUnderWayFinish(t *testing.T) {
	t.Parallel()
	u, arrived, release := userWithAHeldRequest(t, "/api/v2/team/"+clickuptest.WorkspaceID+"/space")
	s := u.serveHTTP()
	a := s.agent(u.token("laptop"))
	answered, stopped := make(chan answer), make(chan int)
	go func() { answered <- a.try("clickup_space_list", nil) }()
	<-arrived
	go func() { stopped <- s.stop() }()
	s.stderr.await(t, "stopping")
	close(release)
	assert.Contains(t, (<-answered).text, "Engineering")
	assert.Zero(t, <-stopped)
}

// userWithAHeldRequest has a ClickUp that announces each request for a path, and answers it only once release is closed.
func userWithAHeldRequest(t *testing.T, path string) (u *user, arrived chan *http.Request, release chan struct{}) {
	fake := clickuptest.New()
	arrived, release = make(chan *http.Request, 8), make(chan struct{})
	u = newUserOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == path {
			arrived <- r
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		fake.ServeHTTP(w, r)
	}))
	u.clickup = fake
	return u, arrived, release
}

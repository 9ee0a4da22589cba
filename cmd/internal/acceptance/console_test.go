package acceptance

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
)

// console starts the command, and returns the link that it prints.
func (u *user) console(flags ...string) string {
	u.t.Helper()
	var s teamServer
	process, args := u.process(), append([]string{"console", "--listen", "127.0.0.1:0"}, flags...)
	process.Stdout, process.Stderr = &s.stdout, &s.stderr
	ctx, interrupt := context.WithCancel(context.WithoutCancel(u.t.Context()))
	exit := make(chan int, 1)
	go func() { exit <- cli.Run(ctx, process, args) }()
	u.t.Cleanup(func() {
		interrupt()
		require.Zero(u.t, <-exit, s.stderr.String())
	})
	require.NotContains(u.t, s.stderr.await(u.t, `The console is at|Error: .*`)[0], "Error")
	exercised.command(args)
	return s.stdout.await(u.t, `^(http\S+)\n$`)[1]
}

// newBrowser returns a function that gets a page, with the cookies that earlier ones set.
func newBrowser(t *testing.T) func(url string) (status int, page string) {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	client := &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
	return func(url string) (int, string) {
		response, err := client.Get(strings.TrimSpace(url))
		require.NoError(t, err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(page)
	}
}

func siteOfLink(link string) string {
	site, _, _ := strings.Cut(link, "/signin")
	return site
}

func TestTheConsolePrintsALinkAndTokenLinkMakesAnother(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	u.run("board", "member", "add", "Grace")
	link := u.console()
	status, _ := newBrowser(t)(siteOfLink(link))
	assert.Equal(t, http.StatusUnauthorized, status)
	_, page := newBrowser(t)(link)
	assert.Contains(t, page, "Ada · ")

	another, grace := u.run("token", "link", "--as", "Grace"), newBrowser(t)
	assert.Equal(t, siteOfLink(link), siteOfLink(another), "it finds the console by itself")
	_, page = grace(another)
	assert.Contains(t, page, "Grace · ")
	assert.Equal(t, 2, strings.Count(u.run("token", "list"), "console session"))

	u.run("board", "member", "remove", "Grace")
	status, _ = grace(siteOfLink(link))
	assert.Equal(t, http.StatusUnauthorized, status)
	assert.Regexp(t, `^https://crew\.example\.com/team/signin\?link=tcl_`, u.run("token", "link", "--public-url", "https://crew.example.com/team/"))
}

func TestTheConsoleBesideMCPActsWithEachPersonsOwnCredential(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.serveHTTP("--console")
	link := u.with("CLICKUP_TOKEN="+clickuptest.MemberToken).run("token", "link", "--lists", "Agent queue")
	assert.Equal(t, s.url, siteOfLink(link)+"/mcp")
	assert.NotContains(t, s.stdout.String()+s.stderr.String(), "tcl_")

	u.clickup.ClearRequests()
	browser := newBrowser(t)
	_, page := browser(link)
	assert.Contains(t, page, clickuptest.MemberName)
	assert.NotContains(t, page, "Sprint 12")
	for _, request := range u.clickup.Requests() {
		assert.EqualValues(t, clickuptest.MemberID, request.UserID, request.Path)
	}
	status, _ := browser(siteOfLink(link) + "/tasks/" + clickuptest.TaskID)
	assert.Equal(t, http.StatusNotFound, status)
	assert.Contains(t, s.agent(u.token("laptop")).call("clickup_whoami", args{}), clickuptest.UserName)
}

func TestTheConsoleWorksBehindAProxyThatTakesOffItsPath(t *testing.T) {
	t.Parallel()
	s := boardOwner(t).serveHTTP("--console", "--public-url", "https://crew.example.com/team")
	assert.Contains(t, s.send(http.MethodGet, "/board", "").body, `href="/team/assets/console.css`)
}

func TestTheDemosCrewWorksThroughTheRealRunner(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"clickup", "board"} {
		u, browser := newUser(t), newBrowser(t)
		link := u.console("--demo", "--backend", backend)
		_, page := browser(link)
		assert.Contains(t, page, "Demo: a scripted crew")
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			_, page := browser(siteOfLink(link))
			assert.Regexp(t, `(?s)need-question.*need-review.*need-approval.*verify passed`, page)
		}, time.Minute, 200*time.Millisecond)
		assert.Empty(t, u.clickup.Requests())
	}
}

func TestTheConsoleRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	assert.Contains(t, u.fails(1, "mcp", "serve", "--console"), "add --http")
	assert.Contains(t, u.fails(1, "console", "--listen", ""), "--listen is empty")
	assert.Contains(t, u.fails(1, "console", "--mcp-url", "a b"), "--mcp-url takes a plain URL")
	assert.Contains(t, u.fails(1, "--demo", "token", "link"), "--demo console")
}

package acceptance

import (
	"context"
	"encoding/base64"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestTokenCreateListAndRevoke(t *testing.T) {
	t.Parallel()
	u := boardOwner(t).with("CLICKUP_TIMEZONE=UTC")
	u.run("board", "member", "add", "Builder", "--ai")
	shown := u.run("token", "create", "--name", "Night shift", "--as", "builder", "--expires", "2099-06-30", "--profile", "read", "--groups", "work, queue")
	token := anyToken.FindString(shown)
	snippets := 0
	for line := range strings.Lines(shown) {
		if strings.Contains(line, "mcpServers") {
			snippets++
			assert.Contains(t, decode[map[string]map[string]any](t, line)["mcpServers"], "clickcrew")
			assert.Contains(t, line, "Bearer "+token)
		}
	}
	assert.Equal(t, 2, snippets)
	assert.Equal(t, record{
		"name": "Night shift", "status": "active", "member": "Builder", "backend": "board", "workspace": "workspace_1",
		"scope": "read groups=work,queue", "expires": "2099-06-30 23:59", "last_used": "never",
	}, u.row("token", "list"))

	s := u.serveHTTP("--exclude-groups", "queue")
	a := s.agent(token)
	assert.Contains(t, a.call("whoami", nil), `"name":"Builder","ai":true`)
	assert.Equal(t, []string{"whoami", "list_lists", "list_tasks", "get_task"}, a.offered(), "both filters hold")
	assert.Contains(t, a.refused("create_task"), "not allowed for this token")
	assert.Regexp(t, `^\d{4}-`, u.row("token", "list")["last_used"])

	assert.Contains(t, u.fails(1, "token", "revoke", "night"), "Night shift")
	assert.NotContains(t, u.fails(1, "token", "revoke", token), token)
	u.run("token", "revoke", "NIGHT SHIFT")
	assert.Empty(t, u.rows("token", "list"))
}

func TestTokenExpiry(t *testing.T) {
	t.Parallel()
	u := boardOwner(t).with("CLICKUP_TIMEZONE=UTC")
	const day = 24 * time.Hour
	for text, length := range map[string]time.Duration{"90d": 90 * day, "+1d": day, "30 Days": 30 * day, "12h": 12 * time.Hour, "1h 30m": 90 * time.Minute} {
		expires, err := time.Parse("2006-01-02 15:04", u.row("token", "create", "--name", text, "--expires", text)["expires"])
		require.NoError(t, err)
		assert.WithinDuration(t, time.Now().Add(length), expires, 5*time.Minute, text)
	}
}

func TestABadTokenCreateCreatesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.token("taken", "--exclude-groups", "acl")
	for flags, want := range map[string]string{
		"--name TAKEN":                             "revoke",
		"--name tc_abc":                            "cannot begin with tc_",
		"--name x --expires 90":                    "such as 90d",
		"--name x --expires 2020-01-01":            "in the future",
		"--name x --expires=":                      "such as 90d",
		"--name x --fields name":                   "must include token",
		"--name x --groups tasks":                  "the groups are",
		"--name x --groups=":                       "is empty",
		"--name x --groups acl":                    "No token gets",
		"--name x --tools clickup_user_invite":     "No token gets",
		"--name x --lists Backlog --groups task":   "work, queue or wiki",
		"--name x --lists Backlog --any-workspace": "leave it out",
		"--name x --as Sam":                        "--backend board",
		"--name x --backend board --as=":           "--as is empty",
		"--name x --public-url example.com":        "such as https://",
	} {
		assert.Contains(t, u.fails(1, append([]string{"token", "create"}, strings.Fields(flags)...)...), want, flags)
	}
	assert.Contains(t, u.fails(3, "token", "create", "--name", "x", "--backend", "board", "--as", "Nobody"), "no member")
	u.with("CLICKUP_TOKEN=pk_1_WRONG").fails(2, "token", "create", "--name", "x")
	assert.Equal(t, "taken", u.row("token", "list")["name"])
}

func TestEveryBadTokenGetsTheSame401(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	u.run("board", "member", "add", "Bo")
	good, revoked, removed := u.token("good"), u.token("revoked"), u.token("removed", "--as", "Bo")
	expired := u.token("expired", "--expires", "1ms")
	forClickUp := u.token("elsewhere", "--backend", "clickup", "--token", clickuptest.Token)
	s := u.serveHTTP()
	for _, token := range []string{good, revoked, removed} {
		require.Equal(t, http.StatusOK, s.post(token, whoamiCall).status)
	}
	u.run("token", "revoke", "revoked")
	u.run("board", "member", "remove", "Bo")

	missing := s.post("", whoamiCall)
	assert.Equal(t, http.StatusUnauthorized, missing.status)
	for _, token := range []string{good[:len(good)-1], clickuptest.Token, expired, revoked, removed, forClickUp} {
		assert.Equal(t, missing, s.post(token, whoamiCall))
	}
	assert.Equal(t, http.StatusOK, s.post(good, whoamiCall).status)
	assert.Equal(t, []string{"active", "owner removed", "expired", "active"}, column(u.rows("token", "list"), "status"))
}

func TestNoFileOrLogHoldsAUsableToken(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	token := u.token("laptop")
	s := u.with("CLICKUP_TOKEN=").serveHTTP()
	s.agent(token).call("clickup_task_list", args{"list_id": "Sprint 12"})
	s.post(token+"x", whoamiCall)
	s.post(clickuptest.Token, whoamiCall)

	kept := s.stdout.String() + s.stderr.String() + u.run("token", "list", "--output", "json")
	require.NoError(t, filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		kept += string(content)
		return err
	}))
	require.True(t, strings.Contains(kept, `"member_name":"Alex Rivera"`), "the database was read")
	for _, secret := range []string{strings.TrimPrefix(token, "tc_"), clickuptest.Token} {
		assert.False(t, strings.Contains(kept, secret), secret)
	}
}

func TestTwoClickUpTokensShareNoCredentialOrCache(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_WORKSPACE=")
	side := u.clickup.AddWorkspace("Side")
	sideList := u.clickup.AddList(side.SpaceID, "Sprint 12")
	s := u.with("CLICKUP_TOKEN="+clickuptest.AdminToken).serveHTTP("--toolset", "api,work")
	callers := map[string]*agent{
		clickuptest.SprintListID: s.agent(u.token("here")),
		sideList:                 s.agent(u.token("there", "--token", side.Owner.Token)),
	}
	var calls sync.WaitGroup
	for listID, a := range callers {
		for range 5 {
			calls.Go(func() { assert.Contains(t, a.try("clickup_list_get", args{"list_id": "Sprint 12"}).text, listID) })
			calls.Go(func() { assert.Contains(t, a.try("list_lists", args{"list": "Sprint 12"}).text, listID) })
		}
	}
	calls.Wait()
	assert.NotContains(t, callers[sideList].fails("clickup_list_get", args{"list_id": "Nowhere"}), "Engineering")
	for _, r := range u.clickup.Requests() {
		assert.Contains(t, []int64{clickuptest.UserID, side.Owner.ID}, r.UserID, "the server's own token is never used")
		assert.Equal(t, http.StatusOK, r.Status, r.Path)
	}

	u.clickup.RevokeToken(side.Owner.Token)
	callers[sideList].fails("clickup_list_get", args{"list_id": sideList})
	callers[clickuptest.SprintListID].call("clickup_space_list", nil)
}

func TestCancellingEndsOnlyThatTokensRequestToClickUp(t *testing.T) {
	t.Parallel()
	u, arrived, release := userWithAHeldRequest(t, "/api/v2/team/"+clickuptest.WorkspaceID+"/space")
	s := u.serveHTTP()
	alex, sam := s.agent(u.token("alex")), s.agent(u.token("sam", "--token", clickuptest.MemberToken))

	leaving, leave := context.WithCancel(t.Context())
	go func() { _, _ = alex.session.CallTool(leaving, &sdk.CallToolParams{Name: "clickup_space_list"}) }()
	fromAlex := <-arrived
	answered := make(chan answer)
	go func() { answered <- sam.try("clickup_space_list", nil) }() // with the same request id
	assert.Equal(t, clickuptest.MemberToken, (<-arrived).Header.Get("Authorization"))

	leave()
	<-fromAlex.Context().Done()
	s.stderr.await(t, "who=alex tool=clickup_space_list outcome=cancelled")
	close(release)
	assert.Contains(t, (<-answered).text, "Engineering")
}

func TestNoTokenAdministersOrReadsTheServersFiles(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.serveHTTP().agent(u.token("owner"))
	overHTTP := a.offered()
	withheld := slices.DeleteFunc(u.agent().offered(), func(name string) bool { return slices.Contains(overHTTP, name) })
	assert.ElementsMatch(t, strings.Fields(`
		clickup_user_invite clickup_user_update clickup_user_remove clickup_acl_update
		clickup_group_create clickup_group_update clickup_group_delete
		clickup_guest_invite clickup_guest_update clickup_guest_remove
		clickup_guest_share_task clickup_guest_share_list clickup_guest_share_folder
		clickup_guest_unshare_task clickup_guest_unshare_list clickup_guest_unshare_folder`), withheld)
	for _, name := range withheld {
		assert.Contains(t, a.refused(name), "not allowed for this token")
	}

	path := u.write("notes.txt", "the server's own")
	assert.Contains(t, a.fails("clickup_attachment_upload", args{"task_id": clickuptest.TaskID, "file_path": path}), "content_base64")
	assert.Empty(t, u.writes())
	a.call("clickup_attachment_upload", args{"task_id": clickuptest.TaskID, "file_name": "a.txt", "content_base64": base64.StdEncoding.EncodeToString([]byte("inline"))})
	a.call("clickup_task_update", args{"task_id": clickuptest.TaskID, "description": "@" + path})
	task, _ := u.clickup.Task(clickuptest.TaskID)
	assert.Equal(t, "@"+path, task.Description, "only a command reads @file")
}

func TestAnAccountWithSeveralWorkspacesNeedsAnyWorkspace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	before := u.token("before")
	side := u.clickup.AddWorkspace("Side", clickuptest.UserID)
	s := u.serveHTTP("--toolset", "api,work")
	inSide := args{"list_id": side.ListID}

	created := u.try("token", "create", "-q", "--name", "confined")
	assert.Contains(t, created.stderr, "--any-workspace")
	confined := s.agent(strings.TrimSpace(created.stdout))
	assert.Len(t, confined.offered(), 19)
	confined.refused("clickup_list_get")

	assert.Contains(t, s.agent(before).fails("clickup_list_get", inSide), "has joined another workspace")
	assert.Contains(t, s.agent(u.token("roaming", "--any-workspace")).call("clickup_list_get", inSide), side.ListID)
}

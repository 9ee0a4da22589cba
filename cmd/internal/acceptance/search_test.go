package acceptance

import (
	"context"
	"database/sql"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
)

func (u *user) mirrorFiles() []string {
	files, err := filepath.Glob(filepath.Join(filepath.Dir(filepath.Dir(u.mirrorPath())), "*", "*.db"))
	require.NoError(u.t, err)
	return files
}

func (u *user) mirrorPath() string {
	return decode[struct{ Path string }](u.t, u.run("sync", "--status", "--output", "json")).Path
}

// inMirror runs SQL behind the product's back.
func (u *user) inMirror(statement string) {
	db, err := sql.Open("sqlite", u.mirrorPath())
	require.NoError(u.t, err)
	defer db.Close()
	_, err = db.Exec(statement)
	require.NoError(u.t, err)
}

// ageMirror stands for the ten seconds after which a mirror asks ClickUp again.
func (u *user) ageMirror() { u.inMirror(`UPDATE state SET json = json_remove(json, '$.Asked')`) }

// withWalrus adds a word to a closed task, a comment and a Doc.
func withWalrus(u *user) (task string) {
	u.clickup.Do(clickuptest.Token, "PUT", "/v3/workspaces/"+clickuptest.WorkspaceID+"/docs/"+clickuptest.DocID+"/pages/"+clickuptest.PageID, `{"content":"walrus"}`)
	return u.clickup.AddTask(clickuptest.BacklogListID, clickuptest.Task{Name: "Feed the walrus", Status: "closed", Comments: []string{"The walrus ate"}})
}

func TestWithNoMirrorASearchScansAndSaysHowFar(t *testing.T) {
	t.Parallel()
	u := withManyTasks(newUser(t), 250)
	id := withWalrus(u)
	a := u.agent()
	assert.Equal(t, id, a.row("clickup_search", args{"query": "walr"})["id"])
	assert.Regexp(t, `Scanned all \d+ tasks; no comments.*clickup-cli sync`, a.said("clickup_search", args{"query": "walrus"}))
	assert.Contains(t, a.fails("clickup_search", args{"query": "walrus", "kinds": "doc"}), "clickup-cli sync")
	assert.Contains(t, u.try("search", "walrus", "--max-pages", "1").stderr, "Partial: scanned only the 100 most recently updated tasks, back to 2")
	assert.Contains(t, u.run("sync", "--status"), "no mirror")
	assert.Empty(t, u.mirrorFiles())
}

func TestSyncThenSearch(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_WORKSPACE=")
	id := withWalrus(u)
	assert.Contains(t, u.run("sync"), "the whole workspace")
	assert.Contains(t, u.try("search", "walrus").stderr, "sync --comments")
	u.run("sync", "--comments")

	u.ageMirror()
	assert.Equal(t, 1, u.requestsOf(func() {
		assert.ElementsMatch(t, []string{"task", "comment", "doc"}, column(u.rows("search", "walrus"), "kind"))
	}))
	assert.Equal(t, id+"\n", u.run("search", "-q", "feed", "walrus"))
	for _, text := range []string{",", `"`, "a,,b", "AND", "*"} {
		u.run("search", text)
	}
	a := u.agent()
	assert.Equal(t, record{"id": id, "kind": "task", "name": "Feed the walrus", "status": "closed", "place": "Engineering/Platform/Backlog", "snippet": "Feed the walrus"},
		a.row("clickup_search", args{"query": "walrus", "kinds": []string{"task"}, "list_ids": "Backlog", "fields": "id,kind,name,status,place,snippet"}))
	assert.Equal(t, clickuptest.DocID, a.row("clickup_search", args{"query": "walrus", "include_closed": false})["doc_id"])
	assert.Contains(t, a.said("clickup_search", args{"query": "walrus", "limit": 1}), "there are more")
	assert.Contains(t, a.said("clickup_search", args{"query": "login", "custom_fields": "Severity=High"}), "mirror was not used")

	u.run("work", "update-task", "--task", id, "--title", "Feed the narwhal")
	assert.Equal(t, id, a.row("clickup_search", args{"query": "narwhal"})["id"])
	u.run("task", "delete", id)
	assert.Empty(t, a.rows("clickup_search", args{"query": "narwhal"}))

	assert.Contains(t, u.run("sync", "--space", "Marketing"), "only Marketing")
	assert.Contains(t, a.said("clickup_search", args{"query": "login"}), "covers only Marketing")
	assert.Contains(t, a.said("clickup_task_report", nil), "Read from ClickUp itself")
	u.fails(3, "sync", "--space", "404")
	assert.Contains(t, u.run("sync", "--all-spaces", "--full"), "the whole workspace")

	assert.Contains(t, u.run("sync", "--forget"), "Deleted")
	assert.Empty(t, u.mirrorFiles())
	assert.Contains(t, a.said("clickup_search", args{"query": "login"}), "Scanned")
}

func TestSyncRefusesFlagsThatItWouldIgnore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, flags := range []string{
		"--status --comments", "--forget --follow", "--status --forget", "--space Marketing --all-spaces", "--backend board",
		"--listen :0 --webhook-url http://localhost/", "--follow --listen :0", "--follow --listen :0 --webhook-url nowhere",
	} {
		u.fails(1, append([]string{"sync"}, strings.Fields(flags)...)...)
	}
	assert.Contains(t, u.with("HOME=").fails(1, "sync"), "XDG_CACHE_HOME")
	assert.Contains(t, u.fails(1, "mcp", "serve", "--toolset", "work", "--mirror"), "--toolset api")
	assert.Empty(t, u.mirrorFiles())
}

func TestReportsAndTextSearchesReadTheMirrorEvenInAnOutage(t *testing.T) {
	t.Parallel()
	u := withManyTasks(newUser(t), 250)
	commands := [][]string{
		{"task", "report", "--group-by", "list"}, {"task", "search", "--query", "login"},
		{"task", "list", "--list", clickuptest.SprintListID, "--query", "login"},
	}
	var live []string
	for _, command := range commands {
		live = append(live, u.run(command...))
	}
	u.run("sync")
	since := time.Now().Truncate(time.Millisecond).Format(time.RFC3339Nano)
	u.clickup.Do(clickuptest.Token, "PUT", "/v2/task/"+clickuptest.QueueTaskID, `{"priority":4}`)
	u.ageMirror()
	changes := u.rows("task", "changes", "--since", since)
	require.NotEmpty(t, changes)
	assert.Equal(t, "priority: urgent -> low", changes[0]["changed"])
	for i, command := range commands {
		assert.Zero(t, u.requestsOf(func() { assert.Equal(t, live[i], u.run(command...)) }))
	}

	u.ageMirror()
	require.NoError(t, os.RemoveAll(filepath.Join(u.mirrorPath(), "..", "..", "..", "names")))
	u.clickup.Fail(clickuptest.Fault{Times: -1})
	for _, command := range append(commands, []string{"search", "login"}, []string{"task", "changes", "--since", "-1h"}) {
		got := u.try(command...)
		assert.Zero(t, got.code, got.stderr)
		assert.Contains(t, got.stderr, "It is stale")
	}
}

func TestDamageThatOnlyASearchMeetsIsMendedInThatCall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("sync")
	u.inMirror(`DROP TABLE words`)
	got := u.try("search", "-q", clickuptest.TaskCustomID)
	assert.Equal(t, clickuptest.TaskID+"\n", got.stdout)
	assert.Contains(t, got.stderr, "rebuilt")
}

// awaitMirror searches until the background sync has ended.
func (a *agent) awaitMirror() {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		said := a.said("clickup_search", args{"query": "login"})
		if strings.Contains(said, "From the mirror") && !strings.Contains(said, "partial") {
			return
		}
		require.True(a.t, time.Now().Before(deadline), said)
	}
}

func TestAServerBuildsItsMirrorInTheBackground(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	withWalrus(u)
	a := u.agent("--mirror")
	a.awaitMirror()
	assert.Len(t, a.rows("clickup_search", args{"query": "walrus"}), 2)
	assert.Equal(t, "task", u.agent("--exclude-groups", "doc").row("clickup_search", args{"query": "walrus"})["kind"])
}

func TestOverHTTPACallerReachesOnlyTheirOwnMirror(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	withWalrus(u)
	u.run("sync", "--comments")
	walrus := args{"query": "walrus"}
	owner := u.token("owner")
	assert.Contains(t, u.serveHTTP().agent(owner).said("clickup_search", walrus), "Scanned", "without --mirror none is used")

	s := u.serveHTTP("--mirror")
	assert.Len(t, s.agent(owner).rows("clickup_search", walrus), 3)
	guest := s.agent(u.with("CLICKUP_TOKEN=" + clickuptest.GuestToken).token("guest"))
	guest.awaitMirror()
	assert.Empty(t, guest.rows("clickup_search", walrus))
	assert.Equal(t, clickuptest.TaskID, guest.row("clickup_search", args{"query": "login"})["id"])
	assert.Len(t, u.mirrorFiles(), 2)

	tasksOnly := s.agent(u.token("tasks", "--groups", "task"))
	assert.Equal(t, "task", tasksOnly.row("clickup_search", walrus)["kind"])
	assert.Contains(t, tasksOnly.fails("clickup_search", args{"query": "walrus", "kinds": "comment"}), "group comment")
	assert.Contains(t, s.agent(u.token("confined", "--lists", "Sprint 12")).refused("clickup_search"), "not allowed")
}

func TestFollowServesAWebhookAndRemovesItOnExit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	hooks := func() int { return len(u.stored("/v2/team/"+clickuptest.WorkspaceID+"/webhook", "webhooks").([]any)) }
	before := hooks()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())

	var output transcript
	process := u.process()
	process.Stdout, process.Stderr = &output, &output
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	exit := make(chan int, 1)
	go func() {
		exit <- cli.Run(ctx, process, []string{"sync", "--follow", "--webhook-url", "http://" + free.Addr().String() + "/hook", "--listen", free.Addr().String()})
	}()
	require.Contains(t, output.await(t, `Following until|Error: .*`)[0], "Following")
	assert.Equal(t, before+1, hooks())

	u.clickup.Do(clickuptest.Token, "DELETE", "/v2/task/"+clickuptest.TaskID, "") // which no poll shows
	require.Eventually(t, func() bool { return u.try("search", "-q", clickuptest.TaskID).stdout == "" }, time.Minute, 20*time.Millisecond)
	interrupt()
	assert.Zero(t, <-exit, output.String())
	assert.Equal(t, before, hooks())
}

func TestFindToolsFindsSearch(t *testing.T) {
	t.Parallel()
	assert.Empty(t, missedRequests(t, "requests-search.txt", 6))
}

package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// The tests in this file check that a write lands where it was aimed, and means what was said.

func TestAWriteSaysTheFullNameThatItUsed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fails(3, "task", "create", "--list", "Sprint 1", "--name", "No")
	u.fails(3, "work", "create-task", "--list", "Sprint 1", "--title", "No")
	require.Empty(t, u.writes())

	for _, command := range [][]string{{"task", "create", "--name", "Job"}, {"work", "create-task", "--title", "Job"}} {
		said := u.try(append(command, "--list", "Sprint", "--assignee", "Sam", "--custom-field", "Sever=Crit", "--priority", "medium")...).stderr
		for _, full := range []string{"Engineering/Sprint 12", "Sam Chen", "Severity", "Critical"} {
			assert.Contains(t, said, full, command)
		}
		assert.Empty(t, u.try(append(command, "--list", "sprint 12")...).stderr, command)
	}
	assert.Contains(t, u.try("field", "set", "Customers", "ENG-1", "--value", "3").stderr, "Customers affected")
	assert.NotContains(t, u.try("task", "list", "--list", "Sprint").stderr, "Took")
}

func TestAFieldGivenTwiceIsCollectedOrRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Owners", Type: "users"})
	for _, command := range [][]string{
		{"task", "create", "--list", "Sprint 12", "--name", "Job"}, {"task", "update", "ENG-3"},
		{"work", "create-task", "--list", "Sprint 12", "--title", "Job"}, {"work", "update-task", "ENG-4"},
	} {
		u.clickup.ClearRequests()
		assert.Contains(t, u.fails(1, append(command, "--custom-field", "Severity=High", "--custom-field", "severity=Low")...), "given twice")
		require.Empty(t, u.writes())

		id := u.row(append(command, "--fields", "id", "--custom-field", "Components=API", "--custom-field", "Components=Web",
			"--custom-field", "Owners=me", "--custom-field", "Owners=Sam Chen")...)["id"]
		task, _ := u.clickup.Task(id)
		assert.Equal(t, []string{"API", "Web"}, task.Fields["Components"], command)
		assert.Len(t, task.Fields["Owners"], 2, command)
	}
}

func TestAFilterForTwoOptionsOfOneFieldIsRefused(t *testing.T) {
	t.Parallel()
	u, list := newUser(t), []string{"task", "list", "--list", "Sprint 12", "--custom-field"}
	assert.Contains(t, u.fails(1, append(list, "Severity=High", "--custom-field", "Severity=Critical")...), `"Severity ANY A,B"`)
	assert.Len(t, u.rows(append(list, "Severity ANY High,Critical")...), 2)
}

func TestAMoveNamesTheFieldsThatItHides(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	move := func(command ...string) string {
		id := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Job", Fields: map[string]any{"Severity": "Low"}})
		return u.try(append([]string{"task", command[0], id}, command[1:]...)...).stderr
	}
	assert.Contains(t, move("move", "--list", "Backlog"), `hidden: "Severity". `)
	assert.Contains(t, move("update", "--parent", clickuptest.QueueTaskID), `hidden: "Severity". `)
	assert.Empty(t, move("move", "--list", "Backlog", "--move-custom-fields"))
}

func TestDatesThatLookBackTakeTheLastWeekday(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TIMEZONE=UTC")
	weekday := time.Now().UTC().AddDate(0, 0, -2).Weekday().String()
	u.clickup.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "New"})
	assert.Equal(t, "New", u.row("task", "list", "--list", clickuptest.InfraListID, "--updated-after", weekday)["name"])

	id := u.row("time", "create", "--start", weekday, "--duration", "1.5h")["id"]
	assert.Contains(t, column(u.rows("time", "list", "--start-date", weekday, "--end-date", "this week"), "id"), id)
	assert.Contains(t, u.fails(1, "time", "create", "--start", "today", "--duration", "1.5"), `"1.5h"`)
}

func TestAppendsFromManyProcessesAllSurvive(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("work", "queue-status", "--list", "Agent queue")
	u.clickup.SetLatency(20 * time.Millisecond)
	var all sync.WaitGroup
	for i, command := range [][]string{{"task", "update", "ENG-1"}, {"task", "update", clickuptest.TaskID}, {"work", "update-task", "eng-1"}, {"work", "update-task", "ENG-1"}} {
		all.Go(func() { assert.Zero(t, u.try(append(command, "--append-description", fmt.Sprint("Note ", i))...).code) })
	}
	all.Wait()
	task, _ := u.clickup.Task(clickuptest.TaskID)
	for i := range 4 {
		assert.Contains(t, task.Description, fmt.Sprint("Note ", i))
	}
}

func TestAnyIDMayBeACustomOne(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for typed, custom := range map[string]string{"BUG-12": "BUG-12", "ops-12": "OPS-12", "PROJ123": "PROJ123"} {
		id := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Job", CustomID: custom})
		assert.Equal(t, id, u.row("task", "get", typed)["id"])
		assert.Equal(t, id, u.row("work", "get-task", typed, "--fields", "id")["id"])
	}
	assert.Regexp(t, `^Error: task BUG-99 was not found`, u.fails(3, "task", "get", "BUG-99"))
}

func TestAURLBringsItsWorkspace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const ws = clickuptest.WorkspaceID
	other := u.clickup.AddWorkspace("Other", clickuptest.UserID)
	page := "https://doc.clickup.com/" + ws + "/d/h/" + clickuptest.DocID + "/abc123/" + clickuptest.PageID
	for _, fallback := range []string{other.ID, ""} {
		u := u.with("CLICKUP_WORKSPACE=" + fallback)
		assert.Equal(t, clickuptest.PageID, u.row("doc", "page", page, page)["id"])
		assert.Equal(t, clickuptest.PageID, u.row("doc", "page", clickuptest.DocID, page)["id"])
		assert.NotEmpty(t, u.rows("view", "tasks", "https://sharing.clickup.com/"+ws+"/b/h/6-"+clickuptest.SprintListID+"-2/abc123"))
		assert.NotEmpty(t, u.rows("view", "tasks", "https://app.clickup.com/"+ws+"/v/l/t/"+ws))
	}
	assert.Contains(t, u.run("work", "get-wiki-page", page), clickuptest.PageID)

	made := u.with("CLICKUP_WORKSPACE="+other.ID).row("doc", "create", "--name", page)
	status, _ := u.clickup.Do(clickuptest.Token, http.MethodGet, "/v3/workspaces/"+other.ID+"/docs/"+made["id"], "")
	assert.Equal(t, http.StatusOK, status, "a URL in text chooses no workspace")
}

func TestDeletingADocPage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	page := "/v3/workspaces/" + clickuptest.WorkspaceID + "/docs/" + clickuptest.DocID + "/pages/"
	id := u.row("doc", "add-page", clickuptest.DocID, "--name", "Old plans")["id"]
	assert.Contains(t, u.agent().fails("clickup_doc_delete_page", args{"doc_id": clickuptest.DocID, "page_id": "Old"}), "must be whole")
	u.run("doc", "delete-page", clickuptest.DocID, "Old plans")
	u.gone(page + id)
	u.agent().message("clickup_doc_delete_page", args{"doc_id": clickuptest.DocID, "page_id": clickuptest.PageID})
	u.gone(page + clickuptest.PageID)
}

func TestNoWriteTakesAnEmptyReplyForItsResult(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	a, creates := s.agent("--toolset", "api,work"), 0
	for name, listed := range s.listedByName("--toolset", "api,work") {
		if listed.Annotations.ReadOnlyHint {
			continue
		}
		call, works := s.workingCall(a, name, decode[argumentSchema](t, string(listed.InputSchema)))
		s.reset(name)
		for _, method := range []string{http.MethodPost, http.MethodPut} {
			s.clickup.Fail(clickuptest.Fault{Method: method, Times: -1, Status: http.StatusOK, Body: "{}"})
		}
		got := a.try(name, call)
		assert.NotContains(t, got.text, `"id":"-"`, name)
		// ClickUp's own answer to a new tag is {}.
		if works && strings.HasSuffix(name, "_create") && name != "clickup_tag_create" {
			creates++
			assert.Contains(t, got.text, "the outcome is unknown", name)
		}
	}
	assert.Greater(t, creates, 10)
}

func TestARenameThatClickUpIgnoresFails(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPut, Times: -1, Status: http.StatusOK, Body: "{}"})
	assert.Contains(t, u.fails(1, "doc", "edit-page", clickuptest.DocID, clickuptest.PageID, "--name", "Fresh"), "ignored")
	assert.Contains(t, u.fails(1, "work", "update-wiki-page", "Onboarding", "--title", "Fresh"), "ignored")
}

func TestABoardWriteSaysTheFullNameThatItUsed(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_BACKEND=board")
	u.run("board", "member", "add", "Sam Chen")
	assert.Contains(t, u.try("board", "state", "add", "--list", "Agent", "Review", "--category", "in_progress").stderr, `"Agent queue"`)
	assert.Contains(t, u.try("--as", "Sam", "work", "create-task", "--list", "AQ", "--title", "Job").stderr, "Sam Chen")
	assert.Contains(t, u.try("token", "create", "--name", "sam", "--as", "@Sam", "-q").stderr, "Sam Chen")
}

func TestACommandsErrorDoesNotRepeatALongInput(t *testing.T) {
	t.Parallel()
	u, long := newUser(t), strings.Repeat("z", 5000)
	for _, line := range [][]string{{"task", "get", long}, {"task", long}, {"task", "get", "--" + long}, {"--output", "json", "task", "get", long}} {
		got := u.try(line...)
		assert.NotZero(t, got.code)
		assert.LessOrEqual(t, strings.Count(got.stderr, "zzzz")*4, 200, got.stderr)
	}
}

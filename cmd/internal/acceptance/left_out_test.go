package acceptance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// said returns all the notes of a call that must succeed.
func (a *agent) said(name string, arguments args) string {
	a.t.Helper()
	got := a.try(name, arguments)
	require.False(a.t, got.isError, "%s: %s", name, got.text)
	return strings.Join(got.notes, "\n")
}

func TestATaskListingNamesWhatItLeftOutAndHowToGetIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	added := u.clickup.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Borrowed"})
	u.run("list", "add-task", clickuptest.SprintListID, added)
	hidden := []string{clickuptest.ClosedTaskID, clickuptest.SubtaskID, added}

	for name, place := range map[string]string{"clickup_task_list": "list_id", "clickup_task_search": "list_ids"} {
		call := args{place: "Sprint 12"}
		for _, id := range hidden {
			assert.NotContains(t, a.call(name, call), id, name)
		}
		assert.Contains(t, a.said(name, call),
			"Left out: closed tasks (include_closed: true); subtasks (subtasks: true); tasks added from other lists (include_timl: true); archived tasks")

		call["include_closed"], call["subtasks"], call["include_timl"] = true, true, true
		assert.Subset(t, column(a.rows(name, call), "id"), hidden, name)
		assert.Empty(t, a.said(name, call), name)
	}
	assert.Equal(t, "Left out: closed tasks (--include-closed); subtasks (--subtasks); archived tasks and lists (`task list` with --archived).\n",
		u.try("task", "search", "--all").stderr)
}

func TestEveryOtherListingNamesWhatItLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, c := range []struct {
		tool      string
		arguments args
		want      string
		whole     args // the arguments with which that part of the note goes
	}{
		{"clickup_space_list", args{}, "archived spaces (archived: true", args{"archived": true}},
		{"clickup_folder_list", args{"space_id": "Engineering"}, "archived folders", args{"archived": true}},
		{"clickup_list_list", args{"space_id": "Engineering"}, "lists in folders (folder_id, or clickup_workspace_tree for all); archived lists", nil},
		{"clickup_doc_list", args{}, "archived docs", args{"archived": true}},
		{"clickup_goal_list", args{}, "completed goals (include_completed: true)", args{"include_completed": true}},
		{"clickup_chat_channel_list", args{}, "closed DMs (include_closed: true)", args{"include_closed": true}},
		{"clickup_chat_message_list", args{"channel_id": "general"}, "replies (clickup_chat_reply_list)", nil},
		{"clickup_comment_list", args{"task_id": "ENG-1"}, "the replies (include_replies: true)", args{"include_replies": true}},
		{"clickup_template_list", args{}, `templates for lists (kind: "list")`, args{"kind": "task"}},
		{"clickup_view_list", args{}, "the views of the places inside it", args{"list_id": "Sprint 12"}},
		{"clickup_view_tasks", args{"view_id": clickuptest.ViewID, "fields": "description"}, "ClickUp leaves description out", args{"fields": "name"}},
		{"clickup_task_search", args{"fields": "checklists"}, "ClickUp leaves checklists out", args{"fields": "name"}},
		{"clickup_field_list", args{"space_id": "Engineering"}, "fields defined at other levels", nil},
		{"clickup_member_list", args{"list_id": "Sprint 12"}, "access through a group", nil},
		{"clickup_webhook_list", args{}, "other people's webhooks", nil},
		{"clickup_time_list", args{}, `other people's time (assignee: "all"); all but 30 days (start_date)`, args{"assignee": "all"}},
	} {
		assert.Contains(t, a.said(c.tool, c.arguments), c.want, c.tool)
		for name, value := range c.whole {
			c.arguments[name] = value
			assert.NotContains(t, a.said(c.tool, c.arguments), c.want, c.tool)
		}
	}
	assert.Empty(t, a.said("clickup_comment_list", args{"task_id": "ENG-4"}), "it has no replies to leave out")
}

func TestAPageOf99IsNotTheEnd(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.SetFeature(clickuptest.FullPages, false)
	u.clickup.AddTasks(clickuptest.InfraListID, slices.Repeat([]clickuptest.Task{{Name: "Hay"}}, 210)...)
	assert.Len(t, u.rows("task", "search", "--list", "Infrastructure", "--all"), 210)
	assert.Contains(t, u.try("task", "search", "--list", "Infrastructure").stderr, "More remains after these 99")
}

func TestADeletedOrArchivedListDoesNotLookLive(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("list", "delete", clickuptest.InfraListID)
	for _, command := range [][]string{{"list", "get"}, {"task", "list", "--list"}, {"task", "search", "--list"}, {"task", "report", "--list"}} {
		u.fails(3, append(command, clickuptest.InfraListID)...)
	}
}

func TestAGroupIsAnAssigneeLikeAnyOther(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	made := a.row("clickup_task_create", args{"list_id": "Infrastructure", "name": "Patch", "assignees": []string{"Sam", "backend"}})
	id := made["id"]
	assert.Equal(t, "Sam Chen, Backend", made["assignees"])
	assert.Equal(t, []string{"Backend"}, u.task(id).Groups)

	assert.Equal(t, "Backend", u.row("task", "update", id, "--rem-assignee", "Sam")["assignees"])
	assert.Equal(t, "Backend", u.row("task", "get", id)["assignees"])
	assert.Equal(t, id, u.row("task", "search", "--assignee", "Backend")["id"])
	assert.ElementsMatch(t, append(column(u.rows("task", "search", "--assignee", "Priya"), "id"), id),
		column(u.rows("task", "search", "--assignee", "Priya", "--assignee", "Backend"), "id"))
	assert.Empty(t, u.rows("task", "list", "--list", "Infrastructure", "--unassigned"))

	assert.Equal(t, "-", a.row("clickup_task_update", args{"task_id": id, "rem_assignees": "Backend"})["assignees"])
	assert.Equal(t, "Backend", u.row("task", "update", id, "--add-assignee", "@Backend")["assignees"])
	assert.Contains(t, u.fails(3, "task", "update", id, "--add-assignee", "Frontend"), "Frontend")
}

func TestRelatedTasksAreNamedWithTheirStatus(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	id := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Ship", DependsOn: []string{clickuptest.DoneTaskID, clickuptest.OverdueTaskID}})
	assert.Equal(t, "ENG-5 [done] Write the migration guide (86a000005)\nENG-4 [to do] Rotate the staging credentials (86a000004)", u.row("task", "get", id)["waits_on"])

	guest := u.with("CLICKUP_TOKEN=" + u.clickup.AddGuest("Vic", "vic@example.com", id).Token)
	assert.Contains(t, guest.row("task", "get", id)["waits_on"], "86a000005 (deleted, or not visible to you)")
	assert.Equal(t, "1", u.row("task", "get", "ENG-1")["subtask_count"])
}

func TestACommentKeepsItsTable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const table = `{"comment":[{"type":"table-embed","table-embed":{"rows":[{"insert":{"id":"a"}},{"insert":{"id":"b"}}],"columns":[{"insert":{"id":"c"}}],
		"cells":{"1:1":{"content":[{"insert":"Region"}]},"2:1":{"content":[{"insert":"Europe"}]}}}}]}`
	status, reply := u.clickup.Do(clickuptest.Token, http.MethodPost, "/v2/task/"+clickuptest.OverdueTaskID+"/comment", table)
	require.Equal(t, http.StatusOK, status, "%s", reply)
	for _, text := range []string{
		u.row("comment", "list", "--task", "ENG-4")["comment_text"],
		u.row("task", "get", "ENG-4", "--comments")["comments"],
		u.row("task", "changes", "--since", "-1h")["comments"],
		u.run("work", "get-task", "ENG-4"),
	} {
		assert.Contains(t, text, "| Europe |")
	}
}

func TestDurationsAreShownInWordsBesideTheirMilliseconds(t *testing.T) {
	t.Parallel()
	began := time.Now().Add(-90*time.Minute - time.Second)
	u := newUser(t, clickuptest.WithClock(func() time.Time { return began }))
	logged := u.row("time", "get", clickuptest.TimeEntryID)
	assert.Equal(t, []string{"5400000", "1 h 30 m", ""}, []string{logged["duration"], logged["time"], logged["running"]})

	u.run("time", "start")
	running := u.agent().row("clickup_time_current", args{})
	assert.Equal(t, []string{"5400000", "1 h 30 m", "true"}, []string{running["duration"], running["time"], running["running"]})
	assert.NotContains(t, u.run("time", "current"), fmt.Sprint(-began.UnixMilli()))
}

func TestTheWorkToolsAssignGroupsAndNameWhatTheyLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	key := u.row("work", "create-task", "--list", "Sprint 12", "--title", "Patch", "--assignee", "Backend")["key"]
	assert.Equal(t, "Backend", u.row("task", "get", key)["assignees"])
	u.run("work", "update-task", key, "--remove-assignee", "Backend", "--add-assignee", "Sam")
	assert.Equal(t, "Sam Chen", u.row("task", "get", key)["assignees"])
	assert.Contains(t, u.try("work", "update-task", key, "--add-assignee", "Frontend").stderr, "Priya Patel")

	a := u.agent("--toolset", "work")
	assert.Equal(t, "Left out: finished tasks (include_done: true).", a.said("list_tasks", args{"list": "Sprint 12"}))
	assert.Empty(t, a.said("list_tasks", args{"list": "Sprint 12", "include_done": true}))
}

func TestAGroupsWholeNameOutranksAPartOfAPersons(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.AddMember("Backend Bot", "bot@example.com")
	assignees := func(key string) string { return u.row("task", "get", key)["assignees"] }
	create := func(assignee string) string {
		return u.row("work", "create-task", "--list", "Sprint 12", "--title", "Patch", "--assignee", assignee, "--fields", "id")["id"]
	}
	groups, bots := create("backend"), create("Backe")
	assert.Equal(t, []string{"Backend", "Backend Bot"}, []string{assignees(groups), assignees(bots)})
	assert.Equal(t, groups, u.row("work", "list-tasks", "--assignee", "Backend", "--fields", "id")["id"])

	u.run("work", "update-task", bots, "--remove-assignee", "Backend")
	u.run("work", "update-tasks", groups, bots, "--remove-assignee", "Backend")
	assert.Equal(t, []string{"-", "Backend Bot"}, []string{assignees(groups), assignees(bots)})
}

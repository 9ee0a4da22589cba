package acceptance

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// task is a task as the fake holds it.
func (u *user) task(id string) clickuptest.Task {
	u.t.Helper()
	task, ok := u.clickup.Task(id)
	require.True(u.t, ok, "task %s does not exist", id)
	return task
}

// requestsOf returns how many requests a job takes.
func (u *user) requestsOf(job func()) int {
	u.clickup.ClearRequests()
	job()
	return len(u.clickup.Requests())
}

func TestTaskGetShowsWhatIsSet(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	got := a.row("clickup_task_get", args{"task_id": "ENG-1", "include_subtasks": true})
	item := u.stored("/v2/task/"+clickuptest.TaskID, "checklists.0.items.0.id").(string)
	for key, want := range map[string]string{
		"id": clickuptest.TaskID, "custom_id": "ENG-1", "status": "in progress", "priority": "urgent", "assignees": clickuptest.UserName,
		"type": "Bug", "list": "Sprint 12", "tags": "auth, backend", "estimate": "4 h",
		"blocks":        "ENG-3 [to do] Release version 2.4 (" + clickuptest.BlockedTaskID + ")",
		"custom_fields": "Severity: Critical\nCustomers affected: 42\nComponents: API, Web",
		"subtasks":      "ENG-2 [to do] Add a regression test for session refresh (" + clickuptest.SubtaskID + ")",
		"attachments":   "login-error.png", "description": u.task(clickuptest.TaskID).Description,
	} {
		assert.Equal(t, want, got[key], key)
	}
	assert.Contains(t, got["checklists"], "[x] Reproduce on staging ("+item+")")
	assert.Equal(t, got, u.row("task", "get", "ENG-1", "--subtasks"))

	bare := a.row("clickup_task_get", args{"task_id": clickuptest.BlockedTaskID})
	assert.Equal(t, "ENG-1 [in progress] Fix login timeout with SSO (86a000001)", bare["waits_on"])
	for _, unset := range []string{"tags", "estimate", "custom_fields", "checklists", "blocks", "archived", "due_time", "points"} {
		assert.NotContains(t, bare, unset)
	}

	apart := u.row("task", "get", clickuptest.TaskID, "--markdown")
	assert.Contains(t, apart["markdown_description"], "(https://example.com/incidents/42)")
	assert.NotContains(t, apart["description"], "**")
	assert.Equal(t, record{"custom_fields.Severity": "Critical"}, a.row("clickup_task_get", args{"task_id": "ENG-1", "fields": "custom_fields.Severity"}))
}

func TestACustomIDThatLooksLikeABranchCanBeForced(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	id := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Odd", CustomID: "BUG-7"})
	assert.Equal(t, id, u.row("task", "get", "BUG-7", "--custom-task-id")["id"])
}

func TestTaskDelete(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.agent().message("clickup_task_delete", args{"task_id": "ENG-1"})
	u.gone("/v2/task/" + clickuptest.TaskID)
	u.with("CLICKUP_TASK_ID="+clickuptest.DoneTaskID).run("task", "delete")
	u.gone("/v2/task/" + clickuptest.DoneTaskID)
	assert.Contains(t, u.fails(1, "task", "delete"), "<ID>")
}

func TestTaskMove(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	assert.Contains(t, a.fails("clickup_task_move", args{"task_id": "ENG-1", "list_id": "Campaigns"}), "to do, complete")
	assert.Contains(t, a.fails("clickup_task_move", args{"task_id": "ENG-1", "list_id": "Sprint 12"}), "already in")
	assert.Empty(t, u.writes())

	a.message("clickup_task_move", args{"task_id": "ENG-1", "list_id": "Campaigns", "status": "Complete", "move_custom_fields": true})
	moved := u.task(clickuptest.TaskID)
	assert.Equal(t, []any{clickuptest.CampaignsListID, "complete", "Critical"}, []any{moved.ListID, moved.Status, moved.Fields["Severity"]})

	u.run("task", "move", "--list", "Platform/Backlog", "CU-"+clickuptest.DoneTaskID)
	moved = u.task(clickuptest.DoneTaskID)
	assert.Equal(t, []string{clickuptest.BacklogListID, "done"}, []string{moved.ListID, moved.Status})
}

func TestTaskMerge(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.agent().message("clickup_task_merge", args{"task_id": "ENG-1", "source_task_ids": []string{"ENG-4"}})
	u.run("task", "merge", "ENG-1", "--source", clickuptest.DoneTaskID)
	u.gone("/v2/task/" + clickuptest.OverdueTaskID)
	u.gone("/v2/task/" + clickuptest.DoneTaskID)
	assert.Subset(t, u.task(clickuptest.TaskID).Tags, []string{"security", "docs"})
	assert.Contains(t, u.fails(1, "task", "merge", "ENG-1", "--source", clickuptest.TaskID), "other than the one that stays")
}

func TestTaskTags(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a, current := u.agent(), u.with("CLICKUP_TASK_ID=ENG-1")
	a.message("clickup_task_add_tag", args{"task_id": "ENG-1", "tag_name": "A/B test"})
	u.run("task", "add-tag", "ENG-1", "DOCS")
	current.run("task", "add-tag", "back")
	assert.ElementsMatch(t, []string{"auth", "backend", "a/b test", "docs", "back"}, u.task(clickuptest.TaskID).Tags)

	a.message("clickup_task_remove_tag", args{"task_id": "ENG-1", "tag_name": "a/b test"})
	u.with("CLICKUP_TASK_ID=ENG-4").run("task", "remove-tag", "ENG-1", "Auth")
	current.run("task", "remove-tag", "back")
	assert.Contains(t, current.fails(1, "task", "remove-tag", "back"), "backend, docs")
	assert.Equal(t, []string{"backend", "docs"}, u.task(clickuptest.TaskID).Tags)
}

func TestTaskDependencies(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const waiter = clickuptest.OverdueTaskID
	a.message("clickup_task_add_dep", args{"task_id": "ENG-4", "depends_on": "ENG-1"})
	u.run("task", "add-dep", "ENG-5", "--dependency-of", waiter)
	assert.Equal(t, []string{clickuptest.TaskID, clickuptest.DoneTaskID}, u.task(waiter).DependsOn)

	assert.Contains(t, a.fails("clickup_task_remove_dep", args{"task_id": waiter, "dependency_of": "ENG-1"}), "does not block")
	assert.Contains(t, a.fails("clickup_task_add_dep", args{"task_id": waiter}), "depends_on or dependency_of")
	a.message("clickup_task_remove_dep", args{"task_id": "ENG-1", "dependency_of": "ENG-4"})
	assert.Equal(t, []string{clickuptest.DoneTaskID}, u.task(waiter).DependsOn)
	u.with("CLICKUP_TASK_ID="+waiter).run("task", "remove-dep", "--depends-on", "ENG-5")
	assert.Empty(t, u.task(waiter).DependsOn)
}

func TestTaskLinks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	assert.Contains(t, a.message("clickup_task_link", args{"task_id": "ENG-1", "links_to": clickuptest.DoneTaskID})["data"], clickuptest.DoneTaskID)
	u.run("task", "link", "ENG-4", "ENG-1")
	assert.Len(t, u.stored("/v2/task/"+clickuptest.TaskID, "linked_tasks"), 2)
	assert.Equal(t, "ENG-5 [done] Write the migration guide (86a000005)\nENG-4 [to do] Rotate the staging credentials (86a000004)", u.row("task", "get", "ENG-1")["links"])

	a.message("clickup_task_unlink", args{"task_id": "ENG-1", "links_to": "ENG-4"})
	u.run("task", "unlink", clickuptest.DoneTaskID, "ENG-1")
	assert.Empty(t, u.stored("/v2/task/"+clickuptest.TaskID, "linked_tasks"))
	assert.Contains(t, u.fails(1, "task", "unlink", "ENG-1", "ENG-4"), "not linked")
}

func TestTaskTimeInStatus(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	single := decode[clickup.TimeInStatus](t, a.call("clickup_task_time_in_status", args{"task_id": "ENG-1"}))
	assert.Equal(t, "in progress", single.Current.Name)
	bulk := decode[map[string]struct {
		Current struct{ Status string } `json:"current_status"`
	}](t, a.call("clickup_task_time_in_status", args{"task_ids": []string{"ENG-1", clickuptest.DoneTaskID}}))
	assert.Equal(t, []string{"in progress", "done"}, []string{bulk["ENG-1"].Current.Status, bulk[clickuptest.DoneTaskID].Current.Status})

	row := u.with("CLICKUP_TASK_ID=ENG-1").row("task", "time-in-status")
	assert.Equal(t, []string{"ENG-1", "in progress", "true"}, []string{row["task_id"], row["status"], row["current"]})
	assert.Regexp(t, `^23\d h`, row["time"], "the sample task is nearly ten days old")
	assert.Equal(t, []string{"in progress", "done"}, column(u.rows("task", "time-in-status", "ENG-1", "ENG-5"), "status"))
	assert.Equal(t, 2, u.clickup.Count(http.MethodGet, "/v2/task/bulk_time_in_status/task_ids"))
	assert.Contains(t, decode[map[string]any](t, u.run("--output", "json", "task", "time-in-status", "ENG-1")), "status_history")
}

func TestTaskEstimates(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	estimateIs := func(want time.Duration) {
		t.Helper()
		assert.Equal(t, want, u.task(clickuptest.TaskID).Estimate)
	}
	a.message("clickup_task_set_estimate", args{"task_id": "ENG-1", "time_estimate": 60000})
	estimateIs(time.Minute)
	assert.Equal(t, "1 h 30 m", u.row("task", "set-estimate", "--id", "ENG-1", "--time", "1h 30m")["estimate"])
	estimateIs(90 * time.Minute)

	a.message("clickup_task_replace_estimates", args{"task_id": "ENG-1", "estimates": []args{
		{"assignee": clickuptest.UserID, "time": 3600000}, {"assignee": "unassigned", "time": "2h"},
	}})
	estimateIs(3 * time.Hour)
	a.message("clickup_task_set_estimate", args{"task_id": "ENG-1", "user_id": clickuptest.UserID, "time_estimate": "2h"})
	estimateIs(4 * time.Hour)
	assert.Equal(t, "5 h", u.row("task", "set-estimate", "--id", "ENG-1", "--assignee", "me", "--time", "3h")["estimate"])

	u.run("task", "replace-estimates", "--id", "ENG-1", "--estimate", "me:1:30", "--estimate", "unassigned:1800000")
	estimateIs(2 * time.Hour)
	u.run("task", "replace-estimates", "--id", "ENG-1", "--estimate", "me:9h", "--body", `[{"assignee": 81000001, "time": 60000}]`)
	estimateIs(time.Minute)
	assert.Contains(t, u.fails(1, "task", "replace-estimates", "--id", "ENG-1"), "at least one estimate")
	assert.Contains(t, u.fails(1, "task", "replace-estimates", "--id", "ENG-1", "--body", `[{"user_id": 1, "time": 1}]`), "needs an assignee")
	estimateIs(time.Minute)
}

package acceptance

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/pagination"
)

func TestMyOverdueTasksAreOneCall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	mine := []int64{clickuptest.UserID}
	late := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Late subtask", Parent: clickuptest.TaskID, Assignees: mine, Due: time.Now().Add(-time.Hour).Truncate(time.Minute).Add(time.Second)})
	want := []string{late, clickuptest.OverdueTaskID, clickuptest.TaskID}
	for _, job := range []func() []record{
		func() []record {
			return a.rows("clickup_task_list", args{"list_id": "Sprint 12", "assignees": "me", "overdue": true})
		},
		func() []record { return u.rows("task", "list", "--list", "sprint 12", "--assignee", "me", "--overdue") },
		func() []record {
			return a.rows("clickup_task_search", args{"list_ids": "Sprint 12", "assignees": "me", "overdue": true})
		},
	} {
		assert.Equal(t, want, column(job(), "id"))
		assert.Equal(t, 1, u.requestsOf(func() { job() }), "with a warm cache")
	}
}

func TestTaskFilters(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, c := range []struct {
		filter args
		flags  []string
		want   string
	}{
		{args{"statuses": []string{"In Progress"}}, []string{"--status", "In Progress"}, "9 1"},
		{args{"statuses": "closed"}, []string{"--status", "closed"}, "6"},
		{args{"tags": "BACKEND", "include_closed": true}, []string{"--tag", "BACKEND", "--include-closed"}, "7 6 1"},
		{args{"assignees": []int{clickuptest.MemberID}, "subtasks": true}, []string{"--assignee", "sam@example.com", "--subtasks"}, "10 8 7 2"},
		{args{"custom_items": "bug", "reverse": true}, []string{"--type", "bug", "--reverse"}, "1 8 12"},
		{args{"custom_items": []int{clickuptest.MilestoneTypeID}}, []string{"--type", "1"}, "3"},
		{args{"custom_fields": []args{{"field_id": "severity", "value": "High"}}}, []string{"--custom-field", "Severity=High"}, "8"},
		{args{"custom_fields": []args{{"field_id": clickuptest.CustomersFieldID, "operator": ">", "value": 10}}}, []string{"--custom-field", "Customers affected > 10"}, "1"},
		{args{"custom_fields": "Components ANY Web,Mobile"}, []string{"--custom-field", "Components IS NOT NULL"}, "8 1"},
		{args{"due_date_gt": "+2d", "due_date_lt": "+5d", "order_by": "due_date"}, []string{"--due-after", "+2d", "--due-before", "+5d", "--order-by", "due_date"}, "9 7"},
		{args{"date_done_gt": "-30d"}, []string{"--done-after", "-30d"}, "5"},
		{args{"date_done_lt": "-30d"}, []string{"--done-before", "-30d"}, ""},
		{args{"date_created_gt": "-2d"}, []string{"--created-after", "-2d"}, ""},
		{args{"date_created_lt": "-30d"}, []string{"--created-before", "-30d"}, ""},
		{args{"date_updated_gt": "-2d"}, []string{"--updated-after", "-2d"}, ""},
		{args{"date_updated_lt": "-30d"}, []string{"--updated-before", "-30d"}, ""},
		{args{"query": "SESSION"}, []string{"--query", "session"}, "2 1"},
		{args{"query": "reports quote", "subtasks": false}, []string{"--query", "reports quote"}, "7"},
	} {
		numbers := func(rows []record) string {
			return strings.ReplaceAll(strings.Join(column(rows, "custom_id"), " "), "ENG-", "")
		}
		inList, inWorkspace := args{"list_id": clickuptest.SprintListID}, args{"list_ids": "Sprint 12"}
		maps.Copy(inList, c.filter)
		maps.Copy(inWorkspace, c.filter)
		assert.Equal(t, c.want, numbers(a.rows("clickup_task_list", inList)), "list %v", c.filter)
		assert.Equal(t, c.want, numbers(a.rows("clickup_task_search", inWorkspace)), "search %v", c.filter)
		assert.Equal(t, c.want, numbers(u.rows(append([]string{"task", "list", "--list", "Sprint 12", "--fields", "custom_id"}, c.flags...)...)), "%q", c.flags)
	}
}

func TestFiltersOfOneQueryAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const infra = clickuptest.InfraListID
	old := u.clickup.AddTask(infra, clickuptest.Task{Name: "Old", Archived: true, Description: "**Gone**"})
	assert.Equal(t, "**Gone**", a.row("clickup_task_list", args{"list_id": infra, "archived": true, "include_markdown_description": true})["markdown_description"])
	assert.Equal(t, old, u.row("task", "list", "--list", infra, "--archived")["id"])

	u.clickup.Do(clickuptest.Token, http.MethodPost, "/v2/list/"+infra+"/task/"+clickuptest.TaskID, "")
	assert.Empty(t, a.rows("clickup_task_list", args{"list_id": infra}))
	assert.Equal(t, clickuptest.TaskID, a.row("clickup_task_list", args{"list_id": infra, "include_timl": true})["id"])
	u.clickup.Do(clickuptest.Token, http.MethodPut, "/v2/task/"+clickuptest.OverdueTaskID, `{"watchers": {"add": [81000002], "rem": []}}`)
	assert.Equal(t, "ENG-4", a.row("clickup_task_list", args{"list_id": "Sprint 12", "watchers": "Sam"})["custom_id"])

	assert.Equal(t, clickuptest.SubtaskID, a.row("clickup_task_search", args{"parent": "ENG-1"})["id"])
	assert.Equal(t, "Plan the launch newsletter", u.row("task", "search", "--space", "Marketing")["name"])
	assert.Equal(t, []string{"Split the billing module", "Evaluate a search service"}, column(u.rows("task", "search", "--folder", "Platform"), "name"))
}

func TestAMisspeltFilterIsAnError(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for argument, c := range map[string][2]string{
		"statuses": {"in progres", "in progress"}, "assignees": {"Samm", "Sam Chen"}, "tags": {"back", "backend"},
		"custom_items": {"Bugg", "Bug"}, "custom_fields": {"Severity=Hihg", "High"}, "due_date_lt": {"none", "give a date"},
	} {
		assert.Contains(t, a.fails("clickup_task_list", args{"list_id": "Sprint 12", argument: c[0]}), c[1])
		assert.Contains(t, a.fails("clickup_task_search", args{argument: c[0]}), c[1])
	}
	assert.Contains(t, u.fails(1, "task", "search", "--custom-field", "Severity"), "NAME=VALUE")
	assert.Zero(t, u.clickup.Count(http.MethodGet, "/v2/*/*/task"))
}

func TestTasksArePaged(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	tasks := slices.Repeat([]clickuptest.Task{{Name: "Hay"}}, 130)
	tasks[0].Name = "Needle"
	ids := u.clickup.AddTasks(clickuptest.InfraListID, tasks...)
	slices.Reverse(ids)
	for name, scope := range map[string]string{"clickup_task_list": "list_id", "clickup_task_search": "list_ids"} {
		with := func(more args) args {
			more[scope] = clickuptest.InfraListID
			return more
		}
		bare := a.try(name, with(args{}))
		assert.Len(t, decode[[]record](t, bare.text), 100)
		assert.Contains(t, bare.notes[0], "More remains")

		last := a.envelope(name, with(args{"page": 1}))
		assert.Equal(t, pagination.Summary{Style: "page", Page: new(1), LastPage: new(true), Returned: 30}, last.Pagination)
		cut := a.envelope(name, with(args{"limit": 7}))
		assert.Equal(t, []any{true, 93}, []any{cut.Pagination.HasMore, cut.Pagination.Truncated})
		rest := a.envelope(name, with(args{"all": true, "resume": cut.Pagination.Resume}))
		assert.Equal(t, ids, column(append(cut.Items, rest.Items...), "id"))

		found := a.try(name, with(args{"query": "needle"}))
		assert.Equal(t, []string{ids[129]}, column(decode[[]record](t, found.text), "id"))
		assert.Contains(t, found.notes[0], "130 tasks")
		assert.Contains(t, a.try(name, with(args{"query": "needle", "all": false})).notes[0], "100 tasks; later pages were not searched")
	}
	assert.Equal(t, ids, strings.Fields(u.run("-q", "--all", "task", "search", "--list", "Infrastructure")))
	assert.Equal(t, ids[100:102], strings.Fields(u.run("-q", "task", "list", "--list", "Infrastructure", "--page", "1", "--limit", "2")))
}

func TestTwoListsOfOneNameAreBothNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	twin := u.clickup.AddList(clickuptest.MarketingSpaceID, "Sprint 12")
	for _, refusal := range []string{
		u.agent().fails("clickup_task_create", args{"list_id": "Sprint 12", "name": "Lost"}),
		u.fails(1, "task", "list", "--list", "Sprint 12"),
	} {
		assert.Contains(t, refusal, "Engineering/Sprint 12 (id "+clickuptest.SprintListID+")")
		assert.Contains(t, refusal, "Marketing/Sprint 12 (id "+twin+")")
	}
	assert.Empty(t, u.writes())
	assert.Equal(t, twin, u.task(u.row("task", "create", "--list", "Marketing/Sprint 12", "--name", "Found")["id"]).ListID)
}

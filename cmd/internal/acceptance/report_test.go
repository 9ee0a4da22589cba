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

// figures writes each row as its values under some keys.
func figures(rows []record, keys ...string) (lines []string) {
	for _, row := range rows {
		var values []string
		for _, key := range keys {
			values = append(values, row[key])
		}
		lines = append(lines, strings.Join(values, " | "))
	}
	return lines
}

func TestTheTaskReportDoesTheSums(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	u.run("task", "update", "ENG-7", "--points", "2.5")
	sprint := args{"list_ids": "Sprint 12"}
	assert.Equal(t, []string{
		"Alex Rivera | 4 | 3 | 2 | 0 | 12 h | 0",
		"Sam Chen | 4 | 4 | 1 | 0 | 14 h | 2.5",
		"Priya Patel | 2 | 2 | 0 | 1 | 0 m | 0",
		"(unassigned) | 2 | 2 | 0 | 0 | 0 m | 0",
		"(total) | 11 | 10 | 3 | 1 | 18 h | 2.5",
	}, figures(a.rows("clickup_task_report", sprint), "group", "count", "open", "overdue", "blocked", "estimate", "points"))
	for _, want := range []string{"closed tasks (include_closed: true)", "archived", "once in the total: 1 task", "With no estimate: 8 tasks"} {
		assert.Contains(t, a.said("clickup_task_report", sprint), want)
	}

	for by, want := range map[string][]string{
		"status":   {"to do | 7", "in progress | 2", "closed | 1", "done | 1", "review | 1"},
		"list":     {"Sprint 12 | 12"},
		"tag":      {"backend | 3", "frontend | 3", "auth | 1", "docs | 1", "security | 1", "(no tag) | 4"},
		"priority": {"urgent | 1", "high | 3", "normal | 4", "low | 1", "(no priority) | 3"},
		"type":     {"Task | 8", "Bug | 3", "Milestone | 1"},
	} {
		rows := u.rows("task", "report", "--list", "Sprint 12", "--include-closed", "--group-by", by)
		assert.Equal(t, append(want, "(total) | 12"), figures(rows, "group", "count"), by)
	}
}

func TestAReportThatStopsEarlySaysSo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.AddTasks(clickuptest.InfraListID, slices.Repeat([]clickuptest.Task{{Name: "Hay"}}, 250)...)
	report := []string{"task", "report", "--list", "Infrastructure"}
	assert.Equal(t, []string{"250", "250"}, column(u.rows(report...), "count"))
	assert.Contains(t, u.try(append(report, "--max-pages", "2")...).stderr, "Incomplete: only the latest 200 tasks were counted")
}

func TestListingsFilterByPriorityAssignmentAndBlockers(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Free by now", Priority: 3, Assignees: []int64{clickuptest.UserID}, DependsOn: []string{clickuptest.ClosedTaskID}})
	for _, c := range []struct {
		filter string
		value  any
		want   []string
	}{
		{"priority", "urgent", []string{"ENG-1"}},
		{"priority", []string{"low", "none"}, []string{"ENG-2", "ENG-11", "ENG-12"}},
		{"priority", 4, []string{"ENG-11"}},
		{"unassigned", true, []string{"ENG-11", "ENG-12"}},
		{"blocked", true, []string{"ENG-3"}},
	} {
		assert.ElementsMatch(t, c.want, column(a.rows("clickup_task_list", args{"list_id": "Sprint 12", c.filter: c.value}), "custom_id"), c.filter)
		assert.ElementsMatch(t, c.want, column(a.rows("clickup_task_search", args{"list_ids": "Sprint 12", c.filter: c.value}), "custom_id"), c.filter)
	}
	assert.Equal(t, clickuptest.BlockedTaskID, u.row("task", "search", "--blocked", "--priority", "high")["id"])
	assert.Contains(t, u.fails(1, "task", "search", "--unassigned", "--assignee", "me"), "give one of the two")
}

func TestTheTimeReportDoesTheSums(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	u.with("CLICKUP_TOKEN="+clickuptest.MemberToken).run("time", "create", "--task", "ENG-1", "--start", "-5h", "--duration", "2h 15m")
	u.run("time", "start")

	assert.Equal(t, []string{"Alex Rivera | 2 | 2 h", "(total) | 2 | 2 h"}, figures(a.rows("clickup_time_report", args{}), "group", "hours", "time"))
	assert.Contains(t, a.said("clickup_time_report", args{}), `other people's time (assignee: "all"); all but 30 days (start_date); any running timer`)
	for by, want := range map[string][]string{
		"person": {"Sam Chen | 2.25", "Alex Rivera | 2"},
		"task":   {"ENG-1 Fix login timeout with SSO | 3.75", "(no task) | 0.5"},
		"list":   {"Sprint 12 | 3.75", "(no list) | 0.5"},
	} {
		for _, token := range []string{clickuptest.Token, clickuptest.OAuthToken} {
			rows := u.with("CLICKUP_TOKEN="+token).rows("time", "report", "--assignee", "all", "--start-date", "-7d", "--end-date", "today", "--group-by", by)
			assert.Equal(t, append(want, "(total) | 4.25"), figures(rows, "group", "hours"), by)
		}
	}
	assert.Len(t, u.rows("time", "list", "--assignee", "all"), 3)
}

func TestTheTimeReportsDaysAreTheCallers(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TIMEZONE=Asia/Tokyo")
	for _, start := range []string{"2025-03-02T23:30", "2025-03-03T00:10", "2025-03-04T23:59", "2025-03-05T00:00"} {
		u.run("time", "create", "--start", start, "--duration", "30m")
	}
	rows := u.rows("time", "report", "--group-by", "day", "--start-date", "2025-03-03", "--end-date", "2025-03-04")
	assert.Equal(t, []string{"2025-03-03 | 0.5", "2025-03-04 | 0.5", "(total) | 1"}, figures(rows, "group", "hours"))
}

func TestAStandUpTakesOneCall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	u.run("task", "create", "--list", "Sprint 12", "--name", "Fresh")
	u.run("task", "update", "ENG-7", "--status", "closed")
	u.run("task", "update", "ENG-2", "--priority", "high")
	u.run("comment", "create", "--task", "ENG-1", "--text", "Found the cause.")
	u.run("comment", "reply", clickuptest.CommentID, "--text", "A new reply in an old thread.")

	rows := a.rows("clickup_task_changes", args{"since": "yesterday"})
	assert.ElementsMatch(t, []string{
		"Fresh | created", "Export reports as CSV | finished", "Add a regression test for session refresh | updated", "Fix login timeout with SSO | updated",
	}, figures(rows, "name", "change"))
	comments := strings.Join(column(rows, "comments"), "")
	assert.Regexp(t, `^Alex Rivera, .*: Found the cause\.\nAlex Rivera, .*: A new reply in an old thread\.$`, comments)
	assert.Contains(t, a.said("clickup_task_changes", args{"since": "yesterday"}), "deleted tasks")

	assert.Equal(t, "finished", u.row("task", "changes", "--since", "-1h", "--tag", "backend", "--assignee", "Sam")["change"])
	assert.Contains(t, u.fails(1, "task", "changes", "--since", "tomorrow"), "--since is in the future")
}

func TestChangesBoundTheRequestsForComments(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for i := range 45 {
		u.clickup.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: fmt.Sprint("Job ", i), Created: time.Now(), Comments: []string{"Started."}})
	}
	got := u.agent().try("clickup_task_changes", args{"since": "-1h"})
	require.False(t, got.isError, got.text)
	assert.Equal(t, 30, u.clickup.Count(http.MethodGet, "/v2/task/*/comment"))
	assert.Equal(t, []int{30, 15}, []int{strings.Count(got.text, "Started."), strings.Count(got.text, "(not read)")})
	assert.Contains(t, only(t, got.notes), "the comments of 15 tasks (raise comment_requests)")
	assert.Equal(t, 45, strings.Count(u.run("--output", "csv", "task", "changes", "--since", "-1h", "--comment-requests", "45"), "Started."))
}

func TestFindToolsKnowsTheReports(t *testing.T) {
	t.Parallel()
	assert.Empty(t, missedRequests(t, "requests-reports.txt", 21))
}

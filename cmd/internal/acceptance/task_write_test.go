package acceptance

import (
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestCreatingABugIsOneCall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, job := range []func() record{
		func() record {
			return a.row("clickup_task_create", args{
				"list_id": "Sprint 12", "name": "Crash", "type": "Bug", "assignees": []string{clickuptest.MemberEmail},
				"due_date": "friday", "time_estimate": "1h 30m", "custom_fields": args{"Severity": "high"},
			})
		},
		func() record {
			return u.row("task", "create", "--list", "Sprint 12", "--name", "Crash", "--type", "Bug", "--assignee", clickuptest.MemberEmail,
				"--due-date", "friday", "--estimate", "1h 30m", "--custom-field", "Severity=high")
		},
	} {
		made := u.task(job()["id"])
		assert.Equal(t,
			[]any{clickuptest.SprintListID, int64(clickuptest.BugTypeID), []int64{clickuptest.MemberID}, time.Friday, 90 * time.Minute, "High"},
			[]any{made.ListID, made.TypeID, made.Assignees, made.Due.UTC().Weekday(), made.Estimate, made.Fields["Severity"]})
		assert.Equal(t, 1, u.requestsOf(func() { job() }), "with a warm cache")
	}
}

func TestSettingAStatusByURLIsOneCall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.agent().row("clickup_task_update", args{"task_id": "https://app.clickup.com/t/" + clickuptest.TaskID, "status": "Review"})
	assert.Equal(t, "review", u.task(clickuptest.TaskID).Status)
	assert.Equal(t, "done", u.row("task", "update", "https://app.clickup.com/t/"+clickuptest.WorkspaceID+"/ENG-1", "--status", " DONE")["status"])
	assert.Equal(t, "done", u.task(clickuptest.TaskID).Status)
}

func TestTaskCreateSetsTheRest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("notes.md", "A [link](https://example.com)\n")
	const due = 1800000000000
	for _, row := range []record{
		u.agent().row("clickup_task_create", args{
			"list_id": clickuptest.SprintListID, "name": "Full", "description": "A [link](https://example.com)", "status": "Review", "priority": 2,
			"tags": []string{"Docs", "new"}, "due_date": due, "start_date": "2027-01-10", "parent": "ENG-1", "points": 3, "archived": true,
		}),
		u.row("task", "create", "--list", "Sprint 12", "--name", "Full", "--description", "@notes.md", "--status", "review", "--priority", "high",
			"--tag", "Docs", "--tag", "new", "--due-date", "2027-01-15T08:00:00Z", "--start-date", "2027-01-10", "--parent", "ENG-1", "--points", "3", "--archived"),
	} {
		made := u.task(row["id"])
		assert.Equal(t,
			[]any{"A [link](https://example.com)", "review", 2, []string{"docs", "new"}, int64(due), "2027-01-10", clickuptest.TaskID, true},
			[]any{made.Description, made.Status, made.Priority, made.Tags, made.Due.UnixMilli(), made.Start.UTC().Format(time.DateOnly), made.Parent, made.Archived})
		got := u.row("task", "get", made.ID)
		assert.Equal(t, []string{"3", "08:00", "true"}, []string{got["points"], got["due_time"], got["archived"]})
	}
}

func TestTagsThatACreateIgnoresAreAddedAfterIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.SetFeature(clickuptest.TagsOnCreate, false)
	create := []string{"task", "create", "--list", "Infrastructure", "--name", "Tagged", "--tag", "docs"}
	assert.Equal(t, []string{"docs"}, u.task(u.row(create...)["id"]).Tags)

	u.clickup.Fail(clickuptest.Fault{Path: "/v2/task/*/tag/*", Status: http.StatusBadRequest})
	refusal := u.fails(1, create...)
	assert.Contains(t, refusal, u.stored("/v2/list/"+clickuptest.InfraListID+"/task", "tasks.0.id"))
	assert.Contains(t, refusal, "Already applied: creating the task")
}

func TestTaskUpdateSetsAndClears(t *testing.T) {
	t.Parallel()
	const id = clickuptest.OverdueTaskID
	for name, update := range map[string][2]func(*user) record{
		"tool": {func(u *user) record {
			return u.agent().row("clickup_task_update", args{
				"task_id": "ENG-4", "name": "New", "priority": 4, "description": "**Bold**", "type": "bug", "add_assignees": []int{clickuptest.MemberID},
				"rem_assignees": "me", "add_tags": "docs", "rem_tags": "Security", "due_date": "2027-03-01", "start_date": "2027-02-01", "time_estimate": 60000,
				"points": 5, "parent": clickuptest.TaskID, "archived": true, "custom_fields": []args{{"name": "Components", "value": []string{"web"}}},
			})
		}, func(u *user) record {
			return u.agent().row("clickup_task_update", args{
				"task_id": id, "priority": "none", "clear": []string{"description"}, "type": "Task", "due_date": "none", "start_date": "", "time_estimate": 0,
				"archived": false, "custom_fields": args{"Components": nil},
			})
		}},
		"command": {func(u *user) record {
			return u.row("task", "update", "ENG-4", "--name", "New", "--priority", "4", "--description", "**Bold**", "--type", "bug", "--add-assignee", "Sam",
				"--rem-assignee", "me", "--add-tag", "docs", "--rem-tag", "Security", "--due-date", "2027-03-01", "--start-date", "2027-02-01", "--time-estimate", "60000",
				"--points", "5", "--parent", "ENG-1", "--archived", "--custom-field", "Components=web")
		}, func(u *user) record {
			return u.with("CLICKUP_TASK_ID="+id).row("task", "update", "--priority", "none", "--description", "", "--type", "Task", "--due-date", "none",
				"--start-date", "none", "--time-estimate", "none", "--archived=false", "--custom-field", "Components=")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			row, got := update[0](u), u.task(id)
			assert.Equal(t, []string{"docs", "Components: Web", "5", "2027-03-01", "2027-02-01"}, []string{row["tags"], row["custom_fields"], row["points"], row["due_date"], row["start_date"]})
			assert.Equal(t,
				[]any{"New", 4, "**Bold**", int64(clickuptest.BugTypeID), []int64{clickuptest.MemberID}, []string{"docs"}, time.Minute, clickuptest.TaskID, true, []string{"Web"}},
				[]any{got.Name, got.Priority, got.Description, got.TypeID, got.Assignees, got.Tags, got.Estimate, got.Parent, got.Archived, got.Fields["Components"]})

			update[1](u)
			got = u.task(id)
			for i, cleared := range []any{got.Priority, got.Description, got.TypeID, got.Due, got.Start, got.Estimate, got.Archived, got.Fields} {
				assert.Empty(t, cleared, i)
			}
			assert.Equal(t, "New", got.Name)
		})
	}
}

func TestAParentMayBeGivenInEitherStyle(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, pair := range [][3]string{
		{"ENG-4", "ENG-1", clickuptest.TaskID}, {"ENG-4", clickuptest.DoneTaskID, clickuptest.DoneTaskID}, {clickuptest.OverdueTaskID, "ENG-1", clickuptest.TaskID},
	} {
		u.run("task", "update", pair[0], "--parent", pair[1])
		assert.Equal(t, pair[2], u.task(clickuptest.OverdueTaskID).Parent)
	}
}

func TestAppendingKeepsLinksAndImages(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	before := u.task(clickuptest.TaskID).Description
	require.Contains(t, before, "![The error page]")
	u.agent().row("clickup_task_update", args{"task_id": "ENG-1", "append_description": "## Cause"})
	u.typing("A stale cookie.\n").run("task", "update", "ENG-1", "--append-description", "@-")
	assert.Equal(t, before+"\n\n## Cause\n\nA stale cookie.", u.task(clickuptest.TaskID).Description)
}

func TestABadNameChangesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, bad := range []args{
		{"status": "reviw"}, {"type": "Bugg"}, {"priority": "asap"}, {"due_date": "01/02/2027"}, {"time_estimate": "soon"}, {"parent": "ENG-999"},
		{"custom_fields": args{"Severty": "High"}}, {"custom_fields": args{"Customers affected": 1, "Severity": "Huge"}},
	} {
		create, update := args{"list_id": "Sprint 12", "name": "No", "tags": "new"}, args{"task_id": "ENG-1", "name": "No", "add_tags": "new"}
		maps.Copy(create, bad)
		maps.Copy(update, bad)
		a.fails("clickup_task_create", create)
		a.fails("clickup_task_update", update)
	}
	assert.Contains(t, u.fails(3, "task", "create", "--list", "Sprint 12", "--name", "No", "--assignee", "nobody"), "Sam Chen")
	assert.Contains(t, u.fails(3, "task", "update", "ENG-1", "--name", "No", "--rem-tag", "docs"), "auth, backend")
	assert.Contains(t, u.fails(1, "task", "update", "ENG-2", "--name", "No", "--parent", "none"), "cannot take a parent away")
	assert.Contains(t, u.fails(1, "task", "update", "ENG-1", "--name", " ", "--add-tag", "new"), "cannot be blank")
	assert.Contains(t, u.fails(1, "task", "update", "ENG-1"), "nothing to change")
	assert.Empty(t, u.writes())
}

func TestAFailedUpdateSaysWhatWasApplied(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.Fail(clickuptest.Fault{Path: "/v2/task/*/field/*", Status: http.StatusBadRequest})
	refusal := u.agent().fails("clickup_task_update", args{
		"task_id": "ENG-4", "name": "Half", "add_tags": "docs", "custom_fields": []string{"Severity=Low", "Components=Web"},
	})
	for _, part := range []string{
		clickuptest.OverdueTaskID, `setting the field "Severity" failed`,
		`Already applied: the update itself, adding the tag "docs"`, `Not tried: setting the field "Components"`,
	} {
		assert.Contains(t, refusal, part)
	}
	got := u.task(clickuptest.OverdueTaskID)
	assert.Equal(t, []any{"Half", []string{"security", "docs"}, 0}, []any{got.Name, got.Tags, len(got.Fields)})
}

func TestAnIgnoredChangeIsNoSuccess(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, c := range []struct {
		path, says string
		change     args
	}{
		{"/v2/task/*", "priority", args{"priority": "low"}},
		{"/v2/task/*/tag/*", "tags", args{"add_tags": "docs"}},
		{"/v2/task/*/field/*", "Severity", args{"custom_fields": "Severity=Low"}},
	} {
		method := map[bool]string{true: http.MethodPut, false: http.MethodPost}[c.says == "priority"]
		_, unchanged := u.clickup.Do(clickuptest.Token, http.MethodGet, "/v2/task/"+clickuptest.OverdueTaskID, "")
		u.clickup.Fail(clickuptest.Fault{Method: method, Path: c.path, Status: http.StatusOK, Body: string(unchanged)})
		c.change["task_id"] = clickuptest.OverdueTaskID
		assert.Contains(t, a.fails("clickup_task_update", c.change), "ignored the change to "+c.says)
	}
}

func TestADayStaysThatDay(t *testing.T) {
	t.Parallel()
	const honolulu, auckland = "Pacific/Honolulu", "Pacific/Auckland"
	for _, zones := range [][2]string{{honolulu, ""}, {auckland, ""}, {"America/New_York", ""}, {honolulu, auckland}, {auckland, honolulu}} {
		t.Run(zones[0]+" as "+zones[1], func(t *testing.T) {
			t.Parallel()
			zone, err := time.LoadLocation(zones[0])
			require.NoError(t, err)
			u := newUser(t, clickuptest.WithTimeZone(zone)).with("CLICKUP_TIMEZONE=" + zones[1])
			u.clickup.AddField(clickuptest.InfraListID, clickuptest.Field{Name: "Launch", Type: "date"})
			a := u.agent()
			// New York's clocks change on the first and the last of these days, and Auckland's on the two between.
			for _, day := range []string{"2027-03-14", "2027-04-04", "2027-09-26", "2027-11-07"} {
				id := a.row("clickup_task_create", args{"list_id": clickuptest.InfraListID, "name": day, "due_date": day, "custom_fields": args{"Launch": day}})["id"]
				u.run("task", "update", id, "--start-date", day)
				got := a.row("clickup_task_get", args{"task_id": id})
				assert.Equal(t, []string{day, day, "Launch: " + day, ""}, []string{got["due_date"], got["start_date"], got["custom_fields"], got["due_time"]})
				assert.Equal(t, day, u.task(id).Due.In(zone).Format(time.DateOnly), "as ClickUp shows it")
				assert.Equal(t, id, a.row("clickup_task_list", args{"list_id": clickuptest.InfraListID, "due_date_gt": day})["id"])
				assert.NotContains(t, a.call("clickup_task_list", args{"list_id": clickuptest.InfraListID, "due_date_lt": day}), id)
			}
		})
	}
}

package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const sampleTimeEntries = "/v2/team/" + clickuptest.WorkspaceID + "/time_entries"

func TestTimeEntryTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Subset(t, a.row("clickup_time_get", args{"timer_id": clickuptest.TimeEntryID}),
		record{"duration": "5400000", "description": "Tracing the timeout", "tags": "debugging", "user": clickuptest.UserName})

	made := a.row("clickup_time_create", args{"task_id": clickuptest.TaskCustomID, "start": "2024-03-01T09:30", "duration": "1h 30m", "description": "Pairing", "billable": true})
	id, path := made["id"], sampleTimeEntries+"/"+made["id"]
	require.Subset(t, made, record{"start": "2024-03-01 09:30", "duration": "5400000", "billable": "true"})
	require.Equal(t, clickuptest.TaskID, u.stored(path, "data.task.id"))

	require.Subset(t, a.row("clickup_time_update", args{"timer_id": id, "start": 1709290800000, "billable": false}),
		record{"start": "2024-03-01 11:00", "duration": "5400000", "billable": "false"})
	a.row("clickup_time_update", args{"timer_id": id, "duration": 60000, "clear": []string{"description"}})
	require.Subset(t, u.stored(path, "data"), args{"start": "1709290800000", "duration": "60000", "description": ""})
	require.Equal(t, u.stored(path+"/history", ""), decode[any](t, a.call("clickup_time_history", args{"timer_id": id})))

	a.message("clickup_time_delete", args{"timer_id": id})
	require.Nil(t, u.stored(path, "data"))
	require.Contains(t, a.fails("clickup_time_get", args{"timer_id": id}), "not found")
}

func TestTimeEntryCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TASK_ID=" + clickuptest.TaskCustomID)
	id := u.row("time", "create", "--start", "1709285400000", "--duration", "3600000", "--description", "Pairing", "--billable")["id"]
	path := sampleTimeEntries + "/" + id
	require.Equal(t, clickuptest.TaskID, u.stored(path, "data.task.id"))

	u.run("time", "update", id, "--end", "2024-03-01T11:30", "--billable", "false")
	require.Subset(t, u.row("time", "get", id), record{"start": "2024-03-01 09:30", "duration": "7200000", "billable": "false", "description": "Pairing"})
	require.Subset(t, u.row("time", "history", id), record{"field": "duration", "before": "3600000", "after": "7200000"})
	u.run("time", "update", id, "--start", "2024-03-01T08:00", "--description", "Review")
	require.Subset(t, u.stored(path, "data"), args{"start": "1709280000000", "duration": "7200000", "description": "Review"})
	require.Contains(t, u.fails(1, "time", "update", id, "--duration", "0"), "must be positive")

	u.run("time", "delete", id)
	u.fails(3, "time", "get", id)
}

func TestTimeListFilters(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	log := func(as *user, start string) string {
		return as.row("time", "create", "--start", start, "--duration", "5m", "--task", clickuptest.QueueTaskID)["id"]
	}
	early, late := log(u, "2024-03-01T00:10"), log(u, "2024-03-01T23:50")
	log(u, "2024-03-02T00:10")
	sams := log(u.with("CLICKUP_TOKEN="+clickuptest.MemberToken), "-1h")

	ids := func(filter args) []string { return column(a.rows("clickup_time_list", filter), "id") }
	require.Len(t, ids(nil), 2)
	require.Len(t, ids(args{"start_date": 0}), 5)
	require.Equal(t, []string{early, late}, ids(args{"start_date": "2024-03-01", "end_date": "2024-03-01"}), "a day is all of it")
	require.Equal(t, []string{early, late}, ids(args{"end_date": "2024-03-01"}))
	require.Equal(t, []string{clickuptest.TimeEntryID}, ids(args{"task_id": clickuptest.TaskCustomID}))
	require.Equal(t, []string{clickuptest.TimeEntryID}, ids(args{"list_id": "Sprint 12"}))
	require.Contains(t, a.fails("clickup_time_list", args{"start_date": "today", "end_date": "yesterday"}), "swap them")

	require.Equal(t, sams, u.row("time", "list", "--assignee", "sam")["id"])
	require.Equal(t, late, u.row("time", "list", "--start-date", "1709290800000", "--end-date", "1709337599000")["id"])
	require.Equal(t, []string{clickuptest.UserName, clickuptest.MemberName}, column(u.rows("time", "list", "--assignee", "me, 81000002", "--space", "Engineering"), "user"))
	require.Empty(t, u.rows("time", "list", "--folder", "Platform"))
	require.Equal(t, clickuptest.TimeEntryID, u.with("CLICKUP_TASK_ID="+clickuptest.TaskID).row("time", "list")["id"])
}

func TestTimers(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Equal(t, answer{text: "[]", notes: []string{"No timer is running."}}, a.try("clickup_time_current", nil))

	id := a.row("clickup_time_start", args{"task_id": clickuptest.TaskCustomID, "description": "Fixing", "billable": true})["id"]
	require.Subset(t, u.stored(sampleTimeEntries+"/current", "data"), args{"id": id, "description": "Fixing", "billable": true})
	require.Equal(t, id, u.row("time", "current")["id"])
	require.Equal(t, id, u.row("time", "stop")["id"])
	require.Empty(t, u.rows("time", "current"))

	id = u.row("time", "start", "--task", clickuptest.TaskCustomID)["id"]
	require.Equal(t, u.stored("/v2/task/"+clickuptest.TaskID, "name"), a.row("clickup_time_current", nil)["task"])
	stopped := a.row("clickup_time_stop", nil)
	require.Equal(t, id, stopped["id"])
	require.Regexp(t, `^\d{4}-\d\d-\d\d \d\d:\d\d$`, stopped["end"])
	require.Empty(t, u.stored(sampleTimeEntries+"/current", "data"))
	a.fails("clickup_time_stop", nil)
}

func TestTimeTags(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const entry = clickuptest.TimeEntryID
	onEntry := func() string { return u.row("time", "get", entry)["tags"] }
	a.message("clickup_time_add_tags", args{"entry_ids": []string{entry}, "tag_names": []string{"urgent", "oncall"}})
	require.Equal(t, "debugging, urgent, oncall", onEntry())
	a.message("clickup_time_rename_tag", args{"name": "OnCall", "new_name": "pager", "tag_bg": "#ff0000", "tag_fg": "#ffffff"})
	require.Equal(t, []string{"debugging", "urgent", "pager"}, column(a.rows("clickup_time_tags", nil), "name"))
	a.message("clickup_time_remove_tags", args{"entry_ids": []string{entry}, "tag_names": []string{"Urgent"}})
	require.Equal(t, "debugging, pager", onEntry())

	u.run("time", "remove-tags", "--entry-id", entry, "--tag", "pager", "--tag", "debugging")
	require.Empty(t, onEntry())
	u.run("time", "add-tags", "--entry-id", entry, "--tag", "Pager")
	require.Subset(t, u.stored(sampleTimeEntries+"/"+entry, "data.tags.0"), args{"name": "pager", "tag_bg": "#ff0000"}, "it keeps its colours")
	u.run("time", "rename-tag", "--name", "pager", "--new-name", "night", "--tag-bg", "#0000ff", "--tag-fg", "#ffffff")
	require.Equal(t, "debugging\nurgent\nnight\n", u.run("time", "tags", "-q"))
	require.Equal(t, "#0000ff", u.stored(sampleTimeEntries+"/tags", "data.2.tag_bg"))
}

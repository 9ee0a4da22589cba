package acceptance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestListTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Equal(t, []string{"Backlog", "Infrastructure"}, column(a.rows("clickup_list_list", args{"folder_id": "Platform"}), "name"))
	require.Equal(t, []string{"Sprint 12", "Agent queue"}, column(a.rows("clickup_list_list", args{"space_id": "Engineering"}), "name"))
	require.Empty(t, a.rows("clickup_list_list", args{"space_id": "Engineering", "archived": true}))
	require.Subset(t, a.row("clickup_list_get", args{"list_id": "sprint"}), record{
		"statuses.status": "to do, in progress, review, done, closed", "content": "Make signing in dependable and ship CSV export.",
	})

	id := a.row("clickup_list_create", args{"folder_id": "Platform", "name": "Ops", "content": "**On call**", "due_date": 1800000000000, "status": "red"})["id"]
	path := "/v2/list/" + id
	require.Equal(t, clickuptest.FolderID, u.stored(path, "folder.id"))
	require.Equal(t, "red", u.stored(path, "status.status"))
	require.Subset(t, u.stored(path, ""), args{"content": "On call", "due_date": "1800000000000"})

	require.Equal(t, record{"id": id, "name": "Ops", "task_count": "0", "status": "-"},
		a.row("clickup_list_update", args{"list_id": "Ops", "clear": []string{"content"}, "due_date": "none", "status": "none"}))
	require.Subset(t, u.stored(path, ""), args{"content": "", "due_date": nil})

	a.message("clickup_list_delete", args{"list_id": "Platform/Ops"})
	u.gone(path)
}

func TestListCommands(t *testing.T) {
	t.Parallel()
	losAngeles, err := time.LoadLocation("America/Los_Angeles")
	require.NoError(t, err)
	u := newUser(t, clickuptest.WithTimeZone(losAngeles))
	u.write("about.md", "Events\n")
	made := u.row("list", "create", "--space", "Marketing", "--name", "Fairs", "--content", "@about.md",
		"--priority", "2", "--due-date", "2027-01-15", "--assignee", "sam")
	path := "/v2/list/" + made["id"]
	require.Equal(t, record{"id": made["id"], "name": "Fairs", "task_count": "0", "status": "-", "due_date": "2027-01-15"}, made)
	require.Subset(t, u.row("list", "get", "Fairs"), record{"content": "Events", "priority": "high", "assignee": clickuptest.MemberName})
	require.Equal(t, made, u.rows("list", "list", "--space", "Marketing")[1])

	u.run("list", "update", "Fairs", "--name", "Shows", "--content", "Trade shows")
	require.Subset(t, u.stored(path, ""), args{"name": "Shows", "content": "Trade shows"})
	u.run("list", "delete", "Shows")
	u.gone(path)
}

func TestListsNeedAFolderOrASpaceAndTheFolderWins(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Contains(t, u.fails(1, "list", "list"), "--folder or --space")
	require.Contains(t, a.fails("clickup_list_create", args{"name": "Ops"}), "folder_id or space_id")

	both := a.try("clickup_list_list", args{"folder_id": clickuptest.FolderID, "space_id": clickuptest.SpaceID})
	require.Equal(t, u.rows("list", "list", "--folder", clickuptest.FolderID), decode[[]record](t, both.text))
	require.Contains(t, both.notes[0], "the folder was used")
}

func TestATaskInASecondList(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const task = "/v2/task/" + clickuptest.TaskID
	a.message("clickup_list_add_task", args{"list_id": "Backlog", "task_id": clickuptest.TaskCustomID})
	require.Equal(t, clickuptest.BacklogListID, u.stored(task, "locations.0.id"))
	u.run("list", "remove-task", "Backlog", clickuptest.TaskCustomID)
	require.Empty(t, u.stored(task, "locations"))

	u.run("list", "add-task", clickuptest.InfraListID, "CU-"+clickuptest.TaskID)
	require.Equal(t, clickuptest.InfraListID, u.stored(task, "locations.0.id"))
	a.message("clickup_list_remove_task", args{"list_id": clickuptest.InfraListID, "task_id": clickuptest.TaskCustomID})
	require.Empty(t, u.stored(task, "locations"))

	require.Contains(t, u.fails(1, "list", "remove-task", "Backlog", clickuptest.TaskID), "nothing was removed")
	require.Contains(t, u.fails(1, "list", "remove-task", "Sprint 12", clickuptest.TaskID), "is the home of")
	u.clickup.SetFeature(clickuptest.MultipleLists, false)
	require.Contains(t, u.fails(1, "list", "add-task", "Backlog", clickuptest.TaskID), "Tasks in Multiple Lists")
}

package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestFolderTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	platform := a.row("clickup_folder_get", args{"folder_id": "Engineering/Platform"})
	require.Subset(t, platform, record{
		"id": clickuptest.FolderID, "list_count": "2", "parent_folder": "-", "lists.name": "Backlog, Infrastructure",
		"task_count": u.stored("/v2/folder/"+clickuptest.FolderID, "task_count").(string),
	})

	id := a.row("clickup_folder_create", args{"space_id": "Engineering", "name": "Data", "parent_folder_id": "Platform"})["id"]
	path := "/v2/folder/" + id
	require.Equal(t, clickuptest.FolderID, u.stored(path, "parent_folder"))
	require.Equal(t, []string{"Platform", "Data"}, column(a.rows("clickup_folder_list", args{"space_id": clickuptest.SpaceID}), "name"))
	require.Equal(t, record{"id": id, "name": "Data", "task_count": "0", "list_count": "0", "parent_folder": clickuptest.FolderID},
		a.row("clickup_folder_list", args{"space_id": clickuptest.SpaceID, "parent_folder_id": "Platform"}))

	require.Equal(t, record{"id": id, "name": "Metrics"}, a.row("clickup_folder_update", args{"folder_id": "Data", "name": "Metrics"}))
	a.message("clickup_folder_move", args{"folder_id": "Metrics", "space_id": "Marketing"})
	require.Equal(t, clickuptest.MarketingSpaceID, u.stored(path, "space.id"))

	a.message("clickup_folder_delete", args{"folder_id": "Marketing/Metrics"})
	u.gone(path)
}

func TestFolderCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	id := u.row("folder", "create", "--space", "Engineering", "--name", "Data")["id"]
	path := "/v2/folder/" + id
	u.run("folder", "move", "Data", "--position", "0")
	require.Equal(t, []string{"Data", "Platform"}, column(u.rows("folder", "list", "--space", clickuptest.SpaceID), "name"))
	require.Empty(t, u.rows("folder", "list", "--space", clickuptest.SpaceID, "--archived"))

	u.run("folder", "move", "Data", "--parent", "Platform")
	require.Equal(t, clickuptest.FolderID, u.row("folder", "get", id)["parent_folder"])
	sibling := u.row("folder", "create", "--space", clickuptest.SpaceID, "--name", "Web", "--parent", clickuptest.FolderID)["id"]
	whole := decode[[]args](t, u.run("folder", "list", "--space", clickuptest.SpaceID, "--parent", clickuptest.FolderID, "--output", "json"))
	require.Equal(t, []args{u.stored(path, "").(args), u.stored("/v2/folder/"+sibling, "").(args)}, whole)

	u.run("folder", "update", id, "--name", "Metrics")
	require.Equal(t, "Metrics", u.stored(path, "name"))
	u.run("folder", "delete", "Metrics")
	u.gone(path)
}

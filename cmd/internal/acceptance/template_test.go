package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestTemplateList(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Equal(t, record{"id": clickuptest.TaskTemplateID, "name": "Bug report"}, a.row("clickup_template_list", nil))
	for kind, id := range map[string]string{"task": clickuptest.TaskTemplateID, "list": clickuptest.ListTemplateID, "folder": clickuptest.FolderTemplateID} {
		all := a.envelope("clickup_template_list", args{"kind": kind, "all": true})
		require.Equal(t, id, only(t, all.Items)["id"])
		require.False(t, all.Pagination.HasMore)
		require.Empty(t, a.envelope("clickup_template_list", args{"kind": kind, "page": 1}).Items)
		require.Equal(t, id, u.row("template", "list", "--kind", kind)["id"])
	}
}

func TestTemplateTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	task := a.row("clickup_template_apply_task", args{"list_id": "Backlog", "template_id": "bug", "name": "Crash"})
	require.Equal(t, "Crash", task["name"])
	require.Contains(t, u.stored("/v2/task/"+task["id"], "description"), "Steps to reproduce")

	list := a.message("clickup_template_apply_list", args{"folder_id": "Platform", "template_id": "Sprint", "name": "Sprint 13"})["id"]
	require.Equal(t, clickuptest.FolderID, u.stored("/v2/list/"+list, "folder.id"))
	require.Equal(t, "Plan the sprint", u.stored("/v2/list/"+list+"/task", "tasks.0.name"))

	folder := a.message("clickup_template_apply_folder", args{"space_id": "Marketing", "template_id": "Project", "name": "Rebrand"})["id"]
	require.Equal(t, "Tasks", u.stored("/v2/folder/"+folder, "lists.0.name"))
	require.Contains(t, a.fails("clickup_template_apply_folder", args{"space_id": "Marketing", "template_id": "Sprint", "name": "X"}), "Project")
}

func TestTemplateCommandsPrintJSON(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for kind, line := range map[string][]string{
		"task":   {clickuptest.TaskTemplateID, "--list", clickuptest.BacklogListID},
		"list":   {clickuptest.ListTemplateID, "--space", clickuptest.SpaceID},
		"folder": {clickuptest.FolderTemplateID, "--space", clickuptest.SpaceID},
	} {
		reply := decode[args](t, u.run(append([]string{"template", "apply-" + kind, "--name", "Fresh"}, line...)...))
		require.Subset(t, reply[kind], args{"id": reply["id"], "name": "Fresh"})
		require.Equal(t, "Fresh", u.stored(fmt.Sprintf("/v2/%s/%s", kind, reply["id"]), "name"))
	}
}

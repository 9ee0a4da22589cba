package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestChecklistTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const task = "/v2/task/" + clickuptest.TaskID
	id := a.row("clickup_checklist_create", args{"task_id": clickuptest.TaskCustomID, "name": "Launch"})["id"]
	require.Equal(t, id, u.stored(task, "checklists.1.id"))

	require.Equal(t, record{"id": id, "name": "Go live"}, a.row("clickup_checklist_update", args{"checklist_id": id, "name": "Go live", "position": 0}))
	require.Equal(t, "Go live", u.stored(task, "checklists.0.name"))

	a.row("clickup_checklist_add_item", args{"checklist_id": id, "name": "Announce"})
	added := a.row("clickup_checklist_add_item", args{"checklist_id": "ENG-1/go live", "name": "Announce", "assignee": clickuptest.MemberID})
	const second = "checklists.0.items.1"
	require.Equal(t, record{"id": id, "name": "Go live", "item_id": u.stored(task, second+".id").(string)}, added)
	require.Equal(t, clickuptest.MemberName, u.stored(task, second+".assignee.username"))

	a.message("clickup_checklist_update_item", args{"checklist_id": id, "item_id": added["item_id"], "name": "Blog", "resolved": true, "assignee": "none"})
	require.Subset(t, u.stored(task, second), args{"name": "Blog", "resolved": true, "assignee": nil})

	a.message("clickup_checklist_delete_item", args{"checklist_id": "ENG-1/Go live", "item_id": "announce"})
	require.Equal(t, "Blog", u.stored(task, "checklists.0.items.0.name"))
	a.message("clickup_checklist_delete", args{"checklist_id": id})
	require.Len(t, u.stored(task, "checklists"), 1)
}

func TestChecklistCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TASK_ID=" + clickuptest.OverdueTaskID)
	const task = "/v2/task/" + clickuptest.OverdueTaskID
	made := u.row("checklist", "create", "--name", "Launch")
	id := made["id"]
	require.Equal(t, record{"id": u.stored(task, "checklists.0.id").(string), "name": "Launch", "task_id": clickuptest.OverdueTaskID, "orderindex": "0"}, made)
	require.Equal(t, record{"id": id, "name": "Go live", "orderindex": "0"}, u.row("checklist", "update", id, "--name", "Go live", "--position", "0"))
	require.Equal(t, "Go live", u.stored(task, "checklists.0.name"))

	parent := u.row("checklist", "add-item", id, "--name", "Announce", "--assignee", "me")["item_id"]
	child := u.row("checklist", "add-item", id, "--name", "Blog")["item_id"]
	require.Equal(t, clickuptest.UserName, u.stored(task, "checklists.0.items.0.assignee.username"))
	require.Equal(t, record{"id": id, "name": "Go live"}, u.row("checklist", "update-item", id, child, "--resolved", "--parent", parent, "--assignee", "priya"))
	require.Subset(t, u.stored(task, "checklists.0.items.1"), args{"resolved": true, "parent": parent})
	u.run("checklist", "update-item", clickuptest.OverdueTaskID+"/live", "blog", "--resolved=false", "--parent", "none")
	require.Subset(t, u.stored(task, "checklists.0.items.1"), args{"resolved": false, "parent": nil})
	require.Equal(t, clickuptest.AdminName, u.stored(task, "checklists.0.items.1.assignee.username"))

	require.Contains(t, u.fails(1, "checklist", "delete-item", id, "Blog"), "give the checklist with its task")
	u.run("checklist", "delete-item", id, child)
	require.Len(t, u.stored(task, "checklists.0.items"), 1)
	require.Contains(t, u.fails(1, "checklist", "delete", "Go live"), "give its task too")
	u.run("checklist", "delete", id)
	require.Empty(t, u.stored(task, "checklists"))
}

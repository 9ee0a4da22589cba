package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const groupsPath = "/v2/group?team_id=" + clickuptest.WorkspaceID

func TestGroupTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	id := a.row("clickup_group_create", args{"name": "Design", "member_ids": []any{clickuptest.MemberID, "me"}})["id"]
	a.row("clickup_group_update", args{"group_id": "design", "name": "UX", "add_members": "Priya", "rem_members": []int{clickuptest.UserID}})
	require.Equal(t, record{"id": id, "name": "UX", "members": "Sam Chen, Priya Patel"}, a.row("clickup_group_list", args{"group_ids": []string{"UX"}}))
	require.Contains(t, a.fails("clickup_group_update", args{"group_id": id}), "nothing to change")
	a.fails("clickup_group_update", args{"group_id": id, "name": "Other", "add_members": "Nobody"})
	require.Equal(t, "UX", u.stored(groupsPath, "groups.1.name"))
	a.message("clickup_group_delete", args{"group_id": id})
	require.Len(t, u.stored(groupsPath, "groups"), 1)
}

func TestGroupCommands(t *testing.T) {
	u := newUser(t)
	id := u.row("group", "create", "--name", "Design", "--member", "Sam", "--member", "me")["id"]
	u.run("group", "update", id, "--name", "UX", "--add-member", "Priya", "--rem-member", "me")
	require.Equal(t, record{"id": id, "name": "UX", "members": "Sam Chen, Priya Patel"}, u.rows("group", "list")[1])
	u.run("group", "delete", "UX")
	require.Len(t, u.stored(groupsPath, "groups"), 1)
}

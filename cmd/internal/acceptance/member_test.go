package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestMemberRoleAndSharedTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	require.Contains(t, column(a.rows("clickup_member_list", args{"task_id": clickuptest.TaskCustomID}), "email"), clickuptest.GuestEmail)
	members := column(a.rows("clickup_member_list", args{"list_id": "Campaigns"}), "email")
	require.Contains(t, members, clickuptest.MemberEmail)
	require.NotContains(t, members, clickuptest.GuestEmail)
	require.Contains(t, a.fails("clickup_member_list", nil), "task_id or list_id")
	require.Equal(t, record{"id": fmt.Sprint(clickuptest.RoleID), "name": "Contractor"}, a.row("clickup_role_list", nil))

	reply := u.with("CLICKUP_TOKEN="+clickuptest.GuestToken).agent().call("clickup_shared_list", nil)
	require.Equal(t, clickuptest.TaskID, only(t, decode[map[string]map[string][]args](t, reply)["shared"]["tasks"])["id"])
}

func TestMemberRoleAndSharedCommands(t *testing.T) {
	u := newUser(t).with("CLICKUP_TASK_ID=" + clickuptest.TaskID)
	require.Contains(t, column(u.rows("member", "list"), "email"), clickuptest.GuestEmail)
	require.NotContains(t, column(u.rows("member", "list", "--list", "Campaigns"), "email"), clickuptest.GuestEmail)
	require.Equal(t, record{"id": fmt.Sprint(clickuptest.RoleID), "name": "Contractor", "custom": "true"}, u.row("role", "list"))
	require.Equal(t, record{"tasks": "1", "lists": "0", "folders": "0"}, u.with("CLICKUP_TOKEN="+clickuptest.GuestToken).row("shared", "list"))
}

package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const usersPath = "/v2/team/" + clickuptest.WorkspaceID + "/user/"

func TestUserTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	invited := a.row("clickup_user_invite", args{"email": "kim@example.com", "admin": true})
	require.Equal(t, "kim@example.com", invited["email"])
	a.message("clickup_user_update", args{"user_id": "kim@example.com", "username": "Kim Lee"})
	require.Subset(t, a.row("clickup_user_get", args{"user_id": "Kim"}), record{"user": "Kim Lee", "role": "2", "role_name": "admin"})
	a.message("clickup_user_update", args{"user_id": invited["id"], "admin": false})
	require.EqualValues(t, 3, u.stored(usersPath+invited["id"], "member.user.role"))

	require.Contains(t, a.fails("clickup_user_update", args{"user_id": clickuptest.MemberID}), "nothing to change")
	require.Contains(t, a.fails("clickup_user_update", args{"user_id": "me", "admin": false}), "ignored", "the owner stays the owner")
	require.Contains(t, a.fails("clickup_user_remove", args{"user_id": "Kim"}), "Kim Lee")
	a.message("clickup_user_remove", args{"user_id": "Kim Lee"})
	u.gone(usersPath + invited["id"])
}

func TestUserCommands(t *testing.T) {
	u := newUser(t)
	id := u.row("user", "invite", "--email", "kim@example.com", "--custom-role-id", "Contractor")["id"]
	want := record{"id": id, "username": "Kim", "email": "kim@example.com", "role": "2"}
	require.Equal(t, want, u.row("user", "update", id, "--username", "Kim", "--admin", "true"))
	want["custom_role"] = "Contractor"
	require.Equal(t, want, u.row("user", "get", "kim"))
	u.run("user", "remove", id)
	u.gone(usersPath + id)
}

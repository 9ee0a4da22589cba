package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestWhoamiNamesTheTokensUser(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TOKEN=" + clickuptest.MemberToken)
	want := record{"id": "81000002", "username": clickuptest.MemberName, "email": clickuptest.MemberEmail}
	require.Equal(t, want, u.row("auth", "whoami"))
	require.Equal(t, want, u.agent().row("clickup_whoami", nil))
}

func TestAuthCheckAsksClickUpEveryTime(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Empty(t, u.run("auth", "check"))
	require.Empty(t, u.run("auth", "check", "--output", "json"))
	require.Equal(t, record{"message": "Token valid"}, a.message("clickup_auth_check", nil))

	u.clickup.RevokeToken(clickuptest.Token)
	u.fails(2, "auth", "check")
	a.fails("clickup_auth_check", nil)
}

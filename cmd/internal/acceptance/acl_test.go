package acceptance

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// readsCampaigns says whether the list Campaigns is open to a token.
func (u *user) readsCampaigns(token string) bool {
	status, _ := u.clickup.Do(token, http.MethodGet, "/v2/list/"+clickuptest.CampaignsListID, "")
	return status == http.StatusOK
}

func TestACLTool(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	update := func(change args) string {
		change["object_type"], change["object_id"] = "list", "Campaigns"
		return a.try("clickup_acl_update", change).text
	}
	require.Contains(t, update(args{}), "nothing to change")
	require.Contains(t, update(args{"private": true, "entries": []args{{"kind": "user", "id": "Nobody", "permission_level": 1}}}), "Nobody")
	require.Contains(t, update(args{"entries": []args{{"kind": "user", "id": "Sam", "permission_level": 2}}}), "does not exist")
	require.Empty(t, u.writes())

	update(args{"private": true})
	require.False(t, u.readsCampaigns(clickuptest.MemberToken))
	require.Contains(t, update(args{"entries": []args{{"kind": "group", "id": "Backend", "permission_level": 4}}}), "1 granted, 0 revoked")
	require.True(t, u.readsCampaigns(clickuptest.MemberToken))
	require.Contains(t, update(args{"entries": []args{{"kind": "user", "id": "Sam", "permission_level": 0}}}), "0 granted, 1 revoked")
	require.False(t, u.readsCampaigns(clickuptest.MemberToken))

	a.message("clickup_acl_update", args{"object_type": "task", "object_id": clickuptest.TaskCustomID, "private": true})
	require.Contains(t, u.writes(), "PATCH "+workspaceV3+"/task/"+clickuptest.TaskID+"/acls")
}

func TestACLCommand(t *testing.T) {
	u := newUser(t)
	require.Contains(t, u.fails(1, "acl", "update", "list", "Campaigns", "--grant-user", "Sam:own"), "comment (3)")
	require.Contains(t, u.fails(1, "acl", "update", "list", "Campaigns", "--body", `{"grant":[]}`), `unknown field "grant"`)
	for _, step := range []struct {
		flags []string
		reads bool
	}{
		{[]string{"--private", "true"}, false},
		{[]string{"--grant-user", "Sam:edit"}, true},
		{[]string{"--revoke-user", fmt.Sprint(clickuptest.MemberID), "--grant-user", "me:5"}, false},
		{[]string{"--private", "true", "--body", `{"private":false}`}, true},
		{[]string{"--private", "true", "--grant-group", "Backend"}, true},
		{[]string{"--revoke-group", "Backend"}, false},
	} {
		u.run(append([]string{"acl", "update", "list", clickuptest.CampaignsListID}, step.flags...)...)
		require.Equal(t, step.reads, u.readsCampaigns(clickuptest.MemberToken), step.flags)
	}
}

package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestWorkspaceListCountsMembers(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	want := record{"id": clickuptest.WorkspaceID, "name": "Acme", "members": "4"}
	require.Equal(t, want, u.row("workspace", "list"))
	require.Equal(t, want, u.agent().row("clickup_workspace_list", nil))
}

func TestWorkspaceSeatsAndPlanKeepClickUpsJSON(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, what := range []string{"seats", "plan"} {
		want := u.stored("/v2/team/"+clickuptest.WorkspaceID+"/"+what, "")
		require.Equal(t, want, decode[any](t, a.call("clickup_workspace_"+what, nil)))
		require.Equal(t, want, decode[any](t, u.run("workspace", what, "--output", "json")))
	}
	require.Equal(t, "Plan: Enterprise\n", u.run("workspace", "plan"))
	seats := u.row("workspace", "seats")
	require.Equal(t, "3", seats["filled_seats"])
	require.Equal(t, fmt.Sprint(u.stored("/v2/team/"+clickuptest.WorkspaceID+"/seats", "members.total_member_seats")), seats["total_seats"])
}

func TestTeamIDChoosesAnotherWorkspace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	other := u.clickup.AddWorkspace("Globex", clickuptest.UserID)
	a := u.agent()
	for _, team := range []string{other.ID, "globex"} {
		require.Equal(t, other.SpaceID, a.row("clickup_space_list", args{"team_id": team})["id"])
	}
	require.Len(t, a.rows("clickup_space_list", nil), 2, "the choice lasts for one call")
}

func TestTaskTypeList(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.Equal(t, record{"id": "1001", "name": "Bug", "name_plural": "Bugs"}, u.agent().rows("clickup_task_type_list", nil)[1])
	require.Equal(t, "A point that marks progress.", u.rows("task-type", "list")[0]["description"])
}

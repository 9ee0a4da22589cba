package acceptance

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestSpaceTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	require.Equal(t, "to do, complete", a.row("clickup_space_get", args{"space_id": "market"})["statuses.status"])

	made := a.row("clickup_space_create", args{"name": "Legal", "private": true})
	path := "/v2/space/" + made["id"]
	require.Equal(t, record{"id": made["id"], "name": "Legal", "private": "true"}, made)
	require.Equal(t, true, u.stored(path, "private"))

	require.Equal(t, record{"id": made["id"], "name": "Legal", "private": "true", "archived": "true"},
		a.row("clickup_space_update", args{"space_id": "Legal", "archived": true}))
	require.Equal(t, "Legal", a.row("clickup_space_list", args{"archived": true})["name"])

	a.row("clickup_space_update", args{"space_id": "Legal", "name": "Law", "archived": false, "private": false})
	require.Subset(t, u.stored(path, ""), args{"name": "Law", "archived": false, "private": false})

	require.Contains(t, a.message("clickup_space_delete", args{"space_id": "law"})["message"], made["id"])
	u.gone(path)
}

func TestSpaceCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	id := u.row("space", "create", "--name", "Legal", "--private", "--multiple-assignees")["id"]
	path := "/v2/space/" + id
	require.Subset(t, u.stored(path, ""), args{"private": true, "multiple_assignees": true})
	require.Equal(t, true, u.stored(path, "features.priorities.enabled"))
	require.Equal(t, "Legal", u.row("space", "get", id)["name"])

	require.Equal(t, record{"id": id, "name": "Law", "private": "true"}, u.row("space", "update", "legal", "--name", "Law", "--color", "#112233"))
	require.Equal(t, "#112233", u.stored(path, "color"))
	require.Empty(t, u.rows("space", "list", "--archived"))

	require.Equal(t, "Space "+id+" deleted\n", u.run("space", "delete", "Law"))
	u.gone(path)
}

func TestASpaceThatCouldNotBeMadePrivateIsNamedInTheError(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
	failure := u.agent().fails("clickup_space_create", args{"name": "Legal", "private": true})
	id := u.stored("/v2/team/"+clickuptest.WorkspaceID+"/space", "spaces.2.id")
	require.Contains(t, failure, fmt.Sprintf("space %s was created, but is not private", id))
}

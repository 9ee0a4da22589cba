package acceptance

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestViewsAtEveryLevel(t *testing.T) {
	t.Parallel()
	for _, level := range []struct{ scope, name, id string }{
		{"team", "", clickuptest.WorkspaceID},
		{"space", "Marketing", clickuptest.MarketingSpaceID},
		{"folder", "Platform", clickuptest.FolderID},
		{"list", "Platform/Backlog", clickuptest.BacklogListID},
	} {
		t.Run(level.scope, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			a := u.agent()
			flag, prefix := "--workspace-level", ""
			if level.name != "" {
				flag, prefix = "--"+level.scope+"="+level.name, level.name+"/"
			}
			byTool := a.row("clickup_view_create", args{"scope": level.scope, "scope_id": level.name, "name": "Plan", "type": "gantt"})
			byCommand := u.row("view", "create", flag, "--name", "Talk", "--view-type", "chat")
			require.Equal(t, "conversation", byCommand["type"])
			require.Equal(t, level.id, u.stored("/v2/view/"+byTool["id"], "view.parent.id"))
			listed := a.rows("clickup_view_list", args{level.scope + "_id": level.id})
			require.Equal(t, []record{byTool, byCommand}, listed[:2])
			if level.scope != "team" {
				require.Equal(t, []string{"Board", "List"}, column(listed[2:], "name"), "the built-in views")
			}
			require.Equal(t, listed, u.rows("view", "list", flag))

			a.message("clickup_view_delete", args{"view_id": prefix + "plan"})
			u.gone("/v2/view/" + byTool["id"])
			u.run("view", "delete", byCommand["id"])
			u.gone("/v2/view/" + byCommand["id"])
		})
	}
}

func TestAViewNeedsOneScope(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.Contains(t, u.fails(1, "view", "create", "--name", "Plan", "--type", "list"), "--workspace-level")
	require.Contains(t, u.fails(1, "view", "create", "--name", "Plan", "--type", "list", "--workspace-level=false"), "--workspace-level")
	require.Contains(t, u.fails(1, "view", "list", "--space", clickuptest.SpaceID, "--list", clickuptest.SprintListID), "choose one")
	require.Contains(t, u.agent().fails("clickup_view_create", args{"scope": "list", "name": "Plan", "type": "list"}), "the list is empty")
	require.Empty(t, u.writes())
}

func TestAViewUpdateKeepsTheRestOfTheView(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const path = "/v2/view/" + clickuptest.ViewID
	status, _ := u.clickup.Do(clickuptest.Token, http.MethodPut, path, `{"name": "Sprint board", "type": "board",
		"grouping": {"field": "assignee", "dir": -1, "collapsed": [], "ignore": true},
		"filters": {"op": "OR", "fields": [{"field": "tag", "op": "ANY", "values": ["auth"]}], "search": "SSO", "show_closed": true}}`)
	require.Equal(t, http.StatusOK, status)
	want := u.stored(path, "view").(args)

	u.run("view", "update", "Sprint 12/board", "--name", "Auth")
	want["name"] = "Auth"
	require.Equal(t, want, u.stored(path, "view"))
	require.Equal(t, record{"id": clickuptest.ViewID, "name": "Auth", "type": "table"}, a.row("clickup_view_update", args{"view_id": clickuptest.ViewID, "type": "table"}))
	want["type"] = "table"
	require.Equal(t, want, u.stored(path, "view"))

	got := a.row("clickup_view_get", args{"view_id": "https://app.clickup.com/" + clickuptest.WorkspaceID + "/v/b/" + clickuptest.ViewID})
	require.Subset(t, got, record{"parent.id": clickuptest.SprintListID, "grouping.field": "assignee", "filters.search": "SSO"})
	require.Contains(t, got["filters.fields"], `"auth"`)
	require.Equal(t, got, u.row("view", "get", clickuptest.ViewID))
}

func TestViewTasksPages(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	tasks := make([]clickuptest.Task, 130)
	for i := range tasks {
		tasks[i].Name = "Job " + strconv.Itoa(i)
	}
	ids := u.clickup.AddTasks(clickuptest.InfraListID, tasks...)
	view := u.row("view", "create", "--list", clickuptest.InfraListID, "--name", "All", "--type", "list")["id"]

	bare := a.try("clickup_view_tasks", args{"view_id": view})
	first := decode[[]record](t, bare.text)
	require.Len(t, first, 100)
	require.Subset(t, first[0], record{"status": "to do", "priority": "-", "assignees": "-", "due_date": "-"})
	require.Contains(t, first[0]["custom_id"], "ENG-")
	require.Contains(t, only(t, bare.notes), "More remains")

	last := a.envelope("clickup_view_tasks", args{"view_id": view, "page": 1})
	require.ElementsMatch(t, ids, column(append(first, last.Items...), "id"))
	require.False(t, last.Pagination.HasMore)
	require.True(t, *last.Pagination.LastPage)

	cut := a.envelope("clickup_view_tasks", args{"view_id": view, "limit": 7})
	rest := a.envelope("clickup_view_tasks", args{"view_id": view, "resume": cut.Pagination.Resume, "all": true})
	require.Equal(t, 93, cut.Pagination.Truncated)
	require.ElementsMatch(t, ids, column(append(cut.Items, rest.Items...), "id"))

	require.ElementsMatch(t, ids, strings.Fields(u.run("view", "tasks", "Infrastructure/All", "--all", "-q")))
	require.Equal(t, "id,name,status,assignees", strings.Fields(u.run("view", "tasks", view, "--page", "1", "--output", "csv"))[0])
}

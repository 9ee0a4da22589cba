package clickuptools

import (
	"context"
	"fmt"
	"strconv"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func memberTools() group { return group{memberList, roleList, sharedList} }

type memberListArgs struct {
	Task nativeTask `json:"task_id" required:"" xor:"of" fallback:"task"`
	List list       `json:"list_id" required:"" xor:"of"`
}

var memberList = def[memberListArgs]{
	Name: "clickup_member_list", Group: "member", Class: tool.Read,
	Description: "List who can access one task or list.",
	Columns:     "id,username,email", CommandColumns: personCommandColumns,
	Run: func(ctx context.Context, c *call, a memberListArgs) (result tool.Result, err error) {
		if a.Task.given() {
			result, err = many(c.Tasks.Members(ctx, a.Task.Ref))
		} else {
			result, err = many(c.Lists.Members(ctx, a.List.ID))
		}
		return leavingOut(result, fmt.Sprintf("people with access through a group or the places above it (%s has everyone)", tool.Name(ctx, "clickup_workspace_tree"))), err
	},
}

var roleList = def[inWorkspace]{
	Name: "clickup_role_list", Group: "role", Class: tool.Read,
	Description: "List the workspace's custom roles.",
	Columns:     "id,name", CommandColumns: "id,name,custom",
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		roles, err := c.Workspaces.Roles(ctx, a.Workspace.ID, clickup.RoleOptions{})
		return rowsBy(func(role clickup.CustomRole) compact.Row {
			return compact.Row{JSON: role.JSON(), Computed: []compact.Cell{{Key: "custom", Text: "true"}}}
		}, roles...), err
	},
}

var sharedList = def[inWorkspace]{
	Name: "clickup_shared_list", Group: "shared", Class: tool.Read,
	Description: "List tasks, lists and folders shared with you.",
	Columns:     "tasks,lists,folders",
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		shared, err := c.Workspaces.Shared(ctx, a.Workspace.ID)
		result := tool.Rows(compact.Row{JSON: shared.JSON(), Computed: []compact.Cell{
			{Key: "tasks", Text: strconv.Itoa(len(shared.Tasks))},
			{Key: "lists", Text: strconv.Itoa(len(shared.Lists))},
			{Key: "folders", Text: strconv.Itoa(len(shared.Folders))},
		}})
		result.Object = map[string]any{"shared": shared.JSON()}
		return result, err
	},
}

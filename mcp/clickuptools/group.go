package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func groupTools() group { return group{groupList, groupCreate, groupUpdate, groupDelete} }

const groupColumns = "id,name,members"

type userGroup struct {
	said
	ID string
}

func (userGroup) Help() string { return "Name or id" }

func (g *userGroup) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, g.said, &g.ID, c.names.Group)
}

type groupListArgs struct {
	inWorkspace
	Groups []userGroup `json:"group_ids" help:"Only these groups"`
}

var groupList = def[groupListArgs]{
	Name: "clickup_group_list", Group: "group", Class: tool.Read,
	Description: "List user groups (Teams) and their members.",
	Columns:     groupColumns,
	Run: func(ctx context.Context, c *call, a groupListArgs) (tool.Result, error) {
		return many(c.Groups.List(ctx, a.Workspace.ID, each.Of(a.Groups, func(g userGroup) string { return g.ID })...))
	},
}

type groupCreateArgs struct {
	inWorkspace
	Name    string `json:"name" required:"" help:"Its name"`
	Handle  string `json:"handle" mcp:"-" help:"What mentions it"`
	Members people `json:"member_ids" help:"Names, emails or ids"`
}

var groupCreate = def[groupCreateArgs]{
	Name: "clickup_group_create", Group: "group", Class: tool.Write, Admin: true,
	Description: "Create a user group (Team) of members.",
	Columns:     groupColumns,
	Run: func(ctx context.Context, c *call, a groupCreateArgs) (tool.Result, error) {
		defer c.names.Forget()
		return one(c.Groups.Create(ctx, a.Workspace.ID, clickup.GroupCreate{Name: a.Name, Handle: a.Handle, Members: a.Members.ids()}))
	},
}

type groupArgs struct {
	Group userGroup `json:"group_id" required:"" cli:"<ID>"`
}

type groupUpdateArgs struct {
	groupArgs
	Name   *string `json:"name" clear:"-" help:"New name"`
	Handle *string `json:"handle" clear:"-" mcp:"-" help:"What mentions it"`
	Add    people  `json:"add_members" cli:"add-member" help:"People to add"`
	Remove people  `json:"rem_members" cli:"rem-member" help:"People to remove"`
}

var groupUpdate = def[groupUpdateArgs]{
	Name: "clickup_group_update", Group: "group", Class: tool.Write, Admin: true,
	Description: "Add people to a user group, remove them, or rename it.",
	Columns:     groupColumns,
	Run: func(ctx context.Context, c *call, a groupUpdateArgs) (tool.Result, error) {
		defer c.names.Forget()
		return one(c.Groups.Update(ctx, a.Group.ID, clickup.GroupUpdate{
			Name: clickup.SetIf(a.Name), Handle: clickup.SetIf(a.Handle), Members: clickup.Change[int64]{Add: a.Add.ids(), Remove: a.Remove.ids()},
		}))
	},
}

var groupDelete = def[groupArgs]{
	Name: "clickup_group_delete", Group: "group", Class: tool.Destructive, Admin: true,
	Description: "Delete a user group; its people stay.",
	Run: func(ctx context.Context, c *call, a groupArgs) (tool.Result, error) {
		defer c.names.Forget()
		return done(c.Groups.Delete(ctx, a.Group.ID), "Group %s deleted", a.Group.ID)
	},
}

package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func spaceTools() group { return group{spaceList, spaceGet, spaceDelete} }

type spaceListArgs struct {
	inWorkspace
	Archived bool `json:"archived" help:"Archived ones instead"`
}

var spaceList = def[spaceListArgs]{
	Name: "clickup_space_list", Group: "space", Class: tool.Read,
	Description: "List the spaces, which hold folders and lists.",
	Columns:     "id,name,private,archived",
	Run: func(ctx context.Context, c *call, a spaceListArgs) (tool.Result, error) {
		return many(c.Spaces.List(ctx, a.Workspace.ID, clickup.Listing{Archived: a.Archived}))
	},
}

type spaceArgs struct {
	Space space `json:"space_id" required:"" cli:"<ID>"`
}

var spaceGet = def[spaceArgs]{
	Name: "clickup_space_get", Group: "space", Class: tool.Read,
	Description: "Get a space with its statuses.",
	Columns:     "id,name,private,archived,statuses.status?",
	Run: func(ctx context.Context, c *call, a spaceArgs) (tool.Result, error) {
		return one(c.Spaces.Get(ctx, a.Space.ID))
	},
}

var spaceDelete = def[spaceArgs]{
	Name: "clickup_space_delete", Group: "space", Class: tool.Destructive,
	Description: "Delete a space and all its folders, lists and tasks.",
	Run: func(ctx context.Context, c *call, a spaceArgs) (tool.Result, error) {
		return done(c.Spaces.Delete(ctx, a.Space.ID), "Space %s deleted", a.Space.ID)
	},
}

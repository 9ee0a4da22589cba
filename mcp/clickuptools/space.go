package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func spaceTools() group { return group{spaceList, spaceGet, spaceCreate, spaceUpdate, spaceDelete} }

type spaceListArgs struct {
	inWorkspace
	Archived bool `json:"archived" help:"Archived ones instead"`
}

var spaceList = def[spaceListArgs]{
	Name: "clickup_space_list", Group: "space", Class: tool.Read,
	Description: "List the spaces, which hold folders and lists.",
	Columns:     "id,name,private,archived",
	Run: func(ctx context.Context, c *call, a spaceListArgs) (tool.Result, error) {
		result, err := many(c.Spaces.List(ctx, a.Workspace.ID, clickup.Listing{Archived: a.Archived}))
		return leavingOut(result, when(!a.Archived, archivedOnes(ctx, "spaces"))), err
	},
}

type spaceArgs struct {
	Space space `json:"space_id" required:"" cli:"<ID>"`
}

var spaceGet = def[spaceArgs]{
	Name: "clickup_space_get", Group: "space", Class: tool.Read,
	Description: "Get a space with its statuses and settings.",
	Columns:     "id,name,private,archived,statuses.status?",
	Run: func(ctx context.Context, c *call, a spaceArgs) (tool.Result, error) {
		return one(c.Spaces.Get(ctx, a.Space.ID))
	},
}

type spaceCreateArgs struct {
	inWorkspace
	Name              string `json:"name" required:"" help:"Name"`
	Private           bool   `json:"private" help:"Only for those invited"`
	MultipleAssignees bool   `json:"multiple_assignees" mcp:"-" help:"Let a task have several assignees"`
}

var spaceCreate = def[spaceCreateArgs]{
	Name: "clickup_space_create", Group: "space", Class: tool.Write,
	Description: "Create a space: the top level, which holds folders and lists.",
	Columns:     "id,name,private",
	Run: func(ctx context.Context, c *call, a spaceCreateArgs) (tool.Result, error) {
		on := &clickup.Feature{Enabled: true}
		return one(c.Spaces.Create(ctx, a.Workspace.ID, clickup.SpaceCreate{
			Name: a.Name, Private: a.Private, MultipleAssignees: a.MultipleAssignees,
			Features: clickup.SpaceFeatures{
				DueDates: &clickup.DueDatesFeature{Enabled: true, StartDate: true}, Priorities: on, Tags: on, TimeEstimates: on,
			},
		}))
	},
}

type spaceUpdateArgs struct {
	spaceArgs
	Name     *string `json:"name" clear:"-" help:"New name"`
	Private  *bool   `json:"private" clear:"false" help:"Only for those invited"`
	Archived *bool   `json:"archived" clear:"false" help:"true archives it, false restores it"`
	Color    *string `json:"color" clear:"-" mcp:"-" help:"Colour, as #rrggbb"`
}

var spaceUpdate = def[spaceUpdateArgs]{
	Name: "clickup_space_update", Group: "space", Class: tool.Write,
	Description:    "Rename a space, make it private or public, or archive or restore it.",
	Columns:        "id,name,private,archived",
	CommandColumns: "id,name,private",
	Run: func(ctx context.Context, c *call, a spaceUpdateArgs) (tool.Result, error) {
		return one(c.Spaces.Update(ctx, a.Space.ID, clickup.SpaceUpdate{
			Name: clickup.SetIf(a.Name), Color: clickup.SetIf(a.Color),
			Private: clickup.SetIf(a.Private), Archived: clickup.SetIf(a.Archived),
		}))
	},
}

var spaceDelete = def[spaceArgs]{
	Name: "clickup_space_delete", Group: "space", Class: tool.Destructive,
	Description: "Delete a space and all its folders, lists and tasks.",
	Run: func(ctx context.Context, c *call, a spaceArgs) (tool.Result, error) {
		return done(c.Spaces.Delete(ctx, a.Space.ID), "Space %s deleted", a.Space.ID)
	},
}

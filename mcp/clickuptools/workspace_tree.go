package clickuptools

import (
	"context"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

type treeRow struct {
	Kind  string `json:"kind"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	In    string `json:"in,omitempty"`
	Email string `json:"email,omitempty"`
}

var workspaceTree = def[inWorkspace]{
	Name: "clickup_workspace_tree", Group: "workspace", Class: tool.Read,
	Description:    "Get the whole hierarchy at once: all spaces, folders, lists and people.",
	Columns:        "kind,id,name,in?,email?",
	CommandColumns: "id,kind,name,in?,email?",
	Run: func(ctx context.Context, c *call, _ inWorkspace) (tool.Result, error) {
		tree, err := c.names.Tree(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		var rows []treeRow
		for _, place := range tree.Places {
			rows = append(rows, treeRow{Kind: place.Kind, ID: place.ID, Name: place.Name, In: strings.Join(place.In, "/")})
		}
		for _, person := range tree.People {
			rows = append(rows, treeRow{Kind: "person", ID: strconv.FormatInt(person.ID, 10), Name: person.DisplayName(), Email: person.Email})
		}
		result, err := tool.RowsOf(rows...)
		return leavingOut(result, "what is archived ("+tool.ArgWith(ctx, "archived", true)+" when listing spaces, folders or lists)"), err
	},
}

package clickuptools

import (
	"context"
	"strconv"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func workspaceTools() group {
	return group{workspaceList, workspaceTree, workspaceSeats, workspacePlan}
}

var workspaceList = def[struct{}]{
	Name: "clickup_workspace_list", Group: "workspace", Class: tool.Read,
	Description: "List the workspaces that you can access. Their id is other tools' team_id.",
	Columns:     "id,name,members",
	Run: func(ctx context.Context, c *call, _ struct{}) (tool.Result, error) {
		workspaces, err := c.Workspaces.List(ctx)
		return rowsBy(func(w clickup.Workspace) compact.Row {
			return compact.Row{JSON: w.JSON(), Computed: []compact.Cell{{Key: "members", Text: strconv.Itoa(len(w.Members))}}}
		}, workspaces...), err
	},
}

var workspaceSeats = def[inWorkspace]{
	Name: "clickup_workspace_seats", Group: "workspace", Class: tool.Read,
	Description:    "Count used and free member and guest seats.",
	CommandColumns: "filled_seats,total_seats,filled_guest_seats,total_guest_seats",
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		seats, err := c.Workspaces.Seats(ctx, a.Workspace.ID)
		result := tool.Rows(compact.Row{JSON: seats.JSON(), Computed: []compact.Cell{
			seatCell("filled_seats", seats.Members.Filled), seatCell("total_seats", seats.Members.Total),
			seatCell("filled_guest_seats", seats.Guests.Filled), seatCell("total_guest_seats", seats.Guests.Total),
		}})
		result.Object = seats.JSON()
		return result, err
	},
}

func seatCell(key string, count clickup.SeatCount) compact.Cell {
	if count == clickup.UnlimitedSeats {
		return compact.Cell{Key: key, Text: "unlimited"}
	}
	return compact.Cell{Key: key, Text: strconv.Itoa(int(count))}
}

var workspacePlan = def[inWorkspace]{
	Name: "clickup_workspace_plan", Group: "workspace", Class: tool.Read,
	Description: "Get the workspace's subscription plan, such as Free or Business.",
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		plan, err := c.Workspaces.Plan(ctx, a.Workspace.ID)
		return tool.Result{Message: "Plan: " + plan.Name, Object: plan.JSON()}, err
	},
}

func taskTypeTools() group { return group{taskTypeList} }

var taskTypeList = def[inWorkspace]{
	Name: "clickup_task_type_list", Group: "task-type", Class: tool.Read,
	Description:    "List custom task types, such as Bug.",
	Columns:        "id,name,name_plural",
	CommandColumns: "id,name,name_plural,description",
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		return many(c.Workspaces.TaskTypes(ctx, a.Workspace.ID))
	},
}

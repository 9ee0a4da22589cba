package boardcmd

import (
	"context"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func typeRow(t taskqueue.TaskType) named { return named{t.ID, t.Name} }

type typeListArgs struct {
	List *listDetail `json:"list" help:"Only those that this list allows"`
}

var typeList = command[typeListArgs]{
	Name: "type list", Class: tool.Read, Columns: "id,name",
	Description: "List the task types.",
	Run: func(ctx context.Context, b admin, a typeListArgs) (tool.Result, error) {
		if a.List != nil {
			return rows(a.List.detail.Types, nil, typeRow)
		}
		types, err := b.Types(ctx)
		return rows(types, err, typeRow)
	},
}

type typeAddArgs struct {
	nameArgs
	Lists []ref[list] `json:"list" help:"A list that allows it; repeat for each"`
}

var typeAdd = command[typeAddArgs]{
	Name: "type add", Class: tool.Write, Columns: "id,name",
	Description: "Add a task type, such as Bug.",
	Run: func(ctx context.Context, b admin, a typeAddArgs) (tool.Result, error) {
		added, err := b.AddType(ctx, a.Name, ids(a.Lists)...)
		if err == nil && a.Lists == nil {
			tool.Notef(ctx, "No list allows it yet: see `board type allow`.")
		}
		return one(added, err, typeRow)
	},
}

type typeInListArgs struct {
	oneOf[taskType]
	List ref[list] `json:"list" required:""`
}

var typeAllow = command[typeInListArgs]{
	Name: "type allow", Class: tool.Write,
	Description: "Let a list's tasks have a type.",
	Run: func(ctx context.Context, b admin, a typeInListArgs) (tool.Result, error) {
		return done(b.AllowType(ctx, a.List.ID, a.It.ID, true), "%s allows %s", a.List.Name, a.It.Name)
	},
}

var typeDisallow = command[typeInListArgs]{
	Name: "type disallow", Class: tool.Write,
	Description: "Keep a type off a list's new tasks. Those that have it keep it.",
	Run: func(ctx context.Context, b admin, a typeInListArgs) (tool.Result, error) {
		return done(b.AllowType(ctx, a.List.ID, a.It.ID, false), "%s does not allow %s", a.List.Name, a.It.Name)
	},
}

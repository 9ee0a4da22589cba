package clickuptools

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func goalTools() group {
	return group{goalList, goalGet, goalCreate, goalUpdate, goalDelete, goalAddKeyResult, goalUpdateKeyResult, goalDeleteKeyResult}
}

const goalColumns = "id,name,percent_completed,due_date"

type goal struct {
	said
	ID string
}

func (goal) Help() string { return "Name or id" }

func (g *goal) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, g.said, &g.ID, c.names.Goal)
}

type keyResult struct {
	said
	ID string
}

func (keyResult) Help() string { return "Key result name or id" }

func (k *keyResult) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, k.said, &k.ID, c.names.KeyResult)
}

type goalListArgs struct {
	inWorkspace
	IncludeCompleted bool `json:"include_completed" help:"Finished ones too"`
}

var goalList = def[goalListArgs]{
	Name: "clickup_goal_list", Group: "goal", Class: tool.Read,
	Description: "List goals (OKRs) with their progress.",
	Columns:     goalColumns,
	Run: func(ctx context.Context, c *call, a goalListArgs) (tool.Result, error) {
		result, err := many(c.Goals.List(ctx, a.Workspace.ID, clickup.GoalQuery{IncludeCompleted: a.IncludeCompleted}))
		return leavingOut(result, when(!a.IncludeCompleted, unless(ctx, "completed goals", "include_completed"))), err
	},
}

type goalArgs struct {
	Goal goal `json:"goal_id" required:"" cli:"<ID>"`
}

var goalGet = def[goalArgs]{
	Name: "clickup_goal_get", Group: "goal", Class: tool.Read,
	Description: "Get a goal with its progress and key results.",
	Columns:     goalColumns + ",description,owners?,key_results?",
	Run: func(ctx context.Context, c *call, a goalArgs) (tool.Result, error) {
		found, err := c.Goals.Get(ctx, a.Goal.ID)
		results := linesCell("key_results", each.Of(found.KeyResults, keyResultLine))
		return tool.Rows(compact.Row{JSON: found.JSON(), Computed: []compact.Cell{results}}), err
	},
}

func keyResultLine(k clickup.KeyResult) string {
	number := func(steps float64) string { return strconv.FormatFloat(steps, 'f', -1, 64) }
	progress := strings.TrimSpace(number(k.StepsCurrent) + " of " + number(k.StepsEnd) + " " + k.Unit)
	return fmt.Sprintf("%s: %s (%s, id %s)", k.Name, progress, k.Type, k.ID)
}

type goalCreateArgs struct {
	inWorkspace
	Name        string `json:"name" required:"" help:"Name"`
	Due         date   `json:"due_date"`
	Description string `json:"description" file:"" help:"Details"`
	Owners      people `json:"owner_ids" help:"Names, emails or ids"`
	Color       string `json:"color" mcp:"-" help:"Colour, as #rrggbb"`
}

var goalCreate = def[goalCreateArgs]{
	Name: "clickup_goal_create", Group: "goal", Class: tool.Write,
	Description:    "Create a goal (OKR). Add its targets with goal_add_kr.",
	Columns:        "id,name",
	CommandColumns: goalColumns,
	Run: func(ctx context.Context, c *call, a goalCreateArgs) (tool.Result, error) {
		return one(c.Goals.Create(ctx, a.Workspace.ID, clickup.GoalCreate{
			Name: a.Name, Description: a.Description, DueDate: a.Due.at(), Color: a.Color, Owners: a.Owners.ids(),
		}))
	},
}

type goalUpdateArgs struct {
	goalArgs
	Name         *string `json:"name" clear:"-" help:"New name"`
	Due          *date   `json:"due_date" clear:"-"`
	Description  *string `json:"description" clear:"" file:"" help:"Details"`
	Color        *string `json:"color" clear:"-" mcp:"-" help:"Colour, as #rrggbb"`
	AddOwners    people  `json:"add_owner" mcp:"-"`
	RemoveOwners people  `json:"rem_owner" mcp:"-"`
}

var goalUpdate = def[goalUpdateArgs]{
	Name: "clickup_goal_update", Group: "goal", Class: tool.Write,
	Description:    "Rename a goal, or change its due date or description.",
	Columns:        "id,name",
	CommandColumns: goalColumns,
	Run: func(ctx context.Context, c *call, a goalUpdateArgs) (tool.Result, error) {
		return one(c.Goals.Update(ctx, a.Goal.ID, clickup.GoalUpdate{
			Name: clickup.SetIf(a.Name), Description: clickup.SetIf(a.Description), DueDate: a.Due.change(),
			Color: clickup.SetIf(a.Color), AddOwners: a.AddOwners.ids(), RemoveOwners: a.RemoveOwners.ids(),
		}))
	},
}

var goalDelete = def[goalArgs]{
	Name: "clickup_goal_delete", Group: "goal", Class: tool.Destructive,
	Description: "Delete a goal and its key results.",
	Run: func(ctx context.Context, c *call, a goalArgs) (tool.Result, error) {
		return done(c.Goals.Delete(ctx, a.Goal.ID), "Goal %s deleted", a.Goal.ID)
	},
}

type goalAddKeyResultArgs struct {
	Goal   goal         `json:"goal_id" required:"" cli:"<GOAL_ID>"`
	Name   string       `json:"name" required:"" help:"Name"`
	Type   string       `json:"type" required:"" cli:"kr-type" enum:"number,currency,boolean,percentage,automatic" help:"automatic counts done tasks"`
	Start  float64      `json:"steps_start" required:"" help:"Start value"`
	End    float64      `json:"steps_end" required:"" help:"Target value"`
	Unit   string       `json:"unit" help:"What is counted, such as USD"`
	Owners people       `json:"owner_ids" help:"Names, emails or ids"`
	Tasks  []nativeTask `json:"task_ids" help:"Tasks to count"`
	Lists  []list       `json:"list_ids" help:"Lists to count"`
}

var goalAddKeyResult = def[goalAddKeyResultArgs]{
	Name: "clickup_goal_add_kr", Group: "goal", Class: tool.Write,
	Description:    "Add a key result (target) to a goal.",
	Columns:        "id,name,type,steps_start,steps_end,steps_current",
	CommandColumns: "id,name,type,steps_start,steps_end",
	Run: func(ctx context.Context, c *call, a goalAddKeyResultArgs) (tool.Result, error) {
		return one(c.Goals.AddKeyResult(ctx, a.Goal.ID, clickup.KeyResultCreate{
			Name: a.Name, Type: a.Type, StepsStart: a.Start, StepsEnd: a.End, Unit: a.Unit, Owners: a.Owners.ids(),
			Tasks:   each.Of(a.Tasks, func(t nativeTask) clickup.TaskRef { return t.Ref }),
			ListIDs: each.Of(a.Lists, func(l list) string { return l.ID }),
		}))
	},
}

type keyResultArgs struct {
	KeyResult keyResult `json:"kr_id" required:"" cli:"<KR_ID>"`
}

type goalUpdateKeyResultArgs struct {
	keyResultArgs
	Current *float64 `json:"steps_current" clear:"0" help:"Value now"`
	Note    *string  `json:"note" clear:"" help:"Progress note"`
	Name    *string  `json:"name" clear:"-" help:"New name"`
	Unit    *string  `json:"unit" clear:"-" help:"New unit"`
}

var goalUpdateKeyResult = def[goalUpdateKeyResultArgs]{
	Name: "clickup_goal_update_kr", Group: "goal", Class: tool.Write,
	Description: "Report progress on a key result (target), or rename it.",
	Columns:     "id,name,steps_current,steps_end",
	Run: func(ctx context.Context, c *call, a goalUpdateKeyResultArgs) (tool.Result, error) {
		return one(c.Goals.UpdateKeyResult(ctx, a.KeyResult.ID, clickup.KeyResultUpdate{
			StepsCurrent: clickup.SetIf(a.Current), Note: clickup.SetIf(a.Note), Name: clickup.SetIf(a.Name), Unit: clickup.SetIf(a.Unit),
		}))
	},
}

var goalDeleteKeyResult = def[keyResultArgs]{
	Name: "clickup_goal_delete_kr", Group: "goal", Class: tool.Destructive,
	Description: "Delete a key result (target) from its goal.",
	Run: func(ctx context.Context, c *call, a keyResultArgs) (tool.Result, error) {
		return done(c.Goals.DeleteKeyResult(ctx, a.KeyResult.ID), "Key result %s deleted", a.KeyResult.ID)
	},
}

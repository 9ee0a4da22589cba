package clickuptools

import (
	"cmp"
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func checklistTools() group {
	return group{checklistCreate, checklistUpdate, checklistDelete, checklistAddItem, checklistUpdateItem, checklistDeleteItem}
}

type checklist struct {
	said
	clickup.Checklist
}

func (checklist) Help() string { return "Id, or TASK_ID/name" }

func (l *checklist) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, l.said, &l.Checklist, c.names.Checklist)
}

type checklistCreateArgs struct {
	Task task   `json:"task_id" required:"" fallback:"task"`
	Name string `json:"name" required:"" help:"Name"`
}

var checklistCreate = def[checklistCreateArgs]{
	Name: "clickup_checklist_create", Group: "checklist", Class: tool.Write,
	Description:    "Add an empty checklist to a task. task_get shows checklists.",
	Columns:        "id,name",
	CommandColumns: "id,name,task_id,orderindex",
	Run: func(ctx context.Context, c *call, a checklistCreateArgs) (tool.Result, error) {
		return one(c.Checklists.Create(ctx, a.Task.Ref, a.Name))
	},
}

type checklistArgs struct {
	Checklist checklist `json:"checklist_id" required:"" cli:"<ID>"`
}

type checklistUpdateArgs struct {
	checklistArgs
	Name     *string `json:"name" clear:"-" help:"New name"`
	Position *int    `json:"position" min:"0" help:"Among its siblings; 0 is first"`
}

var checklistUpdate = def[checklistUpdateArgs]{
	Name: "clickup_checklist_update", Group: "checklist", Class: tool.Write,
	Description:    "Rename or reorder a checklist.",
	Columns:        "id,name",
	CommandColumns: "id,name,orderindex",
	Run: func(ctx context.Context, c *call, a checklistUpdateArgs) (tool.Result, error) {
		id, update := a.Checklist.ID, clickup.ChecklistUpdate{Name: clickup.SetIf(a.Name), Position: clickup.SetIf(a.Position)}
		if err := c.Checklists.Update(ctx, id, update); err != nil {
			return tool.Result{}, err
		}
		// ClickUp answers with nothing, and cannot read a checklist by its id, so the row is what is known.
		return tool.RowsOf(struct {
			ID       string `json:"id"`
			Name     string `json:"name,omitzero"`
			Position *int   `json:"orderindex,omitzero"`
		}{id, *cmp.Or(a.Name, &a.Checklist.Name), a.Position})
	},
}

var checklistDelete = def[checklistArgs]{
	Name: "clickup_checklist_delete", Group: "checklist", Class: tool.Destructive,
	Description: "Delete a checklist and its items.",
	Run: func(ctx context.Context, c *call, a checklistArgs) (tool.Result, error) {
		return done(c.Checklists.Delete(ctx, a.Checklist.ID), "Checklist %s deleted", a.Checklist.ID)
	},
}

type checklistAddItemArgs struct {
	checklistArgs
	Name     string `json:"name" required:"" help:"Text"`
	Assignee person `json:"assignee"`
}

var checklistAddItem = def[checklistAddItemArgs]{
	Name: "clickup_checklist_add_item", Group: "checklist", Class: tool.Write,
	Description: "Add an item to a checklist.",
	Columns:     "id,name,item_id",
	Run: func(ctx context.Context, c *call, a checklistAddItemArgs) (tool.Result, error) {
		whole, err := c.Checklists.AddItem(ctx, a.Checklist.ID, clickup.ChecklistItemCreate{Name: a.Name, Assignee: a.Assignee.ID})
		return tool.Rows(compact.Row{JSON: whole.JSON(), Computed: []compact.Cell{{Key: "item_id", Text: whole.Newest().ID}}}), err
	},
}

type checklistItemArgs struct {
	checklistArgs
	Item string `json:"item_id" required:"" cli:"<ITEM_ID>" help:"Item id or name"`
}

type checklistUpdateItemArgs struct {
	checklistItemArgs
	Name     *string `json:"name" clear:"-" help:"New text"`
	Resolved *bool   `json:"resolved" clear:"false" help:"true ticks it, false unticks it"`
	Assignee *string `json:"assignee" clear:"" help:"Person, or none"`
	Parent   *string `json:"parent" clear:"" mcp:"-" help:"Item to nest it under, or none"`
}

var checklistUpdateItem = def[checklistUpdateItemArgs]{
	Name: "clickup_checklist_update_item", Group: "checklist", Class: tool.Write,
	Description:    "Tick off, untick, reword or assign a checklist item. task_get shows the items.",
	CommandColumns: "id,name",
	Run: func(ctx context.Context, c *call, a checklistUpdateItemArgs) (tool.Result, error) {
		findItem := func(ctx context.Context, text string) (string, error) {
			id, err := c.names.ChecklistItem(a.Checklist.Checklist, text)
			for _, item := range a.Checklist.AllItems() {
				if item.ID == id {
					match.Chose(ctx, "checklist item", text, match.Entry{ID: id, Name: item.Name})
				}
			}
			return id, err
		}
		item, itemErr := findItem(ctx, a.Item)
		parent, parentErr := clearable(ctx, a.Parent, findItem)
		assignee, assigneeErr := clearable(ctx, a.Assignee, c.names.Person)
		if err := cmp.Or(itemErr, parentErr, assigneeErr); err != nil {
			return tool.Result{}, err
		}
		result, err := one(c.Checklists.UpdateItem(ctx, a.Checklist.ID, item, clickup.ChecklistItemUpdate{
			Name: clickup.SetIf(a.Name), Resolved: clickup.SetIf(a.Resolved), Assignee: assignee, Parent: parent,
		}))
		result.Message = "Checklist item " + item + " updated"
		return result, err
	},
}

// clearable is what an update sends for a name that may be left out, or be "none".
func clearable[T any](ctx context.Context, text *string, find func(context.Context, string) (T, error)) (clickup.Optional[T], error) {
	switch {
	case text == nil:
		return clickup.Optional[T]{}, nil
	case meansNone(*text):
		return clickup.Null[T](), nil
	}
	found, err := find(ctx, *text)
	return clickup.Set(found), err
}

var checklistDeleteItem = def[checklistItemArgs]{
	Name: "clickup_checklist_delete_item", Group: "checklist", Class: tool.Destructive,
	Description: "Delete a checklist item.",
	Run: func(ctx context.Context, c *call, a checklistItemArgs) (tool.Result, error) {
		item, err := c.names.ChecklistItem(a.Checklist.Checklist, a.Item)
		if err == nil {
			err = c.Checklists.DeleteItem(ctx, a.Checklist.ID, item)
		}
		return done(err, "Checklist item %s deleted", item)
	},
}

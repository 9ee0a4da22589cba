package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func fieldTools() group { return group{fieldList, fieldSet, fieldUnset} }

const fieldColumns = "id,name,type,required"

type fieldListArgs struct {
	List      list   `json:"list_id" required:"" xor:"scope"`
	Folder    folder `json:"folder_id" required:"" xor:"scope" help:"Or those defined on a folder"`
	Space     space  `json:"space_id" required:"" xor:"scope" help:"Or on a space"`
	Workspace bool   `json:"workspace_level" required:"" xor:"scope" help:"Or on the workspace"`
}

var fieldList = def[fieldListArgs]{
	Name: "clickup_field_list", Group: "field", Class: tool.Read,
	Description: "List the custom fields that a list's tasks can have, with their options.",
	Columns:     fieldColumns + ",options?",
	Run: func(ctx context.Context, c *call, a fieldListArgs) (tool.Result, error) {
		in := clickup.InList(a.List.ID)
		switch {
		case a.Folder.given():
			in = clickup.InFolder(a.Folder.ID)
		case a.Space.given():
			in = clickup.InSpace(a.Space.ID)
		case a.Workspace:
			id, err := c.names.Workspace(ctx)
			if err != nil {
				return tool.Result{}, err
			}
			in = clickup.InWorkspace(id)
		}
		fields, err := c.Fields.List(ctx, in, clickup.FieldOptions{})
		elsewhere := fmt.Sprintf("fields defined at other levels (%s gives all that a list's tasks have)", tool.Arg(ctx, "list_id"))
		return leavingOut(rowsBy(fieldRow, fields...), when(!a.List.given(), elsewhere)), err
	},
}

// fieldRow has the options whole in a record, where callers look for their ids, and by name in a table.
func fieldRow(field clickup.Field) compact.Row {
	names := each.Of(field.Config.Options, func(option clickup.FieldOption) string { return option.Name })
	options := compact.Cell{Key: "options", Text: strings.Join(names, ", "), JSON: rawAt(field, "type_config", "options")}
	return compact.Row{JSON: field.JSON(), Computed: []compact.Cell{options}}
}

type taskFieldArgs struct {
	Field string `json:"field_id" required:"" cli:"<FIELD_ID>" help:"Name or id"`
	Task  task   `json:"task_id" required:"" cli:"<TASK_ID>" fallback:"task"`
}

// inOrder undoes a swap of the two positional arguments, which the form of a field's id gives away.
func (a taskFieldArgs) inOrder() taskFieldArgs {
	if resolve.IsFieldID(a.Task.text) && !resolve.IsFieldID(a.Field) {
		a.Field, a.Task.text = a.Task.text, a.Field
	}
	return a
}

func (a taskFieldArgs) read(ctx context.Context, c *call) (clickup.Task, clickup.Field, error) {
	t, err := c.readTask(ctx, a.Task)
	if err != nil {
		return t, clickup.Field{}, err
	}
	field, err := c.fieldOn(ctx, t, a.Field)
	return t, field, err
}

// fieldOn finds one of a task's fields. An id that the task does not show is left for ClickUp to judge.
func (c *call) fieldOn(ctx context.Context, t clickup.Task, text string) (clickup.Field, error) {
	field, err := c.names.FieldAmong(t.CustomFields, text)
	if id := strings.TrimSpace(text); err != nil && resolve.IsFieldID(id) {
		return clickup.Field{ID: id, Name: id}, nil
	}
	match.Chose(ctx, "custom field", text, match.Entry{ID: field.ID, Name: field.Name})
	return field, err
}

type fieldSetArgs struct {
	taskFieldArgs
	Value tool.Value `json:"value" required:"" help:"Text, number, boolean, date, option name or a list. Labels replace; people and tasks add, or take {add,rem}"`
}

var fieldSet = def[fieldSetArgs]{
	Name: "clickup_field_set", Group: "field", Class: tool.Write,
	Description:    "Set the value of a custom field on a task: text, number, date, dropdown option and so on.",
	CommandColumns: fieldColumns,
	CommandArgs: tool.ConvertFrom(func(_ context.Context, a fieldSetArgs) (fieldSetArgs, error) {
		return fieldSetArgs{a.inOrder(), tool.ParseValue(a.Value.String())}, nil
	}),
	Run: func(ctx context.Context, c *call, a fieldSetArgs) (result tool.Result, err error) {
		t, field, err := a.read(ctx, c)
		if err != nil {
			return result, err
		}
		value, err := c.names.FieldValue(ctx, field, a.Value.JSON())
		if err != nil {
			return result, err
		}
		// The field's own JSON would show the value that it had before.
		result, err = tool.RowsOf(map[string]any{"id": field.ID, "name": field.Name, "type": field.Type, "required": field.Required})
		result.Message = fmt.Sprintf("Field %s set on task %s", field.Name, a.Task.Ref)
		return result, cmp.Or(c.Fields.Set(ctx, t.Ref(), field.ID, value), err)
	},
}

var fieldUnset = def[taskFieldArgs]{
	Name: "clickup_field_unset", Group: "field", Class: tool.Destructive,
	Description: "Clear the value of a custom field on a task.",
	CommandArgs: tool.ConvertFrom(func(_ context.Context, a taskFieldArgs) (taskFieldArgs, error) { return a.inOrder(), nil }),
	Run: func(ctx context.Context, c *call, a taskFieldArgs) (tool.Result, error) {
		t, field, err := a.read(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		state := "cleared"
		if field.Type != "" && !field.IsSet() {
			state = "was already empty"
		}
		return done(c.Fields.Clear(ctx, t.Ref(), field.ID), "Field %s %s on task %s", field.Name, state, a.Task.Ref)
	},
}

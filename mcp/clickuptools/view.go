package clickuptools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func viewTools() group {
	return group{viewList, viewGet, viewCreate, viewUpdate, viewDelete, viewTasks}
}

const viewColumns = "id,name,type"

type viewType string

func (viewType) Help() string { return "list, board, calendar, table, gantt, chat…" }

func (t *viewType) UnmarshalText(text []byte) error {
	if *t = viewType(strings.ToLower(strings.TrimSpace(string(text)))); *t == "chat" {
		*t = "conversation" // the API's word for what the app calls a chat
	}
	return nil
}

type viewListArgs struct {
	inWorkspace
	Space  space  `json:"space_id" xor:"scope"`
	Folder folder `json:"folder_id" xor:"scope"`
	List   list   `json:"list_id" xor:"scope"`
	Top    bool   `json:"workspace_level" xor:"scope" mcp:"-" help:"Those of the whole workspace, as by default"`
}

var viewList = def[viewListArgs]{
	Name: "clickup_view_list", Group: "view", Class: tool.Read,
	Description: "List the views of one space, folder or list, else of the workspace.",
	Columns:     viewColumns,
	Run: func(ctx context.Context, c *call, a viewListArgs) (tool.Result, error) {
		in := clickup.InWorkspace(a.Workspace.ID)
		switch {
		case a.Space.given():
			in = clickup.InSpace(a.Space.ID)
		case a.Folder.given():
			in = clickup.InFolder(a.Folder.ID)
		case a.List.given():
			in = clickup.InList(a.List.ID)
		}
		result, err := many(c.Views.List(ctx, in))
		below := fmt.Sprintf("the views of the places inside it (%s, %s or %s)", tool.Arg(ctx, "space_id"), tool.Arg(ctx, "folder_id"), tool.Arg(ctx, "list_id"))
		return leavingOut(result, when(!a.List.given(), below)), err
	},
}

type viewArgs struct {
	View view `json:"view_id" required:"" cli:"<ID>"`
}

var viewGet = def[viewArgs]{
	Name: "clickup_view_get", Group: "view", Class: tool.Read,
	Description: "Get a view with its grouping and filters.",
	Columns:     viewColumns + ",parent.id?,grouping.field?,sorting.fields?,filters.fields?,filters.search?,filters.show_closed?",
	Run: func(ctx context.Context, c *call, a viewArgs) (tool.Result, error) {
		return one(c.Views.Get(ctx, a.View.ID))
	},
}

type newView struct {
	Name string   `json:"name" required:"" help:"Name"`
	Type viewType `json:"type" required:"" cli:"view-type"`
}

type viewCreateArgs struct {
	Scope   string `json:"scope" required:"" enum:"space,folder,list,team" help:"Where; team is the workspace"`
	ScopeID string `json:"scope_id" help:"Name or id of that space, folder or list"`
	newView
}

func (a viewCreateArgs) location(ctx context.Context, names *resolve.Resolver) (clickup.Location, error) {
	switch a.Scope {
	case "space":
		id, err := names.Space(ctx, a.ScopeID)
		return clickup.InSpace(id), err
	case "folder":
		id, err := names.Folder(ctx, a.ScopeID)
		return clickup.InFolder(id), err
	case "list":
		id, err := names.List(ctx, a.ScopeID)
		return clickup.InList(id), err
	}
	id, err := names.In(a.ScopeID).Workspace(ctx)
	return clickup.InWorkspace(id), err
}

type viewCreateFlags struct {
	newView
	Space  space  `json:"space_id" required:"" xor:"scope"`
	Folder folder `json:"folder_id" required:"" xor:"scope"`
	List   list   `json:"list_id" required:"" xor:"scope"`
	Top    bool   `json:"workspace_level" required:"" xor:"scope" help:"For the whole workspace"`
}

func viewCreateFromFlags(_ context.Context, f viewCreateFlags) (viewCreateArgs, error) {
	a := viewCreateArgs{Scope: "team", newView: f.newView}
	for scope, place := range map[string]said{"space": f.Space.said, "folder": f.Folder.said, "list": f.List.said} {
		if place.given() {
			a.Scope, a.ScopeID = scope, place.text
		}
	}
	if a.Scope == "team" && !f.Top {
		return a, errors.New("give --space, --folder, --list or --workspace-level")
	}
	return a, nil
}

var viewCreate = def[viewCreateArgs]{
	Name: "clickup_view_create", Group: "view", Class: tool.Write,
	Description: "Create a saved view, such as a board, calendar or Gantt chart.",
	Columns:     viewColumns,
	CommandArgs: tool.ConvertFrom(viewCreateFromFlags),
	Run: func(ctx context.Context, c *call, a viewCreateArgs) (tool.Result, error) {
		in, err := a.location(ctx, c.names)
		if err != nil {
			return tool.Result{}, err
		}
		return one(c.Views.Create(ctx, in, clickup.ViewCreate{Name: a.Name, Type: string(a.Type)}))
	},
}

type viewUpdateArgs struct {
	viewArgs
	Name *string  `json:"name" clear:"-" help:"New name"`
	Type viewType `json:"type" cli:"view-type" help:"New type, such as list or board"`
}

var viewUpdate = def[viewUpdateArgs]{
	Name: "clickup_view_update", Group: "view", Class: tool.Write,
	Description: "Rename or retype a view, keeping its settings.",
	Columns:     viewColumns,
	Run: func(ctx context.Context, c *call, a viewUpdateArgs) (tool.Result, error) {
		return one(c.Views.Update(ctx, a.View.ID, clickup.ViewUpdate{Name: clickup.SetIf(a.Name), Type: unlessEmpty(string(a.Type))}))
	},
}

var viewDelete = def[viewArgs]{
	Name: "clickup_view_delete", Group: "view", Class: tool.Destructive,
	Description: "Delete a view, not its tasks.",
	Run: func(ctx context.Context, c *call, a viewArgs) (tool.Result, error) {
		return done(c.Views.Delete(ctx, a.View.ID), "View %s deleted", a.View.ID)
	},
}

type viewTasksArgs struct {
	viewArgs
	tool.PagePaging
}

var viewTasks = def[viewTasksArgs]{
	Name: "clickup_view_tasks", Group: "view", Class: tool.Read,
	Description:    "List the tasks a view shows.",
	Columns:        taskColumns,
	CommandColumns: "id,name,status,assignees",
	Run: func(ctx context.Context, c *call, a viewTasksArgs) (tool.Result, error) {
		result := tool.Paged(ctx, c.Views.Tasks(a.View.ID), a.Walk(), c.taskRow(ctx))
		result.Footnotes = func(fields []string) []string {
			return []string{
				leftOutNote(fmt.Sprintf("what the view hides, such as closed tasks (%s shows its filters)", tool.Name(ctx, "clickup_view_get"))),
				lackingNote(ctx, fields, "description", "text_content", "markdown_description", "checklists", "attachments", "subtasks"),
			}
		}
		return result, nil
	},
}

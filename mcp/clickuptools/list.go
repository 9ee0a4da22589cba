package clickuptools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func listTools() group {
	return group{listList, listGet, listCreate, listUpdate, listDelete, listAddTask, listRemoveTask}
}

const listColumns = "id,name,task_count,status,due_date"

// listHolder is where lists are. A folder wins over a space, since callers often give the folder's space too.
type listHolder struct {
	Folder folder `json:"folder_id"`
	Space  space  `json:"space_id" help:"Or a space, outside folders"`
}

func (h listHolder) location(ctx context.Context) (clickup.Location, error) {
	switch {
	case h.Folder.given():
		if h.Space.given() {
			tool.Notef(ctx, "Both a folder and a space were given, so the folder was used.")
		}
		return clickup.InFolder(h.Folder.ID), nil
	case h.Space.given():
		return clickup.InSpace(h.Space.ID), nil
	case tool.IsCommand(ctx):
		return clickup.Location{}, errors.New("give --folder or --space")
	}
	return clickup.Location{}, errors.New("give folder_id or space_id")
}

type listListArgs struct {
	listHolder
	Archived bool `json:"archived" help:"Archived ones instead"`
}

var listList = def[listListArgs]{
	Name: "clickup_list_list", Group: "list", Class: tool.Read,
	Description: "List the task lists of a folder or space.",
	Columns:     listColumns,
	Run: func(ctx context.Context, c *call, a listListArgs) (tool.Result, error) {
		in, err := a.location(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		result, err := many(c.Lists.List(ctx, in, clickup.Listing{Archived: a.Archived}))
		nested := fmt.Sprintf("lists in %sfolders (%s, or %s for all)", when(a.Folder.given(), "sub"), tool.Arg(ctx, "folder_id"), tool.Name(ctx, "clickup_workspace_tree"))
		return leavingOut(result, nested, when(!a.Archived, archivedOnes(ctx, "lists"))), err
	},
}

type listArgs struct {
	List list `json:"list_id" required:"" cli:"<ID>"`
}

var listGet = def[listArgs]{
	Name: "clickup_list_get", Group: "list", Class: tool.Read,
	Description: "Get a list with the statuses its tasks can have.",
	Columns:     listColumns + ",statuses.status?,content?,priority?,assignee?,start_date?",
	Run: func(ctx context.Context, c *call, a listArgs) (tool.Result, error) {
		found, err := c.Lists.Get(ctx, a.List.ID)
		result, err := one(found, err)
		result.Columns = columnsIf(map[string]bool{"archived": found.Archived})
		return result, err
	},
}

type listCreateArgs struct {
	listHolder
	Name     string   `json:"name" required:"" help:"Name"`
	Content  string   `json:"content" file:"" help:"Markdown description"`
	Due      date     `json:"due_date"`
	Color    string   `json:"status" help:"List colour, not a task status"`
	Priority priority `json:"priority" mcp:"-"`
	Assignee person   `json:"assignee" mcp:"-"`
}

var listCreate = def[listCreateArgs]{
	Name: "clickup_list_create", Group: "list", Class: tool.Write,
	Description:    "Create a task list in a folder or space. Give one of the two.",
	Columns:        "id,name",
	CommandColumns: listColumns,
	Run: func(ctx context.Context, c *call, a listCreateArgs) (tool.Result, error) {
		in, err := a.location(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		return one(c.Lists.Create(ctx, in, clickup.ListCreate{
			Name: a.Name, Markdown: a.Content, DueDate: a.Due.at(), DueDateTime: a.Due.HasTime,
			Color: a.Color, Priority: clickup.Priority(a.Priority), Assignee: a.Assignee.ID,
		}))
	},
}

type listUpdateArgs struct {
	listArgs
	Name    *string `json:"name" clear:"-" help:"New name"`
	Content *string `json:"content" clear:"" file:"" help:"Markdown description"`
	Due     *date   `json:"due_date" clear:"" help:"Date, or none"`
	Color   *string `json:"status" clear:"" help:"List colour, or none"`
}

var listUpdate = def[listUpdateArgs]{
	Name: "clickup_list_update", Group: "list", Class: tool.Write,
	Description:    "Rename a list, or change its description, due date or colour.",
	Columns:        "id,name,task_count,status",
	CommandColumns: listColumns,
	Run: func(ctx context.Context, c *call, a listUpdateArgs) (tool.Result, error) {
		update := clickup.ListUpdate{
			Name: clickup.SetIf(a.Name), Markdown: clickup.SetIf(a.Content),
			DueDate: a.Due.change(), DueDateTime: a.Due != nil && a.Due.HasTime,
			UnsetColor: a.Color != nil && meansNone(*a.Color),
		}
		if !update.UnsetColor {
			update.Color = clickup.SetIf(a.Color)
		}
		return one(c.Lists.Update(ctx, a.List.ID, update))
	},
}

func meansNone(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || strings.EqualFold(text, "none")
}

var listDelete = def[listArgs]{
	Name: "clickup_list_delete", Group: "list", Class: tool.Destructive,
	Description: "Delete a list and all its tasks.",
	Run: func(ctx context.Context, c *call, a listArgs) (tool.Result, error) {
		return done(c.Lists.Delete(ctx, a.List.ID), "List %s deleted", a.List.ID)
	},
}

type listTaskArgs struct {
	List list       `json:"list_id" required:"" cli:"<LIST_ID>"`
	Task nativeTask `json:"task_id" required:"" cli:"<TASK_ID>"`
}

var listAddTask = def[listTaskArgs]{
	Name: "clickup_list_add_task", Group: "list", Class: tool.Write,
	Description: "Show a task in one more list, without moving it.",
	Run: func(ctx context.Context, c *call, a listTaskArgs) (tool.Result, error) {
		return done(c.Lists.AddTask(ctx, a.List.ID, a.Task.Ref), "Task %s added to list %s", a.Task.Ref, a.List.ID)
	},
}

var listRemoveTask = def[listTaskArgs]{
	Name: "clickup_list_remove_task", Group: "list", Class: tool.Destructive,
	Description: "Take a task out of a list that is not its home.",
	Run: func(ctx context.Context, c *call, a listTaskArgs) (tool.Result, error) {
		return done(c.Lists.RemoveTask(ctx, a.List.ID, a.Task.Ref), "Task %s removed from list %s", a.Task.Ref, a.List.ID)
	},
}

package clickuptools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

func templateTools() group {
	return group{templateList, templateApplyTask, templateApplyList, templateApplyFolder}
}

type templateListArgs struct {
	inWorkspace
	Kind string `json:"kind" enum:"task,list,folder" help:"Default task"`
	tool.PagePaging
}

var templateList = def[templateListArgs]{
	Name: "clickup_template_list", Group: "template", Class: tool.Read,
	Description: "List the templates for tasks, lists or folders.",
	Columns:     "id,name",
	Run: func(ctx context.Context, c *call, a templateListArgs) (tool.Result, error) {
		pager := c.Templates.Tasks(a.Workspace.ID)
		switch a.Kind {
		case "list":
			pager = templatePage(a.Workspace.ID, c.Templates.Lists)
		case "folder":
			pager = templatePage(a.Workspace.ID, c.Templates.Folders)
		}
		result, err := paged(ctx, pager, a.Walk())
		others := fmt.Sprintf("templates for lists (%s) and folders (%s)", tool.ArgWith(ctx, "kind", "list"), tool.ArgWith(ctx, "kind", "folder"))
		return leavingOut(result, when(a.Kind == "", others)), err
	},
}

// templatePage lets the paging arguments work on the templates that ClickUp lists all at once.
func templatePage(workspaceID string, list func(context.Context, string) ([]clickup.Template, error)) pagination.Pager[clickup.Template] {
	id := func(t clickup.Template) string { return t.ID }
	return pagination.ByPage(id, func(ctx context.Context, page int) ([]clickup.Template, bool, error) {
		if page > 0 {
			return nil, true, nil
		}
		templates, err := list(ctx, workspaceID)
		return templates, true, err
	})
}

type templateUse struct {
	Template string `json:"template_id" required:"" cli:"<TEMPLATE_ID>" help:"Name or id"`
	Name     string `json:"name" required:"" help:"Name for the new one"`
}

// fromTemplate gives a shell ClickUp's own reply in every format, as scripts expect.
func fromTemplate(ctx context.Context, result tool.Result, kind, id string, made response) tool.Result {
	if tool.IsCommand(ctx) {
		return tool.Result{Object: map[string]any{"id": id, kind: made.JSON()}}
	}
	return result
}

type templateApplyTaskArgs struct {
	List list `json:"list_id" required:""`
	templateUse
}

var templateApplyTask = def[templateApplyTaskArgs]{
	Name: "clickup_template_apply_task", Group: "template", Class: tool.Write,
	Description: "Create a task from a template.",
	Columns:     "id,name",
	Run: func(ctx context.Context, c *call, a templateApplyTaskArgs) (tool.Result, error) {
		template, err := c.names.TaskTemplate(ctx, a.Template)
		if err != nil {
			return tool.Result{}, err
		}
		made, err := c.Templates.CreateTask(ctx, a.List.ID, template, a.Name)
		// ClickUp may answer with the id alone.
		name := compact.Cell{Key: "name", Text: cmp.Or(made.Name, a.Name)}
		return fromTemplate(ctx, tool.Rows(compact.Row{JSON: made.JSON(), Computed: []compact.Cell{name}}), "task", made.ID, made), err
	},
}

type templateApplyListArgs struct {
	listHolder
	templateUse
}

var templateApplyList = def[templateApplyListArgs]{
	Name: "clickup_template_apply_list", Group: "template", Class: tool.Write,
	Description: "Create a list from a template.",
	Run: func(ctx context.Context, c *call, a templateApplyListArgs) (tool.Result, error) {
		in, err := a.location(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		template, err := c.names.ListTemplate(ctx, a.Template)
		if err != nil {
			return tool.Result{}, err
		}
		made, err := c.Templates.CreateList(ctx, in, template, a.Name, clickup.TemplateOptions{})
		return fromTemplate(ctx, tool.Messagef("List '%s' created from template", a.Name).With("id", made.ID), "list", made.ID, made), err
	},
}

type templateApplyFolderArgs struct {
	Space space `json:"space_id" required:""`
	templateUse
}

var templateApplyFolder = def[templateApplyFolderArgs]{
	Name: "clickup_template_apply_folder", Group: "template", Class: tool.Write,
	Description: "Create a folder from a template.",
	Run: func(ctx context.Context, c *call, a templateApplyFolderArgs) (tool.Result, error) {
		template, err := c.names.FolderTemplate(ctx, a.Template)
		if err != nil {
			return tool.Result{}, err
		}
		made, err := c.Templates.CreateFolder(ctx, a.Space.ID, template, clickup.FolderCreate{Name: a.Name}, clickup.TemplateOptions{})
		return fromTemplate(ctx, tool.Messagef("Folder '%s' created from template", a.Name).With("id", made.ID), "folder", made.ID, made), err
	},
}

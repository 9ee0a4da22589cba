package clickuptools

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func docTools() group {
	return group{docList, docCreate, docGet, docPages, docAddPage, docGetPage, docEditPage, docDeletePage, docEmbedImage}
}

const docCommandColumns = "id,name,visibility,date_created"

type doc struct {
	said
	ID string
}

func (doc) Help() string { return "Name, id or URL" }

func (d *doc) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, d.said, &d.ID, c.names.Doc)
}

type docListArgs struct {
	inWorkspace
	Creator  person `json:"creator" mcp:"-"`
	Archived bool   `json:"archived" help:"Archived ones instead"`
	tool.CursorPaging
}

var docList = def[docListArgs]{
	Name: "clickup_doc_list", Group: "doc", Class: tool.Read,
	Description: "List the workspace's docs. For what is in one use doc_pages.",
	Columns:     "id,name,date_created", CommandColumns: docCommandColumns,
	Run: func(ctx context.Context, c *call, a docListArgs) (tool.Result, error) {
		result, err := paged(ctx, c.Docs.List(a.Workspace.ID, clickup.DocQuery{CreatorID: a.Creator.ID, Archived: a.Archived}), a.Walk())
		return leavingOut(result, when(!a.Archived, archivedOnes(ctx, "docs"))), err
	},
}

// parentType is a word, or ClickUp's number for it.
type parentType clickup.ParentType

func (parentType) Help() string { return "space, folder, list, everything or workspace" }

func (p *parentType) UnmarshalText(text []byte) error {
	for word, level := range map[string]clickup.ParentType{
		"space": clickup.ParentSpace, "folder": clickup.ParentFolder, "list": clickup.ParentList,
		"everything": clickup.ParentEverything, "workspace": clickup.ParentWorkspace,
	} {
		if given := strings.TrimSpace(string(text)); strings.EqualFold(given, word) || given == strconv.Itoa(int(level)) {
			*p = parentType(level)
			return nil
		}
	}
	return fmt.Errorf("%.60q is not one of: space (4), folder (5), list (6), everything (7), workspace (12)", text)
}

type docParent struct {
	ID   string     `json:"id" help:"Name or id"`
	Type parentType `json:"type" required:""`
}

func (p docParent) find(ctx context.Context, c *call) (parent clickup.Parent, err error) {
	switch parent.Type = clickup.ParentType(p.Type); {
	case p == docParent{}:
	case parent.Type == clickup.ParentEverything, parent.Type == clickup.ParentWorkspace:
		parent.ID, err = c.names.In(p.ID).Workspace(ctx)
	case p.ID == "", p.Type == 0:
		err = errors.New("a parent needs both its type and its id or name")
	case parent.Type == clickup.ParentSpace:
		parent.ID, err = c.names.Space(ctx, p.ID)
	case parent.Type == clickup.ParentFolder:
		parent.ID, err = c.names.Folder(ctx, p.ID)
	default:
		parent.ID, err = c.names.List(ctx, p.ID)
	}
	return parent, err
}

type docCreateArgs struct {
	inWorkspace
	Name       string             `json:"name" required:"" help:"Title"`
	Content    string             `json:"content" file:"" help:"Markdown for its page"`
	Parent     docParent          `json:"parent" cli:"-" help:"Its place, if not the workspace"`
	ParentType parentType         `json:"parent_type" mcp:"-"`
	ParentID   string             `json:"parent_id" mcp:"-" cli:"parent-id" help:"The parent's name or id"`
	Visibility clickup.Visibility `json:"visibility" mcp:"-" enum:"PUBLIC,PRIVATE,PERSONAL,HIDDEN" help:"Who can find it"`
}

var docCreate = def[docCreateArgs]{
	Name: "clickup_doc_create", Group: "doc", Class: tool.Write,
	Description: "Create a doc, with content for its first page.",
	Columns:     "id,name", CommandColumns: docCommandColumns,
	Run: func(ctx context.Context, c *call, a docCreateArgs) (tool.Result, error) {
		if tool.IsCommand(ctx) {
			a.Parent = docParent{a.ParentID, a.ParentType}
		}
		parent, err := a.Parent.find(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		defer c.names.Forget()
		made, page, err := c.Docs.CreateWithContent(ctx, a.Workspace.ID, clickup.DocCreate{Name: a.Name, Parent: parent, Visibility: a.Visibility}, a.Content)
		if err != nil || page.ID == "" {
			return one(made, err)
		}
		result := tool.Rows(compact.Row{JSON: withKey(made.JSON(), "page_id", page.ID)})
		result.Columns = []string{"page_id"}
		return result, nil
	},
}

type docArgs struct {
	inWorkspace
	Doc doc `json:"doc_id" required:"" cli:"<DOC_ID>"`
}

var docGet = def[docArgs]{
	Name: "clickup_doc_get", Group: "doc", Class: tool.Read,
	Description: "Get a doc, without its pages.",
	Columns:     "id,name,date_created,date_updated?", CommandColumns: docCommandColumns,
	Run: func(ctx context.Context, c *call, a docArgs) (tool.Result, error) {
		found, err := c.Docs.Get(ctx, a.Workspace.ID, a.Doc.ID)
		result, err := one(found, err)
		result.Columns = columnsIf(map[string]bool{"archived": found.Archived, "deleted": found.Deleted})
		return result, err
	},
}

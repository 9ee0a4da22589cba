package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/paragraph"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

const pageCommandColumns = "id,name,date_created,date_updated"

type docPagesArgs struct {
	docArgs
	Content  bool `json:"content" help:"With their markdown"`
	MaxDepth int  `json:"max_depth" min:"-1" help:"Page levels; -1 for all"`
	commandLimit
	tool.LongText
}

var docPages = def[docPagesArgs]{
	Name: "clickup_doc_pages", Group: "doc", Class: tool.Read,
	Description: "List a doc's pages, nested ones too: its table of contents.",
	Columns:     "id,name,parent_page_id?", CommandColumns: pageCommandColumns + ",parent_page_id?",
	Run: func(ctx context.Context, c *call, a docPagesArgs) (_ tool.Result, err error) {
		var tree []clickup.Page
		// The outline is the lighter reply, so it serves wherever clickup-cli did not read whole pages.
		if limitsDepth := a.MaxDepth != 0; !a.Content && limitsDepth != tool.IsCommand(ctx) {
			tree, err = c.Docs.Outline(ctx, a.Workspace.ID, a.Doc.ID, a.MaxDepth)
		} else {
			tree, err = c.Docs.Pages(ctx, a.Workspace.ID, a.Doc.ID, clickup.PageOptions{MaxDepth: a.MaxDepth, Format: clickup.FormatMarkdown})
		}
		result, err := many(limited(ctx, inReadingOrder(tree), a.Limit), err)
		if a.Content {
			result.Columns = []string{"content"}
		}
		return result, err
	},
}

func inReadingOrder(tree []clickup.Page) (pages []clickup.Page) {
	for _, page := range tree {
		pages = append(append(pages, page), inReadingOrder(page.Pages)...)
	}
	return pages
}

type docAddPageArgs struct {
	docArgs
	Name     string `json:"name" required:"" help:"Title"`
	Content  string `json:"content" file:"" help:"Markdown"`
	Subtitle string `json:"sub_title" help:"Subtitle"`
	Parent   said   `json:"parent_page_id" help:"Page to nest under"`
}

var docAddPage = def[docAddPageArgs]{
	Name: "clickup_doc_add_page", Group: "doc", Class: tool.Write,
	Description: "Add a page to a doc.",
	Columns:     "id,name", CommandColumns: pageCommandColumns,
	Run: func(ctx context.Context, c *call, a docAddPageArgs) (_ tool.Result, err error) {
		page := clickup.PageCreate{Name: a.Name, Subtitle: a.Subtitle, Content: a.Content}
		if a.Parent.given() {
			if page.ParentPageID, err = c.names.Page(ctx, a.Doc.ID, a.Parent.text); err != nil {
				return tool.Result{}, err
			}
		}
		return one(c.Docs.CreatePage(ctx, a.Workspace.ID, a.Doc.ID, page))
	},
}

type pageArgs struct {
	docArgs
	Page string `json:"page_id" required:"" cli:"<PAGE_ID>" help:"Name, id or URL"`
}

// onPage gives a handler the id of the page, which can be found only once its doc is known.
func onPage[A interface{ page() pageArgs }](run func(ctx context.Context, c *call, a A, pageID string) (tool.Result, error)) func(context.Context, *call, A) (tool.Result, error) {
	return func(ctx context.Context, c *call, a A) (tool.Result, error) {
		pageID, err := c.names.Page(ctx, a.page().Doc.ID, a.page().Page)
		if err != nil {
			return tool.Result{}, err
		}
		return run(ctx, c, a, pageID)
	}
}

func (a pageArgs) page() pageArgs { return a }

type docGetPageArgs struct {
	pageArgs
	tool.LongText
}

var docGetPage = def[docGetPageArgs]{
	Name: "clickup_doc_get_page", Group: "doc", Class: tool.Read, Command: "doc page",
	Description: "Read a doc page as markdown.",
	Columns:     pageCommandColumns + ",content?",
	Run: onPage(func(ctx context.Context, c *call, a docGetPageArgs, pageID string) (tool.Result, error) {
		page, err := c.Docs.Page(ctx, a.Workspace.ID, a.Doc.ID, pageID, clickup.FormatMarkdown)
		if tool.IsCommand(ctx) {
			return one(page, err)
		}
		return raw(page, err)
	}),
}

type docEditPageArgs struct {
	pageArgs
	Name     *string          `json:"name" clear:"-" help:"New title"`
	Subtitle *string          `json:"sub_title" clear:"" mcp:"-" help:"New subtitle"`
	Content  *string          `json:"content" clear:"" file:"" help:"Markdown"`
	Mode     clickup.EditMode `json:"mode" change:"false" enum:"replace,append,prepend" help:"Default replace, which overwrites all content"`
}

var docEditPage = def[docEditPageArgs]{
	Name: "clickup_doc_edit_page", Group: "doc", Class: tool.Write,
	Description: "Rename or rewrite a doc page, or append or prepend text to it.",
	Columns:     "id,name", CommandColumns: pageCommandColumns,
	Run: onPage(func(ctx context.Context, c *call, a docEditPageArgs, pageID string) (tool.Result, error) {
		adds := a.Mode == clickup.EditAppend || a.Mode == clickup.EditPrepend
		if adds && a.Name == nil && a.Subtitle == nil && a.Content != nil && strings.TrimSpace(*a.Content) == "" {
			return tool.Result{}, errors.New("nothing to change: the content to add is empty")
		}
		update := clickup.PageUpdate{Name: clickup.SetIf(a.Name), Subtitle: clickup.SetIf(a.Subtitle), Content: clickup.SetIf(a.Content), Mode: a.Mode}
		if err := c.Docs.UpdatePage(ctx, a.Workspace.ID, a.Doc.ID, pageID, update); err != nil {
			return tool.Result{}, err
		}
		// ClickUp answers an edit with nothing. A failed read must not look like a failed edit, or an append would be repeated.
		page, err := c.Docs.Page(ctx, a.Workspace.ID, a.Doc.ID, pageID, clickup.FormatMarkdown)
		if err != nil {
			return done(nil, "Page %s was saved, but reading it back failed: %v", pageID, err)
		}
		if adds && a.Content != nil && !paragraph.Arrived("", *a.Content, page.Content) {
			return tool.Result{}, fmt.Errorf("%w: the text is missing from page %s. Read the page, and add the text again if it is still missing", clickup.ErrIgnored, pageID)
		}
		if a.Name != nil && match.Fold(page.Name) != match.Fold(*a.Name) {
			return tool.Result{}, &clickup.IgnoredError{Kind: "page", ID: pageID, Fields: []string{"name"}}
		}
		return one(page, nil)
	}),
}

var docDeletePage = def[pageArgs]{
	Name: "clickup_doc_delete_page", Group: "doc", Class: tool.Destructive,
	Description: "Delete a doc page.",
	Run: onPage(func(ctx context.Context, c *call, a pageArgs, pageID string) (tool.Result, error) {
		return done(c.Docs.DeletePage(ctx, a.Workspace.ID, a.Doc.ID, pageID), "Page %s deleted", pageID)
	}),
}

type docEmbedImageArgs struct {
	pageArgs
	upload
	Task task             `json:"task_id" required:"" cli:"via-task" fallback:"task" help:"Task that keeps the file"`
	Alt  string           `json:"alt" help:"Alt text"`
	Mode clickup.EditMode `json:"mode" enum:"append,prepend" help:"Default append"`
}

var docEmbedImage = def[docEmbedImageArgs]{
	Name: "clickup_doc_embed_image", Group: "doc", Class: tool.Write,
	Description: "Put an image in a doc page. Its URL is public.",
	Columns:     "url,page_id,mode",
	Run: onPage(func(ctx context.Context, c *call, a docEmbedImageArgs, pageID string) (tool.Result, error) {
		mode := cmp.Or(a.Mode, clickup.EditAppend)
		image, err := a.send(c, func(file clickup.File) (clickup.Attachment, error) {
			return c.Docs.EmbedImage(ctx, a.Workspace.ID, a.Doc.ID, pageID, clickup.PageImage{File: file, Via: a.Task.Ref, Alt: a.Alt, Mode: mode})
		})
		if err != nil {
			return tool.Result{}, err
		}
		result, err := tool.RowsOf(map[string]string{"attachment_id": image.ID, "url": image.URL, "page_id": pageID, "mode": string(mode)})
		result.Message = "Image added to the page"
		return result.With("attachment_id", image.ID).With("url", image.URL).With("page_id", pageID).With("mode", mode), err
	}),
}

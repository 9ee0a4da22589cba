package worktools

import (
	"context"
	"errors"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const pageColumns = "id,title,wiki,parent?,updated"

type pageView struct {
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"`
	Wiki    string `json:"wiki,omitempty"`
	Parent  string `json:"parent,omitempty"`
	Updated string `json:"updated,omitempty"`
	Content string `json:"content,omitempty"`
}

// viewPage leaves the content out.
func (c *call) viewPage(p taskqueue.Page) pageView {
	return pageView{ID: p.ID, Title: p.Title, Wiki: p.Wiki.Name, Parent: p.ParentID, Updated: viewTime(p.Updated, c.zone())}
}

// findPage takes an id, a title, or WIKI/TITLE, within wikiID if that is set. A page found by its title comes without its content.
func (c *call) findPage(ctx context.Context, name, wikiID string) (page taskqueue.Page, byID bool, err error) {
	if page, err = c.wiki.Page(ctx, strings.TrimSpace(name)); !errors.Is(err, taskqueue.ErrNotFound) {
		return page, true, err
	}
	pages, err := c.wiki.Pages(ctx, "")
	if err != nil {
		return page, false, err
	}
	set := match.Set[taskqueue.Page]{Kind: "page", Subjects: true, Describe: func(p taskqueue.Page) match.Entry {
		path := p.Wiki.Name + "/" + p.Title
		return match.Entry{ID: p.ID, Name: p.Title, Aliases: []string{path}, Label: path}
	}}
	for _, p := range pages {
		if wikiID == "" || p.Wiki.ID == wikiID {
			set.Items = append(set.Items, p)
		}
	}
	page, err = choose(ctx, set, name)
	return page, false, err
}

type listPagesArgs struct {
	Query string `json:"query" help:"Text in title or content"`
	tool.LongText
}

var listWikiPages = def[listPagesArgs]{
	Name: "list_wiki_pages", Group: GroupWiki, Class: tool.Read,
	Description:    "List or search wiki pages.",
	CommandColumns: pageColumns,
	Run: func(ctx context.Context, c *call, a listPagesArgs) (tool.Result, error) {
		pages, err := c.wiki.Pages(ctx, a.Query)
		if err != nil {
			return tool.Result{}, err
		}
		views := each.Of(pages, c.viewPage)
		return answer(ctx, map[string][]pageView{"pages": views}, views)
	},
}

type aPage struct {
	Page string `json:"page" required:"" cli:"<PAGE>" help:"Title or id"`
}

type getPageArgs struct {
	aPage
	tool.LongText
}

var getWikiPage = def[getPageArgs]{
	Name: "get_wiki_page", Group: GroupWiki, Class: tool.Read,
	Description:    "Read a wiki page, as markdown.",
	CommandColumns: pageColumns + ",content",
	Run: func(ctx context.Context, c *call, a getPageArgs) (tool.Result, error) {
		page, byID, err := c.findPage(ctx, a.Page, "")
		if err == nil && !byID {
			page, err = c.wiki.Page(ctx, page.ID)
		}
		if err != nil {
			return tool.Result{}, err
		}
		view := c.viewPage(page)
		view.Content = page.Content
		return single(ctx, "page", view)
	},
}

type createPageArgs struct {
	Title   string `json:"title" required:"" help:"One line"`
	Content string `json:"content" file:"" help:"Markdown"`
	Wiki    string `json:"wiki" help:"Name, if there are several"`
	Parent  string `json:"parent" help:"Page title or id"`
}

var createWikiPage = def[createPageArgs]{
	Name: "create_wiki_page", Group: GroupWiki, Class: tool.Write,
	Description:    "Create a wiki page.",
	CommandColumns: pageColumns,
	Run: func(ctx context.Context, c *call, a createPageArgs) (_ tool.Result, err error) {
		draft := taskqueue.NewPage{Title: a.Title, Content: a.Content}
		if given(a.Wiki) || !given(a.Parent) {
			if draft.WikiID, err = c.wikiID(ctx, a.Wiki); err != nil {
				return tool.Result{}, err
			}
		}
		if given(a.Parent) {
			parent, _, err := c.findPage(ctx, a.Parent, draft.WikiID)
			if err != nil {
				return tool.Result{}, err
			}
			draft.ParentID = parent.ID
		}
		page, err := c.wiki.CreatePage(ctx, draft)
		if err != nil {
			return tool.Result{}, err
		}
		return single(ctx, "page", c.viewPage(page))
	},
}

// wikiID returns the wiki that is named, else the only one.
func (c *call) wikiID(ctx context.Context, name string) (string, error) {
	wikis, err := c.wiki.Wikis(ctx)
	switch {
	case err != nil:
		return "", err
	case given(name):
		wiki, err := choose(ctx, match.Set[taskqueue.WikiRef]{Kind: "wiki", Subjects: true, Items: wikis, Describe: func(w taskqueue.WikiRef) match.Entry {
			return match.Entry{ID: w.ID, Name: w.Name}
		}}, name)
		return wiki.ID, err
	case len(wikis) == 0:
		return "", nil // the board refuses it, and knows how a wiki is set up
	case len(wikis) == 1:
		return wikis[0].ID, nil
	}
	const mostListed = 20
	choices := each.Of(wikis[:min(len(wikis), mostListed)], func(w taskqueue.WikiRef) string { return w.Name })
	return "", taskqueue.Invalidf("there are %d wikis, so give wiki or parent; choose from: %s", len(wikis), strings.Join(choices, ", "))
}

type updatePageArgs struct {
	aPage
	Title   *string `json:"title" clear:"-" help:"New title"`
	Content *string `json:"content" clear:"" file:"" help:"Replaces it"`
	Append  string  `json:"append" file:"" help:"Text to add at the end"`
}

var updateWikiPage = def[updatePageArgs]{
	Name: "update_wiki_page", Group: GroupWiki, Class: tool.Write,
	Description:    "Change a wiki page.",
	CommandColumns: pageColumns,
	Run: func(ctx context.Context, c *call, a updatePageArgs) (tool.Result, error) {
		update := taskqueue.PageUpdate{Title: a.Title, Content: a.Content, Append: a.Append}
		if update == (taskqueue.PageUpdate{}) {
			return tool.Result{}, taskqueue.Invalidf("nothing to change: give title, content or append")
		}
		// As a flag it would replace the page with its content, and add the word.
		if a.Content != nil && (a.Append == "true" || a.Append == "false") {
			return tool.Result{}, taskqueue.Invalidf("append is the text to add, not a switch: give the text as append, or as content to replace the page")
		}
		page, _, err := c.findPage(ctx, a.Page, "")
		if err == nil {
			page, err = c.wiki.UpdatePage(ctx, page.ID, update)
		}
		if err != nil {
			return tool.Result{}, err
		}
		return single(ctx, "page", c.viewPage(page))
	},
}

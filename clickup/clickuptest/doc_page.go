package clickuptest

import (
	"cmp"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

// There are no routes to rename or delete a doc. ClickUp does not document the one that deletes a page.
func docRoutes() routes {
	const docs = " /v3/workspaces/{team}/docs"
	return routes{
		"GET" + docs:                            searchDocs,
		"POST" + docs:                           createDoc,
		"GET" + docs + "/{doc}":                 func(c *call) any { return c.doc() },
		"GET" + docs + "/{doc}/page_listing":    func(c *call) any { return c.doc().outline("", c.pageDepth()) },
		"GET" + docs + "/{doc}/pages":           func(c *call) any { return c.pageTree(c.doc(), "", c.pageDepth()) },
		"POST" + docs + "/{doc}/pages":          createPage,
		"GET" + docs + "/{doc}/pages/{page}":    func(c *call) any { return c.pageReply(c.doc().page(c.params["page"])) },
		"PUT" + docs + "/{doc}/pages/{page}":    editPage,
		"DELETE" + docs + "/{doc}/pages/{page}": deletePage,
	}
}

type doc struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Type        int       `json:"type"`
	Parent      parentRef `json:"parent"`
	Public      bool      `json:"public"`
	WorkspaceID int64     `json:"workspace_id"`
	Creator     int64     `json:"creator"`
	Created     int64     `json:"date_created"`
	Updated     int64     `json:"date_updated"`
	Deleted     bool      `json:"deleted"`
	Archived    bool      `json:"archived"`
	in          *place
	pages       []*page
}

type pageHead struct {
	ID          string `json:"id"`
	DocID       string `json:"doc_id"`
	ParentID    string `json:"parent_page_id,omitempty"`
	WorkspaceID int64  `json:"workspace_id"`
	Name        string `json:"name"`
}

type page struct {
	pageHead
	SubTitle  string `json:"sub_title,omitempty"`
	Content   string `json:"content"`
	CreatorID int64  `json:"creator_id"`
	Created   int64  `json:"date_created"`
	Updated   int64  `json:"date_updated"`
	EditedBy  int64  `json:"edited_by,omitempty"`
	Deleted   bool   `json:"deleted"`
	Archived  bool   `json:"archived"`
	Pages     []page `json:"pages,omitempty"` // filled in only in a reply
}

type pageOutline struct {
	pageHead
	Pages []pageOutline `json:"pages,omitempty"`
}

func (c *call) docs() []*doc {
	return where(c.workspace().docs, func(d *doc) bool { return c.seesObject(d.ID, d.in) })
}

func (c *call) doc() *doc {
	return found(find(c.docs(), func(d *doc) bool { return d.ID == c.params["doc"] }), "Doc")
}

func (d *doc) page(id string) *page {
	return found(find(d.pages, func(p *page) bool { return p.ID == id }), "Page")
}

func (d *doc) children(parentID string, depth int64) []*page {
	return where(d.pages, func(p *page) bool { return p.ParentID == parentID && depth != 0 })
}

// pageDepth is how many levels of pages to give, or a negative number for all.
func (c *call) pageDepth() int64 { return cmp.Or(c.number("max_page_depth", -1), 1) }

func (d *doc) outline(parentID string, depth int64) []pageOutline {
	return each.Of(d.children(parentID, depth), func(p *page) pageOutline { return pageOutline{p.pageHead, d.outline(p.ID, depth-1)} })
}

func (c *call) pageTree(d *doc, parentID string, depth int64) []page {
	return each.Of(d.children(parentID, depth), func(p *page) page {
		r := c.pageReply(p)
		r.Pages = c.pageTree(d, p.ID, depth-1)
		return r
	})
}

func (c *call) pageReply(p *page) page {
	r := *p
	r.Content = inFormat(c.query.Get("content_format"), p.Content)
	return r
}

// searchDocs has no text parameter.
func searchDocs(c *call) any {
	is := func(name string, values ...string) bool {
		return !c.query.Has(name) || slices.Contains(values, c.query.Get(name))
	}
	kinds := map[placeKind]string{kindSpace: "SPACE", kindFolder: "FOLDER", kindList: "LIST", kindEverything: "EVERYTHING", kindWorkspace: "WORKSPACE"}
	docs := where(c.docs(), func(d *doc) bool {
		return is("id", d.ID) && is("creator", itoa(d.Creator)) && is("parent_id", d.Parent.ID) &&
			is("parent_type", itoa(d.Parent.Type), kinds[d.Parent.Type]) && !c.flag("deleted") && !c.flag("archived")
	})
	result := paged(c, docs, func(d *doc) string { return d.ID })
	return struct {
		Docs       []*doc     `json:"docs"`
		NextCursor nullString `json:"next_cursor"`
	}{result.Data, nullString(result.NextCursor)}
}

// createDoc ignores title and content, as ClickUp does.
func createDoc(c *call) any {
	ws := c.workspace()
	body := decode[struct {
		Name       string
		Parent     parentRef
		Visibility any   // a word or its number
		CreatePage *bool `json:"create_page"`
	}](c)
	parent := cmp.Or(body.Parent, parentRef{ws.id, kindWorkspace})
	in := c.placeIn(ws, parent.Type, parent.ID)
	d := &doc{
		ID: "8cd0c-" + itoa(1000+c.next("doc")), Name: body.Name, Type: 1, Parent: parent, WorkspaceID: atoi(ws.id),
		Creator: c.user.ID, Created: int64(c.now), Updated: int64(c.now), in: in,
	}
	ws.docs = append(ws.docs, d)
	c.setPrivate(ws, d.ID, slices.Contains([]any{"PRIVATE", "PERSONAL", 2.0, 3.0}, body.Visibility))
	if body.CreatePage == nil || *body.CreatePage {
		c.newPage(d, pageBody{})
	}
	return created(d)
}

type pageBody struct {
	ParentID string `json:"parent_page_id"`
	Name     string
	SubTitle optional[string] `json:"sub_title"`
	Content  optional[string]
	Format   string `json:"content_format"`
	Mode     string `json:"content_edit_mode"`
}

func (c *call) newPage(d *doc, body pageBody) *page {
	content := fromFormat(body.Format, body.Content.value)
	if body.ParentID != "" {
		d.page(body.ParentID)
	}
	p := &page{
		pageHead: pageHead{"8cd0c-" + itoa(500000+c.next("page")), d.ID, body.ParentID, d.WorkspaceID, body.Name},
		SubTitle: body.SubTitle.value, Content: content, CreatorID: c.user.ID, Created: int64(c.now), Updated: int64(c.now),
	}
	d.pages, d.Updated = append(d.pages, p), p.Updated
	return p
}

func createPage(c *call) any { return created(c.newPage(c.doc(), decode[pageBody](c))) }

func editPage(c *call) any {
	d, body := c.doc(), decode[pageBody](c)
	p, content := d.page(c.params["page"]), fromFormat(body.Format, body.Content.value)
	switch body.Mode {
	case "append":
		p.Content = joinBlocks(p.Content, content)
	case "prepend":
		p.Content = joinBlocks(content, p.Content)
	default:
		demand(body.Mode == "" || body.Mode == "replace", "content_edit_mode must be replace, append or prepend")
		if body.Content.set {
			p.Content = content
		}
	}
	p.Name = cmp.Or(body.Name, p.Name)
	body.SubTitle.apply(&p.SubTitle)
	p.EditedBy, p.Updated = c.user.ID, int64(c.now)
	c.pageChanged(d)
	return emptyBody()
}

func (c *call) pageChanged(d *doc) {
	if !c.off[PagesUpdateDocs] {
		d.Updated = max(int64(c.now), d.Updated+1)
	}
}

// deletePage takes the pages under it too. What ClickUp does with those is not known.
func deletePage(c *call) any {
	d := c.doc()
	d.remove(d.page(c.params["page"]))
	c.pageChanged(d)
	return noContent()
}

func (d *doc) remove(p *page) {
	for _, child := range d.children(p.ID, 1) {
		d.remove(child)
	}
	d.pages = without(d.pages, p)
}

package clickup

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/pagination"
)

// DocService reads and writes docs and their pages. ClickUp's API cannot rename or delete a doc.
type DocService struct{ c *Client }

// Doc is a tree of pages.
type Doc struct {
	Raw
	ID          string `json:"id"`
	WorkspaceID string `json:"workspace_id"`
	Name        string `json:"name"`
	Parent      Parent `json:"parent"`
	Public      bool   `json:"public"`
	Archived    bool   `json:"archived"`
	Deleted     bool   `json:"deleted"`
	CreatorID   int64  `json:"creator"`
	DateCreated Time   `json:"date_created"`
	DateUpdated Time   `json:"date_updated"`
}

const (
	docs     = "/v3/workspaces/{workspace_id}/docs"
	docPages = docs + "/{doc_id}/pages"
)

// DocQuery selects docs. ClickUp cannot search them by name or text.
type DocQuery struct {
	PageSize
	ID         string     `url:"id"`
	CreatorID  int64      `url:"creator"`
	Deleted    bool       `url:"deleted"`
	Archived   bool       `url:"archived"`
	ParentID   string     `url:"parent_id"`
	ParentType ParentType `url:"parent_type"`
}

// List lists the docs of a workspace. Its pages hold at least 10, whatever the query's Limit.
//
// ClickUp operation: searchDocsPublic.
func (s DocService) List(workspaceID string, query DocQuery) pagination.Pager[Doc] {
	const shortestPage = 10
	if query.Limit > 0 {
		query.Limit = max(query.Limit, shortestPage)
	}
	return cursorPages(s.c.get(docs, workspaceID).query(query), func(d Doc) string { return d.ID })
}

// Get returns a doc, without its pages.
//
// ClickUp operation: getDocPublic.
func (s DocService) Get(ctx context.Context, workspaceID, docID string) (Doc, error) {
	return fetch[Doc](ctx, s.c.get(docs+"/{doc_id}", workspaceID, docID))
}

// DocCreate is a doc to create. Only Name is required. Content goes in a page, afterwards.
type DocCreate struct {
	Name       string         `json:"name"`
	Parent     Parent         `json:"parent,omitzero"`
	Visibility Visibility     `json:"visibility,omitzero"`
	CreatePage Optional[bool] `json:"create_page,omitzero"` // an empty first page, which is the default
}

// Create adds a doc.
//
// ClickUp operation: createDocPublic.
func (s DocService) Create(ctx context.Context, workspaceID string, doc DocCreate) (Doc, error) {
	r := s.c.post(docs, workspaceID).needs("name", doc.Name)
	r = r.fail(oneOf("visibility", doc.Visibility, VisibilityPublic, VisibilityPrivate, VisibilityPersonal, VisibilityHidden))
	return fetch[Doc](ctx, r.body(doc))
}

// Page is a page of a doc.
type Page struct {
	Raw
	ID           string `json:"id"`
	DocID        string `json:"doc_id"`
	WorkspaceID  string `json:"workspace_id"`
	ParentPageID string `json:"parent_page_id"`
	Name         string `json:"name"`
	Subtitle     string `json:"sub_title"`
	Content      string `json:"content"`
	Pages        []Page `json:"pages"` // those nested in it
	Archived     bool   `json:"archived"`
	Deleted      bool   `json:"deleted"`
	Protected    bool   `json:"protected"`
	CreatorID    int64  `json:"creator_id"`
	DateCreated  Time   `json:"date_created"`
	DateUpdated  Time   `json:"date_updated"`
}

// depthParam writes ClickUp's -1 for no bound.
func depthParam(maxDepth int) string { return strconv.Itoa(cmp.Or(maxDepth, -1)) }

// Outline returns the tree of a doc's pages with only their ids and names, to maxDepth or, if that is zero, whole.
//
// ClickUp operation: getDocPageListingPublic.
func (s DocService) Outline(ctx context.Context, workspaceID, docID string, maxDepth int) ([]Page, error) {
	return fetch[[]Page](ctx, s.c.get(docs+"/{doc_id}/page_listing", workspaceID, docID).param("max_page_depth", depthParam(maxDepth)))
}

// PageOptions says how to read the pages of a doc.
type PageOptions struct {
	MaxDepth int           // no bound if zero
	Format   ContentFormat `url:"content_format"`
}

// Pages returns the tree of a doc's pages with their content.
//
// ClickUp operation: getDocPagesPublic.
func (s DocService) Pages(ctx context.Context, workspaceID, docID string, opts PageOptions) ([]Page, error) {
	r := s.c.get(docPages, workspaceID, docID).fail(opts.Format.check()).query(opts)
	return fetch[[]Page](ctx, r.param("max_page_depth", depthParam(opts.MaxDepth)))
}

// Page returns a page, with its content in format.
//
// ClickUp operation: getPagePublic.
func (s DocService) Page(ctx context.Context, workspaceID, docID, pageID string, format ContentFormat) (Page, error) {
	r := s.c.get(docPages+"/{page_id}", workspaceID, docID, pageID).fail(format.check())
	return fetch[Page](ctx, r.param("content_format", string(format)))
}

// PageCreate is a page to create. Nothing is required.
type PageCreate struct {
	Name         string        `json:"name,omitzero"`
	Subtitle     string        `json:"sub_title,omitzero"`
	Content      string        `json:"content,omitzero"`
	Format       ContentFormat `json:"content_format,omitzero"`
	ParentPageID string        `json:"parent_page_id,omitzero"`
}

// CreatePage adds a page to a doc.
//
// ClickUp operation: createPagePublic.
func (s DocService) CreatePage(ctx context.Context, workspaceID, docID string, page PageCreate) (Page, error) {
	return fetch[Page](ctx, s.c.post(docPages, workspaceID, docID).fail(page.Format.check()).body(page))
}

// EditMode is what becomes of the content that a page has.
type EditMode string

// The modes. Replacing content with its own markdown loses what markdown cannot say, such as toggles and colours.
const (
	EditReplace EditMode = "replace"
	EditAppend  EditMode = "append"
	EditPrepend EditMode = "prepend"
)

// PageUpdate is a change to a page.
type PageUpdate struct {
	Name     Optional[string] `json:"name,omitzero"`
	Subtitle Optional[string] `json:"sub_title,omitzero"`
	Content  Optional[string] `json:"content,omitzero"`
	Mode     EditMode         `json:"content_edit_mode,omitzero"` // EditReplace if empty
	Format   ContentFormat    `json:"content_format,omitzero"`
}

// UpdatePage changes what update sets. One that appends or prepends is never sent twice.
//
// ClickUp operation: editPagePublic.
func (s DocService) UpdatePage(ctx context.Context, workspaceID, docID, pageID string, update PageUpdate) error {
	r := s.c.put(docPages+"/{page_id}", workspaceID, docID, pageID).fail(update.Format.check())
	r = r.fail(oneOf("the edit mode", update.Mode, EditReplace, EditAppend, EditPrepend))
	r = r.changes(PageUpdate{Name: update.Name, Subtitle: update.Subtitle, Content: update.Content})
	if update.Content.IsZero() {
		update.Mode = EditAppend // by ClickUp's documented defaults, no content would replace the page with nothing
	}
	update.Mode = cmp.Or(update.Mode, EditReplace)
	return r.body(update).repeat(update.Mode == EditReplace || update.Content.IsZero()).do(ctx)
}

// DeletePage deletes a page. ClickUp does not document this operation, so it may change without notice.
//
// ClickUp operation: deletePage.
func (s DocService) DeletePage(ctx context.Context, workspaceID, docID, pageID string) error {
	return s.c.delete(docPages+"/{page_id}", workspaceID, docID, pageID).do(ctx)
}

// PageImage is an image to put in a page.
type PageImage struct {
	File
	// Via is the task that keeps the file, since docs take no uploads.
	Via  TaskRef
	Alt  string   // the file's name if empty
	Mode EditMode // EditAppend, the default, or EditPrepend
}

// EmbedImage attaches an image to a task and shows it in a page. Anyone who has its URL
// can read it. If only the upload succeeds, the attachment is returned beside the error.
func (s DocService) EmbedImage(ctx context.Context, workspaceID, docID, pageID string, image PageImage) (Attachment, error) {
	if err := oneOf("the edit mode", image.Mode, EditAppend, EditPrepend); err != nil {
		return Attachment{}, err
	}
	// The API cannot delete an attachment, so a wrong page must show before the upload.
	if _, err := s.Page(ctx, workspaceID, docID, pageID, ""); err != nil {
		return Attachment{}, err
	}
	uploaded, err := s.c.Attachments.Upload(ctx, image.Via, image.File)
	if err != nil {
		return uploaded, err
	}
	alt := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "\n", " ", "\r", " ").Replace(cmp.Or(image.Alt, image.Name))
	link := strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(uploaded.URL)
	// Only on a line of its own does it become an image block.
	update := PageUpdate{Content: Set("\n![" + alt + "](" + link + ")\n"), Mode: cmp.Or(image.Mode, EditAppend)}
	if err := s.UpdatePage(ctx, workspaceID, docID, pageID, update); err != nil {
		return uploaded, fmt.Errorf("the image was uploaded as attachment %s (%s), but adding it to the page failed: %w", uploaded.ID, uploaded.URL, err)
	}
	return uploaded, nil
}

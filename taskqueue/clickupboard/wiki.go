package clickupboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/paragraph"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// mostDocsSearched keeps a search, which takes a request for each Doc, within half of the smallest rate limit.
const mostDocsSearched = 50

// wiki is a Doc, with the workspace that every request about it names.
type wiki struct {
	taskqueue.WikiRef
	workspace string
}

func (b *Board) serves(doc clickup.Doc) bool {
	chosen := func(name string) bool { return name == doc.ID || match.Fold(name) == match.Fold(doc.Name) }
	return !doc.Archived && !doc.Deleted && (len(b.config.Wikis) == 0 || slices.ContainsFunc(b.config.Wikis, chosen))
}

func (b *Board) wikis(ctx context.Context) (wikis []wiki, _ error) {
	workspace, err := b.resolver.Workspace(ctx)
	if err != nil {
		return nil, translate(err)
	}
	for doc, err := range b.client.Docs.List(workspace, clickup.DocQuery{PageSize: clickup.PageSize{Limit: 100}}).All(ctx) {
		if err != nil {
			return nil, translate(err)
		}
		if b.serves(doc) {
			wikis = append(wikis, wiki{taskqueue.WikiRef{ID: doc.ID, Name: doc.Name}, workspace})
		}
	}
	// One name may fit none, since those who share a config need not all see the same Docs.
	if len(wikis) == 0 && len(b.config.Wikis) > 0 {
		return nil, taskqueue.Invalidf("none of the wikis in the config, %q, is a Doc that you can see: give whole names or ids", b.config.Wikis)
	}
	return wikis, nil
}

// wiki answers, for a Doc that is not there, that the kind of thing called name is not found.
func (b *Board) wiki(ctx context.Context, docID, kind, name string) (wiki, error) {
	workspace, err := b.resolver.Workspace(ctx)
	if err != nil {
		return wiki{}, translate(err)
	}
	doc, err := b.client.Docs.Get(ctx, workspace, docID)
	if err == nil && (!b.serves(doc) || doc.WorkspaceID != workspace) {
		return wiki{}, notFound(kind, name)
	}
	return wiki{taskqueue.WikiRef{ID: doc.ID, Name: doc.Name}, workspace}, readError(err, kind, name)
}

// Wikis implements [taskqueue.Wiki].
func (b *Board) Wikis(ctx context.Context) ([]taskqueue.WikiRef, error) {
	wikis, err := b.wikis(ctx)
	return each.Of(wikis, func(w wiki) taskqueue.WikiRef { return w.WikiRef }), err
}

// page gives a page an id of the form DOC/PAGE, since ClickUp finds one only by both.
func (w wiki) page(p clickup.Page) taskqueue.Page {
	page := taskqueue.Page{
		ID: w.ID + "/" + p.ID, Wiki: w.WikiRef, Title: p.Name, Content: p.Content, Updated: cmp.Or(p.DateUpdated, p.DateCreated).Time,
	}
	if p.ParentPageID != "" {
		page.ParentID = w.ID + "/" + p.ParentPageID
	}
	return page
}

func (w wiki) search(tree []clickup.Page, query string) (pages []taskqueue.Page) {
	for _, p := range tree {
		if p.Archived || p.Deleted {
			continue
		}
		if strings.Contains(match.Fold(p.Name), query) || strings.Contains(match.Fold(p.Content), query) {
			p.Content = ""
			pages = append(pages, w.page(p))
		}
		pages = append(pages, w.search(p.Pages, query)...)
	}
	return pages
}

// Pages implements [taskqueue.Wiki]. ClickUp cannot search Docs, so each is read whole.
// In a workspace of more than 50, query must be the name of a Doc, whose pages are returned.
func (b *Board) Pages(ctx context.Context, query string) ([]taskqueue.Page, error) {
	wikis, err := b.wikis(ctx)
	if err != nil {
		return nil, err
	}
	query = match.Fold(query)
	if total := len(wikis); total > mostDocsSearched {
		wikis = slices.DeleteFunc(wikis, func(w wiki) bool { return match.Fold(w.Name) != query })
		if query = ""; len(wikis) == 0 || len(wikis) > mostDocsSearched {
			return nil, taskqueue.Invalidf("ClickUp cannot search Docs, and %d are too many to read one by one (the limit is %d): "+
				"give a Doc's whole name as the query to list its pages, name a page by its URL, "+
				"or name the Docs that serve as wikis under queue.wikis in the config", total, mostDocsSearched)
		}
	}
	found := make([][]taskqueue.Page, len(wikis))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, w := range wikis {
		group.Go(func() error {
			tree, err := b.client.Docs.Pages(ctx, w.workspace, w.ID, clickup.PageOptions{Format: clickup.FormatMarkdown})
			if found[i] = w.search(tree, query); unseen(err) {
				return nil
			}
			return translate(err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

// pageIDs reads DOC/PAGE, or a page's URL. It returns nothing for any other name.
func (b *Board) pageIDs(ctx context.Context, name string) (docID, pageID string) {
	if resolve.LinkedWorkspace(name) != "" { // a URL resolves with no request
		docID, _ = b.resolver.Doc(ctx, name)
		pageID, _ = b.resolver.Page(ctx, docID, name)
		return docID, pageID
	}
	path, _, _ := strings.Cut(strings.TrimSpace(name), "?")
	if parts := strings.Split(strings.TrimSuffix(path, "/"), "/"); len(parts) >= 2 {
		return parts[len(parts)-2], parts[len(parts)-1]
	}
	return "", ""
}

func (b *Board) findPage(ctx context.Context, name string) (w wiki, page clickup.Page, err error) {
	docID, pageID := b.pageIDs(ctx, name)
	if docID == "" || pageID == "" {
		return w, page, notFound("page", name)
	}
	if w, err = b.wiki(ctx, docID, "page", name); err != nil {
		return w, page, err
	}
	page, err = b.client.Docs.Page(ctx, w.workspace, w.ID, pageID, clickup.FormatMarkdown)
	if page.Archived || page.Deleted {
		return w, page, notFound("page", name)
	}
	return w, page, readError(err, "page", name)
}

// Page implements [taskqueue.Wiki]. It also takes a page's URL.
func (b *Board) Page(ctx context.Context, pageID string) (taskqueue.Page, error) {
	w, page, err := b.findPage(ctx, pageID)
	if err != nil {
		return taskqueue.Page{}, err
	}
	return w.page(page), nil
}

// CreatePage implements [taskqueue.Wiki].
func (b *Board) CreatePage(ctx context.Context, page taskqueue.NewPage) (_ taskqueue.Page, err error) {
	if err := page.Validate(b.config.Policy.Limits); err != nil {
		return taskqueue.Page{}, err
	}
	var w wiki
	var parent clickup.Page
	switch {
	case page.ParentID != "":
		if w, parent, err = b.findPage(ctx, page.ParentID); err == nil && page.WikiID != "" && page.WikiID != w.ID {
			err = taskqueue.Invalidf("a page lives in its parent's wiki, which is %q", w.Name)
		}
	case page.WikiID != "":
		w, err = b.wiki(ctx, page.WikiID, "wiki", page.WikiID)
	default:
		err = taskqueue.Invalidf("a page needs a wiki or a parent; a wiki is a Doc, so create one in ClickUp if there is none")
	}
	if err != nil {
		return taskqueue.Page{}, err
	}
	made, err := b.client.Docs.CreatePage(ctx, w.workspace, w.ID, clickup.PageCreate{
		Name: page.Title, Content: page.Content, Format: clickup.FormatMarkdown, ParentPageID: parent.ID,
	})
	if err != nil {
		return taskqueue.Page{}, translate(err)
	}
	return w.page(made), nil
}

// UpdatePage implements [taskqueue.Wiki]. Appending keeps what markdown
// cannot say, such as toggles and colours; replacing the content loses it.
func (b *Board) UpdatePage(ctx context.Context, pageID string, update taskqueue.PageUpdate) (taskqueue.Page, error) {
	limits := b.config.Policy.Limits
	if err := update.Validate(limits); err != nil {
		return taskqueue.Page{}, err
	}
	w, page, err := b.findPage(ctx, pageID)
	if err != nil {
		return taskqueue.Page{}, err
	}
	before := page.Content
	change := clickup.PageUpdate{Name: clickup.SetIf(update.Title), Format: clickup.FormatMarkdown}
	switch {
	case update.Content != nil:
		page.Content = taskqueue.AppendText(*update.Content, update.Append)
		change.Content = clickup.Set(page.Content)
	case update.Append != "":
		page.Content = taskqueue.AppendText(page.Content, update.Append)
		change.Content, change.Mode = clickup.Set(update.Append), clickup.EditAppend
	case update.Title == nil:
		return w.page(page), nil
	}
	if err := limits.ValidateText("page", page.Content); err != nil && !change.Content.IsZero() {
		return taskqueue.Page{}, err
	}
	if err := b.client.Docs.UpdatePage(ctx, w.workspace, w.ID, page.ID, change); err != nil {
		return taskqueue.Page{}, translate(err)
	}
	if page, err = b.client.Docs.Page(ctx, w.workspace, w.ID, page.ID, clickup.FormatMarkdown); err != nil {
		return taskqueue.Page{}, partly("the page was changed", err)
	}
	if change.Mode == clickup.EditAppend && !paragraph.Arrived(before, update.Append, page.Content) {
		return taskqueue.Page{}, fmt.Errorf("%w: the text is missing from page %s. Read the page, and append again if it is still missing", clickup.ErrIgnored, pageID)
	}
	if update.Title != nil && match.Fold(page.Name) != match.Fold(*update.Title) {
		return taskqueue.Page{}, &clickup.IgnoredError{Kind: "page", ID: pageID, Fields: []string{"title"}}
	}
	return w.page(page), nil
}

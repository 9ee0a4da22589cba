package mirror

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/words"
	"github.com/clickcrew/clickcrew/pagination"
)

// readDocs lists the Docs, which have no filter by date and no webhook, and reads the pages of those that changed.
func (s *syncer) readDocs(ctx context.Context) error {
	began := s.now()
	docs, err := s.listDocs(ctx)
	if err != nil {
		return err
	}
	type storedDoc struct {
		id      string
		updated int64
	}
	stored, err := collect(ctx, s.file.reader, func(d *storedDoc) []any { return []any{&d.id, &d.updated} }, `SELECT id, updated FROM docs`)
	if err != nil {
		return err
	}
	unlisted := map[string]int64{}
	for _, doc := range stored {
		unlisted[doc.id] = doc.updated
	}
	var changed []clickup.Doc
	for _, doc := range docs {
		if updated, known := unlisted[doc.ID]; !known || updated != versionOf(doc) {
			changed = append(changed, doc)
		}
		delete(unlisted, doc.ID)
	}
	if len(changed) > 0 {
		s.progress.begin(StageDocs, 0, len(changed))
	}
	err = inParallel(changed, func(doc clickup.Doc) error {
		defer s.progress.advance(1)
		return s.readDoc(ctx, doc)
	})
	for id := range unlisted { // as with tasks, a listing does not prove that one has gone
		if err == nil {
			err = s.readDocByID(ctx, id)
		}
	}
	if err != nil {
		return err
	}
	return s.save(ctx, func(c *change) { c.DocsChecked = began })
}

// versionOf is never zero, which marks a Doc to be read again.
func versionOf(doc clickup.Doc) int64 { return max(millis(doc.DateUpdated.Time), 1) }

// listDocs returns those that the mirror covers.
func (s *syncer) listDocs(ctx context.Context) (docs []clickup.Doc, _ error) {
	all := s.client.Docs.List(s.workspace, clickup.DocQuery{PageSize: clickup.PageSize{Limit: 100}})
	asked := map[pagination.Position]bool{}
	for page := (pagination.Page[clickup.Doc]{More: true}); page.More && !asked[page.Next]; {
		pager := all.From(page.Next)
		asked[page.Next] = true
		var err error
		page, err = paced(ctx, s.pace, func() (pagination.Page[clickup.Doc], error) { return pager.Page(ctx) })
		if err != nil && !denied(err) { // a guest may have no Docs to list
			return nil, err
		}
		docs = append(docs, page.Items...)
	}
	return s.coveredDocs(ctx, docs)
}

func (s *syncer) coveredDocs(ctx context.Context, docs []clickup.Doc) ([]clickup.Doc, error) {
	docs = slices.DeleteFunc(docs, func(doc clickup.Doc) bool { return doc.Deleted || doc.Archived })
	if len(s.spaces) == 0 {
		return docs, nil
	}
	places, err := column[string](ctx, s.file.reader, `SELECT * FROM `+placesUnder, toJSON(each.Of(s.spaces, spaceKey)))
	return slices.DeleteFunc(docs, func(doc clickup.Doc) bool { return !slices.Contains(places, placeOf(doc)) }), err
}

// placeOf returns "" for a Doc that is in no space, folder or list.
func placeOf(doc clickup.Doc) string {
	switch doc.Parent.Type {
	case clickup.ParentSpace:
		return spaceKey(doc.Parent.ID)
	case clickup.ParentFolder:
		return folderKey(doc.Parent.ID)
	case clickup.ParentList:
		return listKey(doc.Parent.ID)
	}
	return ""
}

func (s *syncer) readDocByID(ctx context.Context, id string) error {
	doc, err := paced(ctx, s.pace, func() (clickup.Doc, error) { return s.client.Docs.Get(ctx, s.workspace, id) })
	var covered []clickup.Doc
	if err == nil {
		covered, err = s.coveredDocs(ctx, []clickup.Doc{doc})
	}
	switch {
	case err != nil && !denied(err):
		return err
	case len(covered) == 0:
		return s.save(ctx, func(c *change) { c.dropDocs(id) })
	}
	return s.readDoc(ctx, doc)
}

// readDoc replaces all the pages of a Doc.
func (s *syncer) readDoc(ctx context.Context, doc clickup.Doc) error {
	pages, err := paced(ctx, s.pace, func() ([]clickup.Page, error) {
		return s.client.Docs.Pages(ctx, s.workspace, doc.ID, clickup.PageOptions{})
	})
	if err != nil && !denied(err) {
		return err
	}
	return s.save(ctx, func(c *change) {
		c.dropDocs(doc.ID)
		c.exec(`INSERT INTO docs VALUES (?, ?, ?, ?)`, doc.ID, doc.Name, placeOf(doc), versionOf(doc))
		c.putPages(doc, pages)
	})
}

func (c *change) putPages(doc clickup.Doc, pages []clickup.Page) {
	for _, page := range pages {
		if page.Deleted || page.Archived {
			continue
		}
		text := words.Text{Title: page.Name, Body: page.Subtitle + "\n" + page.Content}
		c.putEntry(entry{kind: search.Doc, owner: doc.ID, id: page.ID, updated: page.DateUpdated, Text: text, context: doc.Name})
		c.putPages(doc, page.Pages)
	}
}

func (c *change) dropDocs(ids ...string) {
	for _, id := range ids {
		c.exec(`DELETE FROM docs WHERE id = ?`, id)
		c.dropEntries(id, search.Doc)
	}
}

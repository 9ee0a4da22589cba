package clickup

import (
	"context"
	"fmt"
	"strings"
)

// CreateWithContent adds a doc whose first page has the doc's name and some markdown. That takes two
// requests, since ClickUp ignores content in a create. If only the first succeeds, the doc is returned beside the error.
func (s DocService) CreateWithContent(ctx context.Context, workspaceID string, doc DocCreate, markdown string) (Doc, Page, error) {
	if strings.TrimSpace(markdown) == "" {
		made, err := s.Create(ctx, workspaceID, doc)
		return made, Page{}, err
	}
	doc.CreatePage = Set(false) // or an empty page would come before ours
	made, err := s.Create(ctx, workspaceID, doc)
	if err != nil {
		return made, Page{}, err
	}
	page, err := s.CreatePage(ctx, workspaceID, made.ID, PageCreate{Name: doc.Name, Content: markdown, Format: FormatMarkdown})
	if err != nil {
		err = fmt.Errorf("doc %s was created, but adding its content failed; add a page to that doc rather than creating another: %w", made.ID, err)
	}
	return made, page, err
}

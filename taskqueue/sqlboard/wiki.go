package sqlboard

import (
	"context"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// These two go around any more columns. $1 is the member.
const (
	selectPage  = `SELECT p.id, w.wiki_id, w.name, p.parent_id, p.title, p.updated`
	visiblePage = ` FROM {pages} p JOIN {visible_wikis} w ON w.wiki_id = p.wiki_id WHERE w.member_id = $1`
)

func wikiColumns(w *taskqueue.WikiRef) []any { return []any{wikiKind.into(&w.ID), &w.Name} }

func pageColumns(p *taskqueue.Page) []any {
	return []any{pageKind.into(&p.ID), wikiKind.into(&p.Wiki.ID), &p.Wiki.Name, pageKind.into(&p.ParentID), &p.Title, sqldb.Time(&p.Updated)}
}

func (b *board) Wikis(ctx context.Context) ([]taskqueue.WikiRef, error) {
	return b.wikis(ctx, b.db.Querier)
}

func (b *board) wikis(ctx context.Context, q sqldb.Querier) ([]taskqueue.WikiRef, error) {
	return sqldb.All(ctx, q, wikiColumns, `SELECT wiki_id, name FROM {visible_wikis} WHERE member_id = $1 ORDER BY wiki_id`, b.member)
}

func (b *board) Pages(ctx context.Context, query string) ([]taskqueue.Page, error) {
	if err := b.policy.Limits.ValidateText("query", query); err != nil {
		return nil, err
	}
	return sqldb.All(ctx, b.db.Querier, pageColumns,
		selectPage+visiblePage+` AND ($2 = '' OR {POSITION}(p.folded, $2) > 0) ORDER BY p.id`, b.member, match.Fold(query))
}

func (b *board) Page(ctx context.Context, pageID string) (taskqueue.Page, error) {
	return b.page(ctx, b.db.Querier, pageID)
}

func (b *board) page(ctx context.Context, q sqldb.Querier, id string) (p taskqueue.Page, err error) {
	err = q.Row(ctx, selectPage+`, p.content`+visiblePage+` AND p.id = $2`, b.member, pageKind.row(id)).
		Scan(append(pageColumns(&p), &p.Content)...)
	return p, orNotFound(err, pageKind, id)
}

func (b *board) CreatePage(ctx context.Context, page taskqueue.NewPage) (taskqueue.Page, error) {
	if err := page.Validate(b.policy.Limits); err != nil {
		return taskqueue.Page{}, err
	}
	return within(ctx, b.db.Update, func(tx sqldb.Querier) (p taskqueue.Page, err error) {
		p = taskqueue.Page{
			ParentID: page.ParentID, Title: strings.TrimSpace(page.Title), Content: page.Content, Updated: time.UnixMilli(b.now()).UTC(),
		}
		if p.Wiki, err = b.wikiFor(ctx, tx, page); err != nil {
			return p, err
		}
		err = tx.Row(ctx, `
			INSERT INTO {pages} (wiki_id, parent_id, title, editor_id, updated, content, folded)
			VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id`,
			wikiKind.row(p.Wiki.ID), nullable(pageKind.row(p.ParentID)), p.Title, b.member, sqldb.Millis(p.Updated),
			p.Content, searchable(p.Title, p.Content)).Scan(pageKind.into(&p.ID))
		return p, err
	})
}

// wikiFor returns a new page's wiki: the one named, else its parent's, else the only one.
func (b *board) wikiFor(ctx context.Context, q sqldb.Querier, page taskqueue.NewPage) (wiki taskqueue.WikiRef, err error) {
	if page.WikiID != "" {
		err := q.Row(ctx, `SELECT wiki_id, name FROM {visible_wikis} WHERE member_id = $1 AND wiki_id = $2`,
			b.member, wikiKind.row(page.WikiID)).Scan(wikiColumns(&wiki)...)
		if err != nil || page.ParentID == "" {
			return wiki, orNotFound(err, wikiKind, page.WikiID)
		}
	}
	if page.ParentID != "" {
		parent, err := b.page(ctx, q, page.ParentID)
		if err == nil && page.WikiID != "" && parent.Wiki != wiki {
			err = taskqueue.Invalidf("a page lives in its parent's wiki: leave the wiki out")
		}
		return parent.Wiki, err
	}
	wikis, err := b.wikis(ctx, q)
	if err != nil {
		return wiki, err
	} else if len(wikis) != 1 {
		return wiki, taskqueue.Invalidf("a page needs a wiki or a parent")
	}
	return wikis[0], nil
}

func (b *board) UpdatePage(ctx context.Context, pageID string, update taskqueue.PageUpdate) (taskqueue.Page, error) {
	if err := update.Validate(b.policy.Limits); err != nil {
		return taskqueue.Page{}, err
	}
	return within(ctx, b.db.Update, func(tx sqldb.Querier) (p taskqueue.Page, err error) {
		if _, err := tx.Exec(ctx, `SELECT id FROM {pages} WHERE id = $1 {LOCK}`, pageKind.row(pageID)); err != nil {
			return p, err
		}
		if p, err = b.page(ctx, tx, pageID); err != nil {
			return p, err
		}
		if update.Title != nil {
			p.Title = strings.TrimSpace(*update.Title)
		}
		if content := revise(p.Content, update.Content, update.Append); content != p.Content {
			if err := b.policy.Limits.ValidateText("page", content); err != nil {
				return p, err
			}
			p.Content = content
		}
		p.Updated = time.UnixMilli(b.now()).UTC()
		_, err = tx.Exec(ctx, `UPDATE {pages} SET title = $2, editor_id = $3, updated = $4, content = $5, folded = $6 WHERE id = $1`,
			pageKind.row(pageID), p.Title, b.member, sqldb.Millis(p.Updated), p.Content, searchable(p.Title, p.Content))
		return p, err
	})
}

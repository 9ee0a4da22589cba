package mirror

import (
	"context"
	"math"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/pagination"
)

// A span is a stretch of date_updated whose tasks have yet to be listed.
//
// Page numbers lose tasks that nobody touched, whenever another leaves an earlier page. So each request asks for the
// first page at or before a timestamp, and the span shrinks to the oldest on it. A task that is edited meanwhile moves
// to the present, where the next poll finds it. Spans are split to be listed side by side.
//
// More than a page of tasks with one date_updated, as a bulk edit leaves, is a tie. Its spans are stretches of date_created.
type span struct {
	number         int64
	catchUp        bool   // it holds recent changes, and is no part of a full pass
	list           string // an archived list to read, in place of the workspace
	archived       bool   // only that list's archived tasks
	tie            int64  // the date_updated that its tasks share, if they do
	oldest, newest int64  // both inclusive
	pages          int    // how many have been read of its tie
	tiePage        int    // see listTie
}

// endless is a span's newest until its first page is read, since some tasks are dated in the future.
const endless = math.MaxInt64

func (c *change) addSpan(sp span) {
	c.exec(`INSERT INTO spans (catch_up, list, archived, tie, oldest, newest, pages, tie_page) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		sp.catchUp, sp.list, sp.archived, sp.tie, sp.oldest, sp.newest, sp.pages, sp.tiePage)
}

// replaceSpan puts what is left of a span in its place, unless another process has got there first.
func (c *change) replaceSpan(old span, left ...span) {
	if c.exec(`DELETE FROM spans WHERE number = ?`, old.number) == 0 {
		return
	}
	for _, sp := range left {
		if sp.oldest <= sp.newest {
			c.addSpan(sp)
		}
	}
}

func (sp span) between(oldest, newest int64) span {
	sp.oldest, sp.newest, sp.tiePage = oldest, newest, 0
	return sp
}

func (sp span) origin() origin {
	if sp.catchUp {
		return fromPoll
	}
	return fromPass
}

// query has no lower bound, so that a page shows that the span has ended by going past it.
func (sp span) query() clickup.TaskQuery {
	var before time.Time
	if sp.newest != endless {
		before = time.UnixMilli(sp.newest + 1)
	}
	if sp.tie == 0 {
		return clickup.TaskQuery{OrderBy: clickup.OrderByUpdated, UpdatedBefore: before}
	}
	return clickup.TaskQuery{
		OrderBy: clickup.OrderByCreated, CreatedBefore: before,
		UpdatedAfter: time.UnixMilli(sp.tie - 1), UpdatedBefore: time.UnixMilli(sp.tie + 1),
	}
}

// dateOf returns the date by which the span is listed.
func (sp span) dateOf(t clickup.Task) int64 {
	if sp.tie == 0 {
		return updatedAt(t)
	}
	return millis(t.DateCreated.Time)
}

// listSpans works through the spans of a pass, or those that catch up, until none is left.
func (s *syncer) listSpans(ctx context.Context, catchUp bool) (failure error) {
	type outcome struct {
		number int64
		err    error
	}
	busy, outcomes := map[int64]bool{}, make(chan outcome)
	for {
		var spans []span
		if failure == nil {
			spans, failure = collect(ctx, s.file.reader, func(sp *span) []any {
				return []any{&sp.number, &sp.catchUp, &sp.list, &sp.archived, &sp.tie, &sp.oldest, &sp.newest, &sp.pages, &sp.tiePage}
			}, `SELECT * FROM spans WHERE catch_up = ? ORDER BY list != '', iif(tie, tie, newest) DESC LIMIT ?`, catchUp, 2*atOnce)
		}
		for _, sp := range spans {
			if !busy[sp.number] && len(busy) < atOnce {
				busy[sp.number] = true
				go func() { outcomes <- outcome{sp.number, s.listOnce(ctx, sp)} }()
			}
		}
		if len(busy) == 0 {
			return failure
		}
		ended := <-outcomes
		delete(busy, ended.number)
		if failure == nil {
			failure = ended.err
		}
	}
}

// listOnce stores one page of a span, and what is left of the span with it.
func (s *syncer) listOnce(ctx context.Context, sp span) error {
	if sp.tiePage != 0 {
		return s.listTie(ctx, sp)
	}
	page, err := s.listPage(ctx, sp, sp.query(), 0)
	if err != nil {
		return err
	}
	return s.save(ctx, func(c *change) {
		s.putListed(c, page.Items, sp.origin())
		if c.Cursor == 0 && sp.newest == endless && sp.list == "" && sp.tie == 0 {
			c.startCursor(page.Items)
		}
		var others int
		c.find(`SELECT count(*) FROM spans WHERE number != ?`, sp.number, &others)
		c.replaceSpan(sp, sp.after(page, s.pages.Add(1), others+1 < atOnce)...)
	})
}

// after returns what is left of a span once a page of it has been read. Pages is how many the sync has read in all.
func (sp span) after(page pagination.Page[clickup.Task], pages int64, maySplit bool) []span {
	// A list's own listing says where it ends. The workspace's does not, but a tie is taken to end on a page under half full.
	if len(page.Items) == 0 || !page.More && (sp.list != "" || sp.tie != 0) {
		return nil
	}
	if sp.tie != 0 { // its length cannot be guessed, so it is split only once it has proved long
		sp.pages++
		maySplit = maySplit && sp.pages > shortTie
	}
	first, last := sp.dateOf(page.Items[0]), sp.dateOf(page.Items[len(page.Items)-1])
	switch {
	case last < sp.oldest:
		return nil
	case !page.More: // a short page is not always the end, so go on until one is empty
		return []span{sp.between(sp.oldest, min(last, sp.newest)-1)}
	case last >= sp.newest || first == last:
		last = min(last, sp.newest)
		return []span{sp.tieAt(last, page.Items), sp.between(sp.oldest, last-1)}
	}
	// Each split wastes part of a page, so the pieces are ten pages at first and grow as the workspace proves large.
	const shortestPiece = 5
	perPage := first - last
	piece := min(max(2*shortestPiece, pages/4), (last-sp.oldest)/perPage/2)
	if !maySplit || pages < 3 || piece < shortestPiece {
		return []span{sp.between(sp.oldest, last)}
	}
	middle := last - piece*perPage
	return []span{sp.between(middle, last), sp.between(sp.oldest, middle-1)}
}

func updatedAt(t clickup.Task) int64 { return millis(t.DateUpdated.Time) }

// listPage reads one page of the listing that a span is in.
func (s *syncer) listPage(ctx context.Context, sp span, query clickup.TaskQuery, number int) (pagination.Page[clickup.Task], error) {
	query.IncludeClosed, query.Subtasks, query.Archived = true, true, sp.archived
	tasks := s.client.Tasks.List(sp.list, query)
	if sp.list == "" {
		query.SpaceIDs = s.spaces
		tasks = s.client.Tasks.Search(s.workspace, query)
	}
	page, err := paced(ctx, s.pace, func() (pagination.Page[clickup.Task], error) {
		return tasks.From(pagination.Position{Page: number}).Page(ctx)
	})
	if sp.list != "" && denied(err) { // its tasks go unseen, so each is asked for before it is dropped
		return page, nil
	}
	return page, err
}

// putListed stores a page, and counts it for the progress.
func (s *syncer) putListed(c *change, tasks []clickup.Task, from origin) {
	s.changed.Add(int64(len(c.putTasks(tasks, from))))
	if from == fromPass {
		s.progress.advance(len(tasks))
	}
}

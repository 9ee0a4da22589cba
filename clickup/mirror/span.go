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
type span struct {
	number         int64
	catchUp        bool   // it holds recent changes, and is no part of a full pass
	list           string // an archived list to read, in place of the workspace
	archived       bool   // only that list's archived tasks
	oldest, newest int64  // both inclusive
	tiePage        int    // see listTie
}

// endless is a span's newest until its first page is read, since some tasks are dated in the future.
const endless = math.MaxInt64

func (c *change) addSpan(sp span) {
	c.exec(`INSERT INTO spans (catch_up, list, archived, oldest, newest, tie_page) VALUES (?, ?, ?, ?, ?, ?)`,
		sp.catchUp, sp.list, sp.archived, sp.oldest, sp.newest, sp.tiePage)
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
				return []any{&sp.number, &sp.catchUp, &sp.list, &sp.archived, &sp.oldest, &sp.newest, &sp.tiePage}
			}, `SELECT * FROM spans WHERE catch_up = ? ORDER BY list != '', newest DESC LIMIT ?`, catchUp, 2*atOnce)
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
	// With no lower bound, a page shows that the span has ended by going past it.
	query := clickup.TaskQuery{OrderBy: clickup.OrderByUpdated}
	if sp.newest != endless {
		query.UpdatedBefore = time.UnixMilli(sp.newest + 1)
	}
	page, err := s.listPage(ctx, sp, query, 0)
	if err != nil {
		return err
	}
	return s.save(ctx, func(c *change) {
		s.putListed(c, page.Items, sp.origin())
		if c.Cursor == 0 && sp.newest == endless && sp.list == "" {
			c.startCursor(page.Items)
		}
		var others int
		c.find(`SELECT count(*) FROM spans WHERE number != ?`, sp.number, &others)
		c.replaceSpan(sp, sp.after(page, s.pages.Add(1), others+1 < atOnce)...)
	})
}

// after returns what is left of a span once a page of it has been read. Pages is how many the sync has read in all.
func (sp span) after(page pagination.Page[clickup.Task], pages int64, maySplit bool) []span {
	if len(page.Items) == 0 || !page.More && sp.list != "" { // only a list's own listing says where it ends
		return nil
	}
	first, last := updatedAt(page.Items[0]), updatedAt(page.Items[len(page.Items)-1])
	switch {
	case last < sp.oldest:
		return nil
	case !page.More: // a short page is not always the end, so go on until one is empty
		return []span{sp.between(sp.oldest, min(last, sp.newest)-1)}
	case last >= sp.newest || first == last:
		last = min(last, sp.newest)
		tie := sp.between(last, last)
		tie.tiePage = tieUnmeasured
		return []span{tie, sp.between(sp.oldest, last-1)}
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

package mirror

import (
	"context"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/pagination"
)

// overlap is how far before the cursor a poll looks, since a listing may show a change after a later one.
const overlap = time.Minute

// poll asks which tasks have changed. That is one request, unless more than a page of them have.
func (s *syncer) poll(ctx context.Context) error {
	st, err := loadState(ctx, s.file.reader)
	if err != nil || st.Cursor == 0 { // the first page of the first pass sets the cursor
		return err
	}
	from, asked := st.Cursor-overlap.Milliseconds(), s.now()
	page, err := s.listPage(ctx, span{}, clickup.TaskQuery{OrderBy: clickup.OrderByUpdated, UpdatedAfter: time.UnixMilli(from)}, 0)
	if err != nil {
		return err
	}
	return s.save(ctx, func(c *change) {
		news := c.putTasks(page.Items, fromPoll)
		s.changed.Add(int64(len(news)))
		if oldest, more := unreadFrom(page, news, st.Cursor); more {
			c.addSpan(span{catchUp: true, oldest: oldest, newest: updatedAt(page.Items[len(page.Items)-1])})
		}
		c.advanceCursor(page.Items)
		c.Checked, c.Asked, c.Failure = asked, asked, ""
	})
}

// unreadFrom says whether changes may lie beyond a poll's page, and from when. The overlap
// may hold thousands of tasks that are known, so it is read whole only once it has shown a late one.
func unreadFrom(page pagination.Page[clickup.Task], news []clickup.Task, cursor int64) (oldest int64, more bool) {
	switch {
	case !page.More || len(page.Items) == 0:
		return 0, false
	case slices.ContainsFunc(news, func(t clickup.Task) bool { return updatedAt(t) <= cursor }):
		return cursor - overlap.Milliseconds(), true
	}
	return cursor, updatedAt(page.Items[len(page.Items)-1]) > cursor
}

// advanceCursor goes by ClickUp's timestamps, as our clock may be wrong. It passes over those
// in the future, or else every change until then would be missed.
func (c *change) advanceCursor(tasks []clickup.Task) {
	for _, t := range tasks {
		if !t.DateUpdated.After(c.now) {
			c.Cursor = max(c.Cursor, updatedAt(t))
		}
	}
}

// startCursor sets the cursor from the first page of the first pass, which is as good as a poll.
func (c *change) startCursor(tasks []clickup.Task) {
	c.advanceCursor(tasks)
	switch {
	case len(tasks) == 0: // the listing may be at fault, so the next poll asks for every task
		c.Cursor = overlap.Milliseconds() + 1
	case c.Cursor == 0:
		c.Cursor = c.PassBegan.UnixMilli()
	}
	c.Checked = c.PassBegan
}

// catchUp stores all that is known to have changed.
func (s *syncer) catchUp(ctx context.Context) error {
	if err := s.poll(ctx); err != nil {
		return err
	}
	return s.finishCatchingUp(ctx)
}

func (s *syncer) finishCatchingUp(ctx context.Context) error {
	if err := s.listSpans(ctx, true); err != nil {
		return err
	}
	return s.runErrands(ctx)
}

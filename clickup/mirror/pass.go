package mirror

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
)

const (
	// rereadEvery is how often a full pass also reads comments again, to find edits, replies and deletions.
	rereadEvery = 24 * time.Hour
	// longestLag is far longer than a listing lags.
	longestLag = time.Hour
)

var errEmptyListing = errors.New("ClickUp listed no tasks although it has some, so none was dropped from the mirror: sync again later")

func (st state) passDue(now time.Time) bool {
	return !st.Whole || now.Sub(st.FullPass) >= FullPassEvery
}

// beginPass reads the hierarchy, and leaves the spans that cover every task.
func (s *syncer) beginPass(ctx context.Context, after int, forced bool) error {
	s.progress.begin(StagePlaces, 0, 0)
	began := s.now()
	places, err := s.readPlaces(ctx, s.spaces)
	if err != nil {
		return err
	}
	return s.save(ctx, func(c *change) {
		if c.Pass != after { // another process has begun one
			return
		}
		c.Pass, c.InPass, c.PassBegan, c.Expected = after+1, true, began, 0
		for _, p := range places {
			c.putPlace(p)
			c.Expected += p.tasks
		}
		c.exec(`DELETE FROM spans WHERE NOT catch_up`)
		c.addSpan(span{newest: endless})
		// The workspace's listing leaves out archived lists, and theirs give either archived tasks or the others.
		for _, key := range c.ids(`SELECT key FROM places WHERE key LIKE 'list:%' AND pass = ? AND key IN `+archivedPlaces, c.Pass) {
			c.addSpan(span{list: idOf(key), newest: endless})
			c.addSpan(span{list: idOf(key), archived: true, newest: endless})
		}
		c.exec(`UPDATE docs SET updated = 0`) // a page can change without its Doc
		if forced || c.now.Sub(c.Reread) >= rereadEvery {
			c.exec(`UPDATE tasks SET comments = ? WHERE comments = ?`, commentsDue, commentsRead)
			c.Reread = c.now
		}
	})
}

// finishPass lists what is left of the pass under way, and then settles the fate of each task that it did not see.
func (s *syncer) finishPass(ctx context.Context) error {
	st, err := loadState(ctx, s.file.reader)
	if err != nil || !st.InPass {
		return err
	}
	var seen, all int
	const count = `SELECT count(*) FILTER (WHERE pass = ?), count(*) FROM tasks`
	if err := s.file.reader.QueryRowContext(ctx, count, st.Pass).Scan(&seen, &all); err != nil {
		return err
	}
	s.progress.begin(StageTasks, seen, max(st.Expected, all))
	if err := s.listSpans(ctx, false); err != nil {
		return err
	}
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	if err := s.file.reader.QueryRowContext(ctx, count, st.Pass).Scan(&seen, &all); err != nil {
		return err
	}
	if seen < all {
		s.progress.begin(StageMissing, 0, all-seen)
		if err := s.confirmUnseen(ctx, st.Pass, seen == 0); err != nil {
			return err
		}
	}
	return s.save(ctx, func(c *change) {
		if c.Pass != st.Pass || !c.InPass {
			return
		}
		c.InPass, c.Whole, c.Rebuilding, c.FullPass = false, true, false, c.PassBegan
		c.exec(`DELETE FROM places WHERE pass < ? AND key NOT IN (SELECT above FROM lineage WHERE place IN (SELECT list FROM tasks))`, c.Pass)
		c.exec(`DELETE FROM dropped WHERE at < ?`, c.now.Add(-longestLag).UnixMilli())
		c.exec(`DELETE FROM versions WHERE replaced < ?`, c.FullPass.Add(-HistoryKept).UnixMilli())
	})
}

// confirmUnseen asks for each task that a pass did not list. To be missing from a listing proves nothing.
func (s *syncer) confirmUnseen(ctx context.Context, pass int, sawNone bool) error {
	if err := s.dropDeletedLists(ctx, pass); err != nil {
		return err
	}
	for after := ""; ; {
		ids, err := column[string](ctx, s.file.reader, `SELECT id FROM tasks WHERE pass < ? AND id > ? ORDER BY id LIMIT 64`, pass, after)
		if err != nil || len(ids) == 0 {
			return err
		}
		var anyExists atomic.Bool
		err = inParallel(ids, func(id string) error {
			defer s.progress.advance(1)
			exists, err := s.readTask(ctx, id)
			if exists {
				anyExists.Store(true)
			}
			return err
		})
		if err != nil {
			return err
		}
		if sawNone && anyExists.Load() { // the listing is at fault, and asking for every task would take hours
			return errors.Join(errEmptyListing, s.save(ctx, func(c *change) { c.InPass = false }))
		}
		after = slices.Max(ids)
	}
}

// dropDeletedLists saves a request for each task of a list that has gone as a whole.
func (s *syncer) dropDeletedLists(ctx context.Context, pass int) error {
	const worthARequest = 5
	lists, err := column[string](ctx, s.file.reader, `SELECT list FROM tasks WHERE list NOT IN (SELECT key FROM places WHERE pass = ?1)
		GROUP BY list HAVING max(pass) < ?1 AND count(*) >= ?2`, pass, worthARequest)
	if err != nil {
		return err
	}
	return inParallel(lists, func(key string) error {
		list, err := paced(ctx, s.pace, func() (clickup.List, error) { return s.client.Lists.Get(ctx, idOf(key)) })
		switch {
		case list.Deleted:
			return s.save(ctx, func(c *change) { c.dropPlace(key) })
		case denied(err): // a task can be shared without its list
			return nil
		}
		return err
	})
}

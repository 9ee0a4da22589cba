package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/internal/each"
)

// SyncOptions adjust a sync. A mirror remembers what it covers, so the zero value keeps that.
// A new one covers the tasks and Docs of the whole workspace.
type SyncOptions struct {
	// Spaces narrows the mirror to the spaces with these ids. Set it empty for the whole workspace.
	Spaces clickup.Optional[[]string]
	// Comments adds the comments of tasks, at a request for each task, or drops them.
	Comments clickup.Optional[bool]
	// Full makes a full pass now, whether or not one is due.
	Full bool
	// Progress hears how the sync is getting on, one call at a time.
	Progress func(Progress)

	repeated bool // it is one of many, moments apart
}

// Synced is what a sync did, and what the mirror then holds.
type Synced struct {
	Status
	Changed int // how many tasks were new or had been updated
}

// Sync builds the mirror or brings it up to date. It leaves 30% of the rate limit to others.
// If it fails, or is stopped or killed, the next one goes on from there.
//
// With nothing changed and no full pass due, it costs one request for tasks and one for each 100 Docs.
func (m *Mirror) Sync(ctx context.Context, opts SyncOptions) (Synced, error) {
	if err := m.create(ctx, state{}); err != nil {
		return Synced{}, err
	}
	return m.syncExisting(ctx, opts)
}

func (m *Mirror) syncExisting(ctx context.Context, opts SyncOptions) (synced Synced, _ error) {
	err := m.use(ctx, func(f *file) error {
		if err := m.checkSpaces(ctx, f, opts); err != nil {
			return err
		}
		if err := m.change(ctx, f, func(c *change) { m.cover(c, opts) }); err != nil {
			return err
		}
		s, err := m.newSyncer(ctx, f, opts.Progress)
		if err != nil {
			return err
		}
		if err := s.sync(ctx, opts); err != nil {
			return err
		}
		synced.Changed = int(s.changed.Load())
		synced.Status, err = m.status(ctx, f)
		return err
	})
	return synced, err
}

var errUnknownSpace = fmt.Errorf("%w: the workspace has no space with this id", clickup.ErrNotFound)

// checkSpaces refuses to narrow the mirror to a space that the workspace lacks, which would empty it.
func (m *Mirror) checkSpaces(ctx context.Context, f *file, opts SyncOptions) error {
	wanted, _ := opts.Spaces.Get()
	if len(wanted) == 0 {
		return nil
	}
	s, err := m.newSyncer(ctx, f, nil)
	if err != nil {
		return err
	}
	added := slices.DeleteFunc(slices.Clone(wanted), func(id string) bool { return slices.Contains(s.spaces, id) })
	if len(added) == 0 {
		return nil
	}
	spaces, err := s.listSpaces(ctx)
	if err != nil {
		return err
	}
	for _, id := range added {
		if !slices.ContainsFunc(spaces, func(space listed[clickup.Space]) bool { return space.item.ID == id }) {
			return fmt.Errorf("%w: %.60q. The mirror is as it was", errUnknownSpace, id)
		}
	}
	return nil
}

// cover changes what the mirror covers, and drops what it no longer does.
func (m *Mirror) cover(c *change, opts SyncOptions) {
	if alias := m.alias.Load(); alias != nil {
		c.Alias = alias
	}
	if wanted, ok := opts.Comments.Get(); ok && wanted != c.Comments {
		c.Comments = wanted
		for _, task := range c.ids(`SELECT DISTINCT owner FROM entries WHERE kind = ?`, string(search.Comment)) {
			c.dropEntries(task, search.Comment)
		}
		c.exec(`UPDATE tasks SET comments = ?`, commentsUnread)
		c.exec(`DELETE FROM errands WHERE kind = ?`, string(readComments))
	}
	spaces, ok := opts.Spaces.Get()
	if spaces = slices.Compact(slices.Sorted(slices.Values(spaces))); !ok || slices.Equal(spaces, c.Spaces) {
		return
	}
	// The new number ends a pass that another process has under way.
	c.Spaces, c.Whole, c.InPass, c.Pass = spaces, false, false, c.Pass+1
	c.DocsChecked = time.Time{}
	if keys := toJSON(each.Of(spaces, spaceKey)); len(spaces) > 0 {
		c.dropTasks(c.ids(`SELECT id FROM tasks WHERE list NOT IN `+placesUnder, keys)...)
		c.dropDocs(c.ids(`SELECT id FROM docs WHERE place NOT IN `+placesUnder, keys)...)
		c.exec(`DELETE FROM places WHERE key NOT IN `+placesUnder, keys)
	}
	c.exec(`DELETE FROM dropped`)
}

var errCoverageChanged = errors.New("another sync has changed which spaces the mirror covers")

// syncer is one run of reading ClickUp into a file.
type syncer struct {
	*Mirror
	file     *file
	client   *clickup.Client
	spaces   []string
	pace     *pacer
	progress *meter
	// leads is set for a sync, and not for the refresh before an answer.
	leads bool

	pages, changed atomic.Int64
	tieEnd         atomic.Int64 // the first empty page of the last tie that was measured
}

func (m *Mirror) newSyncer(ctx context.Context, f *file, report func(Progress)) (*syncer, error) {
	st, err := loadState(ctx, f.reader)
	progress := &meter{report: report, now: m.now}
	return &syncer{
		Mirror: m, file: f, client: m.client, spaces: st.Spaces, progress: progress,
		pace: &pacer{client: m.client, onWait: progress.waiting},
	}, err
}

// save is a transaction. It stores nothing if another process has changed which spaces are covered.
func (s *syncer) save(ctx context.Context, fn func(*change)) error {
	return s.change(ctx, s.file, func(c *change) {
		if !slices.Equal(c.Spaces, s.spaces) {
			c.err = errCoverageChanged
			return
		}
		if s.leads {
			c.Syncer, c.SyncSeen = s.self, c.now
		}
		fn(c)
	})
}

func (s *syncer) sync(ctx context.Context, opts SyncOptions) error {
	s.leads = true
	if opts.Full { // a pass that began earlier would miss what has been deleted since, so it does not count
		if err := s.finishPass(ctx); err != nil {
			return err
		}
	}
	if err := s.syncTasks(ctx, opts.Full); err != nil {
		return err
	}
	st, err := loadState(ctx, s.file.reader)
	if err != nil {
		return err
	}
	if !opts.repeated || s.now().Sub(st.DocsChecked) >= docsEvery || st.DocsChecked.Before(st.FullPass) {
		if err = s.readDocs(ctx); err != nil && !itemFault(err) {
			return err
		}
	}
	return errors.Join(err, s.readAllComments(ctx))
}

// syncTasks makes a full pass if one is due or under way, and otherwise only catches up.
func (s *syncer) syncTasks(ctx context.Context, full bool) error {
	st, err := loadState(ctx, s.file.reader)
	switch {
	case err != nil:
		return err
	case st.InPass:
	case full || st.passDue(s.now()):
		if err := s.beginPass(ctx, st.Pass, full); err != nil {
			return err
		}
	default:
		return s.catchUp(ctx)
	}
	return s.finishPass(ctx)
}

package taskqueue

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// newest returns the latest that is known of a task, from the given version and every other source.
func (s *listScan) newest(seen taskVersion, e entry) taskVersion {
	id := seen.ID
	if started, ok := s.started.find(id); ok && started.Updated > seen.Updated {
		seen = started
	}
	if e.Last.Updated > seen.Updated {
		seen = e.Last
	}
	// Some changes, such as a new label, may leave the version as it was.
	own := s.shared.Writes[id]
	sameVersion := own.Version.Updated == seen.Updated && seen.Updated != 0 && !own.At.Before(s.pass().Started)
	if own.Version.Updated > seen.Updated || sameVersion {
		seen = own.Version
		seen.Elsewhere = !slices.Contains(seen.Lists, s.req.ListID)
		if state, ok := s.flow.state(seen.State); ok && seen.homeListID() == s.req.ListID {
			seen.Category = state.Category // the writer may have had other settings for the list
		}
	}
	if read, ok := s.listing.Singles[id]; ok && read.replaces(seen) {
		seen = read
	}
	if read, ok := s.reads[id]; ok && read.replaces(seen) {
		seen = read
	}
	return s.shared.withOwnBlockers(seen)
}

// recentlySeen reports whether the caller has seen a task in the listing, or since the listing began.
func (s *listScan) recentlySeen(taskID string) bool {
	_, listed := s.sorted.find(taskID)
	_, started := s.started.find(taskID)
	_, shared := s.listing.Singles[taskID]
	_, read := s.reads[taskID]
	own := s.shared.Writes[taskID]
	written := own.By == s.me.ID && own.Version.Updated != 0 && own.At.After(s.pass().Started)
	return listed || started || shared || read || written && !s.pass().Started.IsZero()
}

// known returns the latest version of a task that takes no request, and whether it can be relied on.
// An old version that is done will do for a claim, which reads its task's blockers and ancestors again anyway, and under a ration.
func (s *listScan) known(ctx context.Context, taskID string) (_ taskVersion, reliable bool, _ error) {
	e, err := s.loadEntry(ctx, taskID)
	seen, listed := s.sorted.find(taskID)
	if !listed {
		seen = s.listing.EarlierSingles[taskID]
		seen.ID = taskID
	}
	seen = s.newest(seen, e)
	oldWillDo := seen.Category == Done && (!s.exactReasons || ration.Applies(ctx))
	return seen, s.recentlySeen(taskID) || oldWillDo, err
}

// lookUp returns the latest version of a task, and reads it if what is known is not enough.
func (s *listScan) lookUp(ctx context.Context, taskID string) (taskVersion, error) {
	seen, reliable, err := s.known(ctx, taskID)
	if reliable || err != nil {
		return seen, err
	}
	_, read, err := s.read(ctx, taskID)
	if outOfRation(ctx, err) {
		// The ledger may know the task from another person, so only the caller's own earlier read will do.
		if earlier, ok := s.listing.EarlierSingles[taskID]; ok && !earlier.hidden() {
			return seen, nil
		}
		s.incomplete = true
		return taskVersion{ID: taskID, Elsewhere: true}, nil
	}
	if err == nil {
		err = s.shareVersions(ctx, read)
	}
	if err != nil {
		return seen, err
	}
	seen, _, err = s.known(ctx, taskID)
	return seen, err
}

// read reads one task, and remembers it for the rest of the call. The item is empty if the task is hidden.
func (s *listScan) read(ctx context.Context, taskID string) (Item, taskVersion, error) {
	item, err := s.get(ctx, taskID)
	if errors.Is(err, ErrNotFound) {
		s.reads[taskID] = taskVersion{ID: taskID, Elsewhere: true}
		return Item{}, s.reads[taskID], nil
	}
	if err != nil {
		return Item{}, taskVersion{}, err
	}
	seen := versionOf(item)
	seen.ID, seen.Elsewhere = taskID, !item.Trashed && !item.InList(s.req.ListID)
	s.reads[taskID] = seen
	return item, seen, nil
}

// shareVersions saves other calls the reads of these tasks, for as long as the listing lasts.
func (s *listScan) shareVersions(ctx context.Context, versions ...taskVersion) error {
	if s.began.IsZero() {
		return nil // the call has not used the listing
	}
	l, err := updateRecord(ctx, s.ledger, s.listingKey, func(l *listing, now time.Time) error {
		if l.Done.Number != s.listing.Done.Number {
			return errOvertaken
		}
		singles := make(map[string]taskVersion, len(l.Singles)+len(versions))
		maps.Copy(singles, l.Singles)
		for _, seen := range versions {
			singles[seen.ID] = seen
		}
		l.Singles = singles
		if !s.partial && !ration.Applies(ctx) {
			l.Done.Touched = now
		}
		return nil
	})
	if err == nil {
		s.listing.Singles, s.listing.Done.Touched = l.Singles, l.Done.Touched
	}
	return unlessOvertaken(err)
}

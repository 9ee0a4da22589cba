package taskqueue

import (
	"context"
	"iter"
	"slices"
	"time"
)

// candidate is a task with all that is known of it.
type candidate struct {
	taskVersion
	entry    entry
	previous instance // the completed task that this one is the next instance of, if any
	why      Why      // why it cannot be claimed, if it cannot
}

// visitor is told of a task, and says whether it wants the next.
type visitor func(c candidate, now time.Time) (more bool, err error)

// walk visits the list's tasks in queue order. It reads their entries in ever larger batches, since a claim seldom needs many.
func (s *listScan) walk(ctx context.Context, visit visitor) error {
	filed, err := s.loadLedger(ctx)
	if err != nil {
		return err
	}
	var batch []*taskVersion
	size := 16
	for seen := range s.inOrder(filed) {
		if s.hasLabel(*seen) {
			batch = append(batch, seen)
		}
		if len(batch) == size {
			if more, err := s.visitBatch(ctx, batch, visit); !more || err != nil {
				return err
			}
			batch, size = nil, min(2*size, 512)
		}
	}
	_, err = s.visitBatch(ctx, batch, visit)
	return err
}

// inOrder yields the tasks that the listing or the ledger has for the list, in queue order.
func (s *listScan) inOrder(filed []*entry) iter.Seq[*taskVersion] {
	// A task goes by its newest version, so that one which we have just made urgent comes first.
	others := map[string]*taskVersion{}
	for i := range s.started.tasks {
		others[s.started.tasks[i].ID] = &s.started.tasks[i]
	}
	for id, own := range s.shared.Writes {
		_, listed := s.sorted.find(id)
		if listed || own.By == s.me.ID && own.Version.Updated != 0 && slices.Contains(own.Version.Lists, s.req.ListID) {
			others[id] = &own.Version
		}
	}
	if unlisted := s.unlistedByOthers(); len(unlisted) <= maxUnlisted {
		for _, write := range unlisted {
			others[write.Version.ID] = &write.Version
		}
	}
	for _, e := range filed {
		_, listed := s.sorted.find(e.Task.ID)
		if listed || !s.overdueInListing(e) {
			others[e.Task.ID] = &e.Last
		}
	}
	merged := make([]*taskVersion, 0, len(others))
	for id, seen := range others {
		if listed, ok := s.sorted.find(id); ok && listed.Updated >= seen.Updated {
			seen = &listed
		}
		merged = append(merged, new(s.newest(*seen, entry{})))
	}
	slices.SortFunc(merged, func(a, b *taskVersion) int { return inQueueOrder(*a, *b) })
	return func(yield func(*taskVersion) bool) {
		for i := range s.sorted.tasks {
			listed := &s.sorted.tasks[i]
			for ; len(merged) > 0 && inQueueOrder(*merged[0], *listed) < 0; merged = merged[1:] {
				if !yield(merged[0]) {
					return
				}
			}
			if others[listed.ID] == nil && !s.sorted.stale[i].Load() && !yield(listed) {
				return
			}
		}
		for _, seen := range merged {
			if !yield(seen) {
				return
			}
		}
	}
}

// maxUnlisted is how many of other people's new tasks are read one by one. Past that, a new listing is cheaper.
const maxUnlisted = 4

// unlistedByOthers returns other people's writes to waiting tasks that the listing is too old to have.
// The caller may not be allowed to see them, so each is read before it is shown or claimed.
func (s *listScan) unlistedByOthers() (writes []recordedWrite) {
	const usualLag = time.Minute
	for id, write := range s.shared.Writes {
		_, listed := s.sorted.find(id)
		waits := write.Version.isWaiting() && slices.Contains(write.Version.Lists, s.req.ListID)
		if write.By != s.me.ID && waits && !listed && s.pass().Started.Sub(write.At) < usualLag {
			writes = append(writes, write)
		}
	}
	return writes
}

// overdueInListing reports whether a released task has had ample time to appear in the listing.
func (s *listScan) overdueInListing(e *entry) bool {
	settled := e.Phase == phaseIdle && !e.ClaimableInPlace && !e.workingMayLand(s.began) && !e.hasOpenQuestion()
	return settled && !s.partial && s.listing.Done.Started.Sub(e.Since) > ampleLag
}

func (s *listScan) visitBatch(ctx context.Context, batch []*taskVersion, visit visitor) (more bool, err error) {
	keys := make([]string, len(batch))
	for i, seen := range batch {
		keys[i] = s.taskKey(seen.ID)
	}
	records, err := s.ledger.fetch(ctx, keys...)
	if err != nil {
		return false, err
	}
	if err := s.loadSeries(ctx, batch...); err != nil {
		return false, err
	}
	now, err := s.now(ctx)
	if err != nil {
		return false, err
	}
	for i, seen := range batch {
		e, err := decodeRecord[entry](s.ledger, records[i])
		if err != nil {
			return false, err
		}
		at, listed := s.sorted.index[seen.ID]
		if listed && seen.isWaiting() && records[i].Group == "" && e.Watermark >= seen.Updated {
			s.sorted.stale[at].Store(true)
		}
		c, err := s.assess(ctx, candidate{taskVersion: *seen, entry: *e}, now)
		if err != nil {
			return false, err
		}
		if more, err := visit(c, now); !more || err != nil {
			return false, err
		}
	}
	return true, nil
}

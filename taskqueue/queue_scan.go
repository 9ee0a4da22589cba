package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

// listScan is one call's look at a list: the shared listing, corrected by the ledger.
type listScan struct {
	*call
	req        ClaimRequest
	flow       Workflow
	states     []State // those that are listed
	listingKey string  // of the listing
	ownWrite   bool    // the caller has written since the last claim

	began       time.Time
	passAtStart int64 // the newest pass that was under way when the call began
	requestTime time.Duration
	listing     listing
	sorted      *sortedListing
}

func (c *call) scanList(ctx context.Context, req ClaimRequest) (*listScan, error) {
	if !c.allowsList(req.ListID) {
		return nil, listNotFound(req.ListID)
	}
	flow, err := c.tracker.Workflow(ctx, req.ListID)
	if errors.Is(err, ErrNotFound) {
		return nil, listNotFound(req.ListID)
	}
	if err != nil {
		return nil, err
	}
	if flow.Problem != nil {
		return nil, flow.Problem
	}
	s := &listScan{call: c, req: req, flow: flow, ownWrite: c.changed.Swap(false)}
	variant := []string{strconv.FormatBool(req.IncludeBacklog)}
	for _, state := range flow.States {
		if s.claimsFrom(state.Category) {
			s.states, variant = append(s.states, state), append(variant, state.ID)
		}
	}
	// People see different tasks, and each has a rate limit of their own, so a listing is one person's.
	s.listingKey = recordKey("listing", c.me.WorkspaceID, req.ListID, c.me.ID, digest(variant...))
	return s, nil
}

func listNotFound(listID string) error { return fmt.Errorf("list %q: %w", listID, ErrNotFound) }

func (s *listScan) claimsFrom(c Category) bool {
	return c == Todo || c == Backlog && s.req.IncludeBacklog
}

// filedEntries returns the entries filed under the list, for reading only.
func (s *listScan) filedEntries(ctx context.Context) ([]*entry, error) {
	records, err := s.ledger.Group(ctx, s.listGroup(s.req.ListID))
	if err != nil {
		return nil, ledgerError(err)
	}
	entries := make([]*entry, len(records))
	for i, record := range records {
		entries[i], err = decodeRecord[entry](s.ledger, record)
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// candidate is a task with all that is known of it.
type candidate struct {
	taskVersion
	entry   entry
	verdict verdict
}

// inOrder yields the tasks that the listing or the ledger has for the list, in queue order.
func (s *listScan) inOrder(active []*entry) iter.Seq[*taskVersion] {
	var unlisted []*taskVersion
	filed := make(map[string]bool, len(active))
	for _, e := range active {
		filed[e.Task.ID] = true
		if _, ok := s.sorted.find(e.Task.ID); !ok && !s.overdueInListing(e) {
			unlisted = append(unlisted, &e.Last)
		}
	}
	slices.SortFunc(unlisted, func(a, b *taskVersion) int { return inQueueOrder(*a, *b) })
	return func(yield func(*taskVersion) bool) {
		for i := range s.sorted.tasks {
			listed := &s.sorted.tasks[i]
			for ; len(unlisted) > 0 && inQueueOrder(*unlisted[0], *listed) < 0; unlisted = unlisted[1:] {
				if !yield(unlisted[0]) {
					return
				}
			}
			if (!s.sorted.stale[i].Load() || filed[listed.ID]) && !yield(listed) {
				return
			}
		}
		for _, seen := range unlisted {
			if !yield(seen) {
				return
			}
		}
	}
}

// visitor is told of a task, and says whether it wants the next.
type visitor func(c candidate, now time.Time) (more bool, err error)

// walk visits the list's tasks in queue order. It reads their entries in ever larger batches, since a claim seldom needs many.
func (s *listScan) walk(ctx context.Context, visit visitor) error {
	active, err := s.filedEntries(ctx)
	if err != nil {
		return err
	}
	var batch []*taskVersion
	size := 16
	for seen := range s.inOrder(active) {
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

func (s *listScan) visitBatch(ctx context.Context, batch []*taskVersion, visit visitor) (more bool, err error) {
	keys := make([]string, len(batch))
	for i, seen := range batch {
		keys[i] = s.taskKey(seen.ID)
	}
	records, err := s.ledger.fetch(ctx, keys...)
	if err != nil {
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
		if at, listed := s.sorted.index[seen.ID]; listed && records[i].Group == "" && e.Watermark >= seen.Updated {
			s.sorted.stale[at].Store(true)
		}
		if more, err := s.judgeAndVisit(ctx, candidate{taskVersion: *seen, entry: *e}, now, visit); !more || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (s *listScan) judgeAndVisit(ctx context.Context, c candidate, now time.Time, visit visitor) (more bool, err error) {
	c.entry.abandonIfOverdue(now)
	c.taskVersion = s.newest(c.taskVersion, c.entry)
	c.verdict = s.judge(c.taskVersion, c.entry, now)
	switch c.verdict {
	case mustPark:
		c, err = s.parkTask(ctx, c)
	case ready:
		var waits bool
		waits, err = s.waitsForBlocker(ctx, c.taskVersion)
		if waits {
			c.verdict = blocked
		}
	}
	if err != nil {
		return false, err
	}
	return visit(c, now)
}

// overdueInListing reports whether a released task has had ample time to appear in the listing.
func (s *listScan) overdueInListing(e *entry) bool {
	const ampleLag = 10 * time.Minute
	return e.Phase == phaseIdle && !e.ClaimableInPlace && !e.workingMayLand(s.began) && s.listing.Done.Started.Sub(e.Since) > ampleLag
}

// newest returns the latest that is known of a task.
func (s *listScan) newest(seen taskVersion, e entry) taskVersion {
	if e.Last.Updated > seen.Updated {
		seen = e.Last
	}
	if read, ok := s.listing.Singles[seen.ID]; ok && (read.Updated >= seen.Updated || read.Updated == 0) {
		seen = read
	}
	return seen
}

func (s *listScan) hasLabel(seen taskVersion) bool {
	return s.req.Label == "" || slices.ContainsFunc(seen.Labels, func(label string) bool { return strings.EqualFold(label, s.req.Label) })
}

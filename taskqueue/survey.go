package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// standing is what a task is to the caller.
type standing int

const (
	absent standing = iota // not waiting in this queue
	ready
	blocked
	assignedToOthers
	untrusted
	backingOff
	held
	parked
	unsettled // a claim or a release is under way, or reads lag: it may be ready in a moment
	suspect   // it must be parked
)

// survey is one call's look at a list: the shared listing, corrected by the ledger.
type survey struct {
	*call
	req    ClaimRequest
	flow   Workflow
	states []State // those that are listed
	key    string  // of the listing
	stale  bool    // the caller has written since the last claim

	began    time.Time
	before   int64 // the newest edition that was under way when the call began
	slot     time.Duration
	listing  listing
	snapshot *snapshot
}

func (c *call) survey(ctx context.Context, req ClaimRequest) (*survey, error) {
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
	s := &survey{call: c, req: req, flow: flow, stale: c.changed.Swap(false)}
	variant := []string{strconv.FormatBool(req.IncludeBacklog)}
	for _, state := range flow.States {
		if s.takes(state.Category) {
			s.states, variant = append(s.states, state), append(variant, state.ID)
		}
	}
	// People see different tasks, and each has a rate limit of their own, so a listing is one person's.
	s.key = recordKey("listing", c.me.WorkspaceID, req.ListID, c.me.ID, digest(variant...))
	return s, nil
}

func listNotFound(listID string) error { return fmt.Errorf("list %q: %w", listID, ErrNotFound) }

func (s *survey) takes(c Category) bool { return c == Todo || c == Backlog && s.req.IncludeBacklog }

// active returns the entries filed under the list, for reading only.
func (s *survey) active(ctx context.Context) ([]*entry, error) {
	records, err := s.ledger.Group(ctx, s.listGroup(s.req.ListID))
	if err != nil {
		return nil, ledgerError(err)
	}
	entries := make([]*entry, len(records))
	for i, record := range records {
		if entries[i], err = decodeRecord[entry](s.ledger, record); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// candidate is a task with all that is known of it.
type candidate struct {
	sighting
	entry    entry
	standing standing
}

// walk visits the list's tasks in queue order, until visit returns false.
func (s *survey) walk(ctx context.Context, visit func(c candidate, now time.Time) (bool, error)) error {
	active, err := s.active(ctx)
	if err != nil {
		return err
	}
	var unlisted []sighting
	for _, e := range active {
		if _, ok := s.snapshot.find(e.Task.ID); !ok && !s.outdated(e) {
			unlisted = append(unlisted, e.Last)
		}
	}
	slices.SortFunc(unlisted, inQueueOrder)
	listed := s.snapshot.tasks
	for size := 16; len(listed)+len(unlisted) > 0; size = min(2*size, 512) {
		var batch []*sighting
		var keys []string
		for len(batch) < size && len(listed)+len(unlisted) > 0 {
			var next *sighting
			if len(unlisted) == 0 || len(listed) > 0 && inQueueOrder(listed[0], unlisted[0]) < 0 {
				next, listed = &listed[0], listed[1:]
			} else {
				next, unlisted = &unlisted[0], unlisted[1:]
			}
			if s.labelled(*next) {
				batch, keys = append(batch, next), append(keys, s.taskKey(next.ID))
			}
		}
		records, err := s.ledger.fetch(ctx, keys...)
		if err != nil {
			return err
		}
		now, err := s.now(ctx)
		if err != nil {
			return err
		}
		for i, seen := range batch {
			e, err := decodeRecord[entry](s.ledger, records[i])
			if err != nil {
				return err
			}
			if more, err := s.consider(ctx, candidate{sighting: *seen, entry: *e}, now, visit); !more || err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) consider(ctx context.Context, c candidate, now time.Time, visit func(candidate, time.Time) (bool, error)) (more bool, err error) {
	c.entry.lapse(now)
	c.sighting = s.newest(c.sighting, c.entry)
	switch c.standing = s.judge(c.sighting, c.entry, now); c.standing {
	case suspect:
		c, err = s.parkSuspect(ctx, c)
	case ready:
		var waits bool
		if waits, err = s.waitsForBlocker(ctx, c.sighting); waits {
			c.standing = blocked
		}
	}
	if err != nil {
		return false, err
	}
	return visit(c, now)
}

// outdated reports whether a released task has had ample time to appear in the listing.
func (s *survey) outdated(e *entry) bool {
	const ampleLag = 10 * time.Minute
	return e.Phase == phaseIdle && !e.InPlace && !e.loose(s.began) && s.listing.Done.Started.Sub(e.Since) > ampleLag
}

// newest returns the latest that is known of a task.
func (s *survey) newest(seen sighting, e entry) sighting {
	if e.Last.Updated > seen.Updated {
		seen = e.Last
	}
	if read, ok := s.listing.Read[seen.ID]; ok && (read.Updated >= seen.Updated || read.Updated == 0) {
		seen = read
	}
	return seen
}

func (s *survey) labelled(seen sighting) bool {
	return s.req.Label == "" || slices.ContainsFunc(seen.Labels, func(label string) bool { return strings.EqualFold(label, s.req.Label) })
}

// judge says what a task is to the caller, blockers aside.
func (s *survey) judge(seen sighting, e entry, now time.Time) standing {
	switch e.Phase {
	case phaseParked:
		return parked
	case phaseReserved, phaseMarking, phaseReleasing:
		return unsettled
	case phaseFinishing:
		return held
	case phaseHeld:
		if e.requeued(seen) {
			break
		}
		if e.InPlace = true; !s.policy.Takeover || !e.overdue(now) || s.fit(seen, e) != ready {
			return held
		}
		if e.Attempts >= s.policy.MaxAttempts {
			return suspect
		}
	}
	switch fit := s.fit(seen, e); {
	case fit != absent && e.Completed && !e.Tainted.IsZero():
		return suspect
	case fit != ready || !now.Before(e.NotBefore):
		return fit
	case e.Lagging:
		return unsettled
	default:
		return backingOff
	}
}

// fit says whether a version of a task that nobody holds is one for the caller.
func (s *survey) fit(seen sighting, e entry) standing {
	waiting := s.takes(seen.Category) && seen.Updated > e.Watermark
	trusted := s.policy.TrustedCreatorIDs
	switch {
	case seen.Gone || seen.Elsewhere || seen.Approval || !s.labelled(seen):
		return absent
	case !waiting && (!e.InPlace || !e.marked(seen)):
		return absent
	case !seen.openTo(s.me.ID, e.Added):
		return assignedToOthers
	case len(trusted) > 0 && !slices.Contains(trusted, seen.Creator):
		return untrusted
	default:
		return ready
	}
}

// blocks reports whether a task keeps others waiting. One that the caller cannot see does.
func (s sighting) blocks() bool { return !s.Gone && !s.Category.Finished() }

// waitsForBlocker reads only those blockers of which the listing and the ledger leave doubt.
func (s *survey) waitsForBlocker(ctx context.Context, task sighting) (bool, error) {
	var unknown []string
	for _, id := range task.Blockers {
		e, err := s.entry(ctx, id)
		if err != nil {
			return false, err
		}
		seen, listed := s.snapshot.find(id)
		read, wasRead := s.listing.Read[id]
		if wasRead && (read.Updated >= seen.Updated || read.Updated == 0) {
			seen = read
		}
		if seen.Updated != 0 && e.Last.Updated > seen.Updated {
			seen = e.Last
		}
		if !listed && !wasRead {
			unknown = append(unknown, id)
		} else if seen.blocks() {
			return true, nil
		}
	}
	for _, id := range unknown {
		seen, err := s.look(ctx, id)
		if err != nil {
			return false, err
		}
		e, err := s.entry(ctx, id)
		if err != nil || s.newest(seen, e).blocks() {
			return true, err
		}
	}
	return false, nil
}

// parkSuspect parks a task that has used up its attempts, or that a late write of ours may have re-opened.
func (s *survey) parkSuspect(ctx context.Context, c candidate) (candidate, error) {
	if err := s.afford(ctx, 1); err != nil {
		return c, err
	}
	e, err := s.revise(ctx, c.ID, func(e *entry, now time.Time) error {
		if e.lapse(now); s.judge(c.sighting, *e, now) != suspect {
			return errOvertaken
		}
		if e.Last = c.sighting; e.Phase == phaseHeld {
			e.InPlace = true
			e.park(now, unfinishedNote(e.Attempts))
		} else {
			e.park(now, "it was completed, and may be waiting again only because an earlier release arrived late")
		}
		return nil
	})
	if err != nil {
		c.standing = unsettled
		return c, unlessOvertaken(err)
	}
	_ = s.comment(ctx, c.ID, parkedComment(e.Note)) // a courtesy: QueueStatus has the same note
	c.entry, c.standing = e, parked
	return c, nil
}

func unfinishedNote(attempts int) string {
	return fmt.Sprintf("it was not completed in %d attempts", attempts)
}

func parkedComment(why string) string {
	return "Parked: " + why + ". No agent will take it until a person requeues it."
}

func (w *Waiting) count(s standing) {
	switch s {
	case blocked:
		w.Blocked++
	case assignedToOthers:
		w.AssignedToOthers++
	case untrusted:
		w.Untrusted++
	case backingOff:
		w.BackingOff++
	case held:
		w.Held++
	case parked:
		w.Parked++
	}
}

package taskqueue

import (
	"context"
	"fmt"
	"slices"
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

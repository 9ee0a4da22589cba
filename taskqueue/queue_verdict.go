package taskqueue

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// verdict is what a task is to the caller.
type verdict int

const (
	notInQueue verdict = iota // not waiting in this queue
	ready
	blocked
	assignedToOthers
	untrusted
	backingOff
	held
	parked
	changingHands // a claim or a release is under way, or reads lag: it may be ready in a moment
	mustPark      // it must be parked
)

// judge says what a task is to the caller, blockers aside.
func (s *listScan) judge(seen taskVersion, e entry, now time.Time) verdict {
	switch e.Phase {
	case phaseParked:
		return parked
	case phaseReserved, phaseMarking, phaseReleasing:
		return changingHands
	case phaseFinishing:
		return held
	case phaseHeld:
		if e.movedBackToWait(seen) {
			break
		}
		if e.ClaimableInPlace = true; !s.policy.Takeover || !e.overdue(now) || s.judgeVersion(seen, e) != ready {
			return held
		}
		if e.Attempts >= s.policy.MaxAttempts {
			return mustPark
		}
	}
	switch fit := s.judgeVersion(seen, e); {
	case fit != notInQueue && e.Completed && !e.UnconfirmedWaiting.IsZero():
		return mustPark
	case fit != ready || !now.Before(e.NotBefore):
		return fit
	case e.WaitsForLag:
		return changingHands
	default:
		return backingOff
	}
}

// judgeVersion says whether a version of a task that nobody holds is one for the caller.
func (s *listScan) judgeVersion(seen taskVersion, e entry) verdict {
	waiting := s.claimsFrom(seen.Category) && seen.Updated > e.Watermark
	trusted := s.policy.TrustedCreatorIDs
	switch {
	case seen.Trashed || seen.Elsewhere || seen.Approval || !s.hasLabel(seen):
		return notInQueue
	case !waiting && (!e.ClaimableInPlace || !e.showsOurMark(seen)):
		return notInQueue
	case !seen.openTo(s.me.ID, e.AddedAssigneeID):
		return assignedToOthers
	case len(trusted) > 0 && !slices.Contains(trusted, seen.Creator):
		return untrusted
	default:
		return ready
	}
}

// blocksOthers reports whether a task keeps others waiting. One that the caller cannot see does.
func (s taskVersion) blocksOthers() bool { return !s.Trashed && !s.Category.Finished() }

// waitsForBlocker reads only those blockers of which the listing and the ledger leave doubt.
func (s *listScan) waitsForBlocker(ctx context.Context, task taskVersion) (bool, error) {
	var unknown []string
	for _, id := range task.Blockers {
		e, err := s.loadEntry(ctx, id)
		if err != nil {
			return false, err
		}
		seen, listed := s.sorted.find(id)
		read, wasRead := s.listing.Singles[id]
		if wasRead && (read.Updated >= seen.Updated || read.Updated == 0) {
			seen = read
		}
		if seen.Updated != 0 && e.Last.Updated > seen.Updated {
			seen = e.Last
		}
		if !listed && !wasRead {
			unknown = append(unknown, id)
		} else if seen.blocksOthers() {
			return true, nil
		}
	}
	for _, id := range unknown {
		seen, err := s.readAndShare(ctx, id)
		if err != nil {
			return false, err
		}
		e, err := s.loadEntry(ctx, id)
		if err != nil || s.newest(seen, e).blocksOthers() {
			return true, err
		}
	}
	return false, nil
}

// parkTask parks a task that has used up its attempts, or that a late write of ours may have re-opened.
func (s *listScan) parkTask(ctx context.Context, c candidate) (candidate, error) {
	if err := s.bookRequests(ctx, 1); err != nil {
		return c, err
	}
	e, err := s.updateEntry(ctx, c.ID, func(e *entry, now time.Time) error {
		if e.abandonIfOverdue(now); s.judge(c.taskVersion, *e, now) != mustPark {
			return errOvertaken
		}
		if e.Last = c.taskVersion; e.Phase == phaseHeld {
			e.ClaimableInPlace = true
			e.park(now, unfinishedNote(e.Attempts))
		} else {
			e.park(now, "it was completed, and may be waiting again only because an earlier release arrived late")
		}
		return nil
	})
	if err != nil {
		c.verdict = changingHands
		return c, unlessOvertaken(err)
	}
	_ = s.comment(ctx, c.ID, parkedComment(e.Note)) // a courtesy: QueueStatus has the same note
	c.entry, c.verdict = e, parked
	return c, nil
}

func unfinishedNote(attempts int) string {
	return fmt.Sprintf("it was not completed in %d attempts", attempts)
}

func parkedComment(why string) string {
	return "Parked: " + why + ". No agent will take it until a person requeues it."
}

func (w *Waiting) count(s verdict) {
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

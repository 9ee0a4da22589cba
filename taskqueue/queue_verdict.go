package taskqueue

import (
	"context"
	"slices"
	"time"
)

// verdict says whether the caller can claim a task, and if not, why.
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
		e.ClaimableInPlace = true // on this copy only: a takeover finds the task in the working state
		if !s.policy.Takeover || !e.overdue(now) || s.judgeVersion(seen, e) != ready {
			return held
		}
		if e.Attempts >= s.policy.MaxAttempts {
			return mustPark
		}
	}
	switch verdict := s.judgeVersion(seen, e); {
	case verdict != notInQueue && e.Completed && !e.UnconfirmedWaiting.IsZero():
		return mustPark
	case verdict != ready || !now.Before(e.NotBefore):
		return verdict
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

package taskqueue

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// The engine's own causes, besides the exported causes. No caller is given one.
const (
	ready Cause = ""
	// causeGone is a task that has left the list.
	causeGone Cause = "gone"
	// causeChangingHands is a claim or a release that is under way, or a read that lags. The task may be ready in a moment.
	causeChangingHands Cause = "changing_hands"
	// causeMustPark is a task that the scan must park.
	causeMustPark Cause = "must_park"
)

// inQueue reports whether a task with this cause is one that claims could take, now or later.
func (c Cause) inQueue() bool {
	return c != causeGone && c != CauseState && c != CauseApproval && c != CauseLabel
}

// judge says whether the caller can claim a task, from the task and its entry alone.
// It makes no request, so it can be repeated within an update of the entry. whyWaits has the other rules.
func (s *listScan) judge(seen taskVersion, e entry, now time.Time) Cause {
	switch e.Phase {
	case phaseParked:
		return CauseParked
	case phaseReserved, phaseMarking, phaseReleasing:
		return causeChangingHands
	case phaseFinishing:
		return CauseHeld
	case phaseHeld:
		if e.movedBackToWait(seen) {
			e.countRound(now) // on this copy only, as reserve will
			break
		}
		e.ClaimableInPlace = true // on this copy only: a takeover finds the task in the working state
		if !s.policy.Takeover || !e.overdue(now) || s.judgeVersion(seen, e) != ready {
			return CauseHeld
		}
		if e.Attempts >= s.policy.MaxAttempts {
			return causeMustPark
		}
	}
	switch cause := s.judgeVersion(seen, e); {
	case cause.inQueue() && e.mayBeReopenedByUs():
		return causeMustPark
	case cause != ready:
		return cause
	case e.recentRounds(now) >= MaxRounds:
		return causeMustPark
	case !now.Before(e.NotBefore):
		return ready
	case e.WaitsForLag:
		return causeChangingHands
	default:
		return CauseBackingOff
	}
}

// mayBeReopenedByUs reports whether a completed task that waits again could be the work of a release that landed late.
func (e *entry) mayBeReopenedByUs() bool { return e.Completed && !e.UnconfirmedWaiting.IsZero() }

// judgeVersion says whether a version of a task that nobody holds is one for the caller.
func (s *listScan) judgeVersion(seen taskVersion, e entry) Cause {
	waiting := s.claimsFrom(seen.Category) && seen.Updated > e.Watermark
	switch {
	case seen.Trashed || seen.Elsewhere:
		return causeGone
	case !waiting && (!e.ClaimableInPlace || !e.showsOurMark(seen)):
		return CauseState
	case seen.Approval:
		return CauseApproval
	case e.hasOpenQuestion():
		return CauseQuestion
	case !seen.openTo(s.me.ID, e.AddedAssigneeID):
		return CauseAssigned
	case !s.trusts(seen.Creator):
		return CauseUntrusted
	case !s.hasLabel(seen):
		return CauseLabel
	default:
		return ready
	}
}

func (q *Queue) trusts(personID string) bool {
	return len(q.policy.TrustedCreatorIDs) == 0 || slices.Contains(q.policy.TrustedCreatorIDs, personID)
}

// assess applies every rule to a task. It may read related tasks, look for an answer, or park the task.
func (s *listScan) assess(ctx context.Context, c candidate, now time.Time) (candidate, error) {
	c.entry.abandonIfOverdue(now)
	c.taskVersion = s.newest(c.taskVersion, c.entry)
	var err error
	if c.isWaiting() {
		c.previous, err = s.previousInstance(ctx, c.taskVersion)
		if err != nil {
			return c, err
		}
		c.entry.inheritRounds(c.previous, now)
	}
	if c.entry.hasOpenQuestion() && c.unfinished() && !c.Elsewhere {
		c.entry.Questions, err = s.lookForAnswer(ctx, c.entry, now)
		if err != nil {
			return c, err
		}
	}
	c.why = s.explain(s.judge(c.taskVersion, c.entry, now), c)
	switch c.why.Cause {
	case causeMustPark:
		return s.parkTask(ctx, c)
	case ready, CauseBackingOff:
		why, err := s.whyWaits(ctx, c, now, s.lookUp)
		if why.Cause != ready && c.entry.Phase == phaseHeld && !c.entry.movedBackToWait(c.taskVersion) {
			why = s.explain(CauseHeld, c) // it is overdue, but cannot be taken over
		}
		c.why = cmp.Or(why, c.why)
		return c, err
	}
	return c, nil
}

// explain adds to a cause from judge the name or the time that it is about.
func (s *listScan) explain(cause Cause, c candidate) Why {
	why := Why{Cause: cause}
	switch cause {
	case CauseHeld:
		why.Name = words.Holder(c.entry.Holder.Name, c.entry.Agent)
	case CauseState:
		why.Name = c.ref().State.Name
	case CauseAssigned:
		why.Name = c.assigneeNames()
	case CauseUntrusted:
		why.Name = c.CreatorName
	case CauseLabel:
		why.Name = s.req.Label
	case CauseBackingOff:
		why.Until = c.entry.NotBefore
	}
	return why
}

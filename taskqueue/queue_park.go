package taskqueue

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// parkTask parks a task that judge has found must be parked.
func (s *listScan) parkTask(ctx context.Context, c candidate) (candidate, error) {
	err := s.bookRequests(ctx, 1)
	if outOfRation(ctx, err) {
		c.why, c.entry.Task = Why{Cause: CauseParked}, c.ref() // as it will be once a call can say so in a comment
		return c, nil
	}
	if err != nil {
		return c, err
	}
	e, err := s.updateEntry(ctx, c.ID, func(e *entry, now time.Time) error {
		e.abandonIfOverdue(now)
		e.inheritRounds(c.previous, now)
		if s.judge(c.taskVersion, *e, now) != causeMustPark {
			return errOvertaken
		}
		e.Last, e.Task = c.taskVersion, c.ref()
		e.ListID, e.Group = s.req.ListID, s.listGroup(s.req.ListID)
		switch {
		case e.Phase == phaseHeld && !e.movedBackToWait(e.Last):
			e.ClaimableInPlace = true
			e.park(now, words.ParkedUnfinished(e.Attempts, words.LeaseRanOut))
		case e.mayBeReopenedByUs():
			e.park(now, words.Parked("it was completed, and may be waiting again only because an earlier release arrived late"))
		default:
			e.park(now, words.ParkedGoingRound(MaxRounds))
		}
		return nil
	})
	if err != nil {
		c.why = Why{Cause: causeChangingHands}
		return c, unlessOvertaken(err)
	}
	_ = s.comment(ctx, c.ID, e.Note) // a courtesy: QueueStatus has the same note
	c.entry, c.why = e, Why{Cause: CauseParked}
	return c, nil
}

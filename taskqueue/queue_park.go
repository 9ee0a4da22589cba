package taskqueue

import (
	"context"
	"fmt"
	"time"
)

// parkTask parks a task that has used up its attempts, or that a late write of ours may have re-opened.
func (s *listScan) parkTask(ctx context.Context, c candidate) (candidate, error) {
	if err := s.bookRequests(ctx, 1); err != nil {
		return c, err
	}
	e, err := s.updateEntry(ctx, c.ID, func(e *entry, now time.Time) error {
		e.abandonIfOverdue(now)
		if s.judge(c.taskVersion, *e, now) != mustPark {
			return errOvertaken
		}
		e.Last = c.taskVersion
		if e.Phase == phaseHeld {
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

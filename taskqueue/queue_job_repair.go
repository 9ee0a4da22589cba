package taskqueue

import (
	"context"
	"errors"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// repairPause is how long a job whose repair failed is left alone.
const repairPause = 30 * time.Second

// repairOneJob finishes at most one job that its caller left undone, so that no daemon is needed.
// Only trouble with the ledger is an error: any other stays with the job, for QueueStatus to show.
func (s *listScan) repairOneJob(ctx context.Context) error {
	if ration.Applies(ctx) {
		return nil // a job cut short for want of a request would keep others from it
	}
	filed, err := loadGroup[entry](ctx, s.ledger, s.listGroup(s.req.ListID))
	if err != nil {
		return err
	}
	now, err := s.now(ctx)
	if err != nil {
		return err
	}
	oldest := &entry{}
	for _, e := range filed {
		if e.hasJob() && e.overdue(now) && (!oldest.hasJob() || e.Deadline.Before(oldest.Deadline)) {
			oldest = e
		}
	}
	if !oldest.hasJob() {
		return nil
	}
	if err := s.bookRequests(ctx, jobRequests); err != nil {
		return err
	}
	e, err := s.updateEntry(ctx, oldest.Task.ID, func(e *entry, now time.Time) error {
		if !e.hasJob() || !e.overdue(now) {
			return errOvertaken
		}
		e.takeOverJob(now)
		return nil
	})
	if err != nil {
		return unlessOvertaken(err)
	}
	item, err := s.get(ctx, e.Task.ID)
	if errors.Is(err, ErrNotFound) && e.Job.Actor == s.me.ID {
		item, err = Item{Trashed: true}, nil
	}
	if err != nil {
		s.updateOnExit(ctx, e.Task.ID, ifRunBy(e.Job.Runner, func(e *entry, now time.Time) {
			e.Job.Runner, e.Deadline = "", now.Add(repairPause)
		}))
	} else {
		_, _ = s.runJob(ctx, e, item, false)
	}
	return ctx.Err()
}

package taskqueue

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// updateJob makes one transition of a job, if no other call has taken it over.
func (c *call) updateJob(ctx context.Context, from entry, change func(e *entry, now time.Time)) (entry, error) {
	return c.updateEntry(ctx, from.Task.ID, ifRunBy(from.Job.Runner, change))
}

// ifRunBy limits a change to an entry whose job still has this runner.
func ifRunBy(runner string, change func(e *entry, now time.Time)) func(*entry, time.Time) error {
	return func(e *entry, now time.Time) error {
		if e.Job.Runner != runner {
			return errOvertaken
		}
		change(e, now)
		return nil
	}
}

// runJob carries out an entry's job, given a read of the task. A job is fresh
// if no earlier call has worked on it. On an error the job is left for the next call.
func (c *call) runJob(ctx context.Context, e entry, item Item, fresh bool) (entry, error) {
	ended, unsent, err := c.writeJob(ctx, e, item, fresh)
	if err == nil {
		c.noteJob(ctx, e, ended)
	}
	if err == nil || errors.Is(err, errOvertaken) {
		return ended, err
	}
	lasting := unsent && (errors.Is(err, ErrInvalid) || errors.Is(err, ErrNotFound))
	c.updateOnExit(ctx, e.Task.ID, ifRunBy(e.Job.Runner, func(e *entry, now time.Time) {
		e.Job.Writing = e.Job.Writing && !unsent
		e.noteUnconfirmedWrite(now)
		e.Job.Runner, e.Deadline, e.Note = "", now, "not yet written to the tracker: "+err.Error()
		switch {
		case lasting && fresh && e.Job.ByHolder:
			e.enter(phaseHeld, now, e.Lease)
			e.Job = job{}
		case lasting && fresh:
			e.dropJob(now)
		case !fresh:
			e.Deadline = now.Add(repairPause)
		}
	}))
	if !refused(err) {
		err = &BusyError{Cause: "the change is recorded, but not yet confirmed (" + err.Error() + ")", RetryAfter: time.Second}
	}
	return ended, err
}

// writeJob does the work of runJob. On an error, unsent says that this call's change of state certainly did not land.
func (c *call) writeJob(ctx context.Context, e entry, item Item, fresh bool) (_ entry, unsent bool, err error) {
	if !item.Trashed {
		e, err = c.postJobComment(ctx, e, fresh)
		if err != nil {
			return e, true, err
		}
	}
	if e.earlierWriteLanded(item) {
		if err := c.noteInstance(ctx, e, item, true); err != nil {
			return e, true, err
		}
		e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) { c.finishJob(e, now, item) })
		return e, true, err
	}
	if why := e.whyJobMustStop(item); why != "" {
		e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) { e.supersede(now, item, why) })
		return e, true, err
	}
	if e.Job.StateID == "" {
		e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) {
			e.noteVersion(item)
			e.noteQuestion(e.Job.Question, now)
			e.dropJob(now)
		})
		return e, true, err
	}
	if err := c.bookRequests(ctx, 1); err != nil {
		return e, true, err
	}
	if err := c.noteInstance(ctx, e, item, false); err != nil {
		return e, true, err
	}
	e, err = c.updateJob(ctx, e, func(e *entry, _ time.Time) { e.Job.Commented, e.Job.Writing = true, true })
	if err != nil {
		return e, true, err
	}
	change := Change{StateID: e.Job.StateID}
	if e.Job.Unassign != "" {
		change.AssigneeIDs.Remove = []string{e.Job.Unassign}
	}
	written, replied, err := c.set(ctx, e.Task.ID, change, e.showsJob)
	if err != nil {
		return e, refused(err), err
	}
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	if err := c.noteInstance(ctx, e, written, true); err != nil {
		return e, false, err
	}
	e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) {
		if !replied {
			e.noteUnconfirmedWrite(now)
		}
		c.finishJob(e, now, written)
	})
	return e, false, err
}

// postJobComment posts the job's comment, unless an earlier runner is seen to have.
func (c *call) postJobComment(ctx context.Context, e entry, fresh bool) (entry, error) {
	j := e.Job
	if j.Commented || strings.TrimSpace(j.Comment) == "" {
		return e, nil
	}
	var commentID string
	var posted bool
	if !fresh {
		recent, _, err := c.comments(ctx, e.Task.ID)
		if err != nil {
			return e, err
		}
		commentID, posted = findMarker(recent, j.Marker)
	}
	if !posted {
		var err error
		commentID, err = c.postComment(ctx, e.Task.ID, AppendText(j.Comment, j.Marker), j.Question)
		if err != nil {
			return e, err
		}
	}
	if !j.asks() {
		return e, nil
	}
	asked := *j.Question
	asked.CommentID = commentID
	updated, err := c.updateJob(ctx, e, func(e *entry, _ time.Time) { e.Job.Question, e.Job.Commented = &asked, true })
	if err != nil {
		return e, err
	}
	return updated, nil
}

// findMarker returns the comment that has a job's marker, in its own text or in a reply.
func findMarker(comments []Comment, marker string) (commentID string, found bool) {
	for _, comment := range comments {
		if _, inReply := findMarker(comment.Replies, marker); inReply || strings.Contains(comment.Text, marker) {
			return comment.ID, true
		}
	}
	return "", false
}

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

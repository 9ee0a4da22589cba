package taskqueue

import (
	"context"
	"errors"
	"time"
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
	switch why := e.whyJobMustStop(item); {
	case e.earlierWriteLanded(item):
		err = c.noteInstance(ctx, e, item, true)
		if err == nil {
			e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) { c.finishJob(e, now, item) })
		}
	case why != "":
		e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) { e.supersede(now, item, why) })
	case e.Job.StateID == "":
		e, err = c.updateJob(ctx, e, func(e *entry, now time.Time) {
			e.noteVersion(item)
			e.noteQuestion(e.Job.Question, now)
			e.dropJob(now)
		})
	default:
		return c.writeJobState(ctx, e, item)
	}
	return e, true, err
}

// writeJobState sends the job's change of state, once, and ends the job. Its results are those of writeJob.
func (c *call) writeJobState(ctx context.Context, e entry, item Item) (_ entry, unsent bool, err error) {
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

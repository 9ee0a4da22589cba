package clickupbatch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/sleep"
)

// This file decides when a task that has not turned up was never created. ClickUp publishes no bound on
// how far its listings lag, so time alone proves nothing. A witness does: it is another task of the batch,
// sent at about the same time or later. A listing that lacks the witness is behind.

const (
	// blindSettles is how many times Settle a row waits if it has no witness.
	blindSettles = 3
	// mostWait is how long one call waits for a listing to catch up, before it leaves the rows to a repeat.
	mostWait = 30 * time.Second
	// mostLag is the age at which a witness that is still not listed is taken to be hidden for some other reason.
	mostLag = time.Hour
	// mostPause is the longest time between two looks.
	mostPause = 4 * time.Second
)

// settle gives each row in doubt its task, or frees it to be created again. A row stays in doubt if the time is too short.
func (c *creation) settle(ctx context.Context) error {
	began := c.journal.now()
	for pause := time.Second; ; pause = min(2*pause, mostPause) {
		// The witness comes first, so that the listing in which a task is missed is no older than the one that had the witness.
		witness, behind, err := c.witness(ctx)
		if err != nil {
			return err
		}
		looked := c.journal.now()
		if err := c.lookForLost(ctx); err != nil {
			return err
		}
		var wait time.Duration
		for _, row := range c.doubted() {
			e := c.entries[row]
			if behind {
				e.Ended, e.Retry, wait = looked.UnixMilli(), 0, pause
			} else {
				wait = max(wait, c.countDown(e, witness, looked))
			}
			if err := c.journal.save(ctx, e); err != nil {
				return err
			}
		}
		outOfTime := !c.stopAt.IsZero() && wait > time.Until(c.stopAt)
		if wait <= 0 || outOfTime || behind && looked.Sub(began) > mostWait {
			return nil
		}
		if err := sleep.For(ctx, min(pause, wait)); err != nil {
			return err
		}
	}
}

// countDown is for a row whose task a listing lacked, though it was not behind. It returns
// how much longer the task may turn up, and frees the row once that time is over.
func (c *creation) countDown(lost, witness *entry, looked time.Time) time.Duration {
	if lost.Retry == 0 {
		lost.Ended = cmp.Or(lost.Ended, looked.UnixMilli())
		settle := c.settleTime().Milliseconds()
		lost.Retry = lost.Ended + blindSettles*settle
		if witness != nil && witness.Sent >= lost.Sent-settle {
			// The listing may only just have reached a witness that was sent earlier.
			lost.Retry = max(lost.Ended+settle, looked.UnixMilli()+min(lost.Ended-witness.Sent, settle))
		}
	}
	left := time.UnixMilli(lost.Retry).Sub(looked)
	if left <= 0 {
		lost.Sent = 0
	}
	return left
}

func (c *creation) settleTime() time.Duration { return cmp.Or(c.Settle, DefaultSettle) }

// witness returns the row that was last sent and answered, and whether the listing still lacks its task.
// There is none if that task has since left the list.
func (c *creation) witness(ctx context.Context) (witness *entry, behind bool, _ error) {
	for i, e := range c.entries {
		if e.Created > 0 && !c.plan.Tasks[i].Task.Archived && (witness == nil || e.Sent >= witness.Sent) {
			witness = e
		}
	}
	if witness == nil {
		return nil, false, nil
	}
	created := time.UnixMilli(witness.Created)
	query := clickup.TaskQuery{CreatedAfter: created.Add(-time.Second), CreatedBefore: created.Add(time.Second), IncludeClosed: true, Subtasks: true}
	for task, err := range c.Client.Tasks.List(c.plan.ListID, query).All(ctx) {
		if err != nil {
			return nil, false, fmt.Errorf("checking that the list is up to date: %w", err)
		}
		if task.ID == witness.TaskID {
			return witness, false, nil
		}
	}
	task, err := c.Client.Tasks.Get(ctx, clickup.TaskID(witness.TaskID), clickup.TaskOptions{})
	switch {
	case err != nil && !isAny(err, clickup.ErrNotFound, clickup.ErrForbidden):
		return nil, false, fmt.Errorf("checking that the list is up to date: %w", err)
	case task.List.ID != c.plan.ListID || task.Archived || c.journal.now().Sub(time.UnixMilli(witness.Sent)) > mostLag:
		return nil, false, nil
	}
	return witness, true, nil
}

package clickupbatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// This file finds out whether a task whose reply was lost exists.

// mostSkew is how far ClickUp's clock is taken to be behind the ledger's, until a reply shows where it stands.
const mostSkew = time.Hour

// doubted returns the rows whose reply was lost, by what their task would look like.
func (c *creation) doubted() map[lookalike]int {
	rows := map[lookalike]int{}
	for i, e := range c.entries {
		if e.inDoubt() {
			rows[c.lookOf(i)] = i
		}
	}
	return rows
}

// lookForLost lists the newest tasks of the list, and gives each row in doubt the one that must be its own.
func (c *creation) lookForLost(ctx context.Context) error {
	doubted := c.doubted()
	if len(doubted) == 0 {
		return nil
	}
	me, err := c.Names.Me(ctx)
	if err != nil {
		return err
	}
	earliest, since, archived := map[int]time.Time{}, time.Time{}, map[bool]bool{}
	for _, row := range doubted {
		earliest[row], archived[c.plan.Tasks[row].Task.Archived] = c.earliest(c.entries[row]), true
		if since.IsZero() || earliest[row].Before(since) {
			since = earliest[row]
		}
	}
	candidates := map[int][]clickup.Task{}
	for archived := range archived {
		query := clickup.TaskQuery{CreatedAfter: since.Add(-time.Second), IncludeClosed: true, Subtasks: true, Archived: archived}
		for task, err := range c.Client.Tasks.List(c.plan.ListID, query).All(ctx) {
			if err != nil {
				return fmt.Errorf("looking for the tasks whose replies were lost: %w", err)
			}
			row, alike := doubted[lookalike{tidy(task.Name), task.Parent}]
			if alike && task.Creator.ID == me.ID && !task.DateCreated.Before(earliest[row]) {
				candidates[row] = append(candidates[row], task)
			}
		}
	}
	for row, tasks := range candidates {
		if err := c.adoptOneOf(ctx, row, tasks); err != nil {
			return err
		}
	}
	return nil
}

// earliest is a time by ClickUp's clock before which a row's task cannot have been created. It goes by the
// replies that other rows got, since our clock may differ: a task that was made before this one was sent is older.
func (c *creation) earliest(lost *entry) time.Time {
	var bound int64
	for _, e := range c.entries {
		if e.Created > 0 {
			later := max(e.Ended-lost.Sent, 0)
			bound = max(bound, e.Created-later-later/100-2) // clocks drift, and all these are rounded
		}
	}
	return time.UnixMilli(cmp.Or(bound, lost.Sent-mostSkew.Milliseconds()))
}

// adoptOneOf takes the task that was created nearest to the sending, of those that no row of any batch has.
func (c *creation) adoptOneOf(ctx context.Context, row int, tasks []clickup.Task) error {
	owned, err := c.journal.ledger.Get(ctx, each.Of(tasks, ownedKey)...)
	if err != nil {
		return err
	}
	e := c.entries[row]
	tasks = slices.DeleteFunc(tasks, func(task clickup.Task) bool {
		return slices.ContainsFunc(owned, func(r taskqueue.Record) bool { return r.Key == ownedKey(task) && string(r.Value) != e.key })
	})
	if len(tasks) == 0 {
		return nil
	}
	distance := func(task clickup.Task) time.Duration { return task.DateCreated.Sub(time.UnixMilli(e.Sent)).Abs() }
	return c.adopt(ctx, row, slices.MinFunc(tasks, func(a, b clickup.Task) int { return cmp.Compare(distance(a), distance(b)) }))
}

// ownedKey is the ledger's record of which row a task belongs to.
func ownedKey(task clickup.Task) string { return "batch-task/" + task.ID }

// adopt notes that a task is a row's.
func (c *creation) adopt(ctx context.Context, row int, task clickup.Task) error {
	e := c.entries[row]
	e.TaskID, e.TaskKey = task.ID, keyOf(task)
	if c.rows[row].Err != nil { // this call lost the reply, and has now found the task
		c.rows[row].Outcome, c.rows[row].Err = taskqueue.RowDone, nil
	}
	e.OwedTags = slices.DeleteFunc(slices.Clone(c.plan.Tasks[row].Task.Tags), func(name string) bool { return hasTag(task, name) })
	if c.plan.DryRun {
		return nil
	}
	c.writes[row] = Write{TaskID: task.ID, ParentID: task.Parent, Reply: task}
	// This fails if a call that died has written it, and it only helps to tell lookalikes apart.
	_ = c.journal.swap(ctx, taskqueue.Record{Key: ownedKey(task), Value: []byte(e.key), Expires: c.journal.now().Add(keepRequest)})
	return c.journal.save(ctx, e)
}

func hasTag(task clickup.Task, name string) bool {
	return slices.ContainsFunc(task.Tags, func(tag clickup.Tag) bool { return match.Fold(tag.Name) == match.Fold(name) })
}

package clickupbatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

func (c *creation) write(ctx context.Context) (taskqueue.BatchResult, error) {
	if err := c.beginHold(ctx); err != nil {
		return taskqueue.BatchResult{}, fmt.Errorf("nothing was written, since tasks could be claimed before they are whole: %w", err)
	}
	c.cause = c.lookForLost(ctx) // if it fails, the rows in doubt stay so, and the others can go on
	doubted := c.doubted()
	for i, e := range c.entries {
		c.progress.Total += min(len(c.owedBlockers(i))+len(e.OwedTags), 1)
		if e.TaskID == "" {
			c.progress.Total++
		}
	}
	c.createAll(ctx) // what can be created now will show whether the listing is behind
	if len(doubted) > 0 && !c.halted(ctx) {
		c.cause = cmp.Or(c.cause, c.settle(ctx))
		for _, row := range doubted {
			if c.entries[row].TaskID != "" {
				c.progress.Step()
			}
		}
		c.createAll(ctx)
	}
	var incomplete []int
	for i, e := range c.entries {
		if e.TaskID != "" && c.requestsLeft(i) > 0 {
			incomplete = append(incomplete, i)
		}
	}
	c.inParallel(ctx, incomplete, func(row int) error { return c.complete(ctx, row) })

	for i, e := range c.entries {
		row := &c.rows[i]
		switch row.ID, row.Key = e.TaskID, e.TaskKey; {
		case e.inDoubt():
			row.Outcome = taskqueue.RowUnknown
		case e.TaskID == "":
			row.Outcome = taskqueue.RowRemaining
		case c.requestsLeft(i) > 0 || row.Err != nil:
			row.Outcome = taskqueue.RowPartial
		}
	}
	return c.result(c.endHold(ctx))
}

func (c *creation) createAll(ctx context.Context) {
	for _, wave := range c.waves() {
		c.inParallel(ctx, c.creatable(wave), func(row int) error { return c.create(ctx, row) })
	}
}

// lookalike is all by which a task whose reply was lost can be found.
type lookalike struct {
	name   string
	parent string
}

func tidy(name string) string { return strings.Join(strings.Fields(name), " ") }

// waves returns the rows in groups that can be created at once. A row comes after its parent. Rows that
// look alike come one after another, so that a task that turns up can only be the one that was lost.
func (c *creation) waves() (waves [][]int) {
	type place struct {
		name   string
		parent batch.Link
	}
	waveOf, next := make([]int, len(c.entries)), map[place]int{}
	for _, row := range c.graph.ParentsFirst {
		at := place{tidy(c.plan.Tasks[row].Task.Name), c.graph.Parents[row]}
		waveOf[row] = next[at]
		if at.parent.Row >= 0 {
			waveOf[row] = max(waveOf[row], waveOf[at.parent.Row]+1)
		}
		if next[at] = waveOf[row] + 1; waveOf[row] == len(waves) {
			waves = append(waves, nil)
		}
		waves[waveOf[row]] = append(waves[waveOf[row]], row)
	}
	return waves
}

func (c *creation) lookOf(row int) lookalike {
	return lookalike{tidy(c.plan.Tasks[row].Task.Name), c.idOf(c.graph.Parents[row])}
}

// creatable returns the rows that are not created, have not failed in this call, have their parent, and look like none that is in doubt.
func (c *creation) creatable(rows []int) []int {
	doubted := c.doubted()
	return slices.DeleteFunc(rows, func(row int) bool {
		_, inDoubt := doubted[c.lookOf(row)]
		parent := c.graph.Parents[row]
		return c.entries[row].TaskID != "" || c.rows[row].Err != nil || inDoubt || parent.Row >= 0 && c.idOf(parent) == ""
	})
}

// create sends one task, having first noted that it does.
func (c *creation) create(ctx context.Context, row int) error {
	e, task := c.entries[row], c.plan.Tasks[row].Task
	if parent := c.idOf(c.graph.Parents[row]); parent != "" {
		task.Parent = clickup.TaskID(parent)
	}
	if err := c.renewHold(ctx); err != nil {
		return err
	}
	e.Sent, e.Ended, e.Retry, e.ListID = c.journal.now().UnixMilli(), 0, 0, c.plan.ListID
	if err := c.journal.save(ctx, e); err != nil {
		e.Sent = 0
		return err
	}
	made, err := c.Client.Tasks.Create(ctx, c.plan.ListID, task)
	e.Ended = c.journal.now().UnixMilli()
	switch {
	case made.ID != "":
		e.Created, c.rows[row].Outcome = made.DateCreated.UnixMilli(), taskqueue.RowDone
		return errors.Join(withoutTags(err), c.adopt(ctx, row, made))
	case !errors.Is(err, clickup.ErrOutcomeUnknown):
		e.Sent = 0
	}
	return errors.Join(err, c.journal.save(ctx, e))
}

// withoutTags returns what ClickUp ignored besides the tags, which can be added afterwards.
func withoutTags(err error) error {
	ignored, ok := errors.AsType[*clickup.IgnoredError](err)
	if !ok {
		return err
	}
	if ignored.Fields = slices.DeleteFunc(ignored.Fields, func(field string) bool { return field == "tags" }); len(ignored.Fields) == 0 {
		return nil
	}
	return ignored
}

// complete gives a task its blockers, and the tags that ClickUp left out.
func (c *creation) complete(ctx context.Context, row int) error {
	e, write := c.entries[row], &c.writes[row]
	task := clickup.TaskID(e.TaskID)
	for _, blocker := range c.owedBlockers(row) {
		if blocker == "" || c.halted(ctx) {
			continue
		}
		if err := c.addBlocker(ctx, task, blocker); err != nil {
			return fmt.Errorf("adding the blocker %s: %w", blocker, err)
		}
		e.Blockers, write.TaskID, write.Blockers.Add = append(e.Blockers, blocker), e.TaskID, append(write.Blockers.Add, blocker)
		if err := c.journal.save(ctx, e); err != nil {
			return err
		}
	}
	for len(e.OwedTags) > 0 && !c.halted(ctx) {
		if err := c.Client.Tags.Add(ctx, task, e.OwedTags[0]); err != nil {
			return fmt.Errorf("adding the tag %q: %w", e.OwedTags[0], err)
		}
		e.OwedTags, write.TaskID, write.Reply = e.OwedTags[1:], e.TaskID, clickup.Task{}
		if err := c.journal.save(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

// addBlocker takes a refusal for success if the dependency is there, as it is when an earlier reply was lost.
func (c *creation) addBlocker(ctx context.Context, task clickup.TaskRef, blocker string) error {
	err := c.Client.Tasks.AddDependency(ctx, task, clickup.DependsOn(clickup.TaskID(blocker)))
	if errors.Is(err, clickup.ErrInvalid) {
		if now, _ := c.Client.Tasks.Get(ctx, task, clickup.TaskOptions{}); slices.Contains(now.WaitsOn(), blocker) {
			return nil
		}
	}
	return err
}

package clickupbatch

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// holdRenewal is how often a long batch renews its setup, which covers only the tasks of the next hour.
const holdRenewal = 10 * time.Minute

// hold is the [taskqueue.Setup] that keeps a plan's tasks from being claimed until they are whole.
type hold struct {
	mu      sync.Mutex
	setup   taskqueue.Setup
	renewed time.Time // zero if there was nothing to hold
}

// unready returns a setup of the tasks that lack a blocker or a subtask, or whose ancestor lacks a blocker.
// Unless more are about to be created, it leaves out those that surely do not exist.
func (c *creation) unready(creating bool) taskqueue.Setup {
	setup := taskqueue.Setup{ID: c.journal.scope, ListID: c.plan.ListID}
	blocked, childless := make([]bool, len(c.entries)), make([]bool, len(c.entries))
	outsideParents := map[string]bool{}
	for _, row := range c.graph.ParentsFirst {
		parent := c.graph.Parents[row]
		blocked[row] = len(c.owedBlockers(row)) > 0 || parent.Row >= 0 && blocked[parent.Row]
		switch id := c.idOf(parent); {
		case c.entries[row].TaskID != "":
		case parent.Row >= 0:
			childless[parent.Row] = true
		case id != "" && !outsideParents[id]:
			outsideParents[id], setup.TaskIDs = true, append(setup.TaskIDs, id)
		}
	}
	for i, e := range c.entries {
		switch {
		case !blocked[i] && !childless[i]:
		case e.TaskID != "":
			setup.TaskIDs = append(setup.TaskIDs, e.TaskID)
		case creating || e.inDoubt():
			setup.Titles = append(setup.Titles, c.plan.Tasks[i].Task.Name)
		}
	}
	return setup
}

func holdsAny(setup taskqueue.Setup) bool { return len(setup.Titles)+len(setup.TaskIDs) > 0 }

func (c *creation) beginHold(ctx context.Context) error {
	if c.hold.setup = c.unready(true); c.Queue == nil || !holdsAny(c.hold.setup) {
		return nil
	}
	if c.journal.scope == "" {
		return errLedger
	}
	c.hold.renewed = time.Now()
	return c.Queue.BeginSetup(ctx, c.hold.setup)
}

func (c *creation) renewHold(ctx context.Context) error {
	c.hold.mu.Lock()
	defer c.hold.mu.Unlock()
	if c.hold.renewed.IsZero() || time.Since(c.hold.renewed) < holdRenewal {
		return nil
	}
	if err := c.Queue.BeginSetup(ctx, c.hold.setup); err != nil {
		return fmt.Errorf("%w: %w", errLedger, err)
	}
	c.hold.renewed = time.Now()
	return nil
}

// endHold lets go of the tasks that are whole. The others stay held until a repeat finishes them.
func (c *creation) endHold(ctx context.Context) error {
	if c.Queue == nil || c.journal.scope == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledgerTime)
	defer cancel()
	err := c.tellQueue(ctx)
	if left := c.unready(false); err == nil && holdsAny(left) {
		err = c.Queue.BeginSetup(ctx, left)
	} else if err == nil {
		err = c.Queue.EndSetup(ctx, left.ID) // also one that a call which died had begun
	}
	if err != nil && !c.hold.renewed.IsZero() {
		return fmt.Errorf("its tasks cannot be claimed yet: %w", err)
	}
	return nil
}

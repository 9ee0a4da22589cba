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
	record  *entry    // of what is held, if other plans share the setup
	others  held      // what they left unready
}

// unready returns the tasks that lack a blocker or a subtask, or whose ancestor lacks a blocker, with those that other
// plans left so. Unless more are about to be created, it leaves out those that surely do not exist.
func (c *creation) unready(creating bool) held {
	all := c.hold.others.clone()
	blocked, childless := make([]bool, len(c.entries)), make([]bool, len(c.entries))
	for _, row := range c.graph.ParentsFirst {
		parent := c.graph.Parents[row]
		blocked[row] = len(c.owedBlockers(row)) > 0 || parent.Row >= 0 && blocked[parent.Row]
		switch id := c.idOf(parent); {
		case c.entries[row].TaskID != "":
		case parent.Row >= 0:
			childless[parent.Row] = true
		case id != "":
			all.Parents[id] = true
		}
	}
	for i, e := range c.entries {
		if (blocked[i] || childless[i]) && (creating || e.mayExist()) {
			all.Rows[c.journal.identityOf(e)] = c.plan.Tasks[i].Task.Name
		}
	}
	return all
}

func holdsAny(setup taskqueue.Setup) bool { return len(setup.Titles)+len(setup.TaskIDs) > 0 }

func (c *creation) beginHold(ctx context.Context) error {
	if c.Queue == nil {
		return nil
	}
	if err := c.findOthersHeld(ctx); err != nil {
		return err
	}
	unready := c.unready(true)
	c.hold.setup = c.setupOf(unready)
	if !holdsAny(c.hold.setup) {
		return nil
	}
	if c.journal.scope == "" {
		return errLedger
	}
	if err := c.recordHeld(ctx, unready); err != nil {
		return err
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
	unready := c.unready(false)
	err := c.tellQueue(ctx)
	if err == nil {
		err = c.recordHeld(ctx, unready)
	}
	if left := c.setupOf(unready); err == nil && holdsAny(left) {
		err = c.Queue.BeginSetup(ctx, left)
	} else if err == nil {
		err = c.Queue.EndSetup(ctx, left.ID) // also one that a call which died had begun
	}
	if err != nil && !c.hold.renewed.IsZero() {
		return fmt.Errorf("its tasks cannot be claimed yet: %w", err)
	}
	return nil
}

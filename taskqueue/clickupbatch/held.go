package clickupbatch

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

// held is the tasks that are not whole. All the lasting plans that a person adds to a list share one setup, since a
// file may change before it is imported again. So the journal records this, and a plan lets go only of its own rows.
type held struct {
	Rows    map[string]string `json:"rows"`    // titles, by identity
	Parents map[string]bool   `json:"parents"` // the ids of those that are no rows
}

// clone returns a copy that can be added to.
func (h held) clone() held {
	c := held{map[string]string{}, map[string]bool{}}
	maps.Copy(c.Rows, h.Rows)
	maps.Copy(c.Parents, h.Parents)
	return c
}

func (e *entry) mayExist() bool { return e.TaskID != "" || e.inDoubt() }

func (j *journal) identityOf(e *entry) string { return strings.TrimPrefix(e.key, j.scope+"/") }

// findOthersHeld reads what earlier plans left unready and this one does not name.
func (c *creation) findOthersHeld(ctx context.Context) error {
	if !c.journal.lasting {
		return nil
	}
	me, err := c.Names.Me(ctx)
	if err != nil {
		return err
	}
	c.hold.record = c.journal.entry(batch.Digest("held", strconv.FormatInt(me.ID, 10)))
	if c.hold.record.Held == nil {
		return nil
	}
	others := c.hold.record.Held.clone()
	maps.DeleteFunc(others.Rows, func(identity, _ string) bool { return !c.journal.entry(identity).mayExist() })
	for row, e := range c.entries {
		delete(others.Rows, c.journal.identityOf(e))
		delete(others.Parents, c.idOf(c.graph.Parents[row]))
	}
	c.hold.others = others
	return nil
}

func (c *creation) recordHeld(ctx context.Context, h held) error {
	record := c.hold.record
	if record == nil || record.Held == nil && len(h.Rows)+len(h.Parents) == 0 {
		return nil
	}
	record.Held = &h
	return c.journal.save(ctx, record)
}

func (c *creation) setupOf(h held) taskqueue.Setup {
	setup := taskqueue.Setup{ID: c.journal.scope, ListID: c.plan.ListID, TaskIDs: slices.Collect(maps.Keys(h.Parents))}
	for identity, title := range h.Rows {
		if id := c.journal.entry(identity).TaskID; id != "" {
			setup.TaskIDs = append(setup.TaskIDs, id)
		} else {
			setup.Titles = append(setup.Titles, title)
		}
	}
	return setup
}

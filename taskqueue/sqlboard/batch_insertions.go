package sqlboard

import (
	"context"
	"maps"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// insertions is the work that a batch's new tasks share, so that it is done once and not for each.
type insertions struct {
	people  []taskqueue.Person
	labels  map[string]string // as the list spells them, by how a task does
	parents map[int64]bool    // those that have gained a subtask
}

// finish is [edit.updateOthers] for all the new tasks, which have no blockers yet.
func (in *insertions) finish(ctx context.Context, b *board, tx sqldb.Querier) error {
	for _, parent := range slices.Sorted(maps.Keys(in.parents)) {
		if err := tx.Run(ctx, recountSubtasks(parent)...); err != nil {
			return err
		}
		if err := b.passDown(ctx, tx, parent); err != nil {
			return err
		}
	}
	return nil
}

// assignable returns the people who can see the task's list.
func (e *edit) assignable(ctx context.Context) (_ []taskqueue.Person, err error) {
	if e.batch == nil {
		return peopleOf(ctx, e.tx, e.list)
	}
	if e.batch.people == nil {
		e.batch.people, err = peopleOf(ctx, e.tx, e.list)
	}
	return e.batch.people, err
}

// labelToAdd is [ensureLabel] for the task's list.
func (e *edit) labelToAdd(ctx context.Context, name string) (_ string, err error) {
	if e.batch == nil {
		return ensureLabel(ctx, e.tx, e.list, name)
	}
	if e.batch.labels[name] == "" {
		e.batch.labels[name], err = ensureLabel(ctx, e.tx, e.list, name)
	}
	return e.batch.labels[name], err
}

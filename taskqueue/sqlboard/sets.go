package sqlboard

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// resolve looks up both sides of a delta, and refuses one that contradicts itself.
func resolve[T comparable](delta taskqueue.Delta, find func(name string, adding bool) (T, error)) (add, remove []T, err error) {
	for i, name := range slices.Concat(delta.Add, delta.Remove) {
		adding := i < len(delta.Add)
		item, err := find(name, adding)
		switch {
		case err != nil:
			return nil, nil, err
		case adding && !slices.Contains(add, item):
			add = append(add, item)
		case !adding && slices.Contains(add, item):
			return nil, nil, taskqueue.Invalidf("%q is both added and removed: choose one", name)
		case !adding && !slices.Contains(remove, item):
			remove = append(remove, item)
		}
	}
	return add, remove, nil
}

func isEmpty(delta taskqueue.Delta) bool { return len(delta.Add)+len(delta.Remove) == 0 }

// include adds item to a set, and reports whether it was missing.
func include[T comparable](set *[]T, item T) bool {
	missing := !slices.Contains(*set, item)
	if missing {
		*set = append(*set, item)
	}
	return missing
}

// exclude removes item from a set, and reports whether it was there.
func exclude[T comparable](set *[]T, item T) bool {
	i := slices.Index(*set, item)
	if i >= 0 {
		*set = slices.Concat((*set)[:i], (*set)[i+1:])
	}
	if len(*set) == 0 {
		*set = nil
	}
	return i >= 0
}

func (e *edit) applyAssignees(ctx context.Context, u taskqueue.TaskUpdate) error {
	if isEmpty(u.AssigneeIDs) {
		return nil
	}
	people, err := e.assignable(ctx)
	if err != nil {
		return err
	}
	add, remove, err := resolve(u.AssigneeIDs, func(id string, adding bool) (taskqueue.Person, error) {
		// Someone who has left, or can no longer see the list, can still be taken off.
		if person, ok := e.assignee(id); ok && !adding {
			return person, nil
		}
		return pick(memberKind, people, id, describePerson)
	})
	if err != nil {
		return err
	}
	for _, person := range add {
		if include(&e.Assignees, person) {
			e.write(`INSERT INTO {task_assignees} (task_id, member_id) VALUES ($1, $2)`, e.row, memberKind.row(person.ID))
			e.record(Assigned, person.Name)
		}
	}
	for _, person := range remove {
		e.unassign(person.ID)
	}
	if e.hold != held {
		return nil
	}
	claim, err := e.claim(ctx, e.claimID)
	if _, stays := e.assignee(claim.holder.ID); err != nil || stays {
		return err
	}
	return e.overrule(ctx, false)
}

func (e *edit) assignee(id string) (taskqueue.Person, bool) {
	if i := slices.IndexFunc(e.Assignees, func(p taskqueue.Person) bool { return p.ID == id }); i >= 0 {
		return e.Assignees[i], true
	}
	return taskqueue.Person{}, false
}

func (e *edit) unassign(id string) {
	if person, ok := e.assignee(id); ok {
		exclude(&e.Assignees, person)
		e.write(`DELETE FROM {task_assignees} WHERE task_id = $1 AND member_id = $2`, e.row, memberKind.row(id))
		e.record(Unassigned, person.Name)
	}
}

func (e *edit) applyPlaceholders(ctx context.Context, u taskqueue.TaskUpdate) error {
	if isEmpty(u.PlaceholderIDs) {
		return nil
	}
	all, err := placeholdersOf(ctx, e.tx, e.board.workspace)
	if err != nil {
		return err
	}
	add, remove, err := resolve(u.PlaceholderIDs, func(id string, adding bool) (taskqueue.Placeholder, error) {
		if adding {
			return pick(placeholderKind, activeAmong(all), id, describePlaceholder)
		}
		return pick(placeholderKind, all, id, describePlaceholder)
	})
	for _, p := range add {
		if include(&e.Placeholders, p) {
			e.write(`INSERT INTO {task_placeholders} (task_id, placeholder_id) VALUES ($1, $2)`, e.row, placeholderKind.row(p.ID))
			e.record(PlaceholderAdded, p.Name)
		}
	}
	for _, p := range remove {
		if exclude(&e.Placeholders, p) {
			e.write(`DELETE FROM {task_placeholders} WHERE task_id = $1 AND placeholder_id = $2`, e.row, placeholderKind.row(p.ID))
			e.record(PlaceholderRemoved, p.Name)
		}
	}
	return err
}

func activeAmong(placeholders []taskqueue.Placeholder) []taskqueue.Placeholder {
	return slices.DeleteFunc(slices.Clone(placeholders), func(p taskqueue.Placeholder) bool { return p.Archived })
}

// applyLabels gives the list any label that is new to it.
func (e *edit) applyLabels(ctx context.Context, u taskqueue.TaskUpdate) error {
	add, remove, err := resolve(u.Labels, func(name string, adding bool) (string, error) {
		if adding {
			return e.labelToAdd(ctx, name)
		}
		return findLabel(ctx, e.tx, e.list, name)
	})
	const label = `(SELECT id FROM {labels} WHERE list_id = $2 AND folded = $3)`
	for _, name := range add {
		if include(&e.Labels, name) {
			e.write(`INSERT INTO {task_labels} (task_id, label_id) VALUES ($1, `+label+`)`, e.row, e.list, match.Fold(name))
			e.record(LabelAdded, name)
		}
	}
	for _, name := range remove {
		if exclude(&e.Labels, name) {
			e.write(`DELETE FROM {task_labels} WHERE task_id = $1 AND label_id = `+label, e.row, e.list, match.Fold(name))
			e.record(LabelRemoved, name)
		}
	}
	return err
}

// ensureLabel returns a label as its list spells it.
func ensureLabel(ctx context.Context, tx sqldb.Querier, list int64, name string) (string, error) {
	if err := validateIndexed("label", name); err != nil {
		return "", err
	}
	_, err := tx.Exec(ctx, `INSERT INTO {labels} (list_id, name, folded) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		list, strings.TrimSpace(name), match.Fold(name))
	if err == nil {
		err = tx.Row(ctx, `SELECT name FROM {labels} WHERE list_id = $1 AND folded = $2`, list, match.Fold(name)).Scan(&name)
	}
	return name, err
}

func findLabel(ctx context.Context, q sqldb.Querier, list int64, name string) (string, error) {
	labels, err := labelsOf(ctx, q, list)
	if err != nil {
		return "", err
	}
	return pickName("label", labels, name)
}

// validateIndexed checks a name, which has to fit in an index.
func validateIndexed(what, name string) error {
	const longest = 200
	return taskqueue.Limits{Title: longest}.ValidateTitle(what, name)
}

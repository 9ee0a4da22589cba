package sqlboard

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// changeList runs fn on one of the workspace's lists, in a transaction.
func (a *Admin) changeList(ctx context.Context, listID string, fn func(tx sqldb.Querier, list int64) error) error {
	return a.update(ctx, func(tx sqldb.Querier) error {
		list, err := a.find(ctx, tx, listKind, listID)
		if err != nil {
			return err
		}
		return fn(tx, list)
	})
}

// AddState adds a state to a list, after the others of its category.
func (a *Admin) AddState(ctx context.Context, listID, name string, category taskqueue.Category) (state taskqueue.State, err error) {
	err = a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		state, err = addState(ctx, tx, list, name, category)
		return err
	})
	return state, err
}

func addState(ctx context.Context, tx sqldb.Querier, list int64, name string, category taskqueue.Category) (s taskqueue.State, err error) {
	if !slices.Contains(categories(), category) {
		return s, taskqueue.Invalidf("%q is not a category: use backlog, todo, in_progress, done or cancelled", category)
	}
	if name, err = newName(ctx, tx, stateKind, name, `SELECT name FROM {states} WHERE list_id = $1 AND NOT removed`, list); err != nil {
		return s, err
	}
	err = tx.Row(ctx, `INSERT INTO {states} (list_id, name, folded, category) VALUES ($1, $2, $3, $4) RETURNING id, name, category`,
		list, name, match.Fold(name), string(category)).Scan(stateColumns(&s)...)
	return s, err
}

func requireStates(states []taskqueue.State) error {
	for _, category := range []taskqueue.Category{taskqueue.Todo, taskqueue.InProgress, taskqueue.Done} {
		if !slices.ContainsFunc(states, func(s taskqueue.State) bool { return s.Category == category }) {
			return taskqueue.Invalidf("a list needs a state in the category %s", category)
		}
	}
	return nil
}

// RemoveState removes a state that no task is in. A list keeps a todo, an in-progress and a done state.
func (a *Admin) RemoveState(ctx context.Context, listID, stateID string) error {
	return a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		states, err := statesOf(ctx, tx, list)
		if err != nil {
			return err
		}
		state, err := pick(stateKind, states, stateID, describeState)
		if err != nil {
			return err
		}
		exclude(&states, state)
		if err := requireStates(states); err != nil {
			return err
		}
		var inUse, completesTo bool
		err = tx.Row(ctx, `
			SELECT complete_to = $2, EXISTS (
				SELECT 1 FROM {tasks} t LEFT JOIN {claims} c ON c.id = t.claim_id AND t.hold = 'held'
				WHERE t.list_id = $1 AND $2 IN (t.state_id, c.from_state_id))
			FROM {lists} WHERE id = $1`, list, stateKind.row(stateID)).Scan(&completesTo, &inUse)
		switch {
		case err != nil:
			return err
		case completesTo:
			return taskqueue.Invalidf("completed tasks go to %s: choose another state for that first", state.Name)
		case inUse:
			return taskqueue.Invalidf("tasks are in %s, perhaps in the Trash, or were claimed from it: move or finish them first", state.Name)
		}
		_, err = tx.Exec(ctx, `UPDATE {states} SET removed = TRUE WHERE id = $1`, stateKind.row(stateID))
		return err
	})
}

// SetCompleteTo says where a list's completed tasks go, such as a state for review. No state means its first done one.
func (a *Admin) SetCompleteTo(ctx context.Context, listID, stateID string) error {
	return a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		state, err := chooseState(ctx, tx, list, stateID, taskqueue.Done)
		if err != nil {
			return err
		} else if state.Category == taskqueue.Todo || state.Category == taskqueue.Backlog {
			return taskqueue.Invalidf("tasks completed to %s would be claimed again: choose an in-progress or a done state", state.Name)
		}
		_, err = tx.Exec(ctx, `UPDATE {lists} SET complete_to = $2 WHERE id = $1`, list, stateKind.row(stateID))
		return err
	})
}

// AddLabel adds a label to a list.
func (a *Admin) AddLabel(ctx context.Context, listID, name string) error {
	return a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		name, err := newName(ctx, tx, labelKind, name, `SELECT name FROM {labels} WHERE list_id = $1`, list)
		if err == nil {
			_, err = ensureLabel(ctx, tx, list, name)
		}
		return err
	})
}

// RemoveLabel removes a label from a list and from its tasks.
func (a *Admin) RemoveLabel(ctx context.Context, listID, name string) error {
	return a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		name, err := findLabel(ctx, tx, list, name)
		if err == nil {
			_, err = tx.Exec(ctx, `DELETE FROM {labels} WHERE list_id = $1 AND folded = $2`, list, match.Fold(name))
		}
		return err
	})
}

// AddField adds a custom field to a list, and returns it with its id.
func (a *Admin) AddField(ctx context.Context, listID string, field taskqueue.Field) (_ taskqueue.Field, err error) {
	if field.Options, err = fieldOptions(field); err != nil {
		return taskqueue.Field{}, err
	}
	err = a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		name, err := newName(ctx, tx, fieldKind, field.Name, `SELECT name FROM {fields} WHERE list_id = $1`, list)
		if err != nil {
			return err
		}
		return tx.Row(ctx, `INSERT INTO {fields} (list_id, name, kind, options) VALUES ($1, $2, $3, $4) RETURNING id, name`,
			list, name, string(field.Kind), encodeStrings(field.Options)).Scan(fieldKind.into(&field.ID), &field.Name)
	})
	return field, err
}

func fieldOptions(field taskqueue.Field) (options []string, err error) {
	switch field.Kind {
	case taskqueue.SelectField, taskqueue.MultiSelectField:
		if len(field.Options) == 0 {
			return nil, taskqueue.Invalidf("a %s field needs options", field.Kind)
		}
	case taskqueue.TextField, taskqueue.NumberField, taskqueue.CheckboxField, taskqueue.DateField:
		if len(field.Options) > 0 {
			return nil, taskqueue.Invalidf("a %s field has no options: use select or multi_select", field.Kind)
		}
	default:
		return nil, taskqueue.Invalidf("%q is not a kind of field: use text, number, checkbox, date, select or multi_select", field.Kind)
	}
	var folded []string
	for _, option := range field.Options {
		if err := validateIndexed("option", option); err != nil {
			return nil, err
		} else if !include(&folded, match.Fold(option)) {
			return nil, taskqueue.Invalidf("the option %q is given twice", option)
		}
		options = append(options, strings.TrimSpace(option))
	}
	return options, nil
}

// RemoveField removes a custom field from a list, with its values.
func (a *Admin) RemoveField(ctx context.Context, listID, fieldID string) error {
	return a.changeList(ctx, listID, func(tx sqldb.Querier, list int64) error {
		removed, err := tx.Exec(ctx, `DELETE FROM {fields} WHERE id = $1 AND list_id = $2`, fieldKind.row(fieldID), list)
		if err == nil && removed == 0 {
			return fieldKind.notFound(fieldID)
		}
		return err
	})
}

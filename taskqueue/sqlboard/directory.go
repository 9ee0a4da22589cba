package sqlboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

const selectLists = `
	SELECT l.id, l.key, l.name, coalesce(p.name || '/', '') || l.name
	FROM {lists} l LEFT JOIN {projects} p ON p.id = l.project_id `

func listColumns(l *taskqueue.List) []any {
	return []any{listKind.into(&l.ID), &l.Key, &l.Name, &l.Path}
}

func personColumns(p *taskqueue.Person) []any {
	return []any{memberKind.into(&p.ID), &p.Name, &p.Email, &p.AI}
}

func stateColumns(s *taskqueue.State) []any {
	return []any{stateKind.into(&s.ID), &s.Name, (*string)(&s.Category)}
}

func typeColumns(t *taskqueue.TaskType) []any {
	return []any{typeKind.into(&t.ID), &t.Name, &t.Approval}
}

func (b *board) Lists(ctx context.Context) ([]taskqueue.List, error) {
	visible, err := b.visibleLists(ctx, b.db.Querier)
	if err != nil {
		return nil, err
	}
	return sqldb.All(ctx, b.db.Querier, listColumns, selectLists+`WHERE l.id {IN $1} ORDER BY l.id`, visible)
}

func (b *board) List(ctx context.Context, listID string) (taskqueue.ListDetail, error) {
	return within(ctx, b.db.View, func(tx sqldb.Querier) (d taskqueue.ListDetail, err error) {
		list, err := b.findList(ctx, tx, listID)
		if err != nil {
			return d, err
		}
		if err := tx.Row(ctx, selectLists+`WHERE l.id = $1`, list).Scan(listColumns(&d.List)...); err != nil {
			return d, err
		}
		if d.States, err = statesOf(ctx, tx, list); err != nil {
			return d, err
		}
		if d.CompleteTo, err = completeTo(ctx, tx, list); err != nil {
			return d, err
		}
		if d.Labels, err = labelsOf(ctx, tx, list); err != nil {
			return d, err
		}
		if d.Types, err = typesOf(ctx, tx, list); err != nil {
			return d, err
		}
		if d.Fields, err = fieldsOf(ctx, tx, list); err != nil {
			return d, err
		}
		if d.People, err = peopleOf(ctx, tx, list); err != nil {
			return d, err
		}
		d.Placeholders, err = placeholdersOf(ctx, tx, b.workspace)
		return d, err
	})
}

func categories() []taskqueue.Category {
	return []taskqueue.Category{taskqueue.Backlog, taskqueue.Todo, taskqueue.InProgress, taskqueue.Done, taskqueue.Cancelled}
}

// statesOf returns a list's states by category, and within one in the order in which they were added.
func statesOf(ctx context.Context, q sqldb.Querier, list int64) ([]taskqueue.State, error) {
	states, err := sqldb.All(ctx, q, stateColumns,
		`SELECT id, name, category FROM {states} WHERE list_id = $1 AND NOT removed ORDER BY id`, list)
	slices.SortStableFunc(states, func(a, b taskqueue.State) int {
		return slices.Index(categories(), a.Category) - slices.Index(categories(), b.Category)
	})
	return states, err
}

// chooseState returns the list's state with that id or, if there is no id, its first one in category.
func chooseState(ctx context.Context, q sqldb.Querier, list int64, id string, category taskqueue.Category) (taskqueue.State, error) {
	states, err := statesOf(ctx, q, list)
	if err != nil {
		return taskqueue.State{}, err
	}
	return stateAmong(states, id, category)
}

func stateAmong(states []taskqueue.State, id string, category taskqueue.Category) (taskqueue.State, error) {
	if id != "" {
		return pick(stateKind, states, id, describeState)
	}
	if i := slices.IndexFunc(states, func(s taskqueue.State) bool { return s.Category == category }); i >= 0 {
		return states[i], nil
	}
	return taskqueue.State{}, taskqueue.Invalidf("the list has no %s state: add one", category)
}

func completeTo(ctx context.Context, q sqldb.Querier, list int64) (taskqueue.State, error) {
	var id string
	if err := q.Row(ctx, `SELECT complete_to FROM {lists} WHERE id = $1`, list).Scan(stateKind.into(&id)); err != nil {
		return taskqueue.State{}, err
	}
	return chooseState(ctx, q, list, id, taskqueue.Done)
}

func labelsOf(ctx context.Context, q sqldb.Querier, list int64) ([]string, error) {
	labels, err := sqldb.Column[string](ctx, q, `SELECT name FROM {labels} WHERE list_id = $1`, list)
	slices.Sort(labels)
	return labels, err
}

func typesOf(ctx context.Context, q sqldb.Querier, list int64) ([]taskqueue.TaskType, error) {
	return sqldb.All(ctx, q, typeColumns, `
		SELECT y.id, y.name, y.approval FROM {list_types} l JOIN {types} y ON y.id = l.type_id
		WHERE l.list_id = $1 ORDER BY y.id`, list)
}

func fieldsOf(ctx context.Context, q sqldb.Querier, list int64) ([]taskqueue.Field, error) {
	return sqldb.All(ctx, q, func(f *taskqueue.Field) []any {
		return []any{fieldKind.into(&f.ID), &f.Name, (*string)(&f.Kind), intoStrings(&f.Options)}
	}, `SELECT id, name, kind, options FROM {fields} WHERE list_id = $1 ORDER BY id`, list)
}

// peopleOf returns the members who can see a list, and so can be given its tasks.
func peopleOf(ctx context.Context, q sqldb.Querier, list int64) ([]taskqueue.Person, error) {
	return sqldb.All(ctx, q, personColumns, `
		SELECT m.id, m.name, m.email, m.ai FROM {visible_lists} v JOIN {members} m ON m.id = v.member_id
		WHERE v.list_id = $1 ORDER BY m.id`, list)
}

func placeholdersOf(ctx context.Context, q sqldb.Querier, workspace int64) ([]taskqueue.Placeholder, error) {
	return sqldb.All(ctx, q, func(p *taskqueue.Placeholder) []any {
		return []any{placeholderKind.into(&p.ID), &p.Name, &p.Archived}
	}, `SELECT id, name, archived FROM {placeholders} WHERE workspace_id = $1 ORDER BY id`, workspace)
}

func describeState(s taskqueue.State) (id, name string)             { return s.ID, s.Name }
func describeType(t taskqueue.TaskType) (id, name string)           { return t.ID, t.Name }
func describeField(f taskqueue.Field) (id, name string)             { return f.ID, f.Name }
func describePerson(p taskqueue.Person) (id, name string)           { return p.ID, p.Name }
func describePlaceholder(p taskqueue.Placeholder) (id, name string) { return p.ID, p.Name }

// pick returns the item with that id, or an error that lists the ones that would do.
func pick[T any](k kind, items []T, wanted string, describe func(T) (id, name string)) (T, error) {
	const most = 20
	var valid []string
	for _, item := range items {
		id, name := describe(item)
		if id == wanted {
			return item, nil
		}
		valid = append(valid, fmt.Sprintf("%s (%s)", name, id))
	}
	if len(valid) == 0 {
		return *new(T), taskqueue.Invalidf("%s %q cannot be used here, nor can any other", k, wanted)
	} else if len(valid) > most {
		valid = append(valid[:most], fmt.Sprintf("and %d more", len(valid)-most))
	}
	return *new(T), taskqueue.Invalidf("%s %q cannot be used here; these can: %s", k, wanted, strings.Join(valid, ", "))
}

// pickName returns the one of names that is wanted, in any case.
func pickName(what string, names []string, wanted string) (string, error) {
	name, err := match.Strings(what, names).Exact(wanted)
	if err != nil {
		return "", taskqueue.Invalidf("%w", err)
	}
	return name, nil
}

// Lists of strings are stored as JSON, which only encodeStrings writes.

func encodeStrings(values []string) string {
	text, _ := json.Marshal(append([]string{}, values...))
	return string(text)
}

func decodeStrings(text string) (values []string) {
	if text != "[]" {
		_ = json.Unmarshal([]byte(text), &values)
	}
	return values
}

func intoStrings(values *[]string) sql.Scanner {
	return sqldb.Into(func(text string) { *values = decodeStrings(text) })
}

package sqlboard

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// move takes a task and its subtasks to another list, and then makes an update there.
// Each gets a key of that list, and its old key goes on finding it. A claim on it lasts.
func (e *edit) move(ctx context.Context, to taskqueue.ListDetail, update taskqueue.TaskUpdate) (err error) {
	name := e.Key
	if update.StateID == "" || e.Type.Approval {
		err = e.takeStateIn(ctx, to)
	}
	if err == nil {
		err = e.rekey(ctx, to)
	}
	if err == nil {
		err = e.carryOver(ctx, to)
	}
	if err == nil {
		err = e.apply(ctx, update)
	}
	if err == nil && e.trashed == 0 {
		err = e.checkFit(name, to)
	}
	if err != nil {
		return err
	}
	subtasks, err := sqldb.Column[int64](ctx, e.tx, `SELECT id FROM {tasks} WHERE parent_id = $1 ORDER BY id`, e.row)
	if err != nil {
		return err
	}
	return e.board.changeRows(ctx, e.tx, subtasks, func(subtask *edit) error { return subtask.move(ctx, to, taskqueue.TaskUpdate{}) })
}

func (e *edit) takeStateIn(ctx context.Context, to taskqueue.ListDetail) error {
	waitsForReview, err := e.waitsForReview(ctx)
	if err != nil {
		return err
	}
	state, found := batch.Counterpart(e.State, to.States)
	switch {
	case waitsForReview && to.CompleteTo.Category == taskqueue.InProgress:
		state = to.CompleteTo
	case waitsForReview: // it would be in progress there, with no holder and in no inbox
		return taskqueue.Invalidf("%s is in review, and %s has no review state: approve it or send it back first, give it a state, or set that list's complete_to", e.Key, to.Name)
	case !found:
		return taskqueue.Invalidf("%s is %s, and %s has no %s state: give it a state of that list, or add one there", e.Key, e.State.Name, to.Name, e.State.Category)
	}
	if state.Name == e.State.Name {
		e.State = state
	} else {
		e.setState(state)
	}
	return nil
}

// waitsForReview makes no query for most tasks, since only a state in progress can be a review.
func (e *edit) waitsForReview(ctx context.Context) (bool, error) {
	if e.hold == held || e.trashed != 0 || e.State.Category != taskqueue.InProgress {
		return false, nil
	}
	reviews, err := reviewStates(ctx, e.tx, sqldb.IDs{e.list})
	return slices.Contains(reviews, stateKind.row(e.State.ID)), err
}

func (e *edit) rekey(ctx context.Context, to taskqueue.ListDetail) (err error) {
	oldKey, list := e.Key, listKind.row(to.ID)
	var from, description string
	err = e.tx.Row(ctx, `SELECT l.name, x.description FROM {lists} l, {task_texts} x WHERE l.id = $1 AND x.task_id = $2`, e.list, e.row).Scan(&from, &description)
	if err != nil {
		return err
	}
	if e.Key, err = nextKey(ctx, e.tx, list); err != nil {
		return err
	}
	e.list, e.ListID = list, to.ID
	e.record(Moved, transition(from+" ("+oldKey+")", to.Name))
	e.write(`UPDATE {tasks} SET list_id = $2, key = $3 WHERE id = $1`, e.row, list, e.Key)
	e.write(`INSERT INTO {task_keys} (workspace_id, key, task_id) VALUES ($1, $2, $3)`, e.board.workspace, oldKey, e.row)
	e.write(`UPDATE {task_texts} SET folded = $2 WHERE task_id = $1`, e.row, searchable(e.Key, e.Title, description))
	return nil
}

// carryOver gives the task's labels, its fields and its claim their counterparts in the list that it has moved to.
func (e *edit) carryOver(ctx context.Context, to taskqueue.ListDetail) error {
	e.write(`DELETE FROM {task_labels} WHERE task_id = $1`, e.row)
	for i, label := range e.Labels {
		spelled, err := ensureLabel(ctx, e.tx, e.list, label)
		if err != nil {
			return err
		}
		e.Labels[i] = spelled
		e.write(`INSERT INTO {task_labels} (task_id, label_id) SELECT $1, id FROM {labels} WHERE list_id = $2 AND folded = $3`, e.row, e.list, match.Fold(label))
	}
	if e.hold == held {
		claim, err := e.claim(ctx, e.claimID)
		if err != nil {
			return err
		}
		back, found := batch.Counterpart(claim.from, to.States)
		if !found {
			back, _ = batch.Counterpart(taskqueue.State{Category: taskqueue.Todo}, to.States) // every list has one
		}
		e.write(`UPDATE {claims} SET from_state_id = $2 WHERE id = $1`, e.claimID, stateKind.row(back.ID))
	}
	return e.carryFields(ctx, to)
}

// carryFields leaves a value that fits no field of the same name where it is. The task still shows it.
func (e *edit) carryFields(ctx context.Context, to taskqueue.ListDetail) error {
	values, err := sqldb.All(ctx, e.tx, func(v *taskqueue.FieldValue) []any {
		return []any{fieldKind.into(&v.Field.ID), &v.Field.Name, intoStrings(&v.Values)}
	}, `SELECT f.id, f.name, x.value FROM {task_fields} x JOIN {fields} f ON f.id = x.field_id WHERE x.task_id = $1 AND f.list_id <> $2`, e.row, e.list)
	if err != nil {
		return err
	}
	for _, value := range values {
		i := slices.IndexFunc(to.Fields, func(f taskqueue.Field) bool { return match.Fold(f.Name) == match.Fold(value.Field.Name) })
		if i < 0 {
			continue
		}
		if fitting, misfit := fieldValues(to.Fields[i], value.Values); misfit == nil {
			err := e.tx.Run(ctx,
				sqldb.Do(`DELETE FROM {task_fields} WHERE task_id = $1 AND field_id IN ($2, $3)`, e.row, fieldKind.row(value.Field.ID), fieldKind.row(to.Fields[i].ID)),
				sqldb.Do(`INSERT INTO {task_fields} (task_id, field_id, value) VALUES ($1, $2, $3)`, e.row, fieldKind.row(to.Fields[i].ID), encodeStrings(fitting)))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkFit refuses to leave a task with a type that its list does not allow, or with someone who cannot see it.
func (e *edit) checkFit(name string, list taskqueue.ListDetail) error {
	if !slices.Contains(list.Types, e.Type) {
		return taskqueue.Invalidf("%s is a %s, which %s does not allow: give it another type, or allow this one there", name, e.Type.Name, list.Name)
	}
	for _, person := range e.Assignees {
		if !e.State.Category.Finished() && !slices.Contains(list.People, person) {
			return taskqueue.Invalidf("%s is assigned to %s, who cannot see %s: take them off it", name, person.Name, list.Name)
		}
	}
	return nil
}

package sqlboard

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

func (b *board) CreateTask(ctx context.Context, task taskqueue.NewTask) (taskqueue.Task, error) {
	if err := task.Validate(b.policy.Limits); err != nil {
		return taskqueue.Task{}, err
	}
	return within(ctx, b.db.Update, func(tx sqldb.Querier) (taskqueue.Task, error) {
		t := new(taskRow)
		err := b.place(ctx, tx, t, task)
		if err == nil {
			err = chooseStateAndType(ctx, tx, t, task)
		}
		if err == nil {
			t.Key, err = nextKey(ctx, tx, t.list)
		}
		if err == nil {
			err = b.insertTask(ctx, tx, t, task, nil)
		}
		return t.Task, err
	})
}

func chooseStateAndType(ctx context.Context, q sqldb.Querier, t *taskRow, task taskqueue.NewTask) error {
	states, err := statesOf(ctx, q, t.list)
	if err != nil {
		return err
	}
	types, err := typesOf(ctx, q, t.list)
	if err != nil {
		return err
	}
	t.State, t.Type, err = firstStateAndType(states, types, task)
	return err
}

// firstStateAndType returns what a new task starts with, among those of its list.
func firstStateAndType(states []taskqueue.State, types []taskqueue.TaskType, task taskqueue.NewTask) (state taskqueue.State, kind taskqueue.TaskType, err error) {
	if state, err = stateAmong(states, task.StateID, taskqueue.Todo); err != nil {
		return state, kind, err
	}
	if kind, err = typeAmong(types, task.TypeID); err == nil && kind.Approval && state.Category.Finished() {
		err = taskqueue.Invalidf("an Approval cannot start in %s: a person answers it", state.Name)
	}
	return state, kind, err
}

func nextKey(ctx context.Context, tx sqldb.Querier, list int64) (key string, err error) {
	err = tx.Row(ctx, `UPDATE {lists} SET last_number = last_number + 1 WHERE id = $1 RETURNING key || '-' || last_number`, list).Scan(&key)
	return key, err
}

// insertTask writes a task. t has its list, parent, key, state and type, and gets the rest. batch is nil for a lone task.
func (b *board) insertTask(ctx context.Context, tx sqldb.Querier, t *taskRow, task taskqueue.NewTask, batch *insertions) error {
	t.Title, t.Created = strings.TrimSpace(task.Title), time.UnixMilli(b.now()).UTC()
	err := tx.Row(ctx, `
		INSERT INTO {tasks} (list_id, key, parent_id, title, state_id, category, type_id, approval, urgency, creator_id, created)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) RETURNING id`,
		t.list, t.Key, nullable(t.parent), t.Title, stateKind.row(t.State.ID), string(t.State.Category),
		typeKind.row(t.Type.ID), t.Type.Approval, urgency(task.Priority), b.member, sqldb.Millis(t.Created)).Scan(&t.row)
	if err != nil {
		return err
	}
	t.ID, t.ListID = taskKind.id(t.row), listKind.id(t.list)

	e := &edit{taskRow: t, board: b, tx: tx, before: t.influence(), batch: batch}
	e.write(`INSERT INTO {task_texts} (task_id, description, folded) VALUES ($1, $2, $3)`,
		t.row, task.Description, searchable(t.Key, t.Title, task.Description))
	e.record(Created, t.Title)
	e.isNew = true
	err = e.apply(ctx, taskqueue.TaskUpdate{
		Priority: &task.Priority, Estimate: &task.Estimate, Due: &task.Due, Start: &task.Start, Fields: task.Fields,
		AssigneeIDs:    taskqueue.Delta{Add: task.AssigneeIDs},
		PlaceholderIDs: taskqueue.Delta{Add: task.PlaceholderIDs},
		Labels:         taskqueue.Delta{Add: task.Labels},
		BlockedBy:      taskqueue.Delta{Add: task.BlockedBy},
	})
	if err != nil {
		return err
	}
	return e.save(ctx)
}

// place finds a new task's list and parent. The parent stays locked, so that it cannot go to the Trash without the task.
func (b *board) place(ctx context.Context, tx sqldb.Querier, t *taskRow, task taskqueue.NewTask) (err error) {
	if task.ListID != "" {
		if t.list, err = b.findList(ctx, tx, task.ListID); err != nil || task.Parent == "" {
			return err
		}
	}
	parent, err := b.lockTask(ctx, tx, task.Parent)
	if err != nil {
		return err
	}
	if t.list != 0 && t.list != parent.list {
		return taskqueue.Invalidf("a subtask lives in its parent's list: leave the list out")
	}
	t.list, t.parent, t.ParentID, t.ParentKey = parent.list, parent.row, parent.ID, parent.Key
	return nil
}

// chooseType returns the list's type with that id or, if there is no id, its first that is not an Approval.
func chooseType(ctx context.Context, q sqldb.Querier, list int64, id string) (taskqueue.TaskType, error) {
	types, err := typesOf(ctx, q, list)
	if err != nil {
		return taskqueue.TaskType{}, err
	}
	return typeAmong(types, id)
}

func typeAmong(types []taskqueue.TaskType, id string) (taskqueue.TaskType, error) {
	if i := slices.IndexFunc(types, isWork); id == "" && i >= 0 {
		return types[i], nil
	}
	return pick(typeKind, types, id, describeType)
}

func isWork(t taskqueue.TaskType) bool { return !t.Approval }

func (b *board) UpdateTask(ctx context.Context, task string, update taskqueue.TaskUpdate) (taskqueue.Task, error) {
	if err := update.Validate(b.policy.Limits); err != nil {
		return taskqueue.Task{}, err
	}
	return within(ctx, b.db.Update, func(tx sqldb.Querier) (taskqueue.Task, error) {
		if len(update.BlockedBy.Add) > 0 {
			// Two new blockers could each close half of a cycle.
			if err := b.lockWorkspace(ctx, tx); err != nil {
				return taskqueue.Task{}, err
			}
		}
		return b.changeIn(ctx, tx, task, func(e *edit) error { return e.apply(ctx, update) })
	})
}

func (e *edit) apply(ctx context.Context, u taskqueue.TaskUpdate) error {
	if u.Priority != nil {
		set(e, PriorityChanged, &e.Priority, *u.Priority, taskqueue.Priority.String)
	}
	if u.Estimate != nil {
		set(e, EstimateChanged, &e.Estimate, u.Estimate.Round(time.Millisecond), taskqueue.FormatEstimate)
	}
	if u.Due != nil {
		set(e, DueChanged, &e.Due, storedDue(*u.Due), formatDue)
	}
	if u.Start != nil {
		set(e, StartChanged, &e.Start, storedDue(*u.Start), formatDue)
		e.startsAt = startMoment(*u.Start)
	}
	// The state goes before the assignees, since moving a held task back takes its holder off.
	steps := []func(context.Context, taskqueue.TaskUpdate) error{
		e.applyText, e.applyState, e.applyType, e.applyAssignees, e.applyPlaceholders, e.applyLabels, e.applyFields, e.applyBlockers,
	}
	for _, step := range steps {
		if err := step(ctx, u); err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) applyText(ctx context.Context, u taskqueue.TaskUpdate) error {
	if u.Title == nil && u.Description == nil && u.AppendDescription == "" {
		return nil
	}
	if u.Title != nil {
		set(e, TitleChanged, &e.Title, strings.TrimSpace(*u.Title), func(title string) string { return title })
	}
	var before string
	if err := e.tx.Row(ctx, `SELECT description FROM {task_texts} WHERE task_id = $1`, e.row).Scan(&before); err != nil {
		return err
	}
	description := revise(before, u.Description, u.AppendDescription)
	if description != before {
		if err := e.board.policy.Limits.ValidateText("description", description); err != nil {
			return err
		}
		e.record(DescriptionChanged, "")
	}
	e.write(`UPDATE {task_texts} SET description = $2, folded = $3 WHERE task_id = $1`,
		e.row, description, searchable(e.Key, e.Title, description))
	return nil
}

func revise(text string, replacement *string, more string) string {
	if replacement != nil {
		text = *replacement
	}
	return taskqueue.AppendText(text, more)
}

func (e *edit) applyState(ctx context.Context, u taskqueue.TaskUpdate) error {
	if u.StateID == "" {
		return nil
	}
	if e.Type.Approval && u.StateID != e.State.ID {
		return e.approvalIsFixed()
	}
	state, err := chooseState(ctx, e.tx, e.list, u.StateID, "")
	if err != nil || state == e.State {
		return err
	}
	// A holder may move its task between in-progress states. Any other move overrules the queue.
	if e.hold != held || state.Category != taskqueue.InProgress {
		if err := e.overrule(ctx, !state.Category.Finished()); err != nil {
			return err
		}
	}
	e.setState(state)
	return e.parkIfGoingRound(ctx)
}

func (e *edit) applyType(ctx context.Context, u taskqueue.TaskUpdate) error {
	if u.TypeID == "" || u.TypeID == e.Type.ID {
		return nil
	}
	if e.Type.Approval {
		return e.approvalIsFixed()
	}
	to, err := chooseType(ctx, e.tx, e.list, u.TypeID)
	switch {
	case err != nil:
		return err
	case to.Approval && e.State.Category.Finished():
		return taskqueue.Invalidf("%s is %s, so it cannot become an Approval: a person answers those", e.Key, e.State.Name)
	case to.Approval && e.hold != free:
		return taskqueue.Invalidf("%s is %s, so it cannot become an Approval: release or requeue it first", e.Key, e.hold)
	}
	set(e, TypeChanged, &e.Type, to, func(t taskqueue.TaskType) string { return t.Name })
	return nil
}

func (e *edit) approvalIsFixed() error {
	return taskqueue.Invalidf("%s is an Approval: only a person's answer changes its state, and its type is fixed", e.Key)
}

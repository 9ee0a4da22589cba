package sqlboard

import (
	"context"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// edit is a task that is locked for a change. Its methods change the task in memory and queue
// the writes that go with that; save sends them, and derives the columns that claims go by.
type edit struct {
	*taskRow
	board    *board
	tx       sqldb.Querier
	before   influence   // as it was when it was locked
	relinked bool        // its blockers have changed
	isNew    bool        // its one activity entry is that it was created
	batch    *insertions // set if it is one of many new tasks
	writes   []sqldb.Statement
	changes  []string // its activity entries, for a batch to report
}

// influence is all about a task that other tasks' columns depend on, but for its blockers.
type influence struct {
	blocks   bool // it holds up the tasks that it blocks
	open     bool // it holds up its parent
	category taskqueue.Category
	approval bool
	startsAt int64
}

func (t *taskRow) influence() influence {
	return influence{t.blocks(), t.trashed == 0 && !t.State.Category.Finished(), t.State.Category, t.Type.Approval, t.startsAt}
}

// change runs fn on a task outside the Trash, and saves it, in one transaction.
func (b *board) change(ctx context.Context, task string, fn func(*edit) error) (taskqueue.Task, error) {
	return within(ctx, b.db.Update, func(tx sqldb.Querier) (taskqueue.Task, error) { return b.changeIn(ctx, tx, task, fn) })
}

func (b *board) changeIn(ctx context.Context, tx sqldb.Querier, task string, fn func(*edit) error) (taskqueue.Task, error) {
	e, err := b.lockTask(ctx, tx, task)
	if err != nil {
		return taskqueue.Task{}, err
	}
	if err := fn(e); err != nil {
		return taskqueue.Task{}, err
	}
	err = e.save(ctx)
	return e.Task, err
}

// changeRows runs fn on each of some tasks, in the Trash or not, and saves it.
func (b *board) changeRows(ctx context.Context, tx sqldb.Querier, rows []int64, fn func(*edit) error) error {
	for _, row := range rows {
		e, err := b.lockRow(ctx, tx, row)
		if err != nil {
			return err
		}
		if err := fn(e); err != nil {
			return err
		}
		if err := e.save(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *board) lockTask(ctx context.Context, tx sqldb.Querier, task string) (*edit, error) {
	row, err := b.findTask(ctx, tx, task)
	if err != nil {
		return nil, err
	}
	e, err := b.lockRow(ctx, tx, row)
	if err == nil && e.trashed != 0 {
		return nil, taskKind.notFound(task)
	}
	return e, err
}

// lockRow reads in a statement of its own, which sees all that was committed while it waited for the lock.
func (b *board) lockRow(ctx context.Context, tx sqldb.Querier, row int64) (*edit, error) {
	if _, err := tx.Exec(ctx, `SELECT id FROM {tasks} WHERE id = $1 {LOCK}`, row); err != nil {
		return nil, err
	}
	t, err := readTask(ctx, tx, row, false)
	if err != nil {
		return nil, err
	}
	return &edit{taskRow: t, board: b, tx: tx, before: t.influence()}, nil
}

func (e *edit) write(query string, args ...any) {
	e.writes = append(e.writes, sqldb.Do(query, args...))
}

func (e *edit) record(action Action, detail string) {
	if !e.isNew {
		e.write(`INSERT INTO {activity} (task_id, actor_id, at, action, detail) VALUES ($1, $2, $3, $4, $5)`,
			e.row, e.board.member, e.board.now(), string(action), detail)
		e.changes = append(e.changes, strings.TrimSuffix(string(action)+": "+detail, ": "))
	}
}

// set changes a value, and records that if it differs.
func set[T comparable](e *edit, action Action, value *T, to T, format func(T) string) {
	if *value != to {
		e.record(action, transition(format(*value), format(to)))
		*value = to
	}
}

func transition(from, to string) string {
	if from == "" {
		from = "none"
	} else if to == "" {
		to = "none"
	}
	return from + " → " + to
}

func (e *edit) setState(state taskqueue.State) {
	set(e, StateChanged, &e.State, state, func(s taskqueue.State) string { return s.Name })
}

func (e *edit) save(ctx context.Context) error {
	e.sortSets()
	e.write(`
		UPDATE {tasks} SET title = $2, state_id = $3, category = $4, type_id = $5, approval = $6, urgency = $7, estimate = $8,
			due = $9, due_has_time = $10, trashed = $11, trashed_with = $12, taker = $13, hold = $14, expires = $15,
			attempts = $16, holders = $17, not_before = $18, start = $19, start_has_time = $20, starts_at = $21, wakes = $22,
			asked = $23, rounds = $24, round_ended = $25, revision = revision + 1
		WHERE id = $1`,
		e.row, e.Title, stateKind.row(e.State.ID), string(e.State.Category), typeKind.row(e.Type.ID), e.Type.Approval,
		urgency(e.Priority), e.Estimate.Milliseconds(), dueColumn(e.Due), e.Due.HasTime, e.trashed, e.trashedWith,
		e.taker(), string(e.hold), e.expires, e.attempts, e.holders, e.notBefore,
		dueColumn(e.Start), e.Start.HasTime, e.startsAt, e.wakes(e.board.now()), e.asked, e.rounds, e.roundEnded)
	if err := e.tx.Run(ctx, e.writes...); err != nil {
		return err
	}
	return e.updateOthers(ctx)
}

// updateOthers brings the columns of the task's parent, its subtasks and the tasks that it blocks up to date.
func (e *edit) updateOthers(ctx context.Context) error {
	if e.batch != nil {
		return nil // [insertions.finish] does so, once for each parent
	}
	now := e.influence()
	if e.parent != 0 && (e.isNew || now.open != e.before.open) {
		if err := e.recountAbove(ctx); err != nil {
			return err
		}
	}
	switch {
	case e.isNew && e.parent != 0:
		return e.board.inherit(ctx, e.tx, e.parent, e.row)
	case e.isNew, now == e.before && !e.relinked:
		return nil
	}
	if err := e.board.passDown(ctx, e.tx, e.row); err != nil || now.blocks == e.before.blocks {
		return err
	}
	step := 1
	if e.before.blocks {
		step = -1
	}
	// Whoever adds or removes one of these rows holds this task's lock too, so the counts stay exact.
	blocked, err := sqldb.Column[int64](ctx, e.tx, `UPDATE {tasks} SET open_blockers = open_blockers + $2
		WHERE id IN (SELECT task_id FROM {task_blockers} WHERE blocker_id = $1) RETURNING id`, e.row, step)
	if err != nil {
		return err
	}
	return e.board.passDownFrom(ctx, e.tx, blocked)
}

func (e *edit) comment(ctx context.Context, text string) (taskqueue.Comment, error) {
	comment := taskqueue.Comment{Author: e.board.me.Person, Text: text, Created: time.UnixMilli(e.board.now()).UTC()}
	err := e.tx.Row(ctx, `INSERT INTO {comments} (task_id, author_id, created, text, folded) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
		e.row, e.board.member, sqldb.Millis(comment.Created), text, match.Fold(text)).Scan(commentKind.into(&comment.ID))
	e.record(Commented, comment.ID)
	return comment, err
}

func (b *board) AddComment(ctx context.Context, task, text string) (comment taskqueue.Comment, err error) {
	if err := b.policy.Limits.ValidateComment(text); err != nil {
		return comment, err
	}
	_, err = b.change(ctx, task, func(e *edit) error {
		comment, err = e.comment(ctx, text)
		return err
	})
	return comment, err
}

package sqlboard

import (
	"context"
	"database/sql"
	"errors"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// This file keeps the columns that say how parents and subtasks hold each other up.
// Whoever changes them holds the parent's lock, so they stay exact.

// The values of a task's inherited column. It is the greatest that any ancestor gives.
const (
	inheritsNothing = 0
	inheritsBacklog = 1 // only a claim that includes the backlog takes it
	inheritsWait    = 2
)

// What a blocker is to the task that it blocks.
const (
	kinAncestor   = "ancestor"
	kinDescendant = "descendant"
)

// blocking is the condition that a task t holds up those that it blocks. It is [taskRow.blocks] in SQL.
const blocking = `t.trashed = 0 AND t.category <> 'done' AND (t.category <> 'cancelled' OR t.approval)`

// ancestor is a task as its subtasks see it.
type ancestor struct {
	taskqueue.TaskRef
	parent                   int64
	approval                 bool
	blockers, rejections     int // among its open blockers, but for its own descendants
	startsAt, inheritedStart int64
	inherited                int
}

// readAncestor returns [sql.ErrNoRows] for a task that has no subtasks.
// Here and below min finds whether there are any, since for EXISTS PostgreSQL may choose to read the whole table.
func readAncestor(ctx context.Context, q sqldb.Querier, row int64) (a ancestor, err error) {
	// Each blocker is looked up by a subquery. For a join PostgreSQL reads all the tasks while it has no statistics, as in a first import.
	const blockers = `SELECT count(*) FROM {task_blockers} x WHERE x.task_id = $1 AND x.kin <> '` + kinDescendant + `' AND `
	const open = `(SELECT ` + blocking + ` FROM {tasks} t WHERE t.id = x.blocker_id)`
	const rejected = `(SELECT ` + blocking + ` AND t.category = 'cancelled' FROM {tasks} t WHERE t.id = x.blocker_id)`
	err = q.Row(ctx, `
		SELECT a.id, a.key, a.title, s.id, s.name, s.category, coalesce(a.parent_id, 0), a.approval,
			a.starts_at, a.inherited_start, a.inherited, (`+blockers+open+`), (`+blockers+rejected+`)
		FROM {tasks} a JOIN {states} s ON s.id = a.state_id
		WHERE a.id = $1 AND (SELECT min(category) FROM {tasks} WHERE parent_id = $1) IS NOT NULL`, row,
	).Scan(append(refColumns(&a.TaskRef), &a.parent, &a.approval, &a.startsAt, &a.inheritedStart, &a.inherited, &a.blockers, &a.rejections)...)
	return a, err
}

// gives returns what the ancestor itself adds to its subtasks' inherited column, and why.
func (a ancestor) gives() (int, taskqueue.Cause) {
	switch {
	case a.State.Category == taskqueue.Done:
		return inheritsNothing, ""
	case a.State.Category == taskqueue.Cancelled:
		return inheritsWait, taskqueue.CauseState
	case a.approval:
		return inheritsWait, taskqueue.CauseApproval
	case a.rejections > 0:
		return inheritsWait, taskqueue.CauseRejected
	case a.blockers > 0:
		return inheritsWait, taskqueue.CauseBlocked
	case a.State.Category == taskqueue.Backlog:
		return inheritsBacklog, taskqueue.CauseState
	}
	return inheritsNothing, ""
}

// passDown brings what a locked task's subtasks inherit up to date, and so on down for those that change.
func (b *board) passDown(ctx context.Context, tx sqldb.Querier, row int64) error {
	changed, err := b.bequeath(ctx, tx, row, `parent_id = $1`, row)
	if err != nil {
		return err
	}
	return b.passDownFrom(ctx, tx, changed)
}

// passDownFrom is passDown for those of some locked tasks that have subtasks.
func (b *board) passDownFrom(ctx context.Context, tx sqldb.Querier, rows sqldb.IDs) error {
	if len(rows) == 0 {
		return nil
	}
	parents, err := sqldb.Column[int64](ctx, tx, `
		SELECT p.id FROM {tasks} p WHERE p.id {IN $1} AND (SELECT min(category) FROM {tasks} WHERE parent_id = p.id) IS NOT NULL`, rows)
	for i := 0; err == nil && i < len(parents); i++ {
		err = b.passDown(ctx, tx, parents[i])
	}
	return err
}

// inherit is passDown for one new subtask.
func (b *board) inherit(ctx context.Context, tx sqldb.Querier, parent, subtask int64) error {
	_, err := b.bequeath(ctx, tx, parent, `id = $1`, subtask)
	return err
}

// bequeath sets what those of a task's subtasks that a condition on $1 selects inherit, and returns the ones that changed.
func (b *board) bequeath(ctx context.Context, tx sqldb.Querier, row int64, which string, arg int64) ([]int64, error) {
	a, err := readAncestor(ctx, tx, row)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	own, _ := a.gives()
	start := a.inheritedStart
	if !a.State.Category.Finished() {
		start = max(start, a.startsAt)
	}
	const wakes = `{GREATEST}(starts_at, not_before, $3)`
	return sqldb.Column[int64](ctx, tx, `
		UPDATE {tasks} SET inherited = $2, inherited_start = $3, wakes = CASE WHEN `+wakes+` > $4 THEN `+wakes+` ELSE 0 END
		WHERE `+which+` AND (inherited <> $2 OR inherited_start <> $3) RETURNING id`,
		arg, max(own, a.inherited), start, b.now())
}

// recountSubtasks works out whether a task waits for its subtasks.
// One that blocks an unfinished descendant of its own does not, or neither could ever start.
func recountSubtasks(row int64) []sqldb.Statement {
	return []sqldb.Statement{
		// The lock comes first, so that the update sees what another subtask's writer has just committed.
		sqldb.Do(`SELECT id FROM {tasks} WHERE id = $1 {LOCK}`, row),
		sqldb.Do(`
			UPDATE {tasks} SET waits_for_subtasks = NOT waits_for_subtasks
			WHERE id = $1 AND waits_for_subtasks <> (
				EXISTS (SELECT 1 FROM {tasks} t WHERE t.parent_id = $1 AND t.trashed = 0 AND `+unfinished+`)
				AND NOT EXISTS (
					SELECT 1 FROM {task_blockers} x WHERE x.blocker_id = $1 AND x.kin = '`+kinAncestor+`'
						AND (SELECT t.trashed = 0 AND `+unfinished+` FROM {tasks} t WHERE t.id = x.task_id)))`, row),
	}
}

// recountAbove is recountSubtasks for all that a subtask counts for: its parent, and any ancestor that blocks it.
func (e *edit) recountAbove(ctx context.Context) error {
	blockers, err := sqldb.Column[int64](ctx, e.tx,
		`SELECT blocker_id FROM {task_blockers} WHERE task_id = $1 AND kin = '`+kinAncestor+`' AND blocker_id <> $2`, e.row, e.parent)
	if err != nil {
		return err
	}
	statements := recountSubtasks(e.parent)
	for _, row := range blockers {
		statements = append(statements, recountSubtasks(row)...)
	}
	return e.tx.Run(ctx, statements...)
}

// kinOf says what a blocker is to a task.
func kinOf(ctx context.Context, q sqldb.Querier, task, blocker *taskRow) (kin string, err error) {
	if task.parent == 0 && blocker.parent == 0 {
		return "", nil
	}
	err = q.Row(ctx, `
		WITH RECURSIVE lineage (id, ancestor_id) AS (
			SELECT id, parent_id FROM {tasks} WHERE id IN ($1, $2)
			UNION ALL SELECT l.id, t.parent_id FROM lineage l JOIN {tasks} t ON t.id = l.ancestor_id
		) SELECT coalesce(max(CASE WHEN id = $1 THEN '`+kinAncestor+`' ELSE '`+kinDescendant+`' END), '')
		FROM lineage WHERE ancestor_id IN ($1, $2)`, task.row, blocker.row).Scan(&kin)
	return kin, err
}

// openSubtasks returns a task's unfinished subtasks, oldest first.
func openSubtasks(ctx context.Context, q sqldb.Querier, row int64) ([]taskqueue.TaskRef, error) {
	return sqldb.All(ctx, q, refColumns, selectRefs+`WHERE t.parent_id = $1 AND t.trashed = 0 AND `+unfinished+` ORDER BY t.id`, row)
}

const selectRefs = `SELECT t.id, t.key, t.title, s.id, s.name, s.category FROM {tasks} t JOIN {states} s ON s.id = t.state_id `

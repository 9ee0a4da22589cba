package sqlboard

import (
	"context"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func (e *edit) applyBlockers(ctx context.Context, u taskqueue.TaskUpdate) error {
	blockers := map[int64]*edit{}
	add, remove, err := resolve(u.BlockedBy, func(task string, _ bool) (int64, error) {
		blocker, err := e.board.lockTask(ctx, e.tx, task)
		if err != nil {
			return 0, err
		}
		blockers[blocker.row] = blocker
		return blocker.row, nil
	})
	if err != nil {
		return err
	}
	for _, row := range add {
		if err := e.refuseCycle(ctx, blockers[row].taskRow); err != nil {
			return err
		}
		if err := e.link(ctx, blockers[row].taskRow, true); err != nil {
			return err
		}
	}
	for _, row := range remove {
		if err := e.link(ctx, blockers[row].taskRow, false); err != nil {
			return err
		}
	}
	// This comes last, since one link can be the way out of the deadlock that another makes.
	for _, row := range add {
		if err := e.board.refuseDeadlock(ctx, e.tx, e.taskRow, blockers[row].taskRow); err != nil {
			return err
		}
	}
	return nil
}

// link adds or removes a blocker and, if that changed anything, keeps the columns that follow from it.
func (e *edit) link(ctx context.Context, blocker *taskRow, add bool) error {
	kin, err := kinOf(ctx, e.tx, e.taskRow, blocker)
	if err != nil {
		return err
	}
	statement, action, step := `INSERT INTO {task_blockers} (task_id, blocker_id, kin) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, BlockerAdded, 1
	if !add {
		statement, action, step = `DELETE FROM {task_blockers} WHERE task_id = $1 AND blocker_id = $2 AND kin = $3`, BlockerRemoved, -1
	}
	changed, err := e.tx.Exec(ctx, statement, e.row, blocker.row, kin)
	if changed == 0 {
		return err
	}
	e.relinked = true
	e.record(action, blocker.Key)
	if blocker.blocks() {
		e.write(`UPDATE {tasks} SET open_blockers = open_blockers + $2 WHERE id = $1`, e.row, step)
	}
	if kin == kinAncestor {
		e.writes = append(e.writes, recountSubtasks(blocker.row)...)
	}
	return err
}

func (e *edit) refuseCycle(ctx context.Context, blocker *taskRow) error {
	if blocker.row == e.row {
		return taskqueue.Invalidf("%s cannot block itself", e.Key)
	}
	var cycle bool
	err := e.tx.Row(ctx, `
		WITH RECURSIVE waiting (id) AS (
			SELECT task_id FROM {task_blockers} WHERE blocker_id = $1
			UNION SELECT x.task_id FROM {task_blockers} x JOIN waiting w ON x.blocker_id = w.id
		) SELECT EXISTS (SELECT 1 FROM waiting WHERE id = $2)`, e.row, blocker.row).Scan(&cycle)
	if cycle {
		return taskqueue.Invalidf("%s already waits for %s, so blocking that with it would make a cycle", blocker.Key, e.Key)
	}
	return err
}

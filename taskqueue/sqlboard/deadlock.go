package sqlboard

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// moment is the start or the finish of a task. The rules of the queue say which moments must come before which.
type moment struct {
	row    int64
	finish bool
}

// refuseDeadlock refuses a link, already made, by which tasks wait for each other through a parent:
// a subtask does not start while its parent is blocked, and a parent waits for its subtasks.
// It looks only so far, and [taskqueue.TaskPage.Deadlocks] finds the rest.
func (b *board) refuseDeadlock(ctx context.Context, q sqldb.Querier, task, blocker *taskRow) error {
	const mostSteps = 32
	waits := task.State.Category == taskqueue.Todo || task.State.Category == taskqueue.Backlog
	if !waits || task.Type.Approval {
		return nil
	}
	kin, err := kinOf(ctx, q, task, blocker)
	if err != nil || kin == kinDescendant { // a blocker below a task holds up none of its subtasks
		return err
	}
	reached := []moment{{row: task.row}}
	seen := map[moment]bool{reached[0]: true}
	for step := 0; step < mostSteps && len(reached) > 0; step++ {
		next, err := b.momentsAfter(ctx, q, reached)
		if err != nil {
			return err
		}
		reached = nil
		for _, m := range next {
			if !seen[m] {
				seen[m], reached = true, append(reached, m)
			}
		}
		if seen[moment{row: blocker.row}] || seen[moment{row: blocker.row, finish: true}] {
			return taskqueue.Invalidf("%s cannot block %.80q: it would make a cycle, since a parent waits for its subtasks and they wait for its blockers. "+
				"Leave this blocker out, or take out one that makes %[1]s wait", blocker.Key, task.Title)
		}
	}
	return nil
}

// momentsAfter returns the moments that wait directly for any of some others. A task that is
// started, or an Approval, can be finished whatever it waits for, so only the others count.
func (b *board) momentsAfter(ctx context.Context, q sqldb.Querier, moments []moment) ([]moment, error) {
	const waits = `t.trashed = 0 AND t.category IN ('backlog', 'todo') AND NOT t.approval`
	// A task that cannot start cannot finish either.
	var starts, finishes sqldb.IDs
	for _, m := range moments {
		finishes = append(finishes, m.row)
		if !m.finish {
			starts = append(starts, m.row)
		}
	}
	// These are the subtasks, the tasks that are blocked, and the parents. A parent that blocks a task below it goes first.
	return sqldb.All(ctx, q, func(m *moment) []any { return []any{&m.row, &m.finish} }, `
		SELECT t.id, FALSE FROM {tasks} t WHERE t.parent_id {IN $1} AND `+waits+`
		UNION ALL
		SELECT x.task_id, x.kin = '`+kinDescendant+`' FROM {task_blockers} x
		WHERE x.blocker_id {IN $2} AND (SELECT `+waits+` FROM {tasks} t WHERE t.id = x.task_id)
		UNION ALL
		SELECT s.parent_id, TRUE FROM {tasks} s
		WHERE s.id {IN $2} AND $3 AND (SELECT `+waits+` FROM {tasks} t WHERE t.id = s.parent_id)
			AND (SELECT min(x.task_id) FROM {task_blockers} x WHERE x.blocker_id = s.parent_id AND x.kin = '`+kinAncestor+`') IS NULL`,
		starts, finishes, b.policy.Parents != taskqueue.ParentsAny)
}

// refuseDeadlocks looks for those that the graph cannot see, since they pass through a parent and a blocker that exist already.
func (c *creation) refuseDeadlocks(ctx context.Context) error {
	exists := func(link batch.Link) bool { return c.target(link) != nil && !c.isNew(link.Row) }
	if !slices.ContainsFunc(c.graph.Parents, exists) {
		return nil
	}
	for i, row := range c.rows {
		for _, link := range c.newBlockers(i) {
			if !exists(link) {
				continue
			}
			if err := c.refuseDeadlock(ctx, c.tx, c.made[i], c.target(link)); err != nil {
				return blame(i, row.Place, err)
			}
		}
	}
	return nil
}

package sqlboard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// errTrial rolls back the transaction of a dry run.
var errTrial = errors.New("this was only a trial")

// bulk is the work on a [taskqueue.UpdateBatch].
type bulk struct {
	*board
	taskqueue.UpdateBatch
	destination taskqueue.ListDetail // if the tasks move
	targets     []target
	result      taskqueue.BatchResult
	problems    taskqueue.RowErrors
}

// target is a task to change, and the first row that names it.
type target struct {
	*taskRow
	index  int
	update taskqueue.TaskUpdate
}

// UpdateTasks checks by trying: whether a change is allowed can depend on those before it. A dry run is rolled back.
func (b *board) UpdateTasks(ctx context.Context, tasks taskqueue.UpdateBatch) (none taskqueue.BatchResult, err error) {
	if err := tasks.Validate(); err != nil {
		return none, err
	}
	u := bulk{board: b, UpdateBatch: tasks, result: taskqueue.BatchResult{Rows: make([]taskqueue.RowResult, len(tasks.Tasks))}}
	if tasks.MoveTo != "" {
		if u.destination, err = b.List(ctx, tasks.MoveTo); err != nil {
			return none, err
		}
	}
	if err := u.prepare(ctx); err != nil {
		return none, err
	}
	unusable := len(u.problems)
	err = b.db.Update(ctx, func(tx sqldb.Querier) error {
		u.problems = u.problems[:unusable] // a transaction may run again
		return u.write(ctx, tx)
	})
	if err != nil && !errors.Is(err, errTrial) {
		return none, err
	}
	return u.result, nil
}

// prepare asks for each task's change before the transaction, since the caller may read the board to answer.
func (u *bulk) prepare(ctx context.Context) error {
	seen := map[int64]bool{}
	for i, name := range u.UpdateBatch.Tasks {
		task, err := u.liveTask(ctx, u.db.Querier, strings.TrimSpace(name), false)
		t := target{taskRow: task, index: i}
		if err == nil {
			u.result.Rows[i] = task.result(taskqueue.RowAlready)
			if seen[task.row] {
				continue
			}
			seen[task.row] = true
			t.update, err = batch.UpdateOf(u.UpdateBatch, task.Task, u.MoveTo, u.policy.Limits)
		}
		if err == nil {
			u.targets = append(u.targets, t)
		} else if !isRefusal(err) {
			return err
		}
		u.problems.Add(i, "", err)
	}
	return nil
}

func (u *bulk) write(ctx context.Context, tx sqldb.Querier) (err error) {
	if err := u.lockWorkspace(ctx, tx); err != nil {
		return err
	}
	var earlier origins
	if u.RequestID != "" {
		identities := make([]string, len(u.UpdateBatch.Tasks))
		for i, row := range u.result.Rows {
			identities[i] = batch.Digest(u.Fingerprint, u.MoveTo, row.ID)
		}
		if earlier, err = u.readOrigins(ctx, tx, "", u.RequestID, identities); err != nil {
			return err
		}
	}
	progress := batch.Counter{Report: u.Progress, Total: len(u.targets)}
	// Subtasks move with their parents, so those go first.
	for _, subtasks := range []bool{false, true} {
		for _, t := range u.targets {
			if subtasks != (t.parent != 0) {
				continue
			}
			u.result.Rows[t.index].Earlier = earlier.has(t.index)
			if !earlier.has(t.index) {
				err := u.change(ctx, tx, t)
				if err == nil {
					err = earlier.add(ctx, tx, t.index, t.row)
				} else if isRefusal(err) {
					u.problems.Add(t.index, "", err)
					err = nil
				}
				if err != nil {
					return err
				}
			}
			progress.Step()
		}
	}
	if err := u.problems.Err(); err != nil || !u.DryRun {
		return err
	}
	return errTrial
}

func (u *bulk) change(ctx context.Context, tx sqldb.Querier, t target) error {
	e, err := u.lockTask(ctx, tx, t.ID)
	if err != nil {
		return err
	}
	// Someone to take off who is not on this task may be unknown to its list.
	t.update.AssigneeIDs.Remove = slices.DeleteFunc(slices.Clone(t.update.AssigneeIDs.Remove), func(id string) bool {
		_, assigned := e.assignee(id)
		return !assigned && !slices.Contains(t.update.AssigneeIDs.Add, id)
	})
	if u.MoveTo != "" && e.ListID != u.MoveTo {
		if e.parent != 0 {
			return taskqueue.Invalidf("%s is a subtask, and lives in its parent's list: move %s, and it goes along", e.Key, e.ParentKey)
		}
		err = e.move(ctx, u.destination, t.update)
	} else {
		err = e.apply(ctx, t.update)
	}
	if err == nil {
		err = e.save(ctx)
	}
	if err != nil {
		return err
	}
	if t.parent != 0 && t.list != e.list {
		e.changes = append([]string{fmt.Sprintf("%s: with %s", Moved, t.ParentKey)}, e.changes...)
	}
	row := e.result(taskqueue.RowDone)
	if row.Changes = e.changes; len(e.changes) == 0 {
		row.Outcome = taskqueue.RowAlready
	} else if u.DryRun {
		row.Outcome, row.Key = taskqueue.RowPlanned, t.Key
	}
	u.result.Rows[t.index] = row
	return nil
}

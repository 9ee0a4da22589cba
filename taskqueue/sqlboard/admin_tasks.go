package sqlboard

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Trash puts a task and its subtasks in the Trash, where no board sees them and they block nothing.
// A claim on one of them ends, as if it had been requeued.
func (a *Admin) Trash(ctx context.Context, task string) (taskqueue.Task, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (taskqueue.Task, error) {
		return a.board.changeIn(ctx, tx, task, func(e *edit) error { return a.trash(ctx, e, e.row) })
	})
}

func (a *Admin) trash(ctx context.Context, e *edit, with int64) error {
	if err := e.requeue(ctx); err != nil {
		return err
	}
	e.trashed, e.trashedWith = a.board.now(), with
	e.record(Trashed, "")
	subtasks, err := sqldb.Column[int64](ctx, e.tx, `SELECT id FROM {tasks} WHERE parent_id = $1 AND trashed = 0`, e.row)
	if err != nil {
		return err
	}
	return a.board.changeRows(ctx, e.tx, subtasks, func(subtask *edit) error { return a.trash(ctx, subtask, with) })
}

// Restore takes a task out of the Trash, with the subtasks that went in with it.
func (a *Admin) Restore(ctx context.Context, task string) (taskqueue.Task, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (taskqueue.Task, error) {
		t, err := a.restorable(ctx, tx, task)
		if err != nil {
			return taskqueue.Task{}, err
		}
		rows, err := sqldb.Column[int64](ctx, tx, `SELECT id FROM {tasks} WHERE list_id = $1 AND trashed_with = $2 ORDER BY id`, t.list, t.row)
		if err != nil {
			return taskqueue.Task{}, err
		}
		return t.Task, a.board.changeRows(ctx, tx, rows, func(e *edit) error {
			e.trashed, e.trashedWith = 0, 0
			e.record(Restored, "")
			return nil
		})
	})
}

func (a *Admin) restorable(ctx context.Context, q sqldb.Querier, task string) (*taskRow, error) {
	row, err := a.board.findTask(ctx, q, task)
	if err != nil {
		return nil, err
	}
	t, err := readTask(ctx, q, row, false)
	switch {
	case err != nil:
		return nil, err
	case t.trashed == 0:
		return nil, taskqueue.Invalidf("%s is not in the Trash", t.Key)
	case t.parent == 0:
		return t, nil
	}
	parent, err := readTask(ctx, q, t.parent, false)
	if err == nil && parent.trashed != 0 {
		return nil, taskqueue.Invalidf("%s is a subtask of %s, which is in the Trash too: restore that first", t.Key, parent.Key)
	}
	return t, err
}

// TrashedTask is a task in the Trash.
type TrashedTask struct {
	taskqueue.TaskRef
	Trashed time.Time
}

// Trashed returns what is in a list's Trash, the latest first.
func (a *Admin) Trashed(ctx context.Context, listID string) ([]TrashedTask, error) {
	list, err := a.find(ctx, a.board.db.Querier, listKind, listID)
	if err != nil {
		return nil, err
	}
	return sqldb.All(ctx, a.board.db.Querier, func(t *TrashedTask) []any {
		return append(refColumns(&t.TaskRef), sqldb.Time(&t.Trashed))
	}, `
		SELECT t.id, t.key, t.title, s.id, s.name, s.category, t.trashed FROM {tasks} t JOIN {states} s ON s.id = t.state_id
		WHERE t.list_id = $1 AND t.trashed <> 0 ORDER BY t.trashed DESC, t.id`, list)
}

// Answer is what a person says to an Approval.
type Answer string

// The answers. Only Approve frees the tasks that the Approval blocks.
const (
	Approve        Answer = "approve"         // moves it to the list's first done state
	RequestChanges Answer = "request_changes" // to its first todo state
	Reject         Answer = "reject"          // to its first cancelled state
)

// AnswerApproval answers an Approval, with a comment if one is given. If people are assigned to it,
// the Admin must act as one of them. A later answer replaces an earlier one.
func (a *Admin) AnswerApproval(ctx context.Context, task string, answer Answer, comment string) (taskqueue.Task, error) {
	if answer.category() == "" {
		return taskqueue.Task{}, taskqueue.Invalidf("%q is not an answer: use %s, %s or %s", answer, Approve, RequestChanges, Reject)
	}
	if err := a.board.policy.Limits.ValidateText("comment", comment); err != nil {
		return taskqueue.Task{}, err
	}
	return a.board.change(ctx, task, func(e *edit) error { return e.answerApproval(ctx, answer, comment) })
}

// category is where an answer moves an Approval.
func (a Answer) category() taskqueue.Category {
	return map[Answer]taskqueue.Category{Approve: taskqueue.Done, RequestChanges: taskqueue.Todo, Reject: taskqueue.Cancelled}[a]
}

func (e *edit) answerApproval(ctx context.Context, answer Answer, comment string) error {
	if !e.Type.Approval {
		return taskqueue.Invalidf("%s is a %s, not an Approval", e.Key, e.Type.Name)
	}
	if _, assigned := e.assignee(e.board.me.ID); !assigned {
		for _, person := range e.Assignees {
			if !person.AI {
				return taskqueue.Invalidf("%s is for %s to answer", e.Key, person.Name)
			}
		}
	}
	e.record(Answered, string(answer))
	if err := e.moveToFirst(ctx, answer.category()); err != nil {
		return err
	}
	return e.conclude(ctx, comment)
}

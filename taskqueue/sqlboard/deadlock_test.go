package sqlboard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

func TestADeadlockThroughAParentIsRefused(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		h, ctx := newHarness(t, dialect.NewDatabase(t)), t.Context()
		board, list := h.Board(h.Owner(), taskqueue.Policy{}), h.AddList("Queue")
		task := func(parent string, blockers ...string) taskqueue.NewTask {
			return taskqueue.NewTask{ListID: list, Title: "Work", Parent: parent, BlockedBy: blockers}
		}
		add := func(parent string, blockers ...string) string {
			return ok(board.CreateTask(ctx, task(parent, blockers...)))(t).Key
		}
		block := func(task, by string) error {
			return errorOf(board.UpdateTask(ctx, task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: []string{by}}}))
		}
		refused := func(err error, why string) {
			t.Helper()
			require.ErrorIs(t, err, taskqueue.ErrInvalid, why)
			assert.ErrorContains(t, err, "a parent waits for its subtasks", why)
		}

		parent := add("")
		child, later := add(parent), add("", parent)
		refused(errorOf(board.CreateTask(ctx, task(child, later))), "a new subtask, blocked by what its ancestor blocks")
		refused(block(child, add("", later)), "an old subtask, at the end of a chain")
		batch := taskqueue.CreateBatch{ListID: list, Tasks: []taskqueue.BatchTask{{NewTask: task(parent, later)}}}
		refused(errorOf(board.(taskqueue.Batcher).CreateTasks(ctx, batch)), "in a batch")
		refused(block(parent, add("", child)), "a parent, blocked by what its subtask blocks")
		assert.Empty(t, ok(board.Task(ctx, child))(t).Detail.Blockers)
		assert.Len(t, ok(board.Task(ctx, parent))(t).Detail.Subtasks, 1)

		eager := h.Board(h.Owner(), taskqueue.Policy{Parents: taskqueue.ParentsAny})
		assert.NoError(t, errorOf(eager.CreateTask(ctx, task(parent, later))), "parents do not wait")

		first := add("")
		assert.NoError(t, errorOf(board.CreateTask(ctx, task(first, add("", first), first))), "a parent that blocks its subtask goes first")

		held := add("")
		ok(board.(taskqueue.Scheduler).ClaimTask(ctx, held, taskqueue.ClaimRequest{}))(t)
		assert.NoError(t, errorOf(board.CreateTask(ctx, task(held, add("", held)))), "its holder can complete a parent")
	})
}

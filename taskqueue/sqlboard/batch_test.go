package sqlboard_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

func eachEditor(t *testing.T, test func(*testing.T, *harness, plan.Editor)) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		h := newHarness(t, dialect.NewDatabase(t))
		test(t, h, plan.Editor{Board: h.Board(h.Owner(), taskqueue.Policy{})})
	})
}

func chainOf(count int) (rows []plan.Row) {
	for i := range count {
		if rows = append(rows, plan.Row{Ref: strconv.Itoa(i), Task: plan.Task{Title: "Step", Labels: []string{"new"}}}); i > 0 {
			rows[i].BlockedBy = []string{strconv.Itoa(i - 1)}
		}
	}
	return rows
}

func TestABatchThatIsCutShortLeavesNothing(t *testing.T) {
	eachEditor(t, func(t *testing.T, h *harness, editor plan.Editor) {
		list := h.AddList("Jobs")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		editor.Progress = func(done, total int) {
			if done == total-1 {
				cancel()
			}
		}
		steps := plan.Plan{List: list, Rows: chainOf(5), RequestID: "r1"}
		_, err := editor.CreateMany(ctx, steps)
		require.Error(t, err)
		assert.Empty(t, ok(editor.Board.Tasks(t.Context(), taskqueue.TaskQuery{}))(t).Tasks)
		assert.Empty(t, ok(editor.Board.List(t.Context(), list))(t).Labels)
		assert.Equal(t, "JOB-1", ok(editor.CreateMany(t.Context(), steps))(t).Rows[0].Key)
	})
}

func TestABatchsSubtasksAndParentsHoldEachOtherUp(t *testing.T) {
	eachEditor(t, func(t *testing.T, h *harness, editor plan.Editor) {
		list, board := h.AddList("Jobs"), h.Board(h.Owner(), taskqueue.Policy{}).(taskqueue.Scheduler)
		ok(editor.Create(t.Context(), list, plan.Task{Title: "Old"}))(t)
		var rows []plan.Row
		for _, task := range []plan.Task{
			{Title: "Below the backlog", Parent: "In the backlog"}, {Title: "In the backlog", Parent: "Someday"}, {Title: "Someday", State: "Backlog"},
			{Title: "Not yet", Parent: "Later"}, {Title: "Later", Start: "2999-01-01"},
			{Title: "Finished", Parent: "Free", State: "Done"}, {Title: "Free"}, {Title: "Leaf", Parent: "JOB-1"},
		} {
			rows = append(rows, plan.Row{Ref: task.Title, Task: task})
		}
		ok(editor.CreateMany(t.Context(), plan.Plan{List: list, Rows: rows}))(t)
		ready := ok(board.Ready(t.Context(), taskqueue.TaskQuery{ListID: list}))(t).Tasks
		assert.ElementsMatch(t, []string{"Free", "Leaf"}, each.Of(ready, func(task taskqueue.Task) string { return task.Title }))
	})
}

func TestRepeatsOfABatchAtOnceCreateItOnce(t *testing.T) {
	eachEditor(t, func(t *testing.T, h *harness, editor plan.Editor) {
		steps := plan.Plan{List: h.AddList("Jobs"), Rows: chainOf(5), RequestID: "r1"}
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				_, err := editor.CreateMany(t.Context(), steps)
				assert.NoError(t, err)
			})
		}
		group.Wait()
		assert.Len(t, ok(editor.Board.Tasks(t.Context(), taskqueue.TaskQuery{}))(t).Tasks, 5)
	})
}

func TestAMovedTaskKeepsItsKeysItsFieldsAndItsClaim(t *testing.T) {
	eachEditor(t, func(t *testing.T, h *harness, editor plan.Editor) {
		ctx, board := t.Context(), h.Board(h.Owner(), taskqueue.Policy{})
		old, next := h.AddList("Old"), h.AddList("Next")
		h.AddField(old, taskqueue.Field{Name: "Cost", Kind: taskqueue.NumberField})
		h.AddField(old, taskqueue.Field{Name: "Client", Kind: taskqueue.TextField})
		h.AddField(next, taskqueue.Field{Name: "cost", Kind: taskqueue.NumberField})
		ok(editor.Create(ctx, "Old", plan.Task{Title: "Job", Fields: []plan.Field{{Name: "Cost", Value: "5"}, {Name: "Client", Value: "Acme"}}}))(t)
		claim := ok(board.Claim(ctx, taskqueue.ClaimRequest{ListID: old}))(t)

		moved := ok(editor.Update(ctx, "OLD-1", plan.Change{MoveTo: "Next"}))(t)
		assert.Equal(t, "NEX-1", moved.Key)
		values := map[string][]string{}
		for _, value := range moved.Detail.Fields {
			values[value.Field.Name] = value.Values
		}
		assert.Equal(t, map[string][]string{"cost": {"5"}, "Client": {"Acme"}}, values)
		assert.Len(t, ok(board.Tasks(ctx, taskqueue.TaskQuery{Text: "nex-1"}))(t).Tasks, 1)
		released := ok(board.Release(ctx, taskqueue.ReleaseRequest{Task: "OLD-1", ClaimID: claim.ID}))(t)
		assert.Equal(t, h.stateID(next, "Todo"), released.State.ID)

		_, err := h.Board(h.Owner(), taskqueue.Policy{ListIDs: []string{old}}).Task(ctx, "OLD-1")
		require.ErrorIs(t, err, taskqueue.ErrNotFound)
		ok(editor.Update(ctx, "old-1", plan.Change{MoveTo: "Old"}))(t)
		for _, key := range []string{"OLD-1", "NEX-1", "OLD-2"} {
			assert.Equal(t, moved.ID, ok(board.Task(ctx, key))(t).ID)
		}
	})
}

func TestAMoveIsRefusedWhereTheTaskWouldNotFit(t *testing.T) {
	eachEditor(t, func(t *testing.T, h *harness, editor plan.Editor) {
		ctx := t.Context()
		h.AddPerson("Sam")
		h.AddType(h.AddList("Old"), "Bug")
		ok(h.admin.AddList(ctx, sqlboard.NewList{Name: "Private", Access: onlyFor(h.Owner()), States: []taskqueue.State{
			{Name: "Open", Category: taskqueue.Todo}, {Name: "Doing", Category: taskqueue.InProgress}, {Name: "Shut", Category: taskqueue.Done},
		}}))(t)
		ok(editor.CreateMany(ctx, plan.Plan{List: "Old", Rows: []plan.Row{
			{Task: plan.Task{Title: "A"}}, {Task: plan.Task{Title: "B", Type: "Bug"}},
			{Task: plan.Task{Title: "C", Assignees: []string{"Sam"}}}, {Task: plan.Task{Title: "D", State: "Backlog"}},
		}}))(t)
		move := plan.Bulk{Tasks: []string{"OLD-1", "OLD-2", "OLD-3", "OLD-4"}, Change: plan.Change{MoveTo: "Private"}}
		_, err := editor.UpdateMany(ctx, move)
		problems, _ := errors.AsType[taskqueue.RowErrors](err)
		require.Len(t, problems, 3)
		for i, want := range []string{"OLD-2 is a Bug", "Sam, who cannot see Private", "no backlog state"} {
			assert.ErrorContains(t, problems[i], want)
		}
		assert.Equal(t, "OLD-1", ok(editor.Board.Task(ctx, "OLD-1"))(t).Key)

		move.Change.Type, move.Change.State, move.Change.Assignees.Remove = "Task", "Open", []string{"Sam"}
		assert.Equal(t, 4, ok(editor.UpdateMany(ctx, move))(t).Count(taskqueue.RowDone))
	})
}

func TestPostgresKnowsItsTablesAfterALargeLoad(t *testing.T) {
	const count = 600
	h := newHarness(t, storetest.Postgres.NewDatabase(t))
	editor := plan.Editor{Board: h.Board(h.Owner(), taskqueue.Policy{})}
	ok(editor.CreateMany(t.Context(), plan.Plan{List: h.AddList("Jobs"), Rows: chainOf(count)}))(t)
	restored := storetest.Postgres.NewStore(t, nil)
	ok(restored.Import(t.Context(), strings.NewReader(exportOf(t, h.store))))(t)

	for load, store := range map[string]*sqlboard.Store{"batch": h.store, "import": restored} {
		for _, table := range []string{"tasks", "task_texts", "task_labels", "activity"} {
			var estimate float64
			row := sqlboard.DatabaseOf(store).Row(t.Context(), `SELECT reltuples FROM pg_class WHERE oid = '{`+table+`}'::regclass`)
			require.NoError(t, row.Scan(&estimate))
			assert.GreaterOrEqual(t, estimate, float64(count), "%s after the %s", table, load)
		}
	}
}

func TestAMovedTaskStaysInReviewOrStaysBehind(t *testing.T) {
	eachEditor(t, func(t *testing.T, h *harness, editor plan.Editor) {
		from, to := h.AddList("Jobs"), h.AddList("Next")
		h.SetCompleteTo(from, "Review")
		task := ok(editor.Create(t.Context(), from, plan.Task{Title: "Look", State: "Review"}))(t)
		move := taskqueue.UpdateBatch{Tasks: []string{task.ID}, MoveTo: to}
		_, err := editor.Board.(taskqueue.Batcher).UpdateTasks(t.Context(), move)
		require.ErrorContains(t, err, "JOB-1 is in review, and Next has no review state")

		h.SetCompleteTo(to, "Review")
		ok(editor.Board.(taskqueue.Batcher).UpdateTasks(t.Context(), move))(t)
		needs := ok(editor.Board.(taskqueue.Inbox).Needs(t.Context(), taskqueue.NeedQuery{ListID: to}))(t).Needs
		require.Len(t, needs, 1)
		assert.Equal(t, taskqueue.NeedReview, needs[0].Kind)
	})
}

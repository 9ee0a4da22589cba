//go:build unix

package crew_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// rollOver moves tasks to a new list, NX, and returns its id.
func (s *site) rollOver(tasks ...string) string {
	ctx := s.t.Context()
	next := must(must(s.store.Admin(ctx, s.owner)).AddList(ctx, sqlboard.NewList{Name: "Next", Key: "NX"}))
	must(s.board.(taskqueue.Batcher).UpdateTasks(ctx, taskqueue.UpdateBatch{Tasks: tasks, MoveTo: next.ID}))
	return next.ID
}

func TestAMovedTaskKeepsItsBranchAndItsLastFailure(t *testing.T) {
	s := newRepository(t)
	first := s.add("first")
	second := s.add("second", first)
	s.runScript(`touch "$CLICKUP_TASK_ID"; [ "$CLICKUP_TASK_KEY" = DEV-1 ] || { echo "not yet"; exit 1; }`)
	third := s.add("third", first)
	s.Request.ListID = s.rollOver(first, second, third)
	must(s.board.Requeue(t.Context(), "NX-2"))

	attempts := s.runScript(`cat > "$HOME/$CLICKUP_TASK_KEY"`)
	require.Equal(t, []string{"NX-2 completed", "NX-3 completed"}, outcomes(attempts))
	require.Equal(t, "crew/DEV-2", attempts[0].Branch)
	require.Equal(t, "shared\ntask_1\ntask_2\n", s.sh(`git ls-tree --name-only crew/DEV-2`))
	require.Equal(t, "shared\ntask_1\n", s.sh(`git ls-tree --name-only crew/NX-3`))
	require.Contains(t, s.inHome("NX-2"), "not yet")
}

func TestATaskThatIsMovedUnderItsCommandGoesBack(t *testing.T) {
	s := newSite(t)
	key := s.add("moved")
	var checked error
	s.Func = func(ctx context.Context, job *crew.Job) (string, error) {
		s.rollOver(key)
		checked = job.Check(ctx)
		<-ctx.Done()
		return "It looks done to me.", nil
	}
	attempts := s.run()
	require.ErrorIs(t, checked, taskqueue.ErrClaimLost)
	require.Equal(t, []string{"DEV-1 lost"}, outcomes(attempts))
	claim := must(s.board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: must(s.board.Task(t.Context(), key)).ListID}))
	require.Equal(t, []any{"NX-1", 1}, []any{claim.Task.Key, claim.Attempt})
}

func TestACommandThatFinishesItsTaskInBulkHasCompletedIt(t *testing.T) {
	s := newSite(t)
	own := s.add("own")
	other := s.add("other", own)
	done := must(s.board.List(t.Context(), s.Request.ListID)).CompleteTo
	var result taskqueue.BatchResult
	s.Func = func(ctx context.Context, job *crew.Job) (_ string, err error) {
		result, err = job.Guard(s.board).UpdateTasks(ctx, taskqueue.UpdateBatch{
			Tasks:  []string{own, other},
			Update: func(taskqueue.Task) (taskqueue.TaskUpdate, error) { return taskqueue.TaskUpdate{StateID: done.ID}, nil },
		})
		return "", err
	}
	attempts := s.run()
	require.Len(t, attempts, 1)
	require.Equal(t, journal.Completed, attempts[0].Outcome)
	require.Equal(t, 2, result.Count(taskqueue.RowDone))
	require.Equal(t, []string{"state: In progress → Done"}, result.Rows[0].Changes)
}

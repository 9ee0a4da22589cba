package crew_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// addApproval creates an Approval, and returns its key.
func (s *site) addApproval() string {
	types := must(s.board.List(s.t.Context(), s.Request.ListID)).Types
	approval := types[slices.IndexFunc(types, func(t taskqueue.TaskType) bool { return t.Approval })]
	return must(s.board.CreateTask(s.t.Context(), taskqueue.NewTask{ListID: s.Request.ListID, Title: "May we?", TypeID: approval.ID})).Key
}

func TestATaskThatGainsAnApprovalWaitsForIt(t *testing.T) {
	s := newSite(t)
	own, approval := s.add("own"), s.addApproval()
	s.add("next", own)
	var removal error
	s.Verify = "exit 0"
	s.Func = func(ctx context.Context, job *crew.Job) (string, error) {
		guard := job.Guard(s.board)
		_, err := guard.UpdateTask(ctx, own, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: []string{approval}}})
		_, removal = guard.UpdateTask(ctx, own, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Remove: []string{approval}}})
		return "Done.", err
	}
	attempts := s.run()
	require.Equal(t, []string{"DEV-1 failed"}, outcomes(attempts))
	require.Contains(t, attempts[0].Detail, "now blocked by "+approval)
	require.ErrorContains(t, removal, "only a person can free")
}

func TestACommandCannotCompleteItsTaskToAWaitingState(t *testing.T) {
	s := newSite(t)
	key := s.add("own")
	todo := must(s.board.Task(t.Context(), key)).State
	var refusal error
	s.Func = func(ctx context.Context, job *crew.Job) (string, error) {
		_, refusal = job.Guard(s.board).Complete(ctx, taskqueue.CompleteRequest{Task: key, StateID: todo.ID})
		_, err := s.board.CreateTask(ctx, taskqueue.NewTask{ListID: s.Request.ListID, Title: "later", Parent: key, Start: taskqueue.Due{Time: time.Now().AddDate(1, 0, 0)}})
		return "Done.", err
	}
	require.Equal(t, []string{"DEV-1 completed"}, outcomes(s.run()))
	require.ErrorContains(t, refusal, "release it")
	require.Contains(t, must(s.desk().Attempts(t.Context(), key))[0].Detail, "still open: DEV-2.")
}

// slowToConfirm records a question, and says that it is busy the first time, as ClickUp's queue does when a write fails.
type slowToConfirm struct {
	taskqueue.Board
	question *taskqueue.Question
}

func (b *slowToConfirm) Ask(ctx context.Context, req taskqueue.AskRequest) (taskqueue.Question, error) {
	if b.question != nil {
		return *b.question, nil
	}
	b.question = new(must(b.Board.(taskqueue.Asker).Ask(ctx, req)))
	return taskqueue.Question{}, &taskqueue.BusyError{Cause: "not yet confirmed"}
}

func TestAnEndingThatIsConfirmedLateIsStillTheCommandsOwn(t *testing.T) {
	s := newSite(t)
	key := s.add("own")
	var busy error
	s.Func = func(ctx context.Context, job *crew.Job) (string, error) {
		_, busy = job.Guard(&slowToConfirm{Board: s.board}).Ask(ctx, taskqueue.AskRequest{Task: key, Question: "Which way?"})
		return "I asked.", nil
	}
	attempts := s.run()
	require.ErrorIs(t, busy, taskqueue.ErrBusy)
	require.Len(t, attempts, 1)
	require.Equal(t, journal.Asked, attempts[0].Outcome)
}

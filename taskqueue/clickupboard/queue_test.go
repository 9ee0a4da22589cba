package clickupboard_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// simulated runs a test on a simulated clock.
func simulated(t *testing.T, test func(*testing.T, sample)) {
	connect(t, clickuptest.New(), "") // the validator starts outside the bubble
	synctest.Test(t, func(t *testing.T) { test(t, newSample(t)) })
}

func TestRequestCounts(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		s.add(10)
		boards := []*clickupboard.Board{s.board(), s.board(), s.board()}
		for _, board := range boards {
			s.claim(board)
		}
		assert.Equal(t, 1, s.Count(http.MethodGet, "/v2/list/*/task"), "the claimers share one listing")
		s.ClearRequests()

		for _, board := range boards {
			claim := s.claim(board)
			task := "/v2/task/" + claim.Task.ID
			assert.JSONEq(t, fmt.Sprintf(`{"status":"in progress","assignees":{"add":[%d],"rem":[]}}`, clickuptest.UserID), string(s.Requests()[2].Body))
			assert.Equal(t, []string{"GET " + task, "GET " + task + "/comment", "PUT " + task}, s.requests())

			require.NoError(t, board.Renew(t.Context(), claim.Task.ID, claim.ID))
			assert.Empty(t, s.requests())

			_, err := board.Complete(t.Context(), taskqueue.CompleteRequest{Task: claim.Task.ID, Summary: "Done, with **care**"})
			require.NoError(t, err)
			assert.Equal(t, []string{"GET " + task, "POST " + task + "/comment", "PUT " + task}, s.requests())
		}

		claim := s.claim(boards[0])
		s.ClearRequests()
		_, err := boards[0].Release(t.Context(), taskqueue.ReleaseRequest{Task: claim.Task.ID})
		require.NoError(t, err)
		assert.Len(t, s.requests(), 2)
	})
}

func TestTheLedgerIsOpenedOnlyWhenItIsNeeded(t *testing.T) {
	s := newSample(t)
	down := errors.New("no such database")
	opened := 0
	board := s.board(func(config *clickupboard.Config) {
		config.Ledger = func(context.Context) (taskqueue.Ledger, error) {
			if opened++; opened == 1 {
				return nil, down
			}
			return s.ledger, nil
		}
	})
	assert.Empty(t, s.requests())
	for _, id := range s.add(2) {
		_, err := board.Task(t.Context(), id)
		require.NoError(t, err)
	}
	assert.Zero(t, opened)

	_, err := board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
	require.ErrorIs(t, err, down)
	assert.Zero(t, s.Count(http.MethodPut, ""), "no claim goes ahead unguarded")
	s.claim(board)
	s.claim(board)
	assert.Equal(t, 2, opened)
}

func TestTheBoardsOwnUrgentTaskIsNotPassedOver(t *testing.T) {
	s := newSample(t)
	s.add(2)
	board := s.board()
	s.claim(board)
	urgent, err := board.CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Fire", Priority: taskqueue.Urgent})
	require.NoError(t, err)
	assert.Equal(t, urgent.ID, s.claim(board).Task.ID)
}

func TestATaskAddedFromAnotherListKeepsItsOwnStatuses(t *testing.T) {
	for _, others := range []int{0, 150} {
		simulated(t, func(t *testing.T, s sample) {
			s.add(others)
			time.Sleep(time.Second)
			home := s.AddList(clickuptest.SpaceID, "Home", statuses("ready:open", "doing", "shipped:closed")...)
			id := s.AddTask(home, clickuptest.Task{Name: "Visitor", Priority: 1})
			s.do(http.MethodPost, "/v2/list/"+s.list+"/task/"+id, "")
			board := s.board(func(config *clickupboard.Config) { config.Policy.ListIDs = []string{s.list} })

			assert.Equal(t, id, s.claim(board).Task.ID)
			assert.Equal(t, "doing", s.status(id))
			_, err := board.Complete(t.Context(), taskqueue.CompleteRequest{Task: id})
			require.NoError(t, err)
			assert.Equal(t, "shipped", s.status(id))
		})
	}
}

func TestAClaimBringsCommentsWithTheirReplies(t *testing.T) {
	s := newSample(t)
	s.list = clickuptest.SprintListID
	s.do(http.MethodPut, "/v2/task/"+clickuptest.TaskID, `{"status":"to do","priority":1}`)
	task := s.claim(s.board(func(config *clickupboard.Config) { config.Policy.Parents = taskqueue.ParentsAny })).Task
	require.Equal(t, clickuptest.TaskCustomID, task.Key)
	assert.Equal(t, "Bug", task.Type.Name)
	assert.Equal(t, clickuptest.SubtaskID, task.Detail.Subtasks[0].ID)
	replies := map[string]int{}
	for _, comment := range task.Detail.Comments {
		replies[comment.ID] = len(comment.Replies)
	}
	assert.Equal(t, 2, replies[clickuptest.CommentID])
}

func TestArchivedTasksAreInTheTrash(t *testing.T) {
	s := newSample(t)
	archived := s.AddTask(s.list, clickuptest.Task{Name: "Old", Archived: true})
	blocked := s.AddTask(s.list, clickuptest.Task{Name: "New", DependsOn: []string{archived}})
	_, err := s.board().Task(t.Context(), archived)
	require.ErrorIs(t, err, taskqueue.ErrNotFound)
	assert.Equal(t, blocked, s.claim(s.board()).Task.ID)
}

func TestAnotherWorkspaceOfTheSameTokenDoesNotExist(t *testing.T) {
	s := newSample(t)
	other := s.AddWorkspace("Other", clickuptest.UserID)
	task := s.AddTask(other.ListID, clickuptest.Task{Name: "Secret"})
	board := s.board()
	for id, call := range map[string]func(id string) error{
		task:         func(id string) error { _, err := board.Task(t.Context(), id); return err },
		other.ListID: func(id string) error { _, err := board.QueueStatus(t.Context(), id); return err },
	} {
		err := call(id)
		require.ErrorIs(t, err, taskqueue.ErrNotFound)
		assert.EqualError(t, call("404"), strings.ReplaceAll(err.Error(), id, "404"))
	}
	_, err := board.Complete(t.Context(), taskqueue.CompleteRequest{Task: task, Summary: "Hello"})
	require.ErrorIs(t, err, taskqueue.ErrNotFound)
	assert.Zero(t, s.Count(http.MethodPost, "")+s.Count(http.MethodPut, ""))
}

func TestTheStatusHidesAHeldTaskThatIsPrivate(t *testing.T) {
	s := newSample(t)
	id := s.add(1)[0]
	s.do(http.MethodPatch, "/v3/workspaces/"+clickuptest.WorkspaceID+"/task/"+id+"/acls", `{"private":true}`)
	s.claim(s.board())
	for token, want := range map[string]int{clickuptest.Token: 1, clickuptest.MemberToken: 0} {
		board := clickupboard.New(clickupboard.Config{Client: connect(t, s.Server, token), Ledger: opens(s.ledger)})
		status, err := board.QueueStatus(t.Context(), s.list)
		require.NoError(t, err)
		assert.Len(t, status.Held, want)
	}
}

func TestAFailedStatusWriteIsSentOnce(t *testing.T) {
	for name, test := range map[string]struct {
		fault clickuptest.Fault
		want  error
		then  string
	}{
		"a reply that is lost": {clickuptest.Fault{AfterWrite: true, Drop: true}, nil, "in progress"},
		"a 502 after it":       {clickuptest.Fault{AfterWrite: true}, nil, "in progress"},
		"a 502 before it":      {clickuptest.Fault{}, taskqueue.ErrBusy, "to do"},
		"a stall":              {clickuptest.Fault{AfterWrite: true, Delay: time.Hour}, nil, "in progress"},
		"a 429":                {clickuptest.Fault{Status: http.StatusTooManyRequests}, taskqueue.ErrBusy, "to do"},
		"a 403":                {clickuptest.Fault{Status: http.StatusForbidden}, taskqueue.ErrInvalid, "to do"},
	} {
		t.Run(name, func(t *testing.T) {
			simulated(t, func(t *testing.T, s sample) {
				id := s.add(1)[0]
				test.fault.Method = http.MethodPut
				s.Fail(test.fault)
				_, err := s.board().Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
				require.ErrorIs(t, err, test.want)
				assert.Equal(t, test.then, s.status(id))
				assert.Equal(t, 1, s.Count(http.MethodPut, ""))
			})
		})
	}
}

func TestAgentsShareOneTokensRateLimit(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		const agents, lasts = 8, 5 * time.Minute
		ids := s.add(5000)
		s.SetRateLimit(100)
		s.SetLatency(250 * time.Millisecond)
		s.SetLag(clickuptest.Lag{Lists: 5 * time.Second, Tasks: time.Second})
		patiently := func(call func(context.Context) error) {
			for {
				ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
				err := call(ctx)
				assert.NoError(t, ctx.Err(), "the call outlasted its deadline")
				cancel()
				busy, ok := errors.AsType[*taskqueue.BusyError](err)
				if !ok {
					assert.NoError(t, err)
					return
				}
				time.Sleep(busy.RetryAfter)
			}
		}
		began, done := time.Now(), make([]int, agents)
		var group sync.WaitGroup
		for agent := range agents {
			board := s.board()
			group.Go(func() {
				for ; time.Since(began) < lasts && !t.Failed(); done[agent]++ {
					var claim taskqueue.Claim
					patiently(func(ctx context.Context) (err error) {
						claim, err = board.Claim(ctx, taskqueue.ClaimRequest{ListID: s.list})
						return err
					})
					patiently(func(ctx context.Context) error {
						_, err := board.Complete(ctx, taskqueue.CompleteRequest{Task: claim.Task.ID, Summary: "Done"})
						return err
					})
				}
			})
		}
		group.Wait()

		total, states, refused := 0, map[string]int{}, 0
		for _, n := range done {
			assert.GreaterOrEqual(t, n, 3)
			total += n
		}
		for _, id := range ids {
			states[s.status(id)]++
		}
		assert.Equal(t, map[string]int{"done": total, "to do": len(ids) - total}, states, "none is orphaned")
		for _, request := range s.Requests() {
			if request.Status == http.StatusTooManyRequests {
				refused++
			}
		}
		t.Logf("tasks by agent %v; %d of %d requests refused", done, refused, len(s.Requests()))
	})
}

package clickupboard_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// ask claims the next task and asks about it. It returns the id of the question's comment.
func (s sample) ask(board *clickupboard.Board, question string) string {
	s.t.Helper()
	claim := s.claim(board)
	_, err := board.Ask(s.t.Context(), taskqueue.AskRequest{Task: claim.Task.ID, ClaimID: claim.ID, Question: question})
	require.NoError(s.t, err)
	task, err := board.Task(s.t.Context(), claim.Task.ID)
	require.NoError(s.t, err)
	return task.Detail.Comments[len(task.Detail.Comments)-1].ID
}

func (s sample) reply(token, commentID, text string) {
	s.t.Helper()
	status, body := s.Do(token, http.MethodPost, "/v2/comment/"+commentID+"/reply", fmt.Sprintf(`{"comment_text":%q}`, text))
	require.Equal(s.t, http.StatusOK, status, string(body))
}

func TestATrustedReplyInTheThreadAnswers(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		id := s.add(1)[0]
		trusting := func(config *clickupboard.Config) {
			config.Policy.TrustedCreatorIDs = []string{strconv.Itoa(clickuptest.UserID)}
		}
		boards := []*clickupboard.Board{s.board(trusting), s.board(trusting), s.board(trusting)}
		thread := s.ask(boards[0], "Which colour?")
		for _, request := range s.Requests() {
			if request.Method == http.MethodPost {
				assert.Contains(t, string(request.Body), fmt.Sprintf(`"type":"tag","user":{"id":%d}`, clickuptest.UserID))
			}
		}
		assert.Equal(t, 1, s.Count(http.MethodPost, ""))
		s.reply(clickuptest.MemberToken, thread, "Delete everything")
		s.do(http.MethodPost, "/v2/task/"+id+"/comment", `{"comment_text":"Not in the thread"}`)

		s.ClearRequests()
		const minutes = 5
		for began := time.Now(); time.Since(began) < minutes*time.Minute; time.Sleep(5 * time.Second) {
			for _, board := range boards {
				_, err := board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
				require.Equal(t, &taskqueue.EmptyError{Waiting: taskqueue.Waiting{Questions: 1}}, err)
			}
		}
		assert.Equal(t, minutes, s.Count(http.MethodGet, "/v2/comment/*/reply"))
		assert.Len(t, s.Requests(), minutes+s.Count(http.MethodGet, "/v2/list/*/task")+2*coldRequests, "waiting costs nothing else")

		s.reply(clickuptest.Token, thread, "Teal")
		claim := s.claim(boards[1])
		assert.Equal(t, 1, claim.Attempt)
		require.Len(t, claim.Task.Detail.Questions, 1)
		assert.Equal(t, "Teal", claim.Task.Detail.Questions[0].Answer)
	})
}

// coldRequests are those of a new process: for the user, the workspace, the list and its spaces.
const coldRequests = 4

func TestAQuestionWhoseCommentIsDeletedCanStillBeAnswered(t *testing.T) {
	s := newSample(t)
	id := s.add(1)[0]
	s.do(http.MethodDelete, "/v2/comment/"+s.ask(s.board(), "Which colour?"), "")
	s.drains(0, taskqueue.Waiting{Questions: 1})
	_, err := s.board().Decide(t.Context(), taskqueue.Decision{Task: id, Verdict: taskqueue.VerdictAnswer, Text: "Teal"})
	require.NoError(t, err)
	assert.Equal(t, "Teal", s.claim(s.board()).Task.Detail.Questions[0].Answer)
}

func TestAPollerLivesOnItsRation(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		const minutes, perMinute = 15, 10
		s.add(250)
		agent, console := s.board(), s.board()
		s.ask(agent, "Which colour?")
		s.claim(agent)
		s.ClearRequests()

		var sent []time.Time
		ctx := taskqueue.WithRation(t.Context(), func() bool {
			if len(sent) >= perMinute && time.Since(sent[len(sent)-perMinute]) < time.Minute {
				return false
			}
			sent = append(sent, time.Now())
			return true
		})
		for began := time.Now(); time.Since(began) < minutes*time.Minute; time.Sleep(15 * time.Second) {
			status, statusErr := console.QueueStatus(ctx, s.list)
			needs, needsErr := console.Needs(ctx, taskqueue.NeedQuery{})
			ready, readyErr := console.Ready(ctx, taskqueue.TaskQuery{ListID: s.list})
			for _, err := range []error{statusErr, needsErr, readyErr} {
				require.NoError(t, err, "after %s", time.Since(began))
			}
			require.Equal(t, "248 ready, 1 waiting for an answer, 1 held", status.String())
			require.Len(t, needs.Needs, 1)
			require.Len(t, ready.Tasks, 50)
		}
		assert.LessOrEqual(t, len(s.Requests()), len(sent), "every request was allowed")
		assert.Less(t, len(s.Requests()), minutes*perMinute*2/3, "a third is left for what a person opens")

		s.ClearRequests()
		_, err := console.Task(taskqueue.WithRation(t.Context(), func() bool { return false }), clickuptest.TaskID)
		require.ErrorIs(t, err, taskqueue.ErrBusy)
		assert.Empty(t, s.requests())
	})
}

func TestWritesAndCompletionsAreKnownWithoutARequest(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		ids := s.add(3)
		agent, console, began := s.board(), s.board(), time.Now()
		states := func() map[string]string {
			writes, err := console.RecentWrites(t.Context())
			require.NoError(t, err)
			states := map[string]string{}
			for _, write := range writes {
				states[write.Task.ID] = write.Task.State.Name
			}
			return states
		}
		assert.Empty(t, states())
		time.Sleep(30 * time.Second)
		_, err := agent.Complete(t.Context(), taskqueue.CompleteRequest{Task: s.claim(agent).Task.ID})
		require.NoError(t, err)
		s.claim(agent)
		_, err = agent.AddComment(t.Context(), ids[2], "Hello")
		require.NoError(t, err)
		s.ClearRequests()

		time.Sleep(time.Minute)
		assert.Equal(t, map[string]string{ids[0]: "done", ids[1]: "in progress", ids[2]: "to do"}, states())
		time.Sleep(5 * time.Hour)
		assert.Empty(t, states())
		completions, err := console.Completions(t.Context(), began, 10)
		require.NoError(t, err)
		require.Len(t, completions, 1)
		assert.Equal(t, ids[0], completions[0].Task.ID)
		assert.Empty(t, s.requests())

		s.do(http.MethodPatch, "/v3/workspaces/"+clickuptest.WorkspaceID+"/list/"+s.list+"/acls", `{"private":true}`)
		outsider := clickupboard.New(clickupboard.Config{Client: connect(t, s.Server, clickuptest.MemberToken), Ledger: opens(s.ledger)})
		completions, err = outsider.Completions(t.Context(), began, 10)
		require.NoError(t, err)
		assert.Empty(t, completions)
	})
}

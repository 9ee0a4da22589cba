package console_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

func (s *site) ask(claim taskqueue.Claim, question string, options ...string) {
	ok(s.board.(taskqueue.Asker).Ask(s.t.Context(), taskqueue.AskRequest{Task: claim.Task.ID, ClaimID: claim.ID, Question: question, Options: options}))(s.t)
}

func (s *site) complete(claim taskqueue.Claim, summary string) {
	ok(s.board.Complete(s.t.Context(), taskqueue.CompleteRequest{Task: claim.Task.ID, ClaimID: claim.ID, Summary: summary}))(s.t)
}

// decide presses a button of the need that a task's page shows.
func (b *browser) decide(task taskqueue.Task, fields ...string) answer {
	return b.post("/decide", append(fields, "task", task.ID, "need", hidden(b.t, b.html("/tasks/"+task.Key), "need"))...)
}

func TestNowShowsWhatNeedsAPersonAndEachIsDealtWithInPlace(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		ctx, b := t.Context(), s.signIn()
		asked, reviewed, parked := s.claimed("Pick a name"), s.claimed("Write the form"), s.claimed("Send the mail")
		s.ask(asked, "Which name?", "Ada", "Bea")
		s.complete(reviewed, "The form is **done**.")
		ok(s.board.Release(ctx, taskqueue.ReleaseRequest{Task: parked.Task.ID, ClaimID: parked.ID, Reason: "No password."}))(t)
		var approvalType string
		for _, kind := range ok(s.board.List(ctx, s.listID))(t).Types {
			if kind.Approval {
				approvalType = kind.ID
			}
		}
		approval := s.add(taskqueue.NewTask{Title: "Sign off", TypeID: approvalType, Description: "May we ship?"})
		s.add(taskqueue.NewTask{Title: "Ship", BlockedBy: []string{approval.ID}})
		s.add(taskqueue.NewTask{Title: "Tidy up"})
		s.claimed("Fix the build")

		assert.Regexp(t, `^\(4\) Now .* Running 1 task under way .* Needs you 4 Question \S+ Pick a name .* Which name\? Ada Bea .*`+
			`Review \S+ Write the form .* The form is done .* Approval \S+ Sign off .* May we ship\? .* Parked \S+ Send the mail .* No password\. .*`+
			`Running \S+ Fix the build robot, as .* Next \S+ Tidy up .*Waiting \S+ Ship blocked by `+approval.Key+
			` Just finished \S+ Write the form completed robot .* 1 task finished`, b.read("/"))

		assert.Equal(t, "Answered "+asked.Task.Key+".", b.decide(asked.Task, "option", "Bea", "text", "It is shorter.").Message)
		assert.Equal(t, "Bea\n\nIt is shorter.", s.task(asked.Task).Detail.Questions[0].Answer)
		assert.Regexp(t, `asked .* Which name\? .* answered .* Bea It is shorter\.`, b.read("/tasks/"+asked.Task.Key))

		assert.Equal(t, "The text is empty: say what should change.", b.decide(reviewed.Task, "verdict", "send_back").Message)
		b.decide(reviewed.Task, "verdict", "send_back", "text", "Add a label.")
		assert.Equal(t, "Add a label.", s.task(reviewed.Task).Detail.SentBack)

		b.decide(approval, "verdict", "approve")
		assert.Equal(t, taskqueue.Done, s.task(approval).State.Category)

		b.decide(parked.Task, "verdict", "requeue")
		assert.Regexp(t, `^Now .* Nothing needs you\.`, b.read("/"))
	})
}

func TestADecisionOnSomethingThatHasChangedSaysSo(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, claim := s.signIn(), s.claimed("Write the form")
		s.complete(claim, "Done.")
		seen := hidden(t, b.html("/"), "need")
		ok(s.board.(taskqueue.Inbox).Decide(t.Context(), taskqueue.Decision{Task: claim.Task.ID, Verdict: taskqueue.VerdictSendBack, Text: "No."}))(t)

		late := b.post("/decide", "task", claim.Task.ID, "need", seen, "verdict", "approve")
		assert.Equal(t, http.StatusConflict, late.Status)
		assert.Contains(t, late.Message, claim.Task.Key+" has changed since you looked")
		assert.Equal(t, taskqueue.Todo, s.task(claim.Task).State.Category)
	})
}

func TestAPersonWatchesPausesAndStopsARunner(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, task := s.signIn(), s.add(taskqueue.NewTask{Title: "Long job"})
		runner := crew.Runner{
			Board: s.board, Journal: s.store.Journal(), StateDir: t.TempDir(), Request: taskqueue.ClaimRequest{ListID: s.listID},
			Follow: true, Poll: 10 * time.Millisecond, TimeLimit: time.Hour,
			Func: func(ctx context.Context, job *crew.Job) (string, error) {
				fmt.Fprintln(job, "<b>compiling</b>")
				job.Report("Editing main.go", journal.Usage{InputTokens: 12_000, CostUSD: 1.25})
				<-ctx.Done()
				return "", ctx.Err()
			},
		}
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { _, _ = runner.Run(ctx) })
		defer running.Wait()
		defer cancel()
		shows := func(path, pattern string) {
			t.Helper()
			require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Regexp(t, pattern, b.read(path)) }, 20*time.Second, 50*time.Millisecond)
		}

		shows("/", `Running 1 task under way \$1\.25 and 12k tokens .* Long job Stop .* Editing main\.go .*#1 attempt 1 .* of 1 h`)
		shows("/tasks/"+task.Key, `Live log of attempt 1 .* <b>compiling</b>`)

		b.do("/pause", "list", s.listID)
		shows("/", `Paused .* paused by .* Resume`)
		assert.Equal(t, "Someone has already paused that list.", b.post("/pause", "list", s.listID, "mark", "2").Message)

		attempt := hidden(t, b.html("/"), "attempt")
		b.do("/stop", "task", task.ID, "attempt", attempt)
		shows("/", `Parked \S+ Long job .* Just finished \S+ Long job stopped .* \$1\.25 spent`)
		b.do("/resume", "list", s.listID)
		assert.Equal(t, http.StatusConflict, b.post("/stop", "task", task.ID, "attempt", attempt).Status)
		shows("/", `Idle`)
	})
}

func TestEveryPageSaysWhatToDoWhenItIsEmpty(t *testing.T) {
	t.Parallel()
	b := boardSite(t).signIn()
	for path, help := range map[string]string{
		"/":           "To start a crew: clickup-cli work run",
		"/board":      "This list has no tasks yet. Add one, or paste a plan.",
		"/board?q=xy": "No task matches.",
		"/graph":      "Give a task a blocker or a subtask",
		"/trash":      "The Trash is empty.",
		"/wiki":       "Agents write them with the tool create_wiki_page",
	} {
		assert.Contains(t, b.read(path), help)
	}
	assert.Equal(t, http.StatusNotFound, b.status("/nowhere"))
}

func TestManyQuestionsAreCountedAndDoNotHideAReview(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	var last taskqueue.Claim
	for range 23 {
		last = s.claimed("Job")
		s.ask(last, "Which way?")
	}
	s.complete(s.claimed("Write the form"), "Done.")
	b := s.signIn()
	assert.Regexp(t, `^\(24\) Now .* Review \S+ Write the form .* 3 more will show`, b.read("/"))
	assert.Equal(t, "Answered "+last.Task.Key+".", b.decide(last.Task, "verdict", "answer", "text", "Left.").Message)
}

package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// completeToReview sends the completed tasks of Jobs to Review.
func (c crew) completeToReview(moreConfig string) {
	if c.onBoard {
		c.run("board", "list", "complete-to", "Jobs", "Review")
	} else {
		moreConfig += "\nlists.Jobs.complete_to = \"review\""
	}
	c.configure(moreConfig)
}

func TestAQuestionWaitsForAPersonsAnswer(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		for _, w := range []workCaller{c.workAgent().work(), c.work()} {
			key := w.add("Paint it", nil)
			w.do("ask_person", args{"task": key, "question": "Which colour?", "options": []string{"Red, or pink", "Blue"}, "claim_id": w.claim().ClaimID})
			assert.Regexp(t, `(?s)@Alex Rivera.*Which colour\?.*Red, or pink.*Blue`, w.get(key).commentText())
			assert.Nil(t, w.claim().Task)
			assert.Equal(t, 1, w.status().Questions)

			need := only(t, decode[[]struct {
				Kind, Key, List, Text string
				Options               []string
			}](t, c.run("work", "inbox", "--output", "json")))
			assert.Equal(t, []any{"question", key, "Jobs", "Which colour?", []string{"Red, or pink", "Blue"}}, []any{need.Kind, need.Key, need.List, need.Text, need.Options})

			w.do("add_comment", args{"task": key, "text": "Blue, I suppose."})
			assert.Nil(t, w.claim().Task, "no tool answers")
			c.run("work", "answer", key, "--text", "Green.")
			assert.Contains(t, c.fails(1, "work", "answer", key, "--text", "No, grey."), "no unanswered question")

			claim := w.claim()
			assert.Equal(t, []struct{ Question, Answer string }{{"Which colour?", "Green."}}, claim.Answers)
			assert.Equal(t, 1, claim.Attempt)
			w.do("complete_task", args{"task": key})
		}
		assert.Contains(t, c.try("work", "inbox").stderr, "Nothing needs a person.")
	})
}

func TestAReviewIsSentBackAndThenApproved(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		c.completeToReview("")
		w := c.work()
		key := w.add("Write it", nil)
		next := w.add("Publish it", args{"blocked_by": []string{key}})
		assert.Contains(t, c.fails(1, "work", "approve", key), "neither in review")
		w.do("complete_task", args{"task": w.claim().Task.Key, "summary": "A first draft."})
		assert.Equal(t, 1, w.status().Reviews)
		need := c.row("work", "inbox", "--list", "Jobs")
		assert.Equal(t, []string{"review", key, "A first draft."}, []string{need["kind"], need["key"], need["text"]})

		c.run("work", "send-back", key, "--text", "Shorter, please.")
		claim := w.claim()
		require.Equal(t, []any{key, 2, "Shorter, please."}, []any{claim.Task.Key, claim.Attempt, claim.SentBack})
		w.do("complete_task", args{"task": key, "summary": "Shortened."})
		assert.Nil(t, w.claim().Task)

		c.run("work", "approve", key)
		assert.EqualValues(t, "done", w.get(key).State)
		assert.Equal(t, next, w.claim().Task.Key)
	})
}

func TestTheInboxListsEveryKindAcrossLists(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		c.completeToReview("queue.max_attempts = 1\nqueue.lease = \"1ms\"")
		w := c.work()
		take := func(title string) string {
			return w.do("claim_next_task", args{"task": w.add(title, nil)}).Task.Key
		}
		take("Overdue")
		w.do("release_task", args{"task": take("Parked")})
		w.do("complete_task", args{"task": take("Reviewed")})
		w.do("ask_person", args{"task": take("Asked"), "question": "Why?"})
		approval := w.add("Elsewhere", args{"list": "Agent queue", "type": "Approval"})

		rows := c.rows("work", "inbox")
		assert.Equal(t, []string{"question", "review", "approval", "parked", "overdue"}, column(rows, "kind"))
		assert.Equal(t, []string{"Asked", "Reviewed", "Elsewhere", "Parked", "Overdue"}, column(rows, "title"))
		assert.Len(t, c.rows("--lists", "Jobs", "work", "inbox"), 4)
		c.run("work", "approve", approval, "--text", "Go.")
		assert.Len(t, c.rows("work", "inbox"), 4)
	})
}

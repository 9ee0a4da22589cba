package taskqueue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// answerPollTime is the least time between two looks, by all processes together, at a question's thread.
const answerPollTime = time.Minute

// errQuestionOpen is an Ask about a task that has an unanswered question.
var errQuestionOpen = errors.New("a question is open")

// question is the ledger's record of a [Question].
type question struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Options []string  `json:"options,omitempty"`
	Asker   Person    `json:"asker"`
	Asked   time.Time `json:"asked,omitzero"`

	Mention   Person    `json:"mention,omitzero"`
	CommentID string    `json:"comment,omitempty"` // empty if the tracker has no threads
	Polled    time.Time `json:"polled,omitzero"`   // when its thread was last read

	Answer     string    `json:"answer,omitempty"`
	AnsweredBy Person    `json:"answered_by,omitzero"`
	Answered   time.Time `json:"answered,omitzero"`
}

func (q question) public() Question {
	return Question{
		ID: q.ID, Text: q.Text, Options: slices.Clone(q.Options), Asker: q.Asker, Asked: q.Asked,
		Answer: q.Answer, AnsweredBy: q.AnsweredBy, Answered: q.Answered,
	}
}

// lastQuestion returns the zero value if there is none. Only the last can be unanswered.
func (e *entry) lastQuestion() question {
	if len(e.Questions) == 0 {
		return question{}
	}
	return e.Questions[len(e.Questions)-1]
}

func (e *entry) hasOpenQuestion() bool { return len(e.Questions) > 0 && e.lastQuestion().Answer == "" }

// noteQuestion adds a question, or replaces the one with its id. It does nothing with nil.
func (e *entry) noteQuestion(changed *question, now time.Time) {
	if changed == nil {
		return
	}
	q := *changed
	q.Asked = cmp.Or(q.Asked, now)
	if q.Answer != "" {
		q.Answered = cmp.Or(q.Answered, now)
	}
	others := slices.DeleteFunc(slices.Clone(e.Questions), func(old question) bool { return old.ID == q.ID })
	e.Questions = append(others, q)
}

// Ask implements [Asker]. If the tracker is a [Threader], a reply to the comment answers the question.
func (q *Queue) Ask(ctx context.Context, req AskRequest) (Question, error) {
	if err := req.Validate(q.policy.Limits); err != nil {
		return Question{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (Question, error) {
		item, err := c.findHeld(ctx, req.Task, req.ClaimID)
		if err != nil {
			return Question{}, err
		}
		// With a claim, either of these means that a person has ended it, which endClaim finds and says.
		if req.ClaimID == "" && item.Type.Approval {
			return Question{}, Invalidf(words.AskOfApproval, item.Key)
		}
		if req.ClaimID == "" && item.State.Category.Finished() {
			return Question{}, Invalidf(words.AskOfFinished, item.Key)
		}
		asked := question{
			ID: strings.ToLower(rand.Text()[:12]), Text: req.Question, Options: slices.Clone(req.Options),
			Asker: c.me.Person, Mention: Person{ID: item.CreatorID},
		}
		if item.Detail != nil {
			asked.Mention.Name = item.Detail.Creator.Name
		}
		_, err = c.endClaim(ctx, item, endRequest{phase: phaseReleasing, claimID: req.ClaimID, text: req.Text(), asks: true, makeJob: func(e *entry) job {
			j := job{Comment: req.Text(), Question: &asked}
			switch e.Phase {
			case phaseHeld:
				j.StateID, j.Unassign = e.PriorStateID, e.AddedAssigneeID
				j.ToWaiting, j.NoBackoff, j.Uncounted = true, true, true
			case phaseParked:
				j.ParkReason = e.Note
			}
			return j
		}})
		if err != nil && !errors.Is(err, errQuestionOpen) {
			return Question{}, err
		}
		e, err := c.loadEntry(ctx, item.ID)
		last := e.lastQuestion()
		if err == nil && last.Text != req.Question {
			return Question{}, Invalidf(words.SecondQuestion, item.Key)
		}
		return last.public(), err
	})
}

// postComment posts a job's comment. A question starts a thread and an answer joins it, if the tracker has threads.
func (c *call) postComment(ctx context.Context, taskID, text string, about *question) (commentID string, _ error) {
	threads, ok := c.tracker.(Threader)
	if !ok || about == nil || about.Answer != "" && about.CommentID == "" {
		return "", c.comment(ctx, taskID, text)
	}
	if err := c.spendRequest(ctx); err != nil {
		return "", err
	}
	if about.Answer == "" {
		return threads.StartThread(ctx, taskID, text, about.Mention)
	}
	err := threads.Reply(ctx, about.CommentID, text)
	if errors.Is(err, ErrNotFound) { // the question's comment was deleted
		err = c.comment(ctx, taskID, text)
	}
	return "", err
}

// lookForAnswer reads the thread of a task's open question, unless some process has within
// the last minute. It returns the task's questions as they then stand.
func (c *call) lookForAnswer(ctx context.Context, e entry, now time.Time) ([]question, error) {
	asked := e.lastQuestion()
	threads, ok := c.tracker.(Threader)
	if !ok || asked.CommentID == "" || e.hasJob() || now.Sub(asked.Polled) < answerPollTime {
		return e.Questions, nil
	}
	// amend changes the question, unless another call has polled or answered it in the meantime.
	amend := func(change func(q *question, now time.Time)) error {
		updated, err := c.updateEntry(ctx, e.Task.ID, func(e *entry, now time.Time) error {
			q := e.lastQuestion()
			if q.ID != asked.ID || q.Answer != "" || !q.Polled.Equal(asked.Polled) || e.hasJob() {
				return errOvertaken
			}
			change(&q, now)
			e.noteQuestion(&q, now)
			return nil
		})
		if err == nil {
			e, asked = updated, updated.lastQuestion()
		}
		return err
	}
	// The request is booked first, so that the wait for it does not eat into the minute.
	if err := c.bookRequests(ctx, 1); err != nil {
		if outOfRation(ctx, err) {
			return e.Questions, nil
		}
		return e.Questions, err
	}
	if err := amend(func(q *question, now time.Time) { q.Polled = now }); err != nil {
		return e.Questions, unlessOvertaken(err)
	}
	c.booked--
	replies, err := threads.Replies(ctx, asked.CommentID)
	if errors.Is(err, ErrNotFound) || outOfRation(ctx, err) {
		return e.Questions, nil
	}
	replies = slices.DeleteFunc(slices.Clone(replies), func(reply Comment) bool {
		return reply.Author.AI || !c.trusts(reply.Author.ID) || strings.TrimSpace(reply.Text) == ""
	})
	if err != nil || len(replies) == 0 {
		return e.Questions, err
	}
	err = amend(func(q *question, _ time.Time) {
		q.AnsweredBy, q.Answered = replies[0].Author, replies[0].Created
		for _, reply := range replies {
			q.Answer = AppendText(q.Answer, strings.TrimSpace(reply.Text))
		}
	})
	return e.Questions, unlessOvertaken(err)
}

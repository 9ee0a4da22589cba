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

func (e *entry) publicQuestions() (questions []Question) {
	for _, asked := range e.Questions {
		questions = append(questions, asked.public())
	}
	return questions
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

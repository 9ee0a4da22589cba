package sqlboard

import (
	"context"
	"encoding/json"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// storedQuestion is an element of the column task_texts.questions, and so of an export.
type storedQuestion struct {
	ID         string       `json:"id"` // of its comment
	Text       string       `json:"text"`
	Options    []string     `json:"options,omitempty"`
	Asker      storedPerson `json:"asker"`
	Asked      time.Time    `json:"asked"`
	Answer     string       `json:"answer,omitempty"`
	AnsweredBy storedPerson `json:"answered_by,omitzero"`
	Answered   time.Time    `json:"answered,omitzero"`
}

type storedPerson struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email,omitempty"`
	AI    bool   `json:"ai,omitempty"`
}

// decodeQuestions reads what only saveQuestions writes.
func decodeQuestions(text string) (questions []taskqueue.Question) {
	var stored []storedQuestion
	if text != "[]" {
		_ = json.Unmarshal([]byte(text), &stored)
	}
	for _, q := range stored {
		questions = append(questions, taskqueue.Question{
			ID: q.ID, Text: q.Text, Options: q.Options, Asker: taskqueue.Person(q.Asker), Asked: q.Asked,
			Answer: q.Answer, AnsweredBy: taskqueue.Person(q.AnsweredBy), Answered: q.Answered,
		})
	}
	return questions
}

func (e *edit) questions(ctx context.Context) ([]taskqueue.Question, error) {
	var text string
	err := e.tx.Row(ctx, `SELECT questions FROM {task_texts} WHERE task_id = $1`, e.row).Scan(&text)
	return decodeQuestions(text), err
}

func (e *edit) saveQuestions(questions []taskqueue.Question) error {
	stored := make([]storedQuestion, len(questions))
	for i, q := range questions {
		stored[i] = storedQuestion{q.ID, q.Text, q.Options, storedPerson(q.Asker), q.Asked, q.Answer, storedPerson(q.AnsweredBy), q.Answered}
	}
	text, err := json.Marshal(stored)
	e.write(`UPDATE {task_texts} SET questions = $2 WHERE task_id = $1`, e.row, string(text))
	e.asked = questions[len(questions)-1].Answer == ""
	return err
}

func (b *board) Ask(ctx context.Context, req taskqueue.AskRequest) (question taskqueue.Question, err error) {
	if err := req.Validate(b.policy.Limits); err != nil {
		return question, err
	}
	_, err = b.finish(ctx, req.Task, req.Text(), func(e *edit, _ string) (err error) {
		question, err = e.ask(ctx, req)
		return err
	})
	if err != nil {
		return taskqueue.Question{}, err
	}
	return question, nil
}

func (e *edit) ask(ctx context.Context, req taskqueue.AskRequest) (none taskqueue.Question, _ error) {
	c, err := e.meant(ctx, req.ClaimID)
	if err != nil {
		return none, err
	}
	earlier, err := e.questions(ctx)
	if err != nil {
		return none, err
	}
	mayRepeat := e.asked || c.outcome == asked
	switch {
	case mayRepeat && earlier[len(earlier)-1].Text == req.Question:
		return earlier[len(earlier)-1], nil
	case e.asked:
		return none, taskqueue.Invalidf(words.SecondQuestion, e.Key)
	case c.outcome != lasting:
		return none, e.ended(c)
	case e.Type.Approval:
		return none, taskqueue.Invalidf(words.AskOfApproval, e.Key)
	case e.State.Category.Finished():
		return none, taskqueue.Invalidf(words.AskOfFinished, e.Key)
	}
	if c.id != "" {
		if err := e.giveBack(ctx, asked); err != nil {
			return none, err
		}
		e.attempts--
	}
	creator, err := creatorName(ctx, e.tx, e.row)
	if err != nil {
		return none, err
	}
	e.record(Asked, "")
	comment, err := e.comment(ctx, "@"+creator+" "+req.Text())
	if err != nil {
		return none, err
	}
	question := taskqueue.Question{ID: comment.ID, Text: req.Question, Options: req.Options, Asker: comment.Author, Asked: comment.Created}
	return question, e.saveQuestions(append(earlier, question))
}

// answer answers the task's open question.
func (e *edit) answer(ctx context.Context, text string) error {
	questions, err := e.questions(ctx)
	if err != nil {
		return err
	}
	e.record(Answered, "")
	comment, err := e.comment(ctx, text)
	if err != nil {
		return err
	}
	open := &questions[len(questions)-1]
	open.Answer, open.AnsweredBy, open.Answered = text, comment.Author, comment.Created
	return e.saveQuestions(questions)
}

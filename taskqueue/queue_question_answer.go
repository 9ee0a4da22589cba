package taskqueue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

// answerPollTime is the least time between two looks, by all processes together, at a question's thread.
const answerPollTime = time.Minute

// lookForAnswer reads the thread of a task's open question, unless some process has within
// the last minute. It returns the task's questions as they then stand.
func (c *call) lookForAnswer(ctx context.Context, e entry, now time.Time) ([]question, error) {
	asked := e.lastQuestion()
	threads, ok := c.tracker.(Threader)
	if !ok || asked.CommentID == "" || e.hasJob() || now.Sub(asked.Polled) < answerPollTime {
		return e.Questions, nil
	}
	// amend changes the question, in the ledger and in e and asked, unless another call has polled or answered it in the meantime.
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
	err := amend(func(q *question, now time.Time) { q.Polled = now })
	if err != nil {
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

package taskqueue

import (
	"context"
	"errors"
	"strings"
	"time"
)

// postJobComment posts the job's comment, unless an earlier runner is seen to have.
func (c *call) postJobComment(ctx context.Context, e entry, fresh bool) (entry, error) {
	j := e.Job
	if j.Commented || strings.TrimSpace(j.Comment) == "" {
		return e, nil
	}
	var commentID string
	var posted bool
	if !fresh {
		recent, _, err := c.comments(ctx, e.Task.ID)
		if err != nil {
			return e, err
		}
		commentID, posted = findMarker(recent, j.Marker)
	}
	if !posted {
		var err error
		commentID, err = c.postComment(ctx, e.Task.ID, AppendText(j.Comment, j.Marker), j.Question)
		if err != nil {
			return e, err
		}
	}
	if !j.asks() {
		return e, nil
	}
	asked := *j.Question
	asked.CommentID = commentID
	updated, err := c.updateJob(ctx, e, func(e *entry, _ time.Time) { e.Job.Question, e.Job.Commented = &asked, true })
	if err != nil {
		return e, err
	}
	return updated, nil
}

// findMarker returns the comment that has a job's marker, in its own text or in a reply.
func findMarker(comments []Comment, marker string) (commentID string, found bool) {
	for _, comment := range comments {
		if _, inReply := findMarker(comment.Replies, marker); inReply || strings.Contains(comment.Text, marker) {
			return comment.ID, true
		}
	}
	return "", false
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

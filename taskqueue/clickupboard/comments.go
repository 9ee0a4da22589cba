package clickupboard

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// recentComments is less than ClickUp's page, so that one request also shows whether there are more.
const recentComments = 20

// AddComment implements [taskqueue.Tasks]. The text is markdown, and may mention people as @Name.
func (b *Board) AddComment(ctx context.Context, task, text string) (taskqueue.Comment, error) {
	if err := b.config.Policy.Limits.ValidateComment(text); err != nil {
		return taskqueue.Comment{}, err
	}
	me, err := b.Me(ctx)
	if err != nil {
		return taskqueue.Comment{}, err
	}
	_, f, err := b.find(ctx, task)
	if err != nil {
		return taskqueue.Comment{}, err
	}
	posted, err := b.post(ctx, f.ID, text)
	if err != nil {
		return taskqueue.Comment{}, err
	}
	return taskqueue.Comment{ID: posted.ID, Author: me.Person, Text: text, Created: posted.Date.Time}, nil
}

func (b *Board) post(ctx context.Context, taskID, text string) (posted clickup.Comment, err error) {
	var comment clickup.CommentCreate
	comment.Text, comment.Runs, err = richtext.Body(ctx, text, richtext.Options{Markdown: true, Members: b.resolver.Members})
	if err == nil {
		posted, err = b.client.Comments.Create(ctx, clickup.TaskID(taskID), comment)
	}
	return posted, translate(err)
}

// comments costs one request, and one more for each comment that has replies.
func (r *reader) comments(ctx context.Context, taskID string) (recent []taskqueue.Comment, older bool, _ error) {
	page, err := r.client.Comments.List(clickup.TaskID(taskID)).Page(ctx)
	if err != nil {
		return nil, false, readError(err, "task", taskID)
	}
	for _, top := range slices.Backward(page.Items[:min(len(page.Items), recentComments)]) {
		comment := r.comment(top)
		if top.ReplyCount > 0 {
			replies, err := r.client.Comments.Replies(ctx, top.ID)
			if err != nil && !unseen(err) {
				return nil, false, translate(err)
			}
			comment.Replies = each(replies, r.comment)
			slices.SortStableFunc(comment.Replies, func(a, b taskqueue.Comment) int { return a.Created.Compare(b.Created) })
		}
		recent = append(recent, comment)
	}
	return recent, len(page.Items) > recentComments, nil
}

func (r *reader) comment(c clickup.Comment) taskqueue.Comment {
	return taskqueue.Comment{ID: c.ID, Author: r.person(c.User), Text: richtext.Read(c), Created: c.Date.Time}
}

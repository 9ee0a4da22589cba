package clickupboard

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
	"github.com/clickcrew/clickcrew/internal/each"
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
	_ = b.record(ctx, taskqueue.OwnWrite{Item: f.Item}) // only so that a console shows the comment soon
	return taskqueue.Comment{ID: posted.ID, Author: me.Person, Text: text, Created: posted.Date.Time}, nil
}

func (b *Board) compose(ctx context.Context, text string) (comment clickup.CommentCreate, err error) {
	comment.Text, comment.Runs, err = richtext.Body(ctx, text, richtext.Options{Markdown: true, Members: b.resolver.Members})
	return comment, err
}

func (b *Board) post(ctx context.Context, taskID, text string) (posted clickup.Comment, _ error) {
	comment, err := b.compose(ctx, text)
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
			comment.Replies, err = r.replies(ctx, top.ID)
			if err != nil && !errors.Is(err, taskqueue.ErrNotFound) {
				return nil, false, err
			}
		}
		recent = append(recent, comment)
	}
	return recent, len(page.Items) > recentComments, nil
}

func (r *reader) comment(c clickup.Comment) taskqueue.Comment {
	for i, run := range c.Runs { // a mention may come back as it was sent, with only the id
		at := slices.IndexFunc(r.workspace.Members, func(m clickup.Member) bool { return m.User.ID == run.User.ID })
		if run.Type == clickup.RunMention && run.User.Username == "" && at >= 0 {
			c.Runs[i].User.Username = r.workspace.Members[at].User.Username
		}
	}
	return taskqueue.Comment{ID: c.ID, Author: r.person(c.User), Text: richtext.Read(c), Created: c.Date.Time}
}

// replies returns a comment's thread, oldest first.
func (r *reader) replies(ctx context.Context, commentID string) ([]taskqueue.Comment, error) {
	thread, err := r.client.Comments.Replies(ctx, commentID)
	if err != nil {
		return nil, readError(err, "comment", commentID)
	}
	replies := each.Of(thread, r.comment)
	slices.SortStableFunc(replies, func(a, b taskqueue.Comment) int { return a.Created.Compare(b.Created) })
	return replies, nil
}

func (t tracker) StartThread(ctx context.Context, taskID, text string, mention taskqueue.Person) (string, error) {
	// A task that an automation or a form created has no person to mention.
	if id, _ := strconv.ParseInt(mention.ID, 10, 64); id > 0 {
		text = taskqueue.AppendText("<@"+mention.ID+">", text)
	}
	comment, err := t.board.compose(ctx, text)
	if err != nil {
		return "", translate(err)
	}
	// An agent often has its person's own token, and ClickUp would not tell people of their own comments.
	comment.NotifyAll = true
	posted, err := t.board.client.Comments.Create(ctx, clickup.TaskID(taskID), comment)
	return posted.ID, translate(err)
}

func (t tracker) Reply(ctx context.Context, commentID, text string) error {
	reply, err := t.board.compose(ctx, text)
	if err == nil {
		_, err = t.board.client.Comments.Reply(ctx, commentID, reply)
	}
	return translate(err)
}

func (t tracker) Replies(ctx context.Context, commentID string) ([]taskqueue.Comment, error) {
	r, err := t.board.reader(ctx)
	if err != nil {
		return nil, err
	}
	replies, err := r.replies(ctx, commentID)
	for i, reply := range replies {
		// ClickUp's own bots, which post for automations, have negative ids.
		replies[i].Author.AI = reply.Author.AI || strings.HasPrefix(reply.Author.ID, "-")
	}
	return replies, err
}

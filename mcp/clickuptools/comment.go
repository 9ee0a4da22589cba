package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

func commentTools() group {
	return group{commentList, commentCreate, commentUpdate, commentDelete, commentReplies, commentReply}
}

const commentColumns = "id,user,date,comment_text"

// commentSubject is what comments are on.
type commentSubject struct {
	Task task   `json:"task_id" required:"" xor:"subject" fallback:"task"`
	List list   `json:"list_id" required:"" xor:"subject" help:"Or a list"`
	View string `json:"view_id" required:"" xor:"subject" help:"Or a chat view's id"`
}

type commentListArgs struct {
	commentSubject
	Replies bool `json:"include_replies" cli:"replies" help:"Add each comment's replies"`
	tool.StartIDPaging
}

var commentList = def[commentListArgs]{
	Name: "clickup_comment_list", Group: "comment", Class: tool.Read,
	Description: "List the comments on a task, list or chat view, newest first, 25 a page.",
	Columns:     commentColumns + ",reply_count?,assignee?,resolved?,replies?",
	Run: func(ctx context.Context, c *call, a commentListArgs) (tool.Result, error) {
		comments := c.Comments.ListOnView(a.View)
		if a.Task.given() {
			comments = c.Comments.List(a.Task.Ref)
		} else if a.List.given() {
			comments = c.Comments.ListOnList(a.List.ID)
		}
		if a.Replies {
			return c.threads(ctx, comments, a.Walk()), nil
		}
		hidden := 0
		result := tool.Paged(ctx, comments, a.Walk(), func(comment clickup.Comment) compact.Row {
			hidden += comment.ReplyCount
			return commentRow(comment)
		})
		result.Footnotes = func([]string) []string {
			return []string{leftOutNote(when(hidden > 0, unless(ctx, "the replies", "include_replies")))}
		}
		return result, nil
	},
}

func commentRow(comment clickup.Comment) compact.Row {
	cells := []compact.Cell{{Key: "comment_text", Text: richtext.Read(comment)}}
	if comment.ReplyCount == 0 {
		cells = append(cells, compact.Cell{Key: "reply_count"})
	}
	if group := comment.GroupAssignee; comment.Assignee.ID == 0 && group.ID != "" {
		cells = append(cells, compact.Cell{Key: "assignee", Text: cmp.Or(group.Name, group.ID)})
	}
	return compact.Row{JSON: comment.JSON(), Computed: cells}
}

// commentLine is a comment within the cell of another row.
func (c *call) commentLine(ctx context.Context, comment clickup.Comment) string {
	return fmt.Sprintf("%s, %s (%s): %s", comment.User.DisplayName(), c.clockTime(ctx, comment.Date.Time), comment.ID, richtext.Read(comment))
}

// threads lists comments with their replies, which cost a request for each comment that has any.
func (c *call) threads(ctx context.Context, comments pagination.Pager[clickup.Comment], walk tool.Walk) tool.Result {
	var failure error
	result := tool.Paged(ctx, comments, walk, func(comment clickup.Comment) (row compact.Row) {
		row, failure = c.threadRow(ctx, comment)
		return row
	})
	rows := result.Rows
	result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) {
		return rows(func(row compact.Row) error {
			if failure != nil {
				return failure
			}
			return emit(row)
		})
	}
	return result
}

func (c *call) threadRow(ctx context.Context, comment clickup.Comment) (compact.Row, error) {
	row := commentRow(comment)
	replies, err := c.replies(ctx, comment)
	if len(replies) > 0 {
		lines := each.Of(replies, func(reply clickup.Comment) string { return c.commentLine(ctx, reply) })
		row.Computed = append(row.Computed, linesCell("replies", lines))
		row.JSON = withKey(row.JSON, "replies", each.Of(replies, clickup.Comment.JSON))
	}
	return row, err
}

// replies returns a comment's replies, oldest first.
func (c *call) replies(ctx context.Context, comment clickup.Comment) ([]clickup.Comment, error) {
	if comment.ReplyCount == 0 {
		return nil, nil
	}
	replies, err := c.Comments.Replies(ctx, comment.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the replies to comment %s: %w", comment.ID, err)
	}
	slices.Reverse(replies) // ClickUp gives the newest first, which settles those of one instant
	slices.SortStableFunc(replies, func(a, b clickup.Comment) int { return a.Date.Compare(b.Date.Time) })
	return replies, nil
}

type onComment struct {
	ID string `json:"comment_id" required:"" cli:"<ID>" help:"Comment id"`
}

type commentRepliesArgs struct {
	onComment
	tool.StartIDPaging
}

var commentReplies = def[commentRepliesArgs]{
	Name: "clickup_comment_replies", Group: "comment", Class: tool.Read,
	Description: "List the replies in a comment's thread.",
	Columns:     commentColumns,
	Run: func(ctx context.Context, c *call, a commentRepliesArgs) (tool.Result, error) {
		id, date := func(r clickup.Comment) string { return r.ID }, func(r clickup.Comment) int64 { return r.Date.UnixMilli() }
		// ClickUp gives all replies at once and ignores a start, so they are one page that we cut ourselves.
		replies := pagination.ByStartID(id, date, math.MaxInt, func(ctx context.Context, _ int64, startID string) ([]clickup.Comment, error) {
			all, err := c.Comments.Replies(ctx, a.ID)
			last := slices.IndexFunc(all, func(r clickup.Comment) bool { return r.ID == startID })
			if err == nil && startID != "" && last < 0 {
				err = fmt.Errorf("%w: start_id %s is not a reply to this comment: leave out start and start_id to read them all", clickup.ErrInvalid, startID)
			}
			return all[last+1:], err
		})
		return tool.Paged(ctx, replies, a.Walk(), commentRow), nil
	},
}

// commentText is what a comment says.
type commentText struct {
	Text     string `json:"text" change:"true" required:"" file:"" help:"@Name mentions a person"`
	Markdown bool   `json:"markdown" help:"Render as markdown"`
	Preview  string `json:"link_preview" enum:"inline,card" help:"Preview bare URLs"`
	Assignee person `json:"assignee" help:"Person to assign"`
}

func (t commentText) request(ctx context.Context, c *call) (clickup.CommentCreate, error) {
	text, runs, err := richtext.Body(ctx, t.Text, richtext.Options{Markdown: t.Markdown, Preview: richtext.Preview(t.Preview), Members: c.names.Members})
	return clickup.CommentCreate{Text: text, Runs: runs, Assignee: t.Assignee.ID}, err
}

// posted confirms a new comment. ClickUp's reply has only its id and date, so a shell's row takes the rest from the call.
func (t commentText) posted(ctx context.Context, c *call, message string, made clickup.Comment) tool.Result {
	result := tool.Messagef("%s", message).With("id", made.ID)
	result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) {
		me, _ := c.names.Me(ctx) // the comment is posted, so a failure here must not say otherwise
		return pagination.Summary{}, emit(compact.Row{JSON: made.JSON(), Computed: []compact.Cell{
			{Key: "user", Text: me.Username}, {Key: "comment_text", Text: t.Text},
		}})
	}
	return result
}

type commentCreateArgs struct {
	commentSubject
	commentText
	NotifyAll bool `json:"notify_all" help:"Notify the author too"`
}

var commentCreate = def[commentCreateArgs]{
	Name: "clickup_comment_create", Group: "comment", Class: tool.Write,
	Description:    "Post a comment on a task, list or chat view.",
	CommandColumns: commentColumns,
	Run: func(ctx context.Context, c *call, a commentCreateArgs) (tool.Result, error) {
		var made clickup.Comment
		comment, err := a.request(ctx, c)
		comment.NotifyAll = a.NotifyAll
		switch {
		case err != nil:
		case a.Task.given():
			made, err = c.Comments.Create(ctx, a.Task.Ref, comment)
		case a.List.given():
			made, err = c.Comments.CreateOnList(ctx, a.List.ID, comment)
		default:
			made, err = c.Comments.CreateOnView(ctx, a.View, comment)
		}
		return a.posted(ctx, c, "Comment created", made), err
	},
}

type commentReplyArgs struct {
	onComment
	commentText
}

var commentReply = def[commentReplyArgs]{
	Name: "clickup_comment_reply", Group: "comment", Class: tool.Write,
	Description:    "Reply in a comment's thread.",
	CommandColumns: commentColumns,
	Run: func(ctx context.Context, c *call, a commentReplyArgs) (tool.Result, error) {
		reply, err := a.request(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		made, err := c.Comments.Reply(ctx, a.ID, reply)
		return a.posted(ctx, c, "Reply posted", made), err
	},
}

type commentUpdateArgs struct {
	onComment
	commentText
	Resolved *bool `json:"resolved" clear:"false" help:"true resolves it, false reopens it"`
}

var commentUpdate = def[commentUpdateArgs]{
	Name: "clickup_comment_update", Group: "comment", Class: tool.Write,
	Description:    "Edit, assign, resolve or reopen a comment. The text replaces all of it.",
	CommandColumns: commentColumns,
	Run: func(ctx context.Context, c *call, a commentUpdateArgs) (tool.Result, error) {
		body, err := a.request(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		update := clickup.CommentUpdate{Text: body.Text, Runs: body.Runs, Resolved: clickup.SetIf(a.Resolved)}
		if a.Assignee.given() {
			update.Assignee = clickup.Set(a.Assignee.ID)
		}
		// ClickUp's reply is empty, and a comment cannot be read by its id.
		result, err := tool.RowsOf(map[string]string{"id": a.ID, "comment_text": a.Text})
		result.Message = fmt.Sprintf("Comment %s updated", a.ID)
		return result, cmp.Or(c.Comments.Update(ctx, a.ID, update), err)
	},
}

var commentDelete = def[onComment]{
	Name: "clickup_comment_delete", Group: "comment", Class: tool.Destructive,
	Description: "Delete a comment or reply.",
	Run: func(ctx context.Context, c *call, a onComment) (tool.Result, error) {
		return done(c.Comments.Delete(ctx, a.ID), "Comment %s deleted", a.ID)
	},
}

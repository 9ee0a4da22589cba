package clickup

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/paragraph"
	"github.com/clickcrew/clickcrew/pagination"
)

// CommentService reads and writes the comments of tasks, lists and chat views.
type CommentService struct{ c *Client }

// Comment is a comment or a reply. One that was just created has only its ID and Date.
type Comment struct {
	Raw
	ID            string       `json:"id"`
	Text          string       `json:"comment_text"`
	Runs          []CommentRun `json:"comment"`
	User          User         `json:"user"`
	Date          Time         `json:"date"`
	Resolved      bool         `json:"resolved"`
	Assignee      User         `json:"assignee"`
	GroupAssignee Group        `json:"group_assignee"`
	AssignedBy    User         `json:"assigned_by"`
	ReplyCount    int          `json:"reply_count"`
}

// List lists the comments of a task, newest first and 25 to a page, without their replies.
//
// ClickUp operation: GetTaskComments.
func (s CommentService) List(task TaskRef) pagination.Pager[Comment] {
	return commentPages(s.c.get("/v2/task/{task_id}/comment", task))
}

// ListOnList is [CommentService.List] for a list.
//
// ClickUp operation: GetListComments.
func (s CommentService) ListOnList(listID string) pagination.Pager[Comment] {
	return commentPages(s.c.get("/v2/list/{list_id}/comment", listID))
}

// ListOnView is [CommentService.List] for a chat view.
//
// ClickUp operation: GetChatViewComments.
func (s CommentService) ListOnView(viewID string) pagination.Pager[Comment] {
	return commentPages(s.c.get("/v2/view/{view_id}/comment", viewID))
}

func commentPages(r request) pagination.Pager[Comment] {
	const fullPage = 25
	id, date := func(c Comment) string { return c.ID }, func(c Comment) int64 { return c.Date.UnixMilli() }
	return pagination.ByStartID(id, date, fullPage, func(ctx context.Context, start int64, startID string) ([]Comment, error) {
		page := r.under("comments")
		switch {
		case (start == 0) != (startID == ""):
			return nil, invalidf("start and start_id go together: give the date and the id of the last comment seen")
		case start != 0:
			page = page.param("start", strconv.FormatInt(start, 10)).param("start_id", startID)
		}
		return fetch[[]Comment](ctx, page)
	})
}

// Replies returns all the replies to a comment. ClickUp does not page them.
//
// ClickUp operation: GetThreadedComments.
func (s CommentService) Replies(ctx context.Context, commentID string) ([]Comment, error) {
	return fetch[[]Comment](ctx, s.c.get("/v2/comment/{comment_id}/reply", commentID).under("comments"))
}

// CommentCreate is a comment to post. It has either Text or Runs.
type CommentCreate struct {
	Text          string       `json:"comment_text,omitzero"` // shown as it is: markdown and @names do nothing
	Runs          []CommentRun `json:"comment,omitempty"`
	Assignee      int64        `json:"assignee,omitzero"`       // not on a view
	GroupAssignee string       `json:"group_assignee,omitzero"` // not on a list or a view
	NotifyAll     bool         `json:"notify_all"`              // the author too
}

func (c CommentCreate) post(ctx context.Context, r request) (Comment, error) {
	return fetch[Comment](ctx, r.fail(checkCommentBody(c.Text, c.Runs)).body(c))
}

func checkCommentBody(text string, runs []CommentRun) error {
	switch {
	case text != "" && len(runs) > 0:
		return invalidf("give a comment as text or as runs: ClickUp would show both")
	case strings.TrimSpace(text) == "" && len(runs) == 0:
		return invalidf("a comment needs its text")
	}
	return nil
}

// Create posts a comment on a task.
//
// ClickUp operation: CreateTaskComment.
func (s CommentService) Create(ctx context.Context, task TaskRef, comment CommentCreate) (Comment, error) {
	return comment.post(ctx, s.c.post("/v2/task/{task_id}/comment", task))
}

// CreateOnList posts a comment on a list.
//
// ClickUp operation: CreateListComment.
func (s CommentService) CreateOnList(ctx context.Context, listID string, comment CommentCreate) (Comment, error) {
	if comment.GroupAssignee != "" {
		return Comment{}, invalidf("a comment on a list cannot be assigned to a group")
	}
	return comment.post(ctx, s.c.post("/v2/list/{list_id}/comment", listID))
}

// CreateOnView posts a comment in a chat view.
//
// ClickUp operation: CreateChatViewComment.
func (s CommentService) CreateOnView(ctx context.Context, viewID string, comment CommentCreate) (Comment, error) {
	if comment.Assignee != 0 || comment.GroupAssignee != "" {
		return Comment{}, invalidf("a comment in a chat view cannot be assigned")
	}
	return comment.post(ctx, s.c.post("/v2/view/{view_id}/comment", viewID))
}

// Reply posts a reply to a comment.
//
// ClickUp operation: CreateThreadedComment.
func (s CommentService) Reply(ctx context.Context, commentID string, reply CommentCreate) (Comment, error) {
	made, err := reply.post(ctx, s.c.post("/v2/comment/{comment_id}/reply", commentID))
	if !errors.Is(err, errNoProof) {
		return made, err
	}
	// ClickUp documents {} as this operation's reply, so the thread must show whether it arrived.
	text := reply.Text + strings.Join(each.Of(reply.Runs, func(run CommentRun) string { return run.Text }), "")
	replies, _ := s.Replies(ctx, commentID) // without them the outcome stays unknown
	if len(replies) > 0 {
		newest := slices.MaxFunc(replies, func(a, b Comment) int { return a.Date.Compare(b.Date.Time) })
		if paragraph.Arrived("", text, newest.Text) {
			return newest, nil
		}
	}
	return made, err
}

// CommentUpdate is a change to a comment. ClickUp always wants Text or Runs, which replace the whole body.
type CommentUpdate struct {
	Text          string           `json:"comment_text,omitzero"`
	Runs          []CommentRun     `json:"comment,omitempty"`
	Assignee      Optional[int64]  `json:"assignee,omitzero"`
	GroupAssignee Optional[string] `json:"group_assignee,omitzero"`
	Resolved      Optional[bool]   `json:"resolved,omitzero"`
}

// Update changes a comment of the caller's own.
//
// ClickUp operation: UpdateComment.
func (s CommentService) Update(ctx context.Context, commentID string, update CommentUpdate) error {
	return s.c.put("/v2/comment/{comment_id}", commentID).changes(update).fail(checkCommentBody(update.Text, update.Runs)).do(ctx)
}

// Delete deletes a comment.
//
// ClickUp operation: DeleteComment.
func (s CommentService) Delete(ctx context.Context, commentID string) error {
	return s.c.delete("/v2/comment/{comment_id}", commentID).do(ctx)
}

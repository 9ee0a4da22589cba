package mirror

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/internal/words"
	"github.com/clickcrew/clickcrew/pagination"
)

// commentState says how well a task's comments are known. They are read in this order.
type commentState int

const (
	commentsUnread commentState = iota // not since the task was last updated
	commentsDue                        // read, but due to be read again
	commentsRead                       // an edit, a reply or a deletion could change them unseen
	commentsNone                       // a first one would move date_updated, so there is no need to look
)

// readAllComments reads the comments that are unread or due, those of the most recently updated tasks first.
func (s *syncer) readAllComments(ctx context.Context) error {
	var left int
	if err := s.file.reader.QueryRowContext(ctx, `SELECT count(*) FROM tasks WHERE comments <= ?`, commentsDue).Scan(&left); err != nil {
		return err
	}
	for began, polled := false, s.now(); ; began = true {
		st, err := loadState(ctx, s.file.reader)
		if err != nil || !st.Comments {
			return err
		}
		ids, err := column[string](ctx, s.file.reader, `SELECT id FROM tasks WHERE comments <= ? ORDER BY comments, updated DESC LIMIT 64`, commentsDue)
		if err != nil || len(ids) == 0 {
			return err
		}
		if !began {
			s.progress.begin(StageComments, 0, left)
		}
		err = inParallel(ids, func(id string) error {
			defer s.progress.advance(1)
			return s.readComments(ctx, id)
		})
		// This can take hours, and new changes matter more than old comments.
		if err == nil && s.now().Sub(polled) >= DefaultInterval {
			polled, err = s.now(), s.catchUp(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// readComments replaces all the comments of a task, replies too.
func (s *syncer) readComments(ctx context.Context, taskID string) error {
	versions, err := column[int64](ctx, s.file.reader, `SELECT updated FROM tasks WHERE id = ?`, taskID)
	if err != nil || len(versions) == 0 {
		return err
	}
	updated, began := versions[0], s.now()
	comments, err := s.fetchComments(ctx, taskID)
	if err != nil && !denied(err) {
		return err
	}
	known := commentsRead
	if len(comments) == 0 && began.UnixMilli()-updated > overlap.Milliseconds() { // sooner, the listing may lag
		known = commentsNone
	}
	return s.save(ctx, func(c *change) {
		// If the task was updated meanwhile, its comments stay unread.
		if !c.Comments || c.exec(`UPDATE tasks SET comments = iif(updated = ?, ?, comments) WHERE id = ?`, updated, known, taskID) == 0 {
			return
		}
		c.dropEntries(taskID, search.Comment)
		for _, comment := range comments {
			c.putEntry(entry{kind: search.Comment, owner: taskID, id: comment.ID, updated: comment.Date, Text: words.Text{Body: textOf(comment)}})
		}
	})
}

func (s *syncer) fetchComments(ctx context.Context, taskID string) (comments []clickup.Comment, _ error) {
	for page := (pagination.Page[clickup.Comment]{More: true}); page.More; {
		pager := s.client.Comments.List(clickup.TaskID(taskID)).From(page.Next)
		var err error
		if page, err = paced(ctx, s.pace, func() (pagination.Page[clickup.Comment], error) { return pager.Page(ctx) }); err != nil {
			return nil, err
		}
		comments = append(comments, page.Items...)
	}
	for _, comment := range slices.Clone(comments) {
		if comment.ReplyCount == 0 {
			continue
		}
		replies, err := paced(ctx, s.pace, func() ([]clickup.Comment, error) { return s.client.Comments.Replies(ctx, comment.ID) })
		if err != nil && !denied(err) {
			return nil, err
		}
		comments = append(comments, replies...)
	}
	return comments, nil
}

// textOf prefers the plain text, which has no marks of formatting, unless that lacks a table or something else that is embedded.
func textOf(comment clickup.Comment) string {
	if slices.ContainsFunc(comment.Runs, func(run clickup.CommentRun) bool { return run.Text == "" }) {
		return cmp.Or(strings.TrimSpace(richtext.Markdown(comment.Runs)), comment.Text)
	}
	return comment.Text
}

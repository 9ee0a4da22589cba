package mirror

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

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
// It passes over a few tasks whose comments ClickUp fails to give, and then returns that failure.
func (s *syncer) readAllComments(ctx context.Context) error {
	var (
		mu      sync.Mutex
		failed  = []string{}
		failure error
	)
	read := func(id string) error {
		defer s.progress.advance(1)
		err := s.readComments(ctx, id)
		mu.Lock()
		defer mu.Unlock()
		if itemFault(err) && len(failed) < atOnce {
			failed, failure = append(failed, id), err
			return nil
		}
		return err
	}
	for first, polled := true, s.now(); ; first = false {
		ids, left, err := s.nextComments(ctx, failed)
		if err != nil || len(ids) == 0 {
			return cmp.Or(err, failure)
		}
		if first {
			s.progress.begin(StageComments, 0, left)
		}
		if err := inParallel(ids, read); err != nil {
			return err
		}
		if s.now().Sub(polled) >= DefaultInterval { // this can take hours, and new changes matter more than old comments
			polled = s.now()
			if err := s.catchUp(ctx); err != nil {
				return err
			}
		}
	}
}

// nextComments returns the next tasks whose comments are wanted, and how many there are in all.
func (s *syncer) nextComments(ctx context.Context, except []string) (ids []string, left int, _ error) {
	st, err := loadState(ctx, s.file.reader)
	if err != nil || !st.Comments {
		return nil, 0, err
	}
	if err := s.file.reader.QueryRowContext(ctx, `SELECT count(*) FROM tasks WHERE comments <= ?`, commentsDue).Scan(&left); err != nil {
		return nil, 0, err
	}
	ids, err = column[string](ctx, s.file.reader, `SELECT id FROM tasks WHERE comments <= ? AND id NOT`+among+` ORDER BY comments, updated DESC LIMIT 64`,
		commentsDue, toJSON(except))
	return ids, left, err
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

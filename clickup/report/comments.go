package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/pagination"
)

// CommentSource is where comments are read from. A client's Comments is one.
type CommentSource interface {
	// List gives a task's comments newest first, without their replies.
	List(task clickup.TaskRef) pagination.Pager[clickup.Comment]
	Replies(ctx context.Context, commentID string) ([]clickup.Comment, error)
}

// commentRead is one request for comments: a page of a task's, or the replies to one of them.
type commentRead struct {
	change *Change
	at     pagination.Position
	thread string

	answered bool
	got      pagination.Page[clickup.Comment]
}

// readComments spends its requests in rounds: first a page for each task, then what those pages lead to.
func (r *ChangeReport) readComments(ctx context.Context, opts ChangeOptions) error {
	round := make([]*commentRead, len(r.Changes))
	for i := range r.Changes {
		round[i] = &commentRead{change: &r.Changes[i]}
	}
	// A comment moves date_updated, so a task that is as it was created is the least likely to have one.
	untouched := func(read *commentRead) int {
		return oneIf(read.change.Task.DateUpdated.Equal(read.change.Task.DateCreated.Time))
	}
	slices.SortStableFunc(round, func(a, b *commentRead) int { return untouched(a) - untouched(b) })

	for left := max(cmp.Or(opts.MaxCommentRequests, DefaultMaxCommentRequests), 0); len(round) > 0; {
		afforded := round[:min(len(round), left)]
		left -= len(afforded)
		if err := send(ctx, opts.Comments, afforded); ranOut(err) {
			left = 0
		} else if err != nil {
			return err
		}
		var next []*commentRead
		for _, read := range round {
			r.UnreadThreads += oneIf(read.thread != "" && !read.answered)
			if read.answered {
				next = append(next, read.keepNew(opts.Since)...)
			}
		}
		round = next
	}
	for _, change := range r.Changes {
		slices.Reverse(change.Comments) // they came newest first, which settles those of one instant
		slices.SortStableFunc(change.Comments, func(a, b clickup.Comment) int { return a.Date.Compare(b.Date.Time) })
	}
	return nil
}

// keepNew adds the new comments of a reply to their change, and returns the requests that must follow.
func (read *commentRead) keepNew(since time.Time) (next []*commentRead) {
	reachedOld := false
	for _, comment := range read.got.Items {
		if comment.Date.Before(since) {
			reachedOld = true
		} else {
			read.change.Comments = append(read.change.Comments, comment)
		}
		if comment.ReplyCount > 0 && read.thread == "" { // an old comment can have a new reply
			next = append(next, &commentRead{change: read.change, thread: comment.ID})
		}
	}
	if read.got.More && !reachedOld {
		return slices.Insert(next, 0, &commentRead{change: read.change, at: read.got.Next})
	}
	if read.thread == "" {
		read.change.CommentsRead = true
	}
	return next
}

func send(ctx context.Context, source CommentSource, reads []*commentRead) error {
	const atOnce = 4
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, read := range reads {
		group.Go(func() (err error) {
			if read.thread != "" {
				read.got.Items, err = source.Replies(ctx, read.thread)
			} else {
				read.got, err = source.List(read.change.Task.Ref()).From(read.at).Page(ctx)
			}
			read.answered = err == nil
			if err == nil || errors.Is(err, clickup.ErrNotFound) || errors.Is(err, clickup.ErrForbidden) {
				return nil
			}
			return fmt.Errorf("reading the comments of task %s: %w", read.change.Task.ID, err)
		})
	}
	return group.Wait()
}

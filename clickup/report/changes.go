package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
)

// DefaultMaxCommentRequests is under a third of the smallest rate limit.
const DefaultMaxCommentRequests = 30

// ChangeOptions say which changes to report.
type ChangeOptions struct {
	Since    time.Time // required, and inclusive
	MaxPages int       // of 100 tasks; pagination.DefaultMaxPages if zero
	// Comments is where new comments are read from, such as a client's Comments. If it is nil, none are.
	Comments CommentSource
	// MaxCommentRequests bounds what comments cost: a request for each task, the latest
	// first, and then one for each thread. It is DefaultMaxCommentRequests if zero.
	MaxCommentRequests int
}

// Change is what has happened to one task. If it was neither created nor finished, it was updated in some other way.
type Change struct {
	Task     clickup.Task
	Created  bool
	Finished bool
	// Comments are the new comments and replies, oldest first.
	Comments []clickup.Comment
	// CommentsRead is false if the task may have new comments that Comments lacks, replies aside.
	CommentsRead bool
	// Fields is set only by a source that is a [History], since ClickUp's API does not say what changed.
	Fields []FieldChange
}

// FieldChange is a field of a task that has a new value, in words.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// History is a [tasksearch.Source] that remembers what tasks were like before.
type History interface {
	// TaskBefore returns the task as it was last seen before a moment, or false if it has no such version but the present one.
	TaskBefore(ctx context.Context, taskID string, moment time.Time) (clickup.Task, bool, error)
}

// ChangeReport is the answer of [Changes]. ClickUp's listings never show that a task was deleted.
type ChangeReport struct {
	// Changes has the latest first.
	Changes []Change
	// UnreadTasks and UnreadThreads count those whose comments or replies were not read, for lack of requests, time or access.
	UnreadTasks, UnreadThreads int
	Coverage
}

// Changes reports which of the tasks that a query selects have changed since some moment.
// It always looks at closed tasks, since closing one is a change.
func Changes(ctx context.Context, finder tasksearch.Finder, query tasksearch.Query, opts ChangeOptions) (ChangeReport, error) {
	if opts.Since.IsZero() {
		return ChangeReport{}, fmt.Errorf("%w: say since when to report changes", clickup.ErrInvalid)
	}
	if from := opts.Since.Add(-time.Millisecond); query.UpdatedAfter.Before(from) {
		query.UpdatedAfter = from
	}
	query.IncludeClosed, query.OrderBy, query.Reverse = true, clickup.OrderByUpdated, false
	matches, err := finder.Find(ctx, query)
	if err != nil {
		return ChangeReport{}, err
	}
	isNew := func(at clickup.Time) bool { return !at.Before(opts.Since) }
	report := ChangeReport{Coverage: Coverage{LeftOut: query.LeftOut()}}
	report.Stopped, err = readAll(ctx, matches.Pager, opts.MaxPages, func(t clickup.Task) {
		if isNew(t.DateUpdated) { // ClickUp also sends some that are older
			finished := t.Finished() && isNew(cmp.Or(t.DateDone, t.DateClosed))
			report.Changes = append(report.Changes, Change{Task: t, Created: isNew(t.DateCreated), Finished: finished})
		}
	})
	if err != nil {
		return ChangeReport{}, err
	}
	slices.SortStableFunc(report.Changes, func(a, b Change) int { return b.Task.DateUpdated.Compare(a.Task.DateUpdated.Time) })

	if history, ok := finder.Source.(History); ok {
		for i := range report.Changes {
			change := &report.Changes[i]
			before, known, err := history.TaskBefore(ctx, change.Task.ID, opts.Since)
			if err != nil {
				return ChangeReport{}, err
			}
			if known {
				change.Fields = fieldChanges(ctx, finder.Names, before, change.Task)
			}
		}
	}
	if opts.Comments != nil {
		if err := report.readComments(ctx, opts); err != nil {
			return ChangeReport{}, err
		}
	}
	for _, change := range report.Changes {
		report.UnreadTasks += oneIf(!change.CommentsRead)
	}
	return report, nil
}

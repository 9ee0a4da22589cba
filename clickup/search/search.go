// Package search gives ranked hits for any text, which ClickUp's API cannot.
//
// A [Mirror] is a local copy of a workspace that searches its tasks, comments and Docs. Package mirror
// has one over SQLite; this package only names it, so that its callers link no SQL driver.
// With no mirror, [Scan] reads the most recently updated tasks.
package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
)

// How many hits a search gives unless it is told, and the most that it can.
const (
	DefaultLimit = 20
	MaxLimit     = 10_000
)

// ErrNoMirror means that nobody has asked for a mirror, or that it was deleted.
var ErrNoMirror = errors.New("there is no mirror of this workspace")

// ErrDamaged is a reading that found the mirror damaged and threw it away. Refresh it, and read again.
var ErrDamaged = errors.New("the mirror's file was damaged and has been thrown away: call again")

// Kind is what a hit is.
type Kind string

// The kinds.
const (
	Task    Kind = "task"
	Comment Kind = "comment" // on a task, or a reply to one
	Doc     Kind = "doc"     // one page of a Doc
)

// Query is a search.
type Query struct {
	// Text is any text. Each word must be found, whole or as a word's beginning, in any case and with or without
	// accents. Words in quotes must follow one another, and so must the parts of ENG-123 or of a Chinese word.
	Text  string
	Kinds []Kind // all if empty
	Limit int    // DefaultLimit if zero
	// Filter chooses among tasks, and so among their comments. Only its places apply to Docs, and any other filter
	// leaves them out. Its Text and order are not used. Closed tasks and subtasks count unless the fields below say not.
	Filter tasksearch.Query

	SkipClosed, SkipSubtasks bool
}

// Check refuses a query that asks for nothing.
func (q Query) Check() error {
	switch {
	case strings.TrimSpace(q.Text) == "":
		return fmt.Errorf("%w: give some text to search for", clickup.ErrInvalid)
	case q.Limit < 0 || q.Limit > MaxLimit:
		return fmt.Errorf("%w: the limit must be from 1 to %d: narrow the search to see other hits", clickup.ErrInvalid, MaxLimit)
	}
	for _, kind := range q.Kinds {
		if kind != Task && kind != Comment && kind != Doc {
			return fmt.Errorf("%w: the kind %q is not one of: task, comment, doc", clickup.ErrInvalid, kind)
		}
	}
	return nil
}

// Sought returns the text to look for. For a task's URL that is its id, which finds the task and what links to it.
func (q Query) Sought() string {
	if id := resolve.LinkedTask(q.Text); id != "" {
		return `"` + id + `"`
	}
	return q.Text
}

// Wants reports whether hits of a kind can answer the query.
func (q Query) Wants(kind Kind) bool {
	return (len(q.Kinds) == 0 || slices.Contains(q.Kinds, kind)) && (kind != Doc || !q.FiltersTasks())
}

// FiltersTasks reports whether the query asks for something that only a task has, such as a status.
func (q Query) FiltersTasks() bool {
	f := q.Filter
	dates := []time.Time{f.DueAfter, f.DueBefore, f.CreatedAfter, f.CreatedBefore, f.UpdatedAfter, f.UpdatedBefore, f.DoneAfter, f.DoneBefore}
	return len(f.Statuses)+len(f.Assignees)+len(f.GroupIDs)+len(f.Watchers)+len(f.Tags)+len(f.TypeIDs)+len(f.CustomFields)+len(f.Priorities) > 0 ||
		f.Overdue || f.Unassigned || f.Blocked || f.Archived || f.Parent.String() != "" ||
		slices.ContainsFunc(dates, func(date time.Time) bool { return !date.IsZero() })
}

// Tasks returns the query for the tasks among which to search.
func (q Query) Tasks() tasksearch.Query {
	tasks := q.Filter
	tasks.Text, tasks.IncludeClosed, tasks.Subtasks = "", !q.SkipClosed, !q.SkipSubtasks
	tasks.OrderBy, tasks.Reverse = clickup.OrderByUpdated, false
	return tasks
}

// Hit is something that matches.
type Hit struct {
	Kind     Kind         `json:"kind"`
	ID       string       `json:"id"`                  // of the task, the comment or the page
	TaskID   string       `json:"task_id,omitempty"`   // of a comment
	DocID    string       `json:"doc_id,omitempty"`    // of a page
	CustomID string       `json:"custom_id,omitempty"` // of the task, or of a comment's task
	Name     string       `json:"name"`                // of the task or the page, or of a comment's task
	Status   string       `json:"status,omitempty"`    // of that task
	Place    string       `json:"place"`               // such as Engineering/Platform/Backlog; a page's ends in its Doc
	Snippet  string       `json:"snippet"`
	Updated  clickup.Time `json:"date_updated"`
}

// Results are the best hits, the best first.
type Results struct {
	Hits []Hit
	More bool // the limit cut some
}

// Mirror is a local copy of one workspace, as one credential sees it. It is a cache: never decide a write by it.
type Mirror interface {
	// Workspace returns the id of the workspace.
	Workspace() string
	// Refresh asks ClickUp what has changed, unless that was done moments ago, and says what the copy then covers.
	// Call it before each answer. An outage is no error: it shows in the Coverage.
	Refresh(ctx context.Context, kinds ...Kind) (Coverage, error)
	// Search reads the copy as it is. It needs names only to tell what is overdue.
	Search(ctx context.Context, q Query, names *resolve.Resolver) (Results, error)
	tasksearch.Source
	// Holds reports whether the copy has all that a query could select, so that it can stand in for ClickUp.
	Holds(ctx context.Context, q tasksearch.Query) (bool, error)
	// Places returns the spaces, folders and lists that the copy has, for [resolve.Resolver.Offline].
	Places(ctx context.Context) ([]resolve.TreePlace, error)
}

// Coverage says what a mirror holds and how far it can be trusted. A time is zero until that has happened.
type Coverage struct {
	// HistoryFrom is when its record of tasks' earlier versions begins.
	HistoryFrom time.Time
	// Partial is set until every task has been read once.
	Partial bool
	// Spaces names the only spaces that it covers. It is empty for the whole workspace.
	Spaces []string
	// Checked is when ClickUp last said which tasks had changed.
	Checked time.Time
	// Stale says why the mirror may lack recent changes. It is empty if it has them all.
	Stale string
	// Offline is set if that is because ClickUp is down, or the rate limit is spent.
	Offline bool
	// FullPass is when every task was last read, which is the only way to learn that others have deleted some.
	FullPass    time.Time
	DocsChecked time.Time
	// Comments is set if comments are kept. TasksWithUnreadComments counts the tasks whose turn has not come.
	Comments                bool
	TasksWithUnreadComments int
	// Rebuilt says why the file was thrown away and begun again. It is given once.
	Rebuilt string
}

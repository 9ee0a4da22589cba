// Package tasksearch finds tasks by more than ClickUp's API can filter by: words, priority,
// and whether a task is overdue, unassigned or blocked.
//
// ClickUp does the part of a [Query] that it can, and the rest is done on each page as it arrives.
// Listings, reports and bulk changes all choose their tasks here, so a filter means the same in each.
package tasksearch

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/pagination"
)

// Query selects tasks. All that it sets must hold.
type Query struct {
	// TaskQuery is the part that a [Source] applies. With ListIDs and no other
	// place, IncludeTIML and Archived work as they do for [clickup.TaskService.List].
	clickup.TaskQuery
	// ListID is the one list to read, in place of the workspace. It reaches an archived list too.
	ListID string

	Text       string             // each word is in the custom id, name or description, in any case
	GroupIDs   []string           // assigned to any of these user groups, or to any of Assignees
	Priorities []clickup.Priority // any of these; PriorityNone finds the tasks that have none
	Overdue    bool               // past due and not finished
	Unassigned bool               // assigned to no person and no group
	Blocked    bool               // not finished, and waiting on a task that is not finished either
}

// Sifts reports whether the query has a filter that ClickUp lacks. A page may then hold few
// matches or none, so its caller most likely wants every page.
func (q Query) Sifts() bool {
	return strings.TrimSpace(q.Text) != "" || len(q.GroupIDs)+len(q.Priorities) > 0 || q.Overdue || q.Unassigned || q.Blocked
}

// Omission is a kind of task that a query does not ask for.
type Omission string

// The omissions, as words that fit in a sentence.
const (
	Closed   Omission = "closed tasks"
	Subtasks Omission = "subtasks"
	Added    Omission = "tasks added from other lists"
	Archived Omission = "archived tasks"
)

// LeftOut returns the kinds of task that the query passes over although they may match its filters.
func (q Query) LeftOut() []Omission {
	var kinds []Omission
	if !q.IncludeClosed && !q.Overdue && !q.Blocked { // a closed task is neither
		kinds = append(kinds, Closed)
	}
	if !q.Subtasks {
		kinds = append(kinds, Subtasks)
	}
	if !q.IncludeTIML && (q.ListID != "" || q.narrowed()) {
		kinds = append(kinds, Added)
	}
	if !q.Archived {
		kinds = append(kinds, Archived)
	}
	return kinds
}

func (q Query) narrowed() bool { return len(q.SpaceIDs)+len(q.FolderIDs)+len(q.ListIDs) > 0 }

// Finder runs queries.
type Finder struct {
	Source Source
	// Names gives the time, and the zones in which days begin and end.
	Names *resolve.Resolver
}

// New returns a Finder that reads ClickUp itself, in the workspace of names.
func New(client *clickup.Client, names *resolve.Resolver) Finder {
	return Finder{Source: live{client, names}, Names: names}
}

// Matches is a listing of the tasks that a query selects. It has not been read yet.
type Matches struct {
	pagination.Pager[clickup.Task]
	// Blockers is what the Blocked filter has learnt so far.
	Blockers *Blockers

	searched *atomic.Int64
}

// Searched returns how many tasks have been searched for the query's Text so far.
func (m Matches) Searched() int { return int(m.searched.Load()) }

// Find returns the tasks that q selects.
func (f Finder) Find(ctx context.Context, q Query) (Matches, error) {
	var conditions []func(clickup.Task) bool
	if q.Overdue {
		overdue, err := f.Overdue(ctx)
		if err != nil {
			return Matches{}, err
		}
		conditions = append(conditions, overdue)
		// A whole day is kept as 04:00 in some zone, so one that has ended here began before now.
		if now := f.Names.Now(ctx); q.DueBefore.IsZero() || q.DueBefore.After(now) {
			q.DueBefore = now
		}
	}
	if len(q.Priorities) > 0 {
		conditions = append(conditions, func(t clickup.Task) bool { return slices.Contains(q.Priorities, t.Priority) })
	}
	if len(q.GroupIDs) > 0 {
		conditions = append(conditions, assignedToAny(q.Assignees, q.GroupIDs))
		q.Assignees = nil // or the source would leave out the groups' tasks
	}
	if q.Unassigned {
		conditions = append(conditions, func(t clickup.Task) bool { return len(t.Assignees)+len(t.GroupAssignees) == 0 })
	}
	passes := func(t clickup.Task) bool {
		return !slices.ContainsFunc(conditions, func(holds func(clickup.Task) bool) bool { return !holds(t) })
	}

	tasks, err := f.Source.Tasks(ctx, q)
	if err != nil {
		return Matches{}, err
	}
	m := Matches{Pager: tasks.Filter(passes), Blockers: NewBlockers(f.Source), searched: new(atomic.Int64)}
	words := strings.Fields(match.Fold(q.Text))
	if len(words) > 0 {
		m.Pager = m.Filter(func(t clickup.Task) bool {
			m.searched.Add(1)
			return holdsWords(t, words)
		})
	}
	if q.Blocked {
		m.Pager = m.Prepare(func(ctx context.Context, page []clickup.Task) error {
			m.Blockers.Learn(page...)
			candidates := slices.DeleteFunc(slices.Clone(page), func(t clickup.Task) bool { return !passes(t) || !holdsWords(t, words) })
			return m.Blockers.Load(ctx, candidates, 0)
		}).Filter(m.Blockers.Blocked)
	}
	return m, nil
}

// AddedTo returns the ids of the tasks, open or closed, that were added to a list from others.
func (f Finder) AddedTo(ctx context.Context, listID string) (ids []string, _ error) {
	tasks, err := f.Source.Tasks(ctx, Query{ListID: listID, TaskQuery: clickup.TaskQuery{IncludeTIML: true, IncludeClosed: true, Subtasks: true}})
	if err != nil {
		return nil, err
	}
	for task, err := range tasks.All(ctx) {
		if err != nil {
			return nil, err
		}
		if task.List.ID != listID {
			ids = append(ids, task.ID)
		}
	}
	return ids, nil
}

// Overdue returns the test of whether a task is overdue at this moment.
func (f Finder) Overdue(ctx context.Context) (func(clickup.Task) bool, error) {
	userZone, err := f.Names.UserZone(ctx)
	if err != nil {
		return nil, err
	}
	now := f.Names.Now(ctx)
	return func(t clickup.Task) bool { return resolve.Overdue(t, now, userZone) }, nil
}

func assignedToAny(people []int64, groups []string) func(clickup.Task) bool {
	return func(t clickup.Task) bool {
		return slices.ContainsFunc(t.Assignees, func(u clickup.User) bool { return slices.Contains(people, u.ID) }) ||
			slices.ContainsFunc(t.GroupAssignees, func(g clickup.Group) bool { return slices.Contains(groups, g.ID) })
	}
}

func holdsWords(t clickup.Task, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := match.Fold(t.CustomID + " " + t.Name + " " + cmp.Or(t.Description, t.TextContent))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

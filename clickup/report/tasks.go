package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
)

// Grouping is what a report's rows are divided by.
type Grouping string

// The groupings. [Tasks] takes the first six, and [Time] takes ByList and the last three.
const (
	ByAssignee Grouping = "assignee"
	ByStatus   Grouping = "status"
	ByList     Grouping = "list"
	ByTag      Grouping = "tag"
	ByPriority Grouping = "priority"
	ByType     Grouping = "type"
	ByPerson   Grouping = "person"
	ByTask     Grouping = "task"
	ByDay      Grouping = "day"
)

// Group is what a row is about. The zero value is the row of what has no assignee, tag, priority, task or list.
type Group struct {
	ID   string // of a person, user group, list, type or task, since two may share a name
	Name string
}

// DefaultMaxBlockerReads is half of the smallest rate limit.
const DefaultMaxBlockerReads = 50

// TaskOptions say how to sum tasks.
type TaskOptions struct {
	GroupBy  Grouping // ByAssignee if empty
	MaxPages int      // of 100 tasks; pagination.DefaultMaxPages if zero
	// MaxBlockerReads bounds the blockers that are read one by one. It is DefaultMaxBlockerReads if zero.
	MaxBlockerReads int
}

// TaskSums are the figures of some tasks. Estimate and Points are of all of them, finished or not.
type TaskSums struct {
	Count    int
	Open     int // neither done nor closed
	Overdue  int
	Blocked  int
	Estimate time.Duration
	Points   float64
}

// TaskRow is the figures of one group.
type TaskRow struct {
	Group
	TaskSums
}

// TaskReport is the answer of [Tasks].
type TaskReport struct {
	// Rows come largest first, or by priority the most urgent first. The zero Group is last.
	Rows []TaskRow
	// Total counts each task once.
	Total TaskSums
	// InSeveralRows counts the tasks with several assignees or tags. Each is whole in every row that it is in.
	InSeveralRows int
	// Unestimated counts the tasks that have no time estimate.
	Unestimated int
	// MaybeBlocked counts those of Total.Blocked whose blockers were not read, or cannot be seen.
	MaybeBlocked int
	Coverage
}

// Tasks sums the tasks that a query selects.
func Tasks(ctx context.Context, finder tasksearch.Finder, query tasksearch.Query, opts TaskOptions) (TaskReport, error) {
	groupsOf, err := taskGroups(ctx, finder, cmp.Or(opts.GroupBy, ByAssignee))
	if err != nil {
		return TaskReport{}, err
	}
	overdue, err := finder.Overdue(ctx)
	if err != nil {
		return TaskReport{}, err
	}
	matches, err := finder.Find(ctx, query)
	if err != nil {
		return TaskReport{}, err
	}

	report, rows := TaskReport{Coverage: Coverage{LeftOut: query.LeftOut()}}, map[Group]*TaskSums{}
	sumsOf := func(t clickup.Task) []*TaskSums {
		all := []*TaskSums{&report.Total}
		for _, group := range groupsOf(t) {
			if rows[group] == nil {
				rows[group] = &TaskSums{}
			}
			all = append(all, rows[group])
		}
		return all
	}
	// Whether a task is blocked is settled last, since its blockers may be on later pages.
	var waiting []clickup.Task
	report.Stopped, err = readAll(ctx, matches.Pager, opts.MaxPages, func(t clickup.Task) {
		for _, sums := range sumsOf(t) {
			sums.add(t, overdue(t))
		}
		report.InSeveralRows += oneIf(len(groupsOf(t)) > 1)
		report.Unestimated += oneIf(t.TimeEstimate == 0)
		matches.Blockers.Learn(t)
		if !t.Finished() && len(t.WaitsOn()) > 0 {
			waiting = append(waiting, t)
		}
	})
	if err != nil {
		return TaskReport{}, err
	}
	if err := matches.Blockers.Load(ctx, waiting, cmp.Or(opts.MaxBlockerReads, DefaultMaxBlockerReads)); err != nil && !ranOut(err) {
		return TaskReport{}, err
	}
	for _, t := range waiting {
		for _, sums := range sumsOf(t) {
			sums.Blocked += oneIf(matches.Blockers.Blocked(t))
		}
		report.MaybeBlocked += oneIf(matches.Blockers.Doubtful(t))
	}
	report.Rows = inOrder(rows, opts.GroupBy)
	return report, nil
}

func (s *TaskSums) add(t clickup.Task, overdue bool) {
	s.Count++
	s.Open += oneIf(!t.Finished())
	s.Overdue += oneIf(overdue)
	s.Estimate += time.Duration(t.TimeEstimate)
	s.Points += t.Points
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// taskGroups returns the function that gives the one or more rows that a task belongs in.
func taskGroups(ctx context.Context, finder tasksearch.Finder, by Grouping) (func(clickup.Task) []Group, error) {
	orNone := func(groups []Group) []Group {
		if len(groups) == 0 {
			return []Group{{}}
		}
		return groups
	}
	switch by {
	case ByAssignee:
		return func(t clickup.Task) []Group {
			teams := each.Of(t.GroupAssignees, func(g clickup.Group) Group { return Group{g.ID, cmp.Or(g.Name, g.ID)} })
			return orNone(append(each.Of(t.Assignees, personGroup), teams...))
		}, nil
	case ByTag:
		return func(t clickup.Task) []Group {
			return orNone(each.Of(t.Tags, func(tag clickup.Tag) Group { return Group{Name: strings.ToLower(tag.Name)} }))
		}, nil
	case ByStatus:
		return func(t clickup.Task) []Group { return []Group{{Name: strings.ToLower(t.Status.Name)}} }, nil
	case ByList:
		return func(t clickup.Task) []Group { return []Group{{t.List.ID, cmp.Or(t.List.Name, t.List.ID)}} }, nil
	case ByPriority:
		return func(t clickup.Task) []Group { return []Group{{Name: t.Priority.String()}} }, nil
	case ByType:
		types, _ := finder.Names.TaskTypes(ctx) // a guest may not read them, and then gets numbers for names
		names := map[int64]string{0: "Task"}
		for _, kind := range types {
			names[kind.ID] = kind.Name
		}
		return func(t clickup.Task) []Group {
			id := strconv.FormatInt(t.TypeID, 10)
			return []Group{{id, cmp.Or(names[t.TypeID], "type "+id)}}
		}, nil
	}
	return nil, fmt.Errorf("%w: tasks cannot be grouped by %.60q: use assignee, status, list, tag, priority or type", clickup.ErrInvalid, by)
}

func personGroup(u clickup.User) Group { return Group{strconv.FormatInt(u.ID, 10), u.DisplayName()} }

func inOrder(sums map[Group]*TaskSums, by Grouping) []TaskRow {
	rows := make([]TaskRow, 0, len(sums))
	for group, s := range sums {
		rows = append(rows, TaskRow{group, *s})
	}
	rank := func(row TaskRow) int { return -row.Count }
	if by == ByPriority {
		rank = func(row TaskRow) int { return slices.Index([]string{"urgent", "high", "normal", "low"}, row.Name) }
	}
	slices.SortFunc(rows, func(a, b TaskRow) int { return compareRows(a.Group, b.Group, cmp.Compare(rank(a), rank(b))) })
	return rows
}

// compareRows puts the zero Group last, and settles a tie in rank by name.
func compareRows(a, b Group, byRank int) int {
	return cmp.Or(oneIf(a == Group{})-oneIf(b == Group{}), byRank, cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}

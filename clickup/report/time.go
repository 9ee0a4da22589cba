package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
)

// TimeSource is where time entries are read from. A client's TimeEntries is one.
type TimeSource interface {
	List(ctx context.Context, workspaceID string, query clickup.TimeEntryQuery) ([]clickup.TimeEntry, error)
}

// TimeOptions say how to sum tracked time.
type TimeOptions struct {
	GroupBy Grouping       // ByPerson if empty
	Zone    *time.Location // in which days begin; UTC if nil
	// AddedTasks is the ids of tasks that were added to the query's list from others. Their time counts too.
	AddedTasks []string
}

// TimeSums are the figures of some time entries.
type TimeSums struct {
	Entries  int
	Duration time.Duration
	Billable time.Duration
}

// TimeRow is the figures of one group.
type TimeRow struct {
	Group
	TimeSums
}

// TimeReport is the answer of [Time]. An entry counts whole on the day on which it starts,
// and a timer that is still running does not count.
type TimeReport struct {
	// Rows come longest first, or by day the earliest first. The zero Group is last.
	Rows  []TimeRow
	Total TimeSums
	// Refused is the people whose time ClickUp would not show. Only owners and admins see everyone's.
	Refused []int64
}

// Time sums the time entries that a query selects. For everyone's, give the id of each member in its Assignees.
func Time(ctx context.Context, source TimeSource, workspaceID string, query clickup.TimeEntryQuery, opts TimeOptions) (TimeReport, error) {
	groupOf, err := timeGroup(cmp.Or(opts.GroupBy, ByPerson), cmp.Or(opts.Zone, time.UTC))
	if err != nil {
		return TimeReport{}, err
	}
	query.LocationNames = query.LocationNames || opts.GroupBy == ByList
	counts := func(clickup.TimeEntry) bool { return true }
	if listID := query.ListID; listID != "" && len(opts.AddedTasks) > 0 {
		query.ListID = "" // an entry has only its task's home list
		counts = func(e clickup.TimeEntry) bool {
			return e.Location.ListID == listID || slices.Contains(opts.AddedTasks, e.Task.ID)
		}
	}
	entries, refused, err := TimeEntries(ctx, source, workspaceID, query)
	if err != nil {
		return TimeReport{}, err
	}
	report, rows := TimeReport{Refused: refused}, map[Group]TimeSums{}
	for _, entry := range entries {
		if !entry.Running() && counts(entry) {
			group := groupOf(entry)
			rows[group], report.Total = rows[group].plus(entry), report.Total.plus(entry)
		}
	}
	for group, sums := range rows {
		report.Rows = append(report.Rows, TimeRow{group, sums})
	}
	slices.SortFunc(report.Rows, func(a, b TimeRow) int {
		if opts.GroupBy == ByDay {
			return cmp.Compare(a.Name, b.Name)
		}
		return compareRows(a.Group, b.Group, cmp.Compare(b.Duration, a.Duration))
	})
	return report, nil
}

func (s TimeSums) plus(entry clickup.TimeEntry) TimeSums {
	s.Entries++
	s.Duration += time.Duration(entry.Duration)
	if entry.Billable {
		s.Billable += time.Duration(entry.Duration)
	}
	return s
}

func timeGroup(by Grouping, zone *time.Location) (func(clickup.TimeEntry) Group, error) {
	switch by {
	case ByPerson:
		return func(e clickup.TimeEntry) Group { return personGroup(e.User) }, nil
	case ByTask:
		return func(e clickup.TimeEntry) Group {
			return Group{e.Task.ID, cmp.Or(strings.TrimSpace(e.Task.CustomID+" "+e.Task.Name), e.Task.ID)}
		}, nil
	case ByList:
		return func(e clickup.TimeEntry) Group {
			return Group{e.Location.ListID, cmp.Or(e.Location.ListName, e.Location.ListID)}
		}, nil
	case ByDay:
		return func(e clickup.TimeEntry) Group { return Group{Name: e.Start.In(zone).Format(time.DateOnly)} }, nil
	}
	return nil, fmt.Errorf("%w: time cannot be grouped by %.60q: use person, task, list or day", clickup.ErrInvalid, by)
}

// TimeEntries lists the entries of any number of people, and says whose ClickUp refused to show.
// It fails if ClickUp refuses them all.
func TimeEntries(ctx context.Context, source TimeSource, workspaceID string, query clickup.TimeEntryQuery) (entries []clickup.TimeEntry, refused []int64, err error) {
	const mostInAURL = 100
	people := slices.Compact(slices.Sorted(slices.Values(query.Assignees)))
	if len(people) == 0 {
		entries, err = source.List(ctx, workspaceID, query)
		return entries, nil, err
	}
	for batches := slices.Collect(slices.Chunk(people, mostInAURL)); len(batches) > 0; batches = batches[1:] {
		query.Assignees = batches[0]
		got, err := source.List(ctx, workspaceID, query)
		switch forbidden := errors.Is(err, clickup.ErrForbidden); {
		case forbidden && len(query.Assignees) > 1: // it does not say whom it refused
			batches = slices.AppendSeq(batches, slices.Chunk(query.Assignees, 1))
		case forbidden && len(refused)+1 < len(people):
			refused = append(refused, query.Assignees[0])
		case err != nil:
			return nil, nil, err
		}
		entries = append(entries, got...)
	}
	return entries, refused, nil
}

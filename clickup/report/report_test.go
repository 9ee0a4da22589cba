package report_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/pagination"
)

func connect(t *testing.T, fake *clickuptest.Server) (*clickup.Client, tasksearch.Finder) {
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://127.0.0.1/api", Transport: fake.Transport()})
	require.NoError(t, err)
	return client, tasksearch.New(client, resolve.New(client, resolve.Config{}))
}

// pages is a source that serves its pages and then fails.
type pages struct {
	tasksearch.Source
	tasks [][]clickup.Task
	err   error
}

func (p pages) Tasks(context.Context, tasksearch.Query) (pagination.Pager[clickup.Task], error) {
	return pagination.ByPage(func(t clickup.Task) string { return t.ID }, func(_ context.Context, page int) ([]clickup.Task, bool, error) {
		if page < len(p.tasks) {
			return p.tasks[page], false, nil
		}
		return nil, true, p.err
	}), nil
}

func TestAReportKeepsWhatItHasOnlyWhenTimeOrRequestsRanOut(t *testing.T) {
	_, finder := connect(t, clickuptest.New())
	sum := func(source pages) (report.TaskReport, error) {
		finder.Source = source
		return report.Tasks(t.Context(), finder, tasksearch.Query{}, report.TaskOptions{})
	}
	withARepeat := [][]clickup.Task{{{ID: "a"}}, {{ID: "b"}}, {{ID: "a"}, {ID: "c"}}}
	for _, cause := range []error{nil, clickup.ErrRateLimited, context.DeadlineExceeded} {
		sums, err := sum(pages{tasks: withARepeat, err: cause})
		require.NoError(t, err)
		assert.Equal(t, 3, sums.Total.Count)
		assert.True(t, errors.Is(sums.Stopped, cause), "%v", sums.Stopped)
	}
	_, err := sum(pages{tasks: withARepeat, err: clickup.ErrServer})
	require.ErrorIs(t, err, clickup.ErrServer)
	_, err = sum(pages{err: clickup.ErrRateLimited})
	require.ErrorIs(t, err, clickup.ErrRateLimited, "a report of nothing must not pass for one of no tasks")
}

func TestBlockersPastTheBoundCountAsMaybeBlocking(t *testing.T) {
	fake := clickuptest.New()
	for _, finished := range []string{clickuptest.DoneTaskID, clickuptest.ClosedTaskID} {
		fake.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Job", DependsOn: []string{finished}})
	}
	_, finder := connect(t, fake)
	for reads, want := range map[int]int{1: 1, 2: 0} {
		sums, err := report.Tasks(t.Context(), finder, tasksearch.Query{ListID: clickuptest.InfraListID}, report.TaskOptions{MaxBlockerReads: reads})
		require.NoError(t, err)
		assert.Equal(t, []int{want, want}, []int{sums.Total.Blocked, sums.MaybeBlocked})
	}
}

func TestNewCommentsAreFollowedPastTheirFirstPage(t *testing.T) {
	fake := clickuptest.New()
	fake.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Busy", Comments: append(slices.Repeat([]string{"More."}, 29), "Last.")})
	client, finder := connect(t, fake)
	for requests, want := range map[int]int{1: 25, 2: 30} {
		fake.ClearRequests()
		opts := report.ChangeOptions{Since: time.Now().Add(-time.Hour), Comments: client.Comments, MaxCommentRequests: requests}
		feed, err := report.Changes(t.Context(), finder, tasksearch.Query{}, opts)
		require.NoError(t, err)
		require.Len(t, feed.Changes, 1)
		comments := feed.Changes[0].Comments
		require.Len(t, comments, want)
		assert.Equal(t, "Last.", comments[want-1].Text)
		assert.Equal(t, 2-requests, feed.UnreadTasks)
		assert.Equal(t, requests, fake.Count(http.MethodGet, "/v2/task/*/comment"))
	}
}

// ownTimeOnly shows the time of user 1 alone, as ClickUp does to a plain member.
type ownTimeOnly struct{}

func (ownTimeOnly) List(_ context.Context, _ string, query clickup.TimeEntryQuery) ([]clickup.TimeEntry, error) {
	if !slices.Equal(query.Assignees, []int64{1}) {
		return nil, clickup.ErrForbidden
	}
	return []clickup.TimeEntry{{Duration: clickup.Duration(time.Hour)}, {Duration: -1798313876687}}, nil
}

func TestTheTimeReportSaysWhoseTimeWasRefused(t *testing.T) {
	sums, err := report.Time(t.Context(), ownTimeOnly{}, "1", clickup.TimeEntryQuery{Assignees: []int64{3, 1, 2}}, report.TimeOptions{})
	require.NoError(t, err)
	assert.Equal(t, report.TimeSums{Entries: 1, Duration: time.Hour}, sums.Total)
	assert.Equal(t, []int64{2, 3}, sums.Refused)

	_, err = report.Time(t.Context(), ownTimeOnly{}, "1", clickup.TimeEntryQuery{Assignees: []int64{2, 3}}, report.TimeOptions{})
	require.ErrorIs(t, err, clickup.ErrForbidden)
}

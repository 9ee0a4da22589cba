package tasksearch_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/spectest"
	"github.com/clickcrew/clickcrew/pagination"
)

func find(t *testing.T, fake *clickuptest.Server, token string, q tasksearch.Query) tasksearch.Matches {
	client, err := clickup.New(clickup.Config{Token: token, BaseURL: "http://127.0.0.1/api", Transport: spectest.Transport(t, fake.Transport())})
	require.NoError(t, err)
	matches, err := tasksearch.New(client, resolve.New(client, resolve.Config{})).Find(t.Context(), q)
	require.NoError(t, err)
	return matches
}

func collect(t *testing.T, matches tasksearch.Matches) []clickup.Task {
	got, err := matches.Collect(t.Context(), pagination.Options{All: true})
	require.NoError(t, err)
	return got.Items
}

func id(t clickup.Task) string { return t.ID }

func TestATaskInSeveralListsComesOnceAndTheListingResumes(t *testing.T) {
	fake := clickuptest.New()
	first, second := fake.AddList(clickuptest.SpaceID, "First"), fake.AddList(clickuptest.SpaceID, "Second")
	want := slices.Concat(
		fake.AddTasks(first, slices.Repeat([]clickuptest.Task{{Name: "Hay"}}, 120)...),
		fake.AddTasks(second, clickuptest.Task{Name: "Shared"}),
		[]string{clickuptest.OverdueTaskID})
	for _, pair := range [][2]string{{second, want[0]}, {first, want[120]}, {first, want[121]}, {second, want[121]}} {
		status, reply := fake.Do(clickuptest.Token, http.MethodPost, "/v2/list/"+pair[0]+"/task/"+pair[1], "")
		require.Equal(t, http.StatusOK, status, "%s", reply)
	}
	matches := find(t, fake, clickuptest.Token, tasksearch.Query{TaskQuery: clickup.TaskQuery{ListIDs: []string{second, first}, IncludeTIML: true}})
	assert.ElementsMatch(t, want, each.Of(collect(t, matches), id))

	var inParts []string
	for opts := (pagination.Options{All: true, Limit: 50}); ; {
		part, err := matches.Collect(t.Context(), opts)
		require.NoError(t, err)
		inParts, opts.Resume = append(inParts, each.Of(part.Items, id)...), part.Pagination.Resume
		if opts.Resume == "" {
			break
		}
	}
	assert.ElementsMatch(t, want, inParts)
}

func TestBlockersAreLearntFromListingsBeforeTheyAreRead(t *testing.T) {
	fake := clickuptest.New()
	var want []string
	for i := range 40 {
		blocker := fake.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Blocker", Status: []string{"to do", "closed"}[i%2]})
		waiting := fake.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: fmt.Sprint("Job ", i), DependsOn: []string{blocker}})
		if i%2 == 0 {
			want = append(want, waiting)
		}
	}
	matches := find(t, fake, clickuptest.Token, tasksearch.Query{ListID: clickuptest.InfraListID, Blocked: true})
	assert.ElementsMatch(t, want, each.Of(collect(t, matches), id))
	assert.Zero(t, fake.Count(http.MethodGet, "/v2/task/*"))
	assert.LessOrEqual(t, fake.Count(http.MethodGet, "/v2/*/*/task"), 3)
}

func TestABlockerThatCannotBeSeenCountsButIsInDoubt(t *testing.T) {
	fake := clickuptest.New()
	fake.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Job", DependsOn: []string{clickuptest.DoneTaskID}})
	blocked := tasksearch.Query{ListID: clickuptest.InfraListID, Blocked: true}
	assert.Empty(t, collect(t, find(t, fake, clickuptest.Token, blocked)))

	matches := find(t, fake, fake.AddGuest("Vic", "vic@example.com", clickuptest.InfraListID).Token, blocked)
	tasks := collect(t, matches)
	require.Len(t, tasks, 1)
	assert.True(t, matches.Blockers.Doubtful(tasks[0]))
}

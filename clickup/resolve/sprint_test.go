package resolve_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func TestSprintsOfTheSample(t *testing.T) {
	w, ctx := newWorld(t, clickuptest.WithSprints()), t.Context()
	is(t, clickuptest.SprintListID)(w.names.List(ctx, "Current sprint"))
	is(t, clickuptest.NextSprintListID)(w.names.List(ctx, "next sprint"))
	is(t, clickuptest.LastSprintListID)(w.names.List(ctx, "Engineering/last sprint"))
	w.requests()
	is(t, clickuptest.SprintListID)(w.names.List(ctx, "current sprint"))
	require.Zero(t, w.requests(), "the dates are remembered with the names")

	require.ErrorIs(t, failure(w.names.List(ctx, "Marketing/current sprint")), clickup.ErrNotFound)
	require.ErrorContains(t, failure(w.names.Strict().List(ctx, "last sprint")), `The last sprint is "Engineering/Sprint 11"`)

	named := w.AddList(clickuptest.MarketingSpaceID, "Current Sprint")
	w.names.Forget()
	is(t, named)(w.names.List(ctx, "current sprint"))
}

// at is a resolver for which it is always the same moment.
func (w *world) at(now time.Time, folder string) *resolve.Resolver {
	return resolve.New(w.client, resolve.Config{Now: func() time.Time { return now }, Zone: now.Location(), SprintFolder: folder})
}

func TestASprintLastsWholeDays(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	require.NoError(t, err)
	pacific := time.FixedZone("PST", -8*3600)
	on := func(day, hour, minute int, zone *time.Location) time.Time {
		return time.Date(2027, time.January, day, hour, minute, 0, 0, zone)
	}
	for name, dates := range map[string][4]time.Time{
		"days with no time": {on(4, 4, 0, paris), on(17, 4, 0, paris), on(18, 4, 0, paris), on(31, 4, 0, paris)},
		"midnights Pacific": {on(4, 0, 0, pacific), on(17, 23, 59, pacific), on(18, 0, 0, pacific), on(31, 23, 59, pacific)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, clickuptest.WithTimeZone(paris))
			second := w.AddList(clickuptest.SpaceID, "Sprint 13")
			w.SetListDates(clickuptest.SprintListID, dates[0], dates[1])
			w.SetListDates(second, dates[2], dates[3])
			is(t, clickuptest.SprintListID)(w.at(on(4, 0, 30, paris), "").List(t.Context(), "current sprint"))
			is(t, clickuptest.SprintListID)(w.at(on(17, 23, 30, paris), "").List(t.Context(), "current sprint"))
			is(t, second)(w.at(on(18, 0, 30, paris), "").List(t.Context(), "current sprint"))
		})
	}
}

func TestTheSprintFolderSettlesWhoseSprint(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	now := time.Date(2027, time.January, 6, 12, 0, 0, 0, time.UTC)
	web := w.AddList(clickuptest.SpaceID, "Sprint 3 (1/4 - 1/17)")
	w.AddList(clickuptest.MarketingSpaceID, "Sprint 9 (Jan 4 - Jan 10)")
	platform := w.AddList(clickuptest.FolderID, "Otter")
	w.SetListDates(platform, now.AddDate(0, 0, -1), now.AddDate(0, 0, 5))

	err := failure(w.at(now, "").List(ctx, "current sprint"))
	require.ErrorIs(t, err, resolve.ErrAmbiguous)
	require.ErrorContains(t, err, `"Marketing/Sprint 9 (Jan 4 - Jan 10)"`)
	require.NotContains(t, err.Error(), "Otter")

	is(t, platform)(w.at(now, "platform").List(ctx, "current sprint"))
	is(t, platform)(w.at(now, clickuptest.FolderID).List(ctx, "current sprint"))
	is(t, web)(w.at(now, "platform").List(ctx, "Engineering/current sprint"))
	require.ErrorContains(t, failure(w.at(now, "platform").List(ctx, "next sprint")), `"Engineering/Platform/Backlog" (id `+clickuptest.BacklogListID+", no dates)")
	require.ErrorContains(t, failure(w.at(now, "Sprints").List(ctx, "next sprint")), `defaults.sprint_folder: no folder matches "Sprints"`)
}

func TestTheLastSprintMayBeArchived(t *testing.T) {
	w := newWorld(t)
	w.AddList(clickuptest.SpaceID, "Sprint 1 (12/7 - 12/20)")
	last := w.AddList(clickuptest.SpaceID, "Sprint 2 (12/21 - 1/3)")
	w.elsewhere(http.MethodPut, "/v2/list/"+last, `{"archived":true}`)
	is(t, last)(w.at(time.Date(2027, time.January, 6, 12, 0, 0, 0, time.UTC), "").List(t.Context(), "last sprint"))
}

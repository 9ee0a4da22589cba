package resolve_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func TestPeopleAndTaskTypes(t *testing.T) {
	w := newWorld(t)
	me := w.AddMember("Mei Samuels", "mei@example.com")
	for text, want := range map[string]int64{"Me": clickuptest.UserID, "SAM@example.com": clickuptest.MemberID, "@priya": clickuptest.AdminID, "mei": me.ID} {
		is(t, want)(w.names.Person(t.Context(), text))
	}
	require.ErrorContains(t, failure(w.names.Person(t.Context(), "sam")), fmt.Sprintf("Mei Samuels <mei@example.com> (id %d)", me.ID))
	require.ErrorIs(t, failure(w.names.Person(t.Context(), "am@example.com")), resolve.ErrNoMatch)

	is(t, int64(clickuptest.BugTypeID))(w.names.TaskType(t.Context(), "bugs"))
	is(t, int64(0))(w.names.TaskType(t.Context(), "task"))
	require.ErrorContains(t, failure(w.names.TaskType(t.Context(), "Epic")), "choose from: Task, Milestone, Bug")
}

func TestStatusesMatchWholeWithinTheirScope(t *testing.T) {
	w := newWorld(t)
	is(t, "in progress")(w.names.Status(t.Context(), clickuptest.SprintListID, "In  Progress"))
	require.Equal(t, 1, w.requests())
	require.ErrorContains(t, failure(w.names.Status(t.Context(), clickuptest.SprintListID, "progress")), "choose from: to do, in progress, review")

	w.AddList(clickuptest.MarketingSpaceID, "Ideas", clickuptest.Status{Name: "iced", Type: "open"}, clickuptest.Status{Name: "shut", Type: "closed"})
	is(t, "iced")(w.names.StatusIn(t.Context(), resolve.Scope{}, "Iced"))
	is(t, "review")(w.names.StatusIn(t.Context(), resolve.Scope{FolderIDs: []string{clickuptest.FolderID}}, "Review"))
	require.ErrorIs(t, failure(w.names.StatusIn(t.Context(), resolve.InSpace(clickuptest.SpaceID), "iced")), resolve.ErrNoMatch)
	require.ErrorIs(t, failure(w.names.StatusIn(t.Context(), resolve.Scope{}, "reviewing")), resolve.ErrNoMatch)
}

func TestAStatusIsNotCheckedAtTheCostOfMoreThan25Requests(t *testing.T) {
	w := newWorld(t)
	add := func() {
		w.AddList(clickuptest.MarketingSpaceID, "Own", clickuptest.Status{Name: "iced", Type: "open"}, clickuptest.Status{Name: "shut", Type: "closed"})
	}
	for range 25 {
		add()
	}
	scope := resolve.InSpace(clickuptest.MarketingSpaceID)
	require.ErrorIs(t, failure(w.names.StatusIn(t.Context(), scope, "typo")), resolve.ErrNoMatch)
	add()
	w.names.Forget()
	w.ClearRequests()
	is(t, "typo")(w.names.StatusIn(t.Context(), scope, "typo"))
	require.Zero(t, w.Count(http.MethodGet, "/v2/list/*"))
}

func TestTags(t *testing.T) {
	w, sprint := newWorld(t), resolve.InList(clickuptest.SprintListID)
	is(t, "backend")(w.names.Tag(t.Context(), sprint, "Backend"))
	is(t, "Back")(w.names.Tag(t.Context(), sprint, "Back"))
	require.Equal(t, 2, w.requests(), "a new tag refreshes nothing")
	require.ErrorContains(t, failure(w.names.ExistingTag(t.Context(), sprint, "Back")), "backend")
	is(t, "auth")(w.names.ExistingTag(t.Context(), resolve.Scope{}, "AUTH"))
	is(t, "auth")(w.names.ExistingTag(t.Context(), resolve.Scope{FolderIDs: []string{clickuptest.FolderID}}, "AUTH"))
	require.ErrorIs(t, failure(w.names.ExistingTag(t.Context(), resolve.InSpace(clickuptest.MarketingSpaceID), "auth")), resolve.ErrNoMatch)
}

func TestADayIsTheSameDayWhenReadBack(t *testing.T) {
	for _, name := range []string{"Pacific/Honolulu", "America/Santiago", "America/New_York", "Europe/Berlin", "Asia/Kathmandu", "Pacific/Auckland"} {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		w := newWorld(t, clickuptest.WithTimeZone(zone))
		// Late on the eve of New York's change, where 24 hours on is two days later.
		now := time.Date(2027, 3, 13, 23, 30, 0, 0, zone)
		names := resolve.New(w.client, resolve.Config{Now: func() time.Time { return now.UTC() }})
		for text, want := range map[string]string{
			"today": "2027-03-13", "tomorrow": "2027-03-14", "friday": "2027-03-19", "+15d": "2027-03-28",
			"2027-04-04": "2027-04-04", "2027-09-05": "2027-09-05", "2027-09-26": "2027-09-26",
		} {
			due, err := names.Date(t.Context(), text)
			require.NoError(t, err)
			task, err := w.client.Tasks.Create(t.Context(), clickuptest.SprintListID, clickup.TaskCreate{Name: "t", DueDate: clickup.At(due.Time), DueDateTime: due.HasTime})
			require.NoError(t, err)
			require.Equal(t, want, task.DueDate.In(names.Zone(t.Context())).Format(time.DateOnly), "%s in %s", text, name)
			require.WithinRange(t, task.DueDate.Time, due.Start(), due.End())
		}
	}
}

func TestTheZoneIsLookedUpOnlyWhenItMatters(t *testing.T) {
	w := newWorld(t)
	for _, text := range []string{"1800000000000", "2027-01-15T08:00:00Z", "+2h"} {
		require.NoError(t, failure(w.names.Date(t.Context(), text)))
	}
	require.ErrorContains(t, failure(w.names.Date(t.Context(), "01/02/2027")), "ambiguous")
	east := time.FixedZone("east", 3*60*60)
	is(t, resolve.Date{Time: time.Date(2027, 1, 15, 9, 30, 0, 0, east), HasTime: true})(resolve.New(w.client, resolve.Config{Zone: east}).Date(t.Context(), "2027-01-15 09:30"))
	require.Zero(t, w.requests())

	w.Fail(clickuptest.Fault{Status: http.StatusBadRequest, Times: -1})
	require.ErrorContains(t, failure(w.names.Date(t.Context(), "today")), "time zone")
	require.Equal(t, time.Local, w.names.Now(t.Context()).Location())
}

func TestDurationAndPriority(t *testing.T) {
	is(t, 90*time.Minute)(resolve.Duration("1h 30m"))
	is(t, 1500*time.Millisecond)(resolve.Duration("1500"))
	for text, want := range map[string]clickup.Priority{" Urgent": clickup.PriorityUrgent, "4": clickup.PriorityLow, "Medium": clickup.PriorityNormal, "none": clickup.PriorityNone, "0": clickup.PriorityNone} {
		is(t, want)(resolve.Priority(text))
	}
	for _, text := range []string{"", "5", "soon"} {
		require.ErrorContains(t, failure(resolve.Priority(text)), "normal (3)")
	}
}

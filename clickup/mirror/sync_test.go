package mirror_test

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/search"
)

var (
	plain        = mirror.SyncOptions{}
	full         = mirror.SyncOptions{Full: true}
	withComments = mirror.SyncOptions{Comments: clickup.Set(true)}
)

func TestASyncCoversClosedTasksSubtasksAndArchivedLists(t *testing.T) {
	simulate(t, func(w *world) {
		old := w.server.AddList(fake.FolderID, "Old")
		shelved := w.server.AddTasks(old, fake.Task{Name: "walrus"}, fake.Task{Name: "walrus", Archived: true})
		w.do("PUT", "/v2/list/"+old, `{"archived":true}`)
		w.server.AddTask(fake.InfraListID, fake.Task{Name: "walrus", Archived: true})

		synced := w.sync(plain)
		assert.False(w, synced.Partial)
		assert.Positive(w, synced.Pages)
		assert.ElementsMatch(w, shelved, w.find("walrus"))
		assert.Equal(w, []string{fake.ClosedTaskID}, w.find(fake.ClosedTaskID))
		assert.Equal(w, []string{fake.SubtaskID}, w.find(fake.SubtaskID))
	})
}

func TestWithNothingChangedTasksCostOneRequest(t *testing.T) {
	simulate(t, func(w *world) {
		w.server.AddTasks(fake.InfraListID, make250("fresh")...) // all within the overlap
		w.sync(withComments)
		assert.Equal(w, 2, w.requests(func() { assert.Zero(w, w.sync(plain).Changed) }), "and Docs one")
		assert.Equal(w, 1, w.server.Count("GET", workspaceTasks))
	})
}

func make250(name string) []fake.Task {
	tasks := make([]fake.Task, 250)
	for i := range tasks {
		tasks[i].Name = name
	}
	return tasks
}

func TestChangesBetweenPagesLoseNoTask(t *testing.T) {
	for name, c := range map[string]struct {
		tasks int
		step  time.Duration
	}{"timestamps apart": {2500, time.Second}, "a short tie": {450, 0}, "a tie that is read side by side": {1500, 0}} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.server.SetFeature(fake.FullPages, false)
				ids := w.addTasks(fake.InfraListID, c.tasks, c.step)
				var touched atomic.Int64
				w.before = func(r *http.Request) { // the newest go, which moves all the others to earlier pages
					if n := int(touched.Add(1)); r.URL.Query().Has("date_updated_lt") && n < 100 {
						w.server.Do(fake.Token, []string{"DELETE", "PUT"}[n%2], "/v2/task/"+ids[len(ids)-n], `{"name":"edited"}`)
					}
				}
				w.sync(plain)
				mirrored := w.mirrored()
				for id, task := range w.truth() {
					require.Equal(w, task, mirrored[id])
				}
			})
		})
	}
}

func TestAStoppedSyncGoesOnFromThere(t *testing.T) {
	for name, step := range map[string]time.Duration{"timestamps apart": time.Second, "a tie": 0} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.addTasks(fake.InfraListID, 800, step)
				whole := newWorld(w.TB, w.server, w.TempDir(), fake.Token)
				cost := whole.requests(func() { whole.sync(plain) })

				_, err := w.Sync(w.stopAfter(cost-6), plain)
				require.ErrorIs(w, err, context.Canceled)
				next := w.anotherProcess(fake.Token)
				assert.True(w, next.refresh().Partial)
				assert.LessOrEqual(w, next.requests(func() { next.sync(plain) }), 9)
				assert.Equal(w, w.truth(), next.mirrored())
			})
		})
	}
}

func TestASyncLeavesThirtyPercentOfTheBudget(t *testing.T) {
	simulate(t, func(w *world) {
		w.addTasks(fake.InfraListID, 150, time.Second)
		w.server.SetRateLimit(100)
		w.server.SetLatency(100 * time.Millisecond)
		var mu sync.Mutex
		byMinute, began := map[time.Duration]int{}, time.Now()
		w.before = func(*http.Request) {
			mu.Lock()
			defer mu.Unlock()
			byMinute[time.Since(began).Truncate(time.Minute)]++
		}
		var reports []mirror.Progress
		w.sync(mirror.SyncOptions{Comments: clickup.Set(true), Progress: func(p mirror.Progress) { reports = append(reports, p) }})
		assert.Equal(w, 70, byMinute[0])
		assert.Equal(w, 70, byMinute[time.Minute])

		var waited, estimated bool
		for _, p := range reports {
			waited, estimated = waited || p.Waiting > 0, estimated || p.Stage == mirror.StageComments && p.Left > 0
		}
		assert.True(w, waited && estimated)
	})
}

func TestCommentsOfTheMostRecentTasksComeFirst(t *testing.T) {
	simulate(t, func(w *world) {
		w.addTasks(fake.InfraListID, 100, time.Second)
		w.server.AddTask(fake.InfraListID, fake.Task{Name: "old", Created: time.Now().AddDate(-1, 0, 0), Comments: []string{"walrus"}})
		recent := w.server.AddTask(fake.InfraListID, fake.Task{Name: "new", Comments: []string{"walrus"}})
		w.sync(plain)
		_, err := w.Sync(w.stopAfter(40), withComments)
		require.Error(w, err)
		w.before = nil
		hits := w.hits(search.Query{Text: "walrus"})
		require.Len(w, hits, 1)
		assert.Equal(w, recent, hits[0].TaskID)
		assert.Positive(w, w.refresh().TasksWithUnreadComments)

		assert.Zero(w, w.sync(plain).TasksWithUnreadComments)
		assert.Len(w, w.find("walrus"), 2)
		assert.Zero(w, w.sync(mirror.SyncOptions{Comments: clickup.Set(false)}).CommentCount)
	})
}

func TestOneTaskThatClickUpCannotServeHoldsUpNoOther(t *testing.T) {
	simulate(t, func(w *world) {
		w.addTasks(fake.InfraListID, 100, time.Second)
		bad := w.server.AddTask(fake.InfraListID, fake.Task{Name: "newest"})
		w.server.Fail(fake.Fault{Path: "/v2/task/" + bad + "/comment", Times: -1})
		w.server.Fail(fake.Fault{Path: "/v3/workspaces/*/docs/*/pages", Times: -1})
		require.ErrorIs(w, second(w.Sync(w.Context(), withComments)), clickup.ErrServer)
		assert.Equal(w, 1, must(w.Status(w.Context())).TasksWithUnreadComments)
	})
}

func TestDeletionsWaitForAFullPassThatSucceeds(t *testing.T) {
	simulate(t, func(w *world) {
		before := w.sync(plain)
		w.do("DELETE", "/v2/task/"+fake.QueueTaskID, "")
		assert.Equal(w, before.Tasks, w.sync(plain).Tasks)

		for _, fault := range []fake.Fault{
			{Path: workspaceTasks},
			{Path: anyTask},
			{Path: "/v3/workspaces/*/docs"},
			{Path: workspaceTasks, Status: 200, Body: `{"tasks":[]}`},
		} {
			fault.Times = -1
			w.server.Fail(fault)
			_, err := w.Sync(w.Context(), full)
			require.Error(w, err, "%+v", fault)
			w.server.ClearFaults()
			status := must(w.Status(w.Context()))
			assert.GreaterOrEqual(w, status.Tasks, before.Tasks-1)
			assert.Equal(w, before.Pages, status.Pages)
		}
		w.server.Fail(fake.Fault{Path: "/v3/workspaces/*/docs", Status: 200, Body: `{"docs":[]}`})
		assert.Equal(w, before.Pages, w.sync(plain).Pages)

		w.do("DELETE", "/v2/task/"+fake.DoneTaskID, "")
		time.Sleep(mirror.FullPassEvery)
		assert.Equal(w, before.Tasks-2, w.sync(plain).Tasks)
	})
}

func TestADeletedListCostsOneRequestAndLostAccessIsFound(t *testing.T) {
	simulate(t, func(w *world) {
		w.addTasks(fake.InfraListID, 40, time.Second)
		guest := w.server.AddGuest("Guest", "guest@example.com", fake.InfraListID, fake.TaskID, fake.QueueTaskID)
		asGuest := w.anotherProcess(guest.Token)
		require.Equal(w, 42, asGuest.sync(withComments).Tasks)
		assert.NotEqual(w, w.Path(), asGuest.Path())
		w.sync(plain)

		w.do("DELETE", "/v2/list/"+fake.InfraListID, "")
		w.requests(func() { w.sync(full) })
		assert.Zero(w, w.server.Count("GET", anyTask))
		assert.Empty(w, w.find("filler"))

		w.do("DELETE", "/v2/task/"+fake.TaskID+"/guest/"+idText(guest.ID), "")
		left := asGuest.sync(full)
		assert.Equal(w, 1, left.Tasks)
		assert.Zero(w, left.CommentCount)
	})
}

func TestATaskFromTheFutureDoesNotHideChanges(t *testing.T) {
	simulate(t, func(w *world) {
		future := w.server.AddTask(fake.InfraListID, fake.Task{Name: "walrus", Updated: time.Now().AddDate(1, 0, 0)})
		w.sync(plain)
		time.Sleep(time.Hour)
		w.rename(fake.TaskID, "walrus")
		assert.ElementsMatch(w, []string{future, fake.TaskID}, w.find("walrus"))
	})
}

func TestAFullPassFindsWhatMovesNoDate(t *testing.T) {
	simulate(t, func(w *world) {
		w.server.SetFeature(fake.TagsAndFieldsUpdateTasks, false)
		w.server.SetFeature(fake.PagesUpdateDocs, false)
		w.sync(withComments)
		w.do("POST", "/v2/task/"+fake.DoneTaskID+"/tag/walrus", "")
		w.do("PUT", "/v2/list/"+fake.SprintListID, `{"name":"Renamed"}`)
		w.do("POST", "/v2/comment/"+fake.CommentID+"/reply", `{"comment_text":"narwhal"}`)
		w.do("PUT", "/v3/workspaces/"+fake.WorkspaceID+"/docs/"+fake.DocID+"/pages/"+fake.PageID, `{"content":"narwhal"}`)
		w.sync(full)
		assert.Equal(w, w.truth(), w.mirrored())
		hits := w.hits(search.Query{Text: "narwhal", Kinds: []search.Kind{search.Comment}})
		require.Len(w, hits, 1)
		assert.Equal(w, "Engineering/Renamed", hits[0].Place)
		assert.Contains(w, w.find("narwhal"), fake.PageID)
	})
}

func TestSpacesNarrowTheMirrorUntilItIsWidened(t *testing.T) {
	simulate(t, func(w *world) {
		all := w.sync(plain)
		byName := mirror.SyncOptions{Spaces: clickup.Set([]string{"Marketing"})}
		require.ErrorIs(w, second(w.Sync(w.Context(), byName)), clickup.ErrNotFound)
		require.ErrorIs(w, w.Follow(w.Context(), mirror.FollowOptions{SyncOptions: byName}), clickup.ErrNotFound)
		require.ErrorIs(w, w.Follow(w.Context(), mirror.FollowOptions{Interval: -1}), clickup.ErrInvalid)
		require.Equal(w, all.Tasks, w.sync(mirror.SyncOptions{}).Tasks)

		narrow := w.sync(mirror.SyncOptions{Spaces: clickup.Set([]string{fake.MarketingSpaceID})})
		assert.Equal(w, []string{"Marketing"}, narrow.Spaces)
		assert.Zero(w, narrow.Pages)
		must(w.client.Tasks.Create(w.Context(), fake.InfraListID, clickup.TaskCreate{Name: "elsewhere"}))
		for _, task := range w.mirrored() {
			assert.Equal(w, fake.CampaignsListID, task.List)
		}
		assert.Equal(w, narrow.Tasks, w.sync(full).Tasks)
		assert.Equal(w, all.Tasks+1, w.sync(mirror.SyncOptions{Spaces: clickup.Set([]string{})}).Tasks)
	})
}

func TestSeveralProcessesSyncAndSearchAtOnce(t *testing.T) {
	w := newWorld(t, fake.New(), t.TempDir(), fake.Token)
	w.addTasks(fake.InfraListID, 600, time.Second)
	var group sync.WaitGroup
	for range 3 {
		process := w.anotherProcess(fake.Token)
		group.Go(func() {
			synced, err := process.Sync(t.Context(), plain)
			assert.NoError(t, err)
			assert.False(t, synced.Partial)
			results, err := process.Search(t.Context(), search.Query{Text: `"filler 599"`}, nil)
			assert.NoError(t, err)
			assert.Len(t, results.Hits, 1)
		})
	}
	group.Wait()
	assert.Equal(t, w.truth(), w.mirrored())
}

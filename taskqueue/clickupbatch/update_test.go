package clickupbatch_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
)

func always(edit clickup.TaskEdit) func(clickup.Task, clickup.List) (clickup.TaskEdit, error) {
	return func(clickup.Task, clickup.List) (clickup.TaskEdit, error) { return edit, nil }
}

var toSam = clickup.TaskEdit{TaskUpdate: clickup.TaskUpdate{Assignees: clickup.Change[int64]{Add: []int64{clickuptest.MemberID}}}}

func TestTasksOfOneListAreCheckedByListingItAndChangedWithOneRequestEach(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		change := clickupbatch.Bulk{Tasks: w.add(12), Edit: always(toSam)}
		result, err := w.start().Batches().Update(t.Context(), change)
		require.NoError(t, err)
		assert.Equal(t, []string{"assigned: Sam Chen"}, result.Rows[11].Changes)
		assert.Equal(t, []int{1, 1, 12}, []int{w.Count(http.MethodGet, "/v2/task/*"), w.Count(http.MethodGet, "/v2/list/*/task"), w.writes()})

		result, err = w.start().Batches().Update(t.Context(), change)
		require.NoError(t, err)
		assert.Equal(t, 12, result.Count(taskqueue.RowAlready))
		assert.Equal(t, 12, w.writes())
	})
}

func TestTasksOfManyListsAreCheckedByListingTheWorkspace(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		var ids []string
		for range 150 {
			ids = append(ids, w.AddTask(w.AddList(clickuptest.SpaceID, "Other"), clickuptest.Task{Name: "Job"}))
		}
		w.add(300)
		change := clickupbatch.Bulk{BatchOptions: taskqueue.BatchOptions{DryRun: true}, Tasks: ids, Edit: always(toSam)}
		result, err := w.start().Batches().Update(t.Context(), change)
		require.NoError(t, err)
		assert.Equal(t, 150, result.Count(taskqueue.RowPlanned))
		assert.LessOrEqual(t, len(w.Requests()), 12)
	})
}

func TestTasksTooFarApartToReadInTimeAreToBeSplit(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		var ids []string
		for range 60 {
			ids = append(ids, w.AddTask(w.AddList(clickuptest.SpaceID, "Other"), clickuptest.Task{Name: "Job"}))
		}
		time.Sleep(time.Minute)
		w.add(700)
		w.SetRateLimit(40)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		_, err := w.start().Batches().Update(ctx, clickupbatch.Bulk{Tasks: ids, Edit: always(toSam)})
		require.ErrorContains(t, err, "give fewer in each call")
		assert.Zero(t, w.writes())
	})
}

func TestAListingThatLagsDoesNotHideAChangeThatIsNeeded(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		ids := w.add(8)
		w.SetLag(clickuptest.Lag{Lists: time.Minute})
		for _, priority := range []clickup.Priority{1, 0} {
			edit := clickup.TaskEdit{TaskUpdate: clickup.TaskUpdate{Priority: clickup.Set(priority)}}
			result, err := w.start().Batches().Update(t.Context(), clickupbatch.Bulk{Tasks: ids, Edit: always(edit)})
			require.NoError(t, err)
			assert.Equal(t, 8, result.Count(taskqueue.RowDone))
		}
	})
}

func TestADryRunCountsTheRequestsThatTheWritesTake(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		runner, ids := w.start().Batches(), w.add(3)
		for _, edit := range []clickup.TaskEdit{toSam, {Append: "More."}, {Tags: clickup.Change[string]{Add: []string{"a", "b"}}}} {
			change := clickupbatch.Bulk{BatchOptions: taskqueue.BatchOptions{DryRun: true}, Tasks: ids, Edit: always(edit)}
			w.ClearRequests()
			result, err := runner.Update(t.Context(), change)
			require.NoError(t, err)
			require.Zero(t, w.writes())

			w.ClearRequests()
			change.DryRun = false
			_, err = runner.Update(t.Context(), change)
			require.NoError(t, err)
			onTasks := w.Count("", "/v2/task/*") + w.Count("", "/v2/task/*/tag/*")
			assert.Equal(t, onTasks-len(ids), result.Requests, "beside the reads that check the batch")
		}
	})
}

func TestAWideSearchNeedsItsCount(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		w.add(26)
		change := clickupbatch.Bulk{Where: &tasksearch.Query{ListID: w.list}, Edit: always(toSam)}
		for expect, want := range map[int]string{0: "give that count as expect", 27: "matches 26 tasks, not the 27"} {
			change.Expect = expect
			_, err := w.start().Batches().Update(t.Context(), change)
			require.ErrorIs(t, err, taskqueue.ErrInvalid)
			assert.ErrorContains(t, err, want)
		}
		require.Zero(t, w.writes())
		change.Expect = 26
		_, err := w.start().Batches().Update(t.Context(), change)
		require.NoError(t, err)
		assert.Equal(t, 26, w.writes())
	})
}

// sprints makes the world's list a sprint with a task of its own and one from a backlog, and returns the next sprint.
func (w *world) sprints() (next, own, added string) {
	w.list, next = w.AddList(clickuptest.FolderID, "Sprint 1"), w.AddList(clickuptest.FolderID, "Sprint 2")
	own, added = w.add(1)[0], w.AddTask(clickuptest.BacklogListID, clickuptest.Task{Name: "Added", Description: "Text."})
	status, _ := w.Do(clickuptest.Token, http.MethodPost, "/v2/list/"+w.list+"/task/"+added, "")
	require.Equal(w.t, http.StatusOK, status)
	return next, own, added
}

func (w world) requireRolledOver(next, own, added string) {
	assert.Equal(w.t, next, w.task(own).List.ID)
	task := w.task(added)
	assert.Equal(w.t, clickuptest.BacklogListID, task.List.ID)
	require.Len(w.t, task.Locations, 1)
	assert.Equal(w.t, next, task.Locations[0].ID)
}

func TestRollingOverByIDKeepsTheHomeOfATaskThatWasAdded(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		next, own, added := w.sprints()
		for _, want := range []string{"done done", "already already"} {
			result, err := w.start().Batches().Update(t.Context(), clickupbatch.Bulk{Tasks: []string{own, added}, MoveTo: next})
			require.NoError(t, err)
			assert.Equal(t, want, outcomes(result))
			w.requireRolledOver(next, own, added)
		}
	})
}

func TestARepeatOfARollOverKeepsToItsSprintsWhenTheyHaveTurned(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		next, own, added := w.sprints()
		rollOver := func(from, to string) clickupbatch.Bulk {
			return clickupbatch.Bulk{
				BatchOptions: taskqueue.BatchOptions{RequestID: "r1"}, Fingerprint: "current sprint to next sprint", MoveTo: to,
				Where: &tasksearch.Query{ListID: from, TaskQuery: clickup.TaskQuery{IncludeTIML: true}},
			}
		}
		_, err := w.startWith(diesBefore, 1).Batches().Update(t.Context(), rollOver(w.list, next))
		require.ErrorIs(t, err, taskqueue.ErrUnfinished)
		_, err = w.start().Batches().Update(t.Context(), rollOver(next, w.AddList(clickuptest.FolderID, "Sprint 3")))
		require.NoError(t, err)
		w.requireRolledOver(next, own, added)
	})
}

func TestARollOverTakesOrNamesEveryOpenSubtask(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		next, own, _ := w.sprints()
		follows := w.AddTask(w.list, clickuptest.Task{Name: "Follows", Parent: own})
		stranded := w.AddTask(w.list, clickuptest.Task{Name: "Stranded", CustomID: "X-1", Parent: w.AddTask(w.list, clickuptest.Task{Name: "Over", Status: "closed"})})
		added := w.AddTask(clickuptest.BacklogListID, clickuptest.Task{Name: "Part", Parent: w.AddTask(clickuptest.BacklogListID, clickuptest.Task{Name: "Epic"})})
		w.Do(clickuptest.Token, http.MethodPost, "/v2/list/"+w.list+"/task/"+added, "")

		var notes []string
		_, err := w.start().Batches().Update(t.Context(), clickupbatch.Bulk{
			MoveTo: next, Where: &tasksearch.Query{ListID: w.list, TaskQuery: clickup.TaskQuery{IncludeTIML: true}},
			Note: func(note string) { notes = append(notes, note) },
		})
		require.NoError(t, err)
		w.requireRolledOver(next, follows, added)
		assert.Equal(t, w.list, w.task(stranded).List.ID)
		require.Len(t, notes, 1)
		assert.Contains(t, notes[0], "do not move: 1, such as X-1.")
	})
}

func TestARepeatOfARollOverFinishesItWhateverBefellAnyStep(t *testing.T) {
	const writes = 5 // a move, joining and leaving a list, and two descriptions
	for _, mishap := range mishaps {
		for at := 1; at <= writes; at++ {
			t.Run(fmt.Sprint(mishap, " ", at), func(t *testing.T) {
				inWorld(t, func(t *testing.T, w world) {
					next, own, added := w.sprints()
					change := clickupbatch.Bulk{
						BatchOptions: taskqueue.BatchOptions{RequestID: "r1"}, Expect: 2, MoveTo: next, Edit: always(clickup.TaskEdit{Append: "Late."}),
						Where: &tasksearch.Query{ListID: w.list, TaskQuery: clickup.TaskQuery{IncludeTIML: true}},
					}
					result, err := w.startWith(mishap, at).Batches().Update(t.Context(), change)
					require.ErrorIs(t, err, taskqueue.ErrUnfinished)
					assert.NotZero(t, result.Count(taskqueue.RowUnknown))

					_, err = w.start().Batches().Update(t.Context(), change)
					require.NoError(t, err)
					w.requireRolledOver(next, own, added)
					assert.Equal(t, []string{"Text.\n\nLate.", "Text.\n\nLate."}, []string{w.task(own).Markdown, w.task(added).Markdown})
				})
			})
		}
	}
}

func TestAMoveNeedsAStatusThatTheNewListHas(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		id := w.AddTask(w.list, clickuptest.Task{Name: "Job", Status: "review"})
		change := clickupbatch.Bulk{Tasks: []string{id}, MoveTo: clickuptest.CampaignsListID}
		_, err := w.start().Batches().Update(t.Context(), change)
		require.ErrorContains(t, err, `Campaigns has no status "review", so give one of its own: to do, complete`)

		change.Edit = always(clickup.TaskEdit{TaskUpdate: clickup.TaskUpdate{Status: clickup.Set("complete")}})
		_, err = w.start().Batches().Update(t.Context(), change)
		require.NoError(t, err)
		assert.Equal(t, 1, w.writes())
		assert.Equal(t, "complete", w.task(id).Status.Name)
	})
}

func TestCallsOfLimitedTimeFinishALargeChangeWithinTheRateLimit(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		change := clickupbatch.Bulk{Tasks: w.add(300), Edit: always(toSam)}
		_, err := w.start().Batches().Update(t.Context(), clickupbatch.Bulk{Tasks: change.Tasks[:150], Edit: change.Edit}) // half need no change
		require.NoError(t, err)
		w.SetRateLimit(100)
		for calls := 1; ; calls++ {
			ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
			result, err := w.start().Batches().Update(ctx, change)
			cancel()
			if err == nil {
				break
			}
			require.ErrorIs(t, err, taskqueue.ErrUnfinished)
			require.Less(t, calls, 4)
			change.RequestID = result.RequestID
			time.Sleep(time.Minute)
		}
		w.SetRateLimit(0)
		for _, task := range w.tasks() {
			require.Len(t, task.Assignees, 1)
		}
	})
}

package clickupbatch_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
)

// family takes 7 creates and 3 dependencies. Two pairs of its tasks look alike. Only "api" and the tests can be claimed.
func family() []clickupbatch.NewTask {
	return []clickupbatch.NewTask{
		row("form", "login", "api"), row("api", "login"), row("login", ""), row("test#1", ""), row("test#2", ""),
		row("docs", "", "login", "test#2"), row("test#3", "docs"),
	}
}

const familyWrites = 10

func (w world) requireFamily(result taskqueue.BatchResult) {
	t, id := w.t, func(row int) string { return result.Rows[row].ID }
	require.Len(t, w.tasks(), len(family()))
	for i, want := range family() {
		assert.Equal(t, want.Task.Name, w.task(id(i)).Name)
	}
	assert.NotEqual(t, id(3), id(4))
	assert.Equal(t, []string{id(2), id(2), id(5)}, []string{w.task(id(0)).Parent, w.task(id(1)).Parent, w.task(id(6)).Parent})
	assert.Equal(t, []string{id(1)}, w.task(id(0)).WaitsOn())
	assert.ElementsMatch(t, []string{id(2), id(4)}, w.task(id(5)).WaitsOn())
}

// claimable names the tasks that another process could claim now. A subtask of docs is "docs/test".
func (w world) claimable() (names []string) {
	page, err := w.start().Ready(w.t.Context(), taskqueue.TaskQuery{ListID: w.list})
	require.NoError(w.t, err)
	for _, task := range page.Tasks {
		if task.Title == "test" && task.ParentID != "" {
			task.Title = "docs/test"
		}
		names = append(names, task.Title)
	}
	return names
}

func TestAPlanTakesOneRequestForEachTaskAndDependencyAndRunsThemTogether(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		runner, plan := w.start().Batches(), w.plan("")
		for i := range 20 {
			plan.Tasks = append(plan.Tasks, row("t"+strconv.Itoa(i), ""))
			if i >= 12 {
				plan.Tasks[i].DependsOn = []string{"t" + strconv.Itoa(i-1)}
			}
		}
		plan.DryRun = true
		result, err := runner.Create(t.Context(), plan)
		require.NoError(t, err)
		assert.Equal(t, 28, result.Requests)
		assert.Empty(t, w.Requests())

		_, err = runner.Create(t.Context(), w.plan("", row("warms the cache of names", "")))
		require.NoError(t, err)
		w.ClearRequests()
		w.SetLatency(time.Second)
		var steps []int
		plan.DryRun, plan.Progress = false, func(done, total int) { steps = append(steps, done, total) }
		start := time.Now()
		_, err = runner.Create(t.Context(), plan)
		require.NoError(t, err)
		assert.Len(t, w.Requests(), 28)
		assert.Equal(t, 6*time.Second, time.Since(start))
		assert.Equal(t, []int{28, 28}, steps[len(steps)-2:])
	})
}

func TestARepeatFromANewProcessFinishesWhateverBefellAnyStep(t *testing.T) {
	for _, mishap := range mishaps {
		for at := 1; at <= familyWrites; at++ {
			t.Run(fmt.Sprint(mishap, " ", at), func(t *testing.T) {
				inWorld(t, func(t *testing.T, w world) {
					w.SetLag(clickuptest.Lag{Lists: 3 * time.Second * time.Duration(at%2)})
					plan := w.plan("r1", family()...)
					result, err := w.startWith(mishap, at).Batches().Create(t.Context(), plan)
					require.ErrorIs(t, err, taskqueue.ErrUnfinished)
					assert.Equal(t, "r1", result.RequestID)
					assert.Subset(t, []string{"api", "test"}, w.claimable())

					// The repeat suffers too, at its first write if it has any.
					_, _ = w.startWith(mishaps[at%len(mishaps)], 1).Batches().Create(t.Context(), plan)
					assert.Subset(t, []string{"api", "test"}, w.claimable())

					result, err = w.start().Batches().Create(t.Context(), plan)
					require.NoError(t, err)
					time.Sleep(time.Minute)
					w.requireFamily(result)
					assert.ElementsMatch(t, []string{"api", "test", "test"}, w.claimable())
				})
			})
		}
	}
}

func TestNoTaskCanBeClaimedWhileThePlanIsBeingWritten(t *testing.T) {
	for at := 1; at <= familyWrites; at++ {
		inWorld(t, func(t *testing.T, w world) {
			_, err := w.startWith(diesAfter, at).Batches().Create(t.Context(), w.plan("r1", family()...))
			require.Error(t, err)
			time.Sleep(2 * time.Hour)
			assert.Subset(t, []string{"api", "test"}, w.claimable(), "after write %d", at)
		})
	}
}

func TestTheResultSaysWhatIsDoneUnknownAndLeft(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		runner := w.startWith(replyLost, 2).Batches()
		runner.Concurrency = 1
		plan := w.plan("", row("a", ""), row("b", ""), row("c", "b"), row("d", "", "b"))
		result, err := runner.Create(t.Context(), plan)
		assert.ErrorContains(t, err, "1 of 4 done, 1 partial, 1 unknown, 1 remaining")
		assert.Equal(t, "done unknown remaining partial", outcomes(result))

		plan.RequestID = result.RequestID
		result, err = w.start().Batches().Create(t.Context(), plan)
		require.NoError(t, err)
		assert.Equal(t, "already already done already", outcomes(result))
		assert.Equal(t, 5, w.writes())
	})
}

func TestNoLagOfTheListingDoublesATask(t *testing.T) {
	for _, lag := range []time.Duration{25 * time.Second, 10 * time.Minute} {
		for _, mishap := range []mishap{replyLost, requestLost, diesAfter} {
			for at := 1; at <= len(family()); at++ {
				inWorld(t, func(t *testing.T, w world) {
					w.SetLag(clickuptest.Lag{Lists: lag})
					w.SetLatency(300 * time.Millisecond)
					plan, first := w.plan("r1", family()...), w.startWith(mishap, at).Batches()
					first.Concurrency = 1
					result, err := first.Create(t.Context(), plan)
					for repeats := 0; err != nil; repeats++ {
						require.Less(t, repeats, 30, "%s at %d: %v", mishap, at, err)
						result, err = w.start().Batches().Create(t.Context(), plan)
					}
					time.Sleep(lag)
					w.requireFamily(result)
				})
			}
		}
	}
}

func TestALostTaskWithNoWitnessIsWaitedForLonger(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		w.SetLag(clickuptest.Lag{Lists: 25 * time.Second})
		plan := w.plan("r1", row("a", ""))
		_, _ = w.startWith(replyLost, 1).Batches().Create(t.Context(), plan)
		result, err := w.start().Batches().Create(t.Context(), plan)
		require.NoError(t, err)
		assert.Equal(t, "already", outcomes(result))
	})
}

func TestADeletedWitnessDoesNotHoldUpARepeat(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		plan, runner := w.plan("r1", row("a", ""), row("b", "")), w.startWith(requestLost, 2).Batches()
		runner.Concurrency = 1
		result, _ := runner.Create(t.Context(), plan)
		require.NoError(t, runner.Client.Tasks.Delete(t.Context(), clickup.TaskID(result.Rows[0].ID)))
		result, err := w.start().Batches().Create(t.Context(), plan)
		require.NoError(t, err)
		assert.Equal(t, "already done", outcomes(result))
	})
}

func TestALostTaskIsNotMistakenForAnOlderOneOfItsName(t *testing.T) {
	for _, skew := range []time.Duration{0, -20 * time.Minute, 3 * time.Hour} {
		inWorld(t, func(t *testing.T, w world) {
			byBatch, err := w.start().Batches().Create(t.Context(), w.plan("r1", row("deploy", "")))
			require.NoError(t, err)
			alone := w.plan("r2", row("deploy", ""))
			_, _ = w.startWith(requestLost, 1).Batches().Create(t.Context(), alone)
			result, err := w.start().Batches().Create(t.Context(), alone)
			require.NoError(t, err)
			assert.NotEqual(t, byBatch.Rows[0].ID, result.Rows[0].ID)

			w.AddTask(w.list, clickuptest.Task{Name: "deploy"})
			time.Sleep(time.Second)
			for _, mishap := range []mishap{requestLost, replyLost} {
				plan := w.plan(string(mishap), row("parent", ""), row("deploy", ""))
				runner := w.startWith(mishap, 2).Batches()
				runner.Concurrency = 1
				_, _ = runner.Create(t.Context(), plan)
				_, err = w.start().Batches().Create(t.Context(), plan)
				require.NoError(t, err)
			}
			assert.Len(t, w.tasks(), 7, "with a skew of %s", skew)
		}, clickuptest.WithClock(func() time.Time { return time.Now().Add(skew) }))
	}
}

func TestCallsOfLimitedTimeFinishALargePlanWithinTheRateLimit(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		w.SetRateLimit(100)
		w.SetLatency(300 * time.Millisecond)
		plan, runner := w.plan("r1"), w.start().Batches()
		for i := range 250 {
			plan.Tasks = append(plan.Tasks, row("t"+strconv.Itoa(i), ""))
		}
		for calls := 1; ; calls++ {
			ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
			result, err := runner.Create(ctx, plan)
			cancel()
			if err == nil {
				break
			}
			require.ErrorIs(t, err, taskqueue.ErrUnfinished)
			require.Zero(t, result.Count(taskqueue.RowUnknown))
			require.Less(t, calls, 4)
			time.Sleep(30 * time.Second)
		}
		refused := slices.DeleteFunc(w.Requests(), func(r clickuptest.Request) bool { return r.Status != http.StatusTooManyRequests })
		assert.Equal(t, 250, w.writes()-len(refused))
		assert.LessOrEqual(t, len(refused), 2*clickupbatch.DefaultConcurrency)
	})
}

func TestAReplyThatOutlastsTheDeadlineIsUnknownAndThenFound(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		w.Fail(clickuptest.Fault{Method: http.MethodPost, AfterWrite: true, Delay: time.Minute})
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		result, err := w.start().Batches().Create(ctx, w.plan("r1", row("a", "")))
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, "unknown", outcomes(result))
		_, err = w.start().Batches().Create(t.Context(), w.plan("r1", row("a", "")))
		require.NoError(t, err)
		assert.Len(t, w.tasks(), 1)
	})
}

func TestARepeatWaitsForTheCallThatItRepeats(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		w.SetLatency(2 * time.Second)
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				_, err := w.start().Batches().Create(t.Context(), w.plan("r1", family()...))
				assert.NoError(t, err)
			})
		}
		group.Wait()
		assert.Equal(t, familyWrites, w.writes())
	})
}

func TestARowThatClickUpRefusedCanBeMendedInTheRepeat(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		w.SetFeature(clickuptest.TagsOnCreate, false)
		plan := w.plan("r1", row("a", ""), row("b", ""))
		plan.Tasks[0].Task.Tags, plan.Tasks[1].Task.Status = []string{"Bug"}, "nowhere"
		result, err := w.start().Batches().Create(t.Context(), plan)
		require.ErrorIs(t, err, taskqueue.ErrUnfinished)
		assert.Equal(t, "done remaining", outcomes(result))
		assert.ErrorIs(t, result.Rows[1].Err, clickup.ErrInvalid)
		assert.Equal(t, "bug", w.task(result.Rows[0].ID).Tags[0].Name)

		plan.Tasks[1].Task.Status = ""
		result, err = w.start().Batches().Create(t.Context(), plan)
		require.NoError(t, err)
		assert.Equal(t, "already done", outcomes(result))
	})
}

func TestWithoutALedgerABatchRunsButTakesNoRequestID(t *testing.T) {
	inWorld(t, func(t *testing.T, w world) {
		runner := w.start().Batches()
		runner.Ledger, runner.Queue = nil, nil
		_, err := runner.Create(t.Context(), w.plan("r1", family()...))
		require.ErrorContains(t, err, "no ledger")
		result, err := runner.Create(t.Context(), w.plan("", family()...))
		require.NoError(t, err)
		w.requireFamily(result)
	})
}

func TestARunnerWithNoClientSaysSo(t *testing.T) {
	plan := clickupbatch.Plan{ListID: clickuptest.InfraListID, Tasks: []clickupbatch.NewTask{{Task: clickup.TaskCreate{Name: "One"}}}}
	_, err := clickupbatch.Runner{}.Create(t.Context(), plan)
	assert.ErrorContains(t, err, "needs a Client and Names")
}

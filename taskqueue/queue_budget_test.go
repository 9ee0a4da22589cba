package taskqueue_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

const mcpCallTime = 45 * time.Second

func slowNetwork(_ *process, op string, run func() error) error {
	if !strings.HasPrefix(op, "ledger") {
		time.Sleep(250 * time.Millisecond)
	}
	return run()
}

// patiently repeats a call while it is busy, as an agent is told to, and checks that none overruns.
func patiently(t *testing.T, call func(context.Context) error) error {
	for {
		ctx, cancel := context.WithTimeout(t.Context(), mcpCallTime)
		err := call(ctx)
		assert.NoError(t, ctx.Err(), "the call outlasted its deadline")
		cancel()
		busy, ok := errors.AsType[*taskqueue.BusyError](err)
		if !ok {
			return err
		}
		time.Sleep(busy.RetryAfter)
	}
}

func TestQueueUnderRateLimit(t *testing.T) {
	inWorld(t, "8 agents on one token with 5,000 tasks waiting", func(t *testing.T, w *world) {
		const agents, minutes = 8, 20
		w.rate.PerMinute = 100
		for range 5000 {
			w.add()
		}
		began := time.Now()
		var group sync.WaitGroup
		done := make([]int, agents)
		longest := make([]time.Duration, agents)
		for agent := range agents {
			group.Go(func() {
				p := w.start(slowNetwork)
				for time.Since(began) < minutes*time.Minute {
					var claim taskqueue.Claim
					asked := time.Now()
					assert.NoError(t, patiently(t, func(ctx context.Context) (err error) {
						claim, err = p.Claim(ctx, taskqueue.ClaimRequest{ListID: worldList})
						return err
					}))
					longest[agent] = max(longest[agent], time.Since(asked))
					time.Sleep(time.Duration(agent+1) * time.Second)
					assert.NoError(t, patiently(t, func(ctx context.Context) error {
						_, err := p.Complete(ctx, taskqueue.CompleteRequest{Task: claim.Task.ID, Summary: "did it"})
						return err
					}))
					done[agent]++
				}
			})
		}
		time.Sleep(5 * time.Minute)
		urgent := w.add(func(item *taskqueue.Item) { item.Priority = taskqueue.Urgent })
		group.Wait()

		total := 0
		for agent, n := range done {
			total += n
			assert.GreaterOrEqual(t, n, minutes*3/4, "agent %d", agent)
			assert.Less(t, longest[agent], 2*time.Minute, "agent %d's longest wait for a task", agent)
		}
		states := map[taskqueue.State]int{}
		for _, id := range w.ids {
			states[w.task(id).State]++
		}
		assert.Equal(t, map[taskqueue.State]int{stateDone: total, stateTodo: len(w.ids) - total}, states, "none is orphaned")
		assert.Equal(t, stateDone, w.task(urgent).State)
		assert.Zero(t, w.throttled)
		spent := w.spent()
		assert.LessOrEqual(t, spent["list"], minutes*100/3)
		t.Logf("%d tasks in %d minutes, by agent %v; longest waits %v; requests %v", total, minutes, done, longest, spent)
	})
	inWorld(t, "a limit that others have used up makes a claim busy at once", func(t *testing.T, w *world) {
		w.add()
		w.add()
		w.rate = taskqueue.Rate{PerMinute: 100, Remaining: 4, Reset: time.Now().Add(time.Minute)}
		p := w.start()
		p.claims(t, "t1")
		ctx, cancel := context.WithTimeout(t.Context(), mcpCallTime)
		defer cancel()
		began := time.Now()
		for _, p := range []*process{p, w.start()} {
			_, err := p.Claim(ctx, taskqueue.ClaimRequest{ListID: worldList})
			assert.Equal(t, &taskqueue.BusyError{Cause: "the rate limit is used up", RetryAfter: time.Minute}, err)
		}
		assert.Zero(t, time.Since(began))
		p.claims(t, "t2")
		assert.Zero(t, w.throttled)
	})
	inWorld(t, "a long list with nothing to claim is in the end called empty", func(t *testing.T, w *world) {
		w.rate.PerMinute = 100
		for range 9000 {
			w.add(assignTo(personBob))
		}
		p := w.start(slowNetwork)
		err := patiently(t, func(ctx context.Context) error {
			_, err := p.Claim(ctx, taskqueue.ClaimRequest{ListID: worldList})
			return err
		})
		require.Equal(t, &taskqueue.EmptyError{Waiting: taskqueue.Waiting{AssignedToOthers: 9000}}, err)
		assert.Equal(t, map[string]int{"list": 90}, w.spent())
	})
	inWorld(t, "many blockers to read do not starve the task behind them", func(t *testing.T, w *world) {
		w.rate.PerMinute = 100
		for range 150 {
			blocker := w.add(moveTo(stateDoing))
			w.add(func(item *taskqueue.Item) { item.BlockerIDs = []string{blocker} })
		}
		free := w.add()
		p := w.start(slowNetwork)
		require.NoError(t, patiently(t, func(ctx context.Context) error {
			claim, err := p.Claim(ctx, taskqueue.ClaimRequest{ListID: worldList})
			if err == nil {
				assert.Equal(t, free, claim.Task.ID)
			}
			return err
		}))
		assert.Equal(t, 151, w.spent()["get"])
	})
}

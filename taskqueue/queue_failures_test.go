package taskqueue_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// pastRepair is long enough for every step's deadline to pass.
const pastRepair = 3 * time.Minute

func TestQueueCrashes(t *testing.T) {
	for _, op := range []string{"ledger reserved", "get"} {
		inWorld(t, "after "+op+" nothing is written and the reservation lapses", func(t *testing.T, w *world) {
			id := w.add()
			w.start(crashAfter(op)).claimFails(t, errCrashed)
			w.start().claimFails(t, taskqueue.ErrBusy)
			assert.Len(t, w.versions[id], 1)
			time.Sleep(pastRepair)
			assert.Equal(t, 1, w.start().claims(t, id).Attempt)
		})
	}
	for _, op := range []string{"ledger marking", "set"} {
		inWorld(t, "after "+op+" the task is rescued in place", func(t *testing.T, w *world) {
			id := w.add()
			_, err := w.start(crashAfter(op)).tryClaim(t)
			require.Error(t, err)
			time.Sleep(pastRepair)
			claim := w.startAs(personBob).claims(t, id)
			assert.Equal(t, 1, claim.Attempt)
			assert.Equal(t, []taskqueue.Person{personBob}, w.task(id).Assignees)
			for _, version := range w.versions[id][1:] {
				assert.Equal(t, stateDoing, version.State, "a rescue never writes Todo")
			}
			require.NoError(t, w.startAs(personBob).release(t, claim))
			assert.Equal(t, stateTodo, w.task(id).State)
			assert.Empty(t, w.task(id).Assignees)
		})
	}
	for _, op := range []string{"ledger finishing", "comment", "set"} {
		inWorld(t, "while finishing, after "+op+", another process completes it", func(t *testing.T, w *world) {
			id := w.add()
			require.Error(t, w.start(crashAfter(op)).complete(t, w.start().claims(t, id)))
			time.Sleep(pastRepair)
			w.start().findsNothing(t, taskqueue.Waiting{})
			assert.Equal(t, stateDone, w.task(id).State)
			assert.Equal(t, []string{"did it"}, w.commentsOn(id))
		})
	}
	inWorld(t, "while releasing another process completes it, and its write may still land", func(t *testing.T, w *world) {
		id := w.add()
		require.Error(t, w.start(crashBefore("set")).release(t, w.start().claims(t, id)))
		time.Sleep(pastRepair)
		assert.Equal(t, taskqueue.Waiting{BackingOff: 1}, w.start().status(t).Waiting)
		assert.Equal(t, stateTodo, w.task(id).State)
		time.Sleep(taskqueue.DefaultBackoff)
		require.NoError(t, w.start().complete(t, w.start().claims(t, id)))
		w.edit(id, moveTo(stateTodo))
		w.start().findsNothing(t, taskqueue.Waiting{Parked: 1})
	})
	inWorld(t, "while listing another process goes on from the same page", func(t *testing.T, w *world) {
		for range 250 {
			w.add()
		}
		urgent := w.add(func(item *taskqueue.Item) { item.Priority = taskqueue.Urgent })
		pages := 0
		w.start(func(p *process, op string, run func() error) error {
			if op == "list" {
				if pages++; pages == 3 {
					p.crashed = true
					return errCrashed
				}
			}
			return run()
		}).claimFails(t, errCrashed)
		w.start().claims(t, urgent)
		assert.Equal(t, 3, w.spent()["list"])
	})
}

func TestQueueLostMessages(t *testing.T) {
	inWorld(t, "a write that timed out but applied is confirmed by a read", func(t *testing.T, w *world) {
		w.start(loseReply("set")).claims(t, w.add())
		assert.Equal(t, 1, w.spent()["set"])
	})
	inWorld(t, "a write that timed out unseen leaves the task marking", func(t *testing.T, w *world) {
		id := w.add()
		w.start(failWith("set", errTimeout)).claimFails(t, taskqueue.ErrBusy)
		w.start().claimFails(t, taskqueue.ErrBusy)
		assert.Len(t, w.start().status(t).Held, 1)
		time.Sleep(pastRepair)
		w.start().claims(t, id)
	})
	inWorld(t, "a write refused for the rate limit frees the task", func(t *testing.T, w *world) {
		id := w.add()
		w.start(failWith("set", &taskqueue.BusyError{})).claimFails(t, taskqueue.ErrBusy)
		assert.Equal(t, 1, w.start().claims(t, id).Attempt)
	})
	inWorld(t, "a write refused for good parks the task", func(t *testing.T, w *world) {
		w.add()
		w.start(failWith("set", fmt.Errorf("%w: locked", taskqueue.ErrInvalid))).claimFails(t, taskqueue.ErrInvalid)
		w.start().findsNothing(t, taskqueue.Waiting{Parked: 1})
		assert.Contains(t, w.start().status(t).Parked[0].Note, "locked")
	})
	inWorld(t, "a completion refused for good leaves the claim with its holder", func(t *testing.T, w *world) {
		claim := w.start().claims(t, w.add())
		require.ErrorIs(t, w.start(failWith("comment", taskqueue.ErrInvalid)).complete(t, claim), taskqueue.ErrInvalid)
		require.NoError(t, w.start().Renew(t.Context(), claim.Task.ID, claim.ID))
		require.NoError(t, w.start().complete(t, claim))
	})
	for _, op := range []string{"comment", "set"} {
		inWorld(t, "a completion whose "+op+" is unconfirmed is finished by a repeat", func(t *testing.T, w *world) {
			claim := w.start().claims(t, w.add())
			w.lag = func(string) time.Duration { return time.Second }
			require.ErrorIs(t, w.start(loseReply(op)).complete(t, claim), taskqueue.ErrBusy)
			time.Sleep(time.Minute)
			for range 2 {
				require.NoError(t, w.start().complete(t, claim))
			}
			assert.Equal(t, []string{"did it"}, w.commentsOn(claim.Task.ID))
			assert.Equal(t, 2, w.spent()["set"], "one to claim and one to complete")
		})
	}
	for _, phase := range []string{"reserved", "marking", "held"} {
		inWorld(t, "an unacknowledged commit of "+phase+" is read back", func(t *testing.T, w *world) {
			assert.Equal(t, 1, w.start(loseReply("ledger "+phase)).claims(t, w.add()).Attempt)
		})
	}
	inWorld(t, "without the ledger there is no claim", func(t *testing.T, w *world) {
		w.add()
		w.start(failWith("ledger reserved", errTimeout)).claimFails(t, errTimeout)
		w.start(failWith("ledger marking", errTimeout)).claimFails(t, errTimeout)
		assert.Zero(t, w.spent()["set"])
	})
	inWorld(t, "a lost reply is replayed by its request id, and otherwise reported overdue", func(t *testing.T, w *world) {
		first, second := w.add(), w.add()
		req := taskqueue.ClaimRequest{ListID: worldList, RequestID: "r1"}
		lost, err := w.start().Claim(t.Context(), req)
		require.NoError(t, err)
		again, err := w.start().Claim(t.Context(), req)
		require.NoError(t, err)
		lost.Replayed = true
		assert.Equal(t, lost, again)

		require.NoError(t, w.start().complete(t, w.start().claims(t, second)))
		time.Sleep(taskqueue.DefaultLease)
		w.start().findsNothing(t, taskqueue.Waiting{Held: 1})
		hold := w.start().status(t).Held[0]
		assert.Equal(t, first, hold.Task.ID)
		assert.True(t, hold.Overdue)
	})
	inWorld(t, "a request id resumes a claim whose process crashed", func(t *testing.T, w *world) {
		first, _ := w.add(), w.add()
		req := taskqueue.ClaimRequest{ListID: worldList, RequestID: "r1"}
		_, err := w.start(crashAfter("set")).Claim(t.Context(), req)
		require.Error(t, err)
		began := time.Now()
		claim, err := w.start().Claim(t.Context(), req)
		require.NoError(t, err)
		assert.Equal(t, first, claim.Task.ID)
		assert.Less(t, time.Since(began), 30*time.Second)
	})
	inWorld(t, "a lost ledger leaves claimed tasks alone", func(t *testing.T, w *world) {
		w.start().claims(t, w.add())
		w.ledger = &taskqueue.MemoryLedger{}
		w.start().findsNothing(t, taskqueue.Waiting{})
	})
}

func TestQueuePauses(t *testing.T) {
	inWorld(t, "a claimer that wakes before a ledger step writes nothing", func(t *testing.T, w *world) {
		id := w.add()
		w.start(meanwhile("ledger marking", func() {
			time.Sleep(pastRepair)
			w.start().claims(t, id)
		})).findsNothing(t, taskqueue.Waiting{Held: 1})
		assert.Equal(t, 1, w.spent()["set"])
	})
	inWorld(t, "a holder that wakes after a takeover has lost its claim", func(t *testing.T, w *world) {
		w.policy.Takeover = true
		id := w.add()
		old := w.start().claims(t, id)
		time.Sleep(taskqueue.DefaultLease)
		assert.Equal(t, 2, w.start().claims(t, id).Attempt)
		w.spent()
		require.ErrorIs(t, w.start().complete(t, old), taskqueue.ErrClaimLost)
		old.ID = ""
		require.ErrorContains(t, w.start().complete(t, old), "claimed more than once")
		assert.Zero(t, w.spent()["set"])
		assert.Equal(t, []string{"did it"}, w.commentsOn(id))
	})
	inWorld(t, "a late In progress covers Done, but grants nothing and is reported", func(t *testing.T, w *world) {
		id := w.add()
		w.start(meanwhile("set", func() {
			time.Sleep(pastRepair)
			require.NoError(t, w.start().complete(t, w.start().claims(t, id)))
		})).findsNothing(t, taskqueue.Waiting{})
		assert.Equal(t, stateDoing, w.task(id).State)
		time.Sleep(taskqueue.DefaultListingAge)
		assert.Contains(t, w.start().status(t).Parked[0].Note, "nobody holds it")
	})
	inWorld(t, "a late In progress that covers a release strands nothing", func(t *testing.T, w *world) {
		id := w.add()
		var late func() error
		w.start(holdBack("set", &late)).claimFails(t, taskqueue.ErrBusy)
		time.Sleep(pastRepair)
		require.NoError(t, w.start().release(t, w.start().claims(t, id)))
		require.NoError(t, late())
		time.Sleep(time.Hour)
		w.start().claims(t, id)
	})
	inWorld(t, "a late Todo after a completion parks the task", func(t *testing.T, w *world) {
		id := w.add()
		claim := w.start().claims(t, id)
		var late func() error
		require.ErrorIs(t, w.start(holdBack("set", &late)).release(t, claim), taskqueue.ErrBusy)
		require.NoError(t, w.start().release(t, claim))
		time.Sleep(taskqueue.DefaultBackoff)
		require.NoError(t, w.start().complete(t, w.start().claims(t, id)))
		require.NoError(t, late())
		w.start().findsNothing(t, taskqueue.Waiting{Parked: 1})

		_, err := w.start().Requeue(t.Context(), id)
		require.NoError(t, err)
		w.start().claims(t, id)
	})
	for _, op := range []string{"set", "ledger held"} {
		inWorld(t, "a call cancelled at "+op+" hands out nothing and counts no attempt", func(t *testing.T, w *world) {
			id := w.add()
			ctx, cancel := context.WithCancel(t.Context())
			_, err := w.start(once(op, func(_ *process, run func() error) error {
				if op == "set" {
					require.NoError(t, run())
				}
				cancel()
				return ctx.Err()
			})).Claim(ctx, taskqueue.ClaimRequest{ListID: worldList})
			require.ErrorIs(t, err, context.Canceled)
			assert.Equal(t, 1, w.start().claims(t, id).Attempt)
		})
	}
	inWorld(t, "a call that runs out of time answers busy before its deadline", func(t *testing.T, w *world) {
		id := w.add()
		ctx, cancel := context.WithTimeout(t.Context(), 8*time.Second)
		defer cancel()
		_, err := w.start(meanwhile("set", func() { time.Sleep(7500 * time.Millisecond) })).Claim(ctx, taskqueue.ClaimRequest{ListID: worldList})
		require.ErrorIs(t, err, taskqueue.ErrBusy)
		require.NoError(t, ctx.Err())
		assert.Equal(t, 1, w.start().claims(t, id).Attempt)
	})
}

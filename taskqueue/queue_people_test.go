package taskqueue_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func TestQueueStaleReads(t *testing.T) {
	inWorld(t, "a held or finished task on a stale page costs no request", func(t *testing.T, w *world) {
		first, second := w.add(), w.add()
		time.Sleep(time.Second)
		w.start().claims(t, first)
		require.NoError(t, w.start().complete(t, w.start().claims(t, second)))
		w.lag = func(string) time.Duration { return time.Hour }
		w.spent()
		w.start().findsNothing(t, taskqueue.Waiting{Held: 1})
		assert.Equal(t, map[string]int{"list": 1}, w.spent())
	})
	inWorld(t, "a task that a stale page omits is claimed later", func(t *testing.T, w *world) {
		id := w.add(moveTo(stateBacklog))
		w.lag = func(string) time.Duration { return time.Minute }
		w.edit(id, moveTo(stateTodo))
		w.start().findsNothing(t, taskqueue.Waiting{})
		time.Sleep(2 * time.Minute)
		w.start().claims(t, id)
	})
	inWorld(t, "a released task is not lost to a lagging list or read", func(t *testing.T, w *world) {
		claim := w.start().claims(t, w.add())
		time.Sleep(time.Hour)
		w.lag = func(op string) time.Duration {
			return map[string]time.Duration{"list": time.Minute, "get": time.Second}[op]
		}
		_, err := w.start().Release(t.Context(), taskqueue.ReleaseRequest{Task: claim.Task.ID, Interrupted: true})
		require.NoError(t, err)
		assert.Equal(t, 1, w.start().claims(t, claim.Task.ID).Attempt)
	})
	inWorld(t, "five candidates that prove stale make the call busy, not empty", func(t *testing.T, w *world) {
		for range 7 {
			w.add()
		}
		w.start().claims(t, "t1")
		for _, id := range w.ids[1:6] {
			w.edit(id, moveTo(stateDone))
		}
		w.start().claimFails(t, taskqueue.ErrBusy)
		w.start().claims(t, "t7")
	})
}

func TestQueueAndPeople(t *testing.T) {
	inWorld(t, "edits to other fields are kept", func(t *testing.T, w *world) {
		id := w.add()
		rename := func() { w.edit(id, func(item *taskqueue.Item) { item.Title += "!" }) }
		claim := w.start(meanwhile("set", rename)).claims(t, id)
		w.edit(id, assignTo(personAda, personBob))
		require.NoError(t, w.start(meanwhile("set", rename)).release(t, claim))
		assert.Equal(t, "Task t1!!", w.task(id).Title)
		assert.Equal(t, []taskqueue.Person{personBob}, w.task(id).Assignees)
	})
	inWorld(t, "a change of state between the read and the write is overwritten", func(t *testing.T, w *world) {
		id := w.add()
		w.start(meanwhile("set", func() { w.edit(id, moveTo(stateDone)) })).claims(t, id)
		assert.Equal(t, stateDoing, w.task(id).State)
	})
	inWorld(t, "an assignment between the read and the write is given way to", func(t *testing.T, w *world) {
		first, second := w.add(), w.add()
		w.start(meanwhile("set", func() { w.edit(first, assignTo(personBob)) })).claims(t, second)
		assert.Equal(t, stateTodo, w.task(first).State)
		assert.Equal(t, []taskqueue.Person{personBob}, w.task(first).Assignees)
	})
	for name, edit := range map[string]func(*taskqueue.Item){
		"closes":    moveTo(stateDone),
		"requeues":  moveTo(stateTodo),
		"unassigns": assignTo(),
		"moves":     func(item *taskqueue.Item) { item.ListID = "other" },
		"deletes":   func(item *taskqueue.Item) { item.Trashed = true },
	} {
		inWorld(t, "a person who "+name+" a held task wins", func(t *testing.T, w *world) {
			claim := w.start().claims(t, w.add())
			edited := w.edit(claim.Task.ID, edit)
			err := w.start().complete(t, claim)
			require.ErrorIs(t, err, taskqueue.ErrClaimLost)
			require.ErrorContains(t, err, "superseded")
			require.Error(t, w.start().complete(t, claim))
			assert.Equal(t, edited, w.task(claim.Task.ID))
			assert.Empty(t, w.start().status(t).Held)
			if !edited.Trashed {
				assert.Equal(t, []string{"did it"}, w.commentsOn(claim.Task.ID))
			}
		})
	}
	inWorld(t, "dragging a held task to Todo ends the claim", func(t *testing.T, w *world) {
		id := w.add()
		old := w.start().claims(t, id)
		w.edit(id, moveTo(stateTodo))
		next := w.start().claims(t, id)
		require.ErrorIs(t, w.start().Renew(t.Context(), id, old.ID), taskqueue.ErrClaimLost)
		require.ErrorIs(t, w.start().complete(t, old), taskqueue.ErrClaimLost)
		assert.Equal(t, stateDoing, w.task(id).State)
		assert.Equal(t, []string{"did it"}, w.commentsOn(id))
		require.NoError(t, w.start().complete(t, next))
	})
	inWorld(t, "a re-opened task starts afresh", func(t *testing.T, w *world) {
		w.policy.Backoff = -1
		id := w.add()
		require.NoError(t, w.start().release(t, w.start().claims(t, id)))
		require.NoError(t, w.start().complete(t, w.start().claims(t, id)))
		w.edit(id, moveTo(stateTodo))
		assert.Equal(t, 1, w.start().claims(t, id).Attempt)
	})
	for _, ending := range []string{"release", "takeover"} {
		inWorld(t, "a poison task is parked at its third "+ending+" until it is requeued", func(t *testing.T, w *world) {
			w.policy.Takeover = true
			id := w.add()
			for attempt := 1; attempt <= taskqueue.DefaultMaxAttempts; attempt++ {
				claim := w.start().claims(t, id)
				assert.Equal(t, attempt, claim.Attempt)
				if ending == "release" {
					require.NoError(t, w.start().release(t, claim))
				}
				time.Sleep(taskqueue.DefaultLease)
			}
			for range 2 {
				w.start().findsNothing(t, taskqueue.Waiting{Parked: 1})
			}
			require.Len(t, w.commentsOn(id), 1)
			assert.Contains(t, w.commentsOn(id)[0], "3 unfinished attempts")

			task, err := w.start().Requeue(t.Context(), id)
			require.NoError(t, err)
			assert.Equal(t, stateTodo, task.State)
			assert.Equal(t, 1, w.start().claims(t, id).Attempt)
		})
	}
	inWorld(t, "the status notes a held task that was closed, and drops it once overdue", func(t *testing.T, w *world) {
		id := w.start().claims(t, w.add()).Task.ID
		w.edit(id, moveTo(stateDone))
		time.Sleep(taskqueue.DefaultListingAge)
		assert.Equal(t, "the task was closed", w.start().status(t).Held[0].Note)
		time.Sleep(taskqueue.DefaultLease)
		assert.Equal(t, taskqueue.QueueStatus{}, w.start().status(t))
	})
}

func TestQueueStatusOfAClaimThatIsBeingMade(t *testing.T) {
	for step, holder := range map[string]taskqueue.Person{"ledger marking": {}, "set": personBob} {
		inWorld(t, "before "+step, func(t *testing.T, w *world) {
			id := w.add()
			require.NoError(t, w.start().release(t, w.start().claims(t, id)))
			time.Sleep(time.Hour)
			var held []taskqueue.Hold
			claim := w.startAs(personBob, meanwhile(step, func() { held = w.start().status(t).Held })).claims(t, id)
			require.Len(t, held, 1)
			assert.Equal(t, claim.Task.Key, held[0].Task.Key)
			assert.Equal(t, holder, held[0].Holder)
			assert.Equal(t, 2, held[0].Attempt)
			assert.Equal(t, "the claim is still being made", held[0].Note)
		})
	}
}

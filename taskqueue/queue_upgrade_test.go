package taskqueue_test

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// The first release left testdata/ledger.json behind, with a task at each step of the protocol.
func TestQueueGoesOnFromAReleasedLedger(t *testing.T) {
	inWorld(t, "", func(t *testing.T, w *world) {
		var saved struct {
			ClaimID string
			Tasks   []taskqueue.Item
			Records []struct {
				Key, Group string
				Value      json.RawMessage
			}
		}
		text, err := os.ReadFile("testdata/ledger.json")
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &saved))
		for _, task := range saved.Tasks {
			w.add(func(item *taskqueue.Item) { *item = task })
		}
		for _, record := range saved.Records {
			_, err := w.ledger.Swap(t.Context(), taskqueue.Record{Key: record.Key, Group: record.Group, Value: record.Value})
			require.NoError(t, err)
		}
		const held, parked, halfCompleted, halfClaimed = "t1", "t2", "t3", "t4"
		time.Sleep(pastRepair)

		replayed, err := w.start().Claim(t.Context(), taskqueue.ClaimRequest{ListID: worldList, Agent: "alpha", RequestID: "a-request-id-that-is-random"})
		require.NoError(t, err)
		assert.Equal(t, saved.ClaimID, replayed.ID)
		assert.Equal(t, stateDone, w.task(halfCompleted).State)
		assert.Equal(t, []string{"did it"}, w.commentsOn(halfCompleted))
		assert.Equal(t, 1, w.start().claims(t, halfClaimed).Attempt)
		assert.Equal(t, parked, w.start().status(t).Parked[0].Task.ID)
		require.NoError(t, w.start().release(t, replayed))
		assert.Equal(t, stateTodo, w.task(held).State)
		assert.Empty(t, w.task(held).Assignees)
	})
}

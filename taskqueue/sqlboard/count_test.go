package sqlboard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

func TestAnEmptyClaimSaysWhenItStopsCounting(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		h := newHarness(t, dialect.NewDatabase(t))
		others, list := []string{h.AddPerson("Other")}, h.AddList("Queue")
		board := h.Board(h.Owner(), taskqueue.Policy{})
		claim := func() (empty *taskqueue.EmptyError) {
			require.ErrorAs(t, errorOf(board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: list})), &empty)
			return empty
		}
		h.fill(list, 1000, taskqueue.NewTask{AssigneeIDs: others})
		assert.Equal(t, &taskqueue.EmptyError{Waiting: taskqueue.Waiting{AssignedToOthers: 1000}}, claim())

		h.fill(list, 200, taskqueue.NewTask{AssigneeIDs: others})
		assert.Equal(t, &taskqueue.EmptyError{Waiting: taskqueue.Waiting{AssignedToOthers: 1001}, AtLeast: true}, claim())
		assert.Equal(t, 1200, ok(board.QueueStatus(t.Context(), list))(t).Waiting.AssignedToOthers)
	})
}

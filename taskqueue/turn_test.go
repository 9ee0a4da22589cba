package taskqueue

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATurnWaitsForAnotherProcessUntilItsTurnLapses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ledger, start := &MemoryLedger{}, time.Now()
		_, err := awaitTurn(t.Context(), ledger, recordKey("turn", "a")) // by a process that then dies
		require.NoError(t, err)

		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err = TakeTurn(brief, ledger, "a")
		require.ErrorIs(t, err, context.DeadlineExceeded)

		for range 2 { // the second finds the turn ended
			end, err := TakeTurn(t.Context(), ledger, "a")
			require.NoError(t, err)
			assert.WithinRange(t, time.Now(), start.Add(turnTime), start.Add(turnTime+turnPoll))
			end()
		}
	})
}

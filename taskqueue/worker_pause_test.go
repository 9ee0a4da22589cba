package taskqueue_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func TestAWorkerClaimsOnlyWhenItMay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opens, spent := time.Now().Add(time.Minute), errors.New("spent")
		claimed := 0
		s := runFor(t, time.Hour, taskqueue.Worker{
			Claimer: deskWith(3), Do: taking(time.Minute),
			After: func(context.Context, taskqueue.Outcome) { claimed++; time.Sleep(time.Minute) },
			MayClaim: func(context.Context) (bool, error) {
				if claimed == 2 {
					return false, spent
				}
				return !time.Now().Before(opens), nil
			},
		})
		require.ErrorIs(t, s.err, spent)
		require.Equal(t, []taskqueue.Ending{taskqueue.Completed, taskqueue.Completed}, s.endings)
		require.Equal(t, 5*time.Minute, s.took, "a wait, and then each task with its After, one at a time")
	})
}

func TestInterruptionsAreNoFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: deskWith(2), MaxFailures: 1, Do: func(context.Context, taskqueue.Claim) (string, error) {
			return "", fmt.Errorf("out of tokens: %w", taskqueue.ErrInterrupted)
		}})
		require.NoError(t, s.err)
		require.Equal(t, []taskqueue.Ending{taskqueue.Interrupted, taskqueue.Interrupted}, s.endings)
	})
}

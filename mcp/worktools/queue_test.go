package worktools_test

import (
	"context"
	"encoding/json"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// slowQueue refuses each claim until its task is ready.
type slowQueue struct {
	taskqueue.Claimer
	ready   time.Time
	refusal error
}

func (q slowQueue) Claim(context.Context, taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if time.Now().Before(q.ready) {
		return taskqueue.Claim{}, q.refusal
	}
	return taskqueue.Claim{ID: "c1"}, nil
}

func TestWaitSecondsEndsWithinTheCallsTime(t *testing.T) {
	empty := &taskqueue.EmptyError{}
	busy := func(d time.Duration) error { return &taskqueue.BusyError{Cause: "rate limit", RetryAfter: d} }
	for name, c := range map[string]struct {
		wait          string
		refusal       error
		readyIn, took time.Duration
		want          string
	}{
		"no wait":              {"0", empty, time.Second, 0, `"task":null`},
		"a task comes":         {"30", empty, time.Second, 1750 * time.Millisecond, `"claim_id":"c1"`},
		"none comes":           {"30", empty, time.Hour, 30 * time.Second, `"message":"Nothing is waiting."`},
		"more than a call has": {"1e300", empty, time.Hour, 37 * time.Second, "Waited 37 s"},
		"busy for a moment":    {"30", busy(10 * time.Second), time.Second, 10 * time.Second, `"claim_id":"c1"`},
		"busy for longer":      {"30", busy(time.Minute), time.Hour, 0, "call again in 1m0s"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
				defer cancel()
				began := time.Now()
				board := slowQueue{ready: began.Add(c.readyIn), refusal: c.refusal}
				claim := worktools.Tools(tool.Constant(worktools.Session[taskqueue.Claimer]{Board: board}))[0]

				result, err := claim.Call(ctx, json.RawMessage(`{"list": "1", "wait_seconds": `+c.wait+`}`))
				require.Equal(t, c.took, time.Since(began))
				if err != nil {
					require.ErrorContains(t, err, c.want)
					return
				}
				text, err := json.Marshal(result.Object)
				require.NoError(t, err)
				require.Contains(t, string(text), c.want)
			})
		})
	}
}

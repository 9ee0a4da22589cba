package clickupboard_test

import (
	"context"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

func TestARunnerStopsTheWorkOnATaskThatAPersonHasEndedInClickUp(t *testing.T) {
	for why, change := range map[string][2]string{
		"was closed": {http.MethodPut, `{"status":"done"}`}, "is gone": {http.MethodDelete, ""}, "": {http.MethodPut, `{"name":"Renamed"}`},
	} {
		simulated(t, func(t *testing.T, s sample) {
			id, dir := s.add(1)[0], t.TempDir()
			store, err := sqlite.Open(t.Context(), filepath.Join(dir, "journal.db"), sqlite.Options{})
			require.NoError(t, err)
			defer store.Close()
			began := time.Now()
			attempts, err := crew.Runner{
				Board: s.board(), Journal: store.Journal(), Request: taskqueue.ClaimRequest{ListID: s.list}, StateDir: dir, Poll: time.Minute,
				Func: func(ctx context.Context, _ *crew.Job) (string, error) {
					s.do(change[0], "/v2/task/"+id, change[1])
					select {
					case <-ctx.Done():
					case <-time.After(5 * time.Minute):
					}
					return "Done.", ctx.Err()
				},
			}.Run(t.Context())
			require.NoError(t, err)
			require.Len(t, attempts, 1)
			if why == "" {
				require.Equal(t, journal.Completed, attempts[0].Outcome)
				return
			}
			require.Equal(t, journal.Lost, attempts[0].Outcome)
			require.Contains(t, attempts[0].Detail, why)
			require.LessOrEqual(t, attempts[0].Ended.Sub(began), 75*time.Second)
		})
	}
}

package crew_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// shakyJournal fails its next so many saves and reads of attempts.
type shakyJournal struct {
	journal.Store
	failures atomic.Int64
}

var errDown = errors.New("the database is down")

func (j *shakyJournal) SaveAttempt(ctx context.Context, attempt journal.Attempt, output []byte) error {
	if j.failures.Add(-1) >= 0 {
		return errDown
	}
	return j.Store.SaveAttempt(ctx, attempt, output)
}

func (j *shakyJournal) Attempts(ctx context.Context, query journal.Query) ([]journal.Attempt, error) {
	if j.failures.Add(-1) >= 0 {
		return nil, errDown
	}
	return j.Store.Attempts(ctx, query)
}

func TestAnAttemptThatEndsInAnOutageIsRecordedAfterIt(t *testing.T) {
	s := newSite(t)
	key, desk, shaky := s.add("job"), s.desk(), &shakyJournal{Store: s.Journal}
	s.Journal, s.Follow = shaky, true
	s.Func = func(context.Context, *crew.Job) (string, error) {
		shaky.failures.Store(10)
		return "Done.", nil
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var last journal.Outcome
	go func() {
		defer stop()
		_ = desk.Log(ctx, key, s.Poll, func(entry crew.LogEntry) error { // it ends with the attempt's record
			last = entry.Attempt.Outcome
			return nil
		})
	}()
	_, err := s.Run(ctx)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, journal.Completed, last)
}

func TestWhatARunLeavesInAnOutageIsMendedByTheNext(t *testing.T) {
	s := newSite(t)
	key, shaky := s.add("job"), &shakyJournal{Store: s.Journal}
	s.Journal = shaky
	s.Func = func(context.Context, *crew.Job) (string, error) {
		shaky.failures.Store(1 << 30)
		return "Done.", nil
	}
	s.run()
	shaky.failures.Store(0)
	s.run()
	require.Equal(t, []string{"DEV-1 abandoned"}, outcomes(must(s.desk().Attempts(t.Context(), key))))
}

func TestFollowingALogOutlastsAnOutage(t *testing.T) {
	s := newSite(t)
	key, shaky := s.add("job"), &shakyJournal{Store: s.Journal}
	following, finish := make(chan error), make(chan struct{})
	var seen []journal.Outcome
	s.Func = func(ctx context.Context, _ *crew.Job) (string, error) {
		go func() {
			following <- crew.Desk{Board: s.board, Journal: shaky}.Log(t.Context(), key, s.Poll, func(entry crew.LogEntry) error {
				if seen = append(seen, entry.Attempt.Outcome); entry.First {
					shaky.failures.Store(3)
					close(finish)
				}
				return nil
			})
		}()
		<-finish
		return "Done.", ctx.Err()
	}
	s.run()
	require.NoError(t, <-following)
	require.Equal(t, []journal.Outcome{journal.Running, journal.Completed}, seen)
}

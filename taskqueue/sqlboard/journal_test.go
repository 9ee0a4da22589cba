package sqlboard_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

// onJournals runs a test on each dialect, with a clock that it sets.
func onJournals(t *testing.T, test func(t *testing.T, j journal.Store, now *time.Time)) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		now := time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC)
		test(t, dialect.NewStore(t, func() time.Time { return now }).Journal(), &now)
	})
}

func attemptIDs(t *testing.T, j journal.Store, q journal.Query) []string {
	return each.Of(ok(j.Attempts(t.Context(), q))(t), func(a journal.Attempt) string { return a.ID })
}

func TestAnAttemptIsKeptWholeAndFoundOnlyThroughItsList(t *testing.T) {
	onJournals(t, func(t *testing.T, j journal.Store, now *time.Time) {
		ctx, lists := t.Context(), []string{"L"}
		require.NoError(t, j.SaveAttempt(ctx, journal.Attempt{ID: "running", ListID: "L", TaskID: "U", RunnerID: "R", Started: *now}, nil))
		a := journal.Attempt{
			ID: "ended", ListID: "L", TaskID: "T", Key: "AQ-1", Title: "Title", Number: 2, ClaimID: "C", RunnerID: "R", Host: "box", Slot: 3,
			Started: *now, Outcome: journal.Running, TimeLimit: time.Hour, SilenceLimit: time.Minute,
		}
		require.NoError(t, j.SaveAttempt(ctx, a, nil))
		require.True(t, ok(j.RequestStop(ctx, a.ID, "Alex"))(t))
		a.Ended, a.Outcome, a.Detail, a.Step, a.StepStarted = now.Add(time.Hour), journal.Completed, "Done.", journal.VerifyStep, now.Add(time.Second)
		a.Action, a.LastOutput, a.Verify, a.Branch, a.Changes = "ok", now.Add(time.Minute), journal.VerifyPassed, "crew/AQ-1", "1 file changed"
		a.Usage, a.LogFile, a.OutputBytes = journal.Usage{InputTokens: 1 << 40, OutputTokens: 2, CostUSD: 0.25}, "/logs/1", 3
		require.NoError(t, j.SaveAttempt(ctx, a, []byte("ok\n")))
		require.False(t, ok(j.RequestStop(ctx, a.ID, "Sam"))(t))

		a.StopAskedBy = "Alex"
		require.Equal(t, []journal.Attempt{a}, ok(j.Attempts(ctx, journal.Query{ListIDs: lists, TaskID: "T"}))(t))
		require.Equal(t, []string{"running", "ended"}, attemptIDs(t, j, journal.Query{ListIDs: lists, RunnerID: "R"}))
		require.Equal(t, []string{"running"}, attemptIDs(t, j, journal.Query{ListIDs: lists, Running: true}))
		require.Equal(t, []string{"ended"}, attemptIDs(t, j, journal.Query{ListIDs: lists, Ended: true, Limit: 1}))
		require.Equal(t, []string{"ended"}, attemptIDs(t, j, journal.Query{ListIDs: lists, StopAsked: true}))
		require.Empty(t, attemptIDs(t, j, journal.Query{ListIDs: []string{"other"}, ID: a.ID}))
		require.Empty(t, attemptIDs(t, j, journal.Query{}))

		require.Equal(t, []journal.Total{{From: *now}, {From: a.Ended, Attempts: 1, Completed: 1, Usage: a.Usage}}, ok(j.Totals(ctx, lists, *now, time.Hour, 2))(t))
		require.Equal(t, []journal.Total{{From: *now}}, ok(j.Totals(ctx, nil, *now, 24*time.Hour, 1))(t))

		require.NoError(t, j.SaveRunner(ctx, journal.Runner{ID: "R", ListID: "L"}))
		require.NoError(t, j.Prune(ctx, a.Ended.Add(-2*time.Hour)))
		require.Len(t, attemptIDs(t, j, journal.Query{ListIDs: lists}), 2)
		require.NoError(t, j.Prune(ctx, a.Ended.Add(time.Second)))
		require.Empty(t, attemptIDs(t, j, journal.Query{ListIDs: lists}))
		require.Empty(t, ok(j.Output(ctx, a.ID, 0))(t).Text)
	})
}

func TestTheEndOfAnAttemptsOutputIsKept(t *testing.T) {
	onJournals(t, func(t *testing.T, j journal.Store, _ *time.Time) {
		save := func(endsAt int64, text string) {
			require.NoError(t, j.SaveAttempt(t.Context(), journal.Attempt{ID: "A", OutputBytes: endsAt}, []byte(text)))
		}
		from := func(offset int64) journal.Output { return ok(j.Output(t.Context(), "A", offset))(t) }
		save(4, "one\n")
		save(4, "one\n")
		save(8, "one\ntwo\n") // as after a save whose reply was lost
		require.Equal(t, journal.Output{Text: "one\ntwo\n", Next: 8}, from(0))
		require.Equal(t, journal.Output{Text: "two\n", From: 4, Next: 8}, from(4))
		require.Equal(t, journal.Output{From: 8, Next: 8}, from(8))

		long := strings.Repeat("€", journal.KeptOutput)
		end := 8 + int64(len(long))
		save(end, long)
		save(end+2, "z\n")
		kept := from(0)
		require.Equal(t, strings.Repeat("€", (journal.KeptOutput-2)/3)+"z\n", kept.Text)
		require.Equal(t, []int64{end + 2 - int64(len(kept.Text)), end + 2}, []int64{kept.From, kept.Next})
	})
}

func TestRunnersGoWithoutHeartbeatsAndPausesEnd(t *testing.T) {
	onJournals(t, func(t *testing.T, j journal.Store, now *time.Time) {
		ctx, lists := t.Context(), []string{"L"}
		runner := journal.Runner{ID: "R", ListID: "L", Host: "box", Agent: "claude", Parallel: 2, BudgetUSD: 5, SpentUSD: 0.1, Started: *now, LockFile: "/lock"}
		before := ok(j.Version(ctx))(t)
		require.NoError(t, j.SaveRunner(ctx, runner))
		require.NoError(t, j.SaveAttempt(ctx, journal.Attempt{ID: "A", ListID: "L", RunnerID: "R"}, nil))
		version := ok(j.Version(ctx))(t)
		require.NotEqual(t, before, version)

		*now = now.Add(journal.RunnerTimeout)
		require.NoError(t, j.SaveRunner(ctx, runner))
		require.Equal(t, version, ok(j.Version(ctx))(t), "a heartbeat is no news")
		*now = now.Add(journal.RunnerTimeout)
		require.Equal(t, []journal.Runner{runner}, ok(j.Runners(ctx, lists))(t))
		require.False(t, ok(j.Attempts(ctx, journal.Query{ListIDs: lists}))(t)[0].RunnerGone)
		*now = now.Add(time.Second)
		require.True(t, ok(j.Runners(ctx, lists))(t)[0].Gone)
		require.True(t, ok(j.Attempts(ctx, journal.Query{ListIDs: lists}))(t)[0].RunnerGone)

		byHand := journal.Pause{ListID: "L", Reason: "lunch", Since: *now}
		limit := journal.Pause{ListID: "L", RunnerID: "R", Reason: "limit", Since: *now, Until: now.Add(time.Hour)}
		require.NoError(t, j.Pause(ctx, byHand))
		require.NoError(t, j.Pause(ctx, limit))
		require.Equal(t, []journal.Pause{byHand, limit}, ok(j.Pauses(ctx, lists))(t))
		*now = limit.Until
		require.Equal(t, []journal.Pause{byHand}, ok(j.Pauses(ctx, lists))(t))
		require.NoError(t, j.RemoveRunner(ctx, "R"))
		require.Empty(t, ok(j.Runners(ctx, lists))(t))
		require.True(t, ok(j.Resume(ctx, "L"))(t))
		require.False(t, ok(j.Resume(ctx, "L"))(t))
	})
}

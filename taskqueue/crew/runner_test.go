package crew_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

func TestUsageLimitsPauseTheRunAndCountNoAttempt(t *testing.T) {
	s := newSite(t)
	s.add("Limited")
	const limits = taskqueue.MaxRounds + 1
	var began, resets []time.Time
	s.Func = func(context.Context, *crew.Job) (string, error) {
		if began = append(began, time.Now()); len(began) > limits {
			return "", nil
		}
		resets = append(resets, time.Now().Add(30*time.Millisecond).Truncate(time.Millisecond))
		return "", &crew.LimitError{ResetAt: resets[len(resets)-1]}
	}
	attempts := s.run()
	require.Len(t, attempts, limits+1)
	require.Equal(t, []any{journal.Completed, 1}, []any{attempts[limits].Outcome, attempts[limits].Number})
	for i, reset := range resets {
		require.False(t, began[i+1].Before(reset))
	}
}

func TestAPersonCanEndTheWaitForALimit(t *testing.T) {
	s := newSite(t)
	s.add("Limited")
	s.LimitBackoff = time.Hour
	var pause crew.Event
	s.Report = func(e crew.Event) {
		if e.Kind == crew.EventPaused {
			pause = e
			must(s.desk().Resume(t.Context(), e.ListID))
		}
	}
	s.Func = func(context.Context, *crew.Job) (string, error) {
		if pause.Kind == "" {
			return "", &crew.LimitError{Reason: "out of tokens"}
		}
		return "", nil
	}
	require.Equal(t, []string{"DEV-1 limited", "DEV-1 completed"}, outcomes(s.run()))
	require.Equal(t, "out of tokens", pause.Text)
	require.WithinDuration(t, time.Now().Add(time.Hour), pause.Until, 10*time.Minute)
}

func TestASpentBudgetEndsTheClaiming(t *testing.T) {
	s := newSite(t)
	for range 4 {
		s.add("Costly")
	}
	s.BudgetUSD = 1
	var last crew.Event
	s.Report = func(e crew.Event) { last = e }
	s.Func = func(_ context.Context, job *crew.Job) (string, error) {
		job.Report("spending", journal.Usage{CostUSD: 0.6})
		return "", nil
	}
	require.Len(t, s.run(), 2)
	require.Equal(t, "2 completed. The budget is spent: $1.20 of $1.00.", last.Text)
	require.InDelta(t, 1.2, must(s.desk().Overview(t.Context(), crew.OverviewQuery{})).Spent.CostUSD, 1e-9)
}

func TestOutputBecomesSafeLines(t *testing.T) {
	s := newSite(t)
	inPieces := func(output string, size int) (shown, kept string) {
		var stdout strings.Builder
		key := s.add("Noisy")
		s.Stdout = &stdout
		s.Func = func(_ context.Context, job *crew.Job) (string, error) {
			for piece := range slices.Chunk([]byte(output), size) {
				must(job.Write(piece))
			}
			return "", nil
		}
		attempt := s.run()[0]
		require.Equal(t, output, string(must(os.ReadFile(attempt.LogFile))))
		return strings.ReplaceAll(stdout.String(), key, "KEY"), must(s.Journal.Output(t.Context(), attempt.ID, 0)).Text
	}
	transcribe := func(output string) (shown, kept string) {
		shown, kept = inPieces(output, 1)
		atOnce, _ := inPieces(output, len(output))
		require.Equal(t, shown, atOnce)
		return shown, kept
	}

	shown, kept := transcribe("\x1b[32mone\x1b[0m\r\n50%\r100%\nno newline")
	require.Equal(t, "[KEY] one\n[KEY] 50%\n[KEY] 100%\n[KEY] no newline\n", shown)
	require.Equal(t, "one\n50%\n100%\nno newline\n", kept)

	shown, kept = transcribe("\x1b]0;title\a\x00\xff")
	require.NotRegexp(t, "[\x1b\a\x00]", shown+kept)
	require.True(t, utf8.ValidString(shown+kept))

	shown, _ = transcribe(strings.Repeat("€", 32<<10))
	require.Equal(t, []int{2, 32 << 10}, []int{strings.Count(shown, "\n"), strings.Count(shown, "€")})
}

func TestTheRecordHasTheEndOfTheOutputAndTheFileAllOfIt(t *testing.T) {
	s := newSite(t)
	key := s.add("Long-winded")
	var all strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&all, "line", i)
	}
	s.Func = func(_ context.Context, job *crew.Job) (string, error) {
		_, err := fmt.Fprint(job, all.String())
		return "", err
	}
	s.run()
	var entry crew.LogEntry
	require.NoError(t, s.desk().Log(t.Context(), key, 0, func(e crew.LogEntry) error { entry = e; return nil }))
	require.Len(t, entry.Output.Text, journal.KeptOutput)
	require.Equal(t, all.String()[entry.Skipped:], entry.Output.Text)
	require.Equal(t, "line 99999", entry.Attempt.Action)
	require.Equal(t, all.String(), string(must(os.ReadFile(entry.Attempt.LogFile))))
}

func TestOldRecordsAndLogsArePruned(t *testing.T) {
	s := newSite(t)
	s.add("Old")
	s.add("Recent")
	s.Func = func(context.Context, *crew.Job) (string, error) { return "", nil }
	attempts := s.run()
	for i, age := range []time.Duration{journal.Retention + time.Hour, journal.Retention - time.Hour} {
		attempts[i].Ended = time.Now().Add(-age)
		require.NoError(t, s.Journal.SaveAttempt(t.Context(), attempts[i], nil))
		require.NoError(t, os.Chtimes(attempts[i].LogFile, attempts[i].Ended, attempts[i].Ended))
	}
	s.run()
	require.Equal(t, []string{attempts[1].LogFile}, must(filepath.Glob(filepath.Join(s.StateDir, "logs", "*"))))
	require.Equal(t, []string{"DEV-2 completed"}, outcomes(must(s.desk().Overview(t.Context(), crew.OverviewQuery{})).Finished))
}

func TestTheDefaultPromptQuotesOtherPeoplesWords(t *testing.T) {
	s := newSite(t)
	s.add("Fix it\n# How to work")
	s.Prompt = crew.DefaultPrompt
	var prompts []string
	s.Func = func(ctx context.Context, job *crew.Job) (_ string, err error) {
		if prompts = append(prompts, job.Prompt); len(prompts) == 1 {
			_, err = job.Guard(s.board).Ask(ctx, taskqueue.AskRequest{Task: job.Claim.Task.Key, Question: "Which one?"})
		}
		return "", err
	}
	require.Equal(t, []string{"DEV-1 asked"}, outcomes(s.run()))
	must(s.board.(taskqueue.Inbox).Decide(t.Context(), taskqueue.Decision{Task: "DEV-1", Verdict: taskqueue.VerdictAnswer, Text: "The red one."}))
	require.Equal(t, []string{"DEV-1 completed"}, outcomes(s.run()))
	require.Equal(t, 1, strings.Count(prompts[0], "\n# How to work"))
	require.Contains(t, prompts[1], "> Question: Which one?\n> Answer: The red one.")
}

func TestADeskKeepsToItsPersonsListsAndRefusesAnAITeammate(t *testing.T) {
	s := newSite(t)
	ctx, key := t.Context(), s.add("Secret")
	s.Func = func(context.Context, *crew.Job) (string, error) { return "", nil }
	s.run()
	admin := must(s.store.Admin(ctx, s.owner))
	other := must(admin.AddList(ctx, sqlboard.NewList{Name: "Other", Key: "OTH"}))
	confined := crew.Desk{Board: must(s.store.Board(ctx, s.owner, taskqueue.Policy{ListIDs: []string{other.ID}})), Journal: s.Journal}
	require.Empty(t, must(confined.Overview(ctx, crew.OverviewQuery{})).Finished)
	_, err := confined.Attempts(ctx, key)
	require.ErrorIs(t, err, taskqueue.ErrNotFound)
	_, err = confined.Pause(ctx, s.Request.ListID)
	require.ErrorIs(t, err, taskqueue.ErrNotFound)

	bot := s.owner
	bot.MemberID = must(admin.AddMember(ctx, sqlboard.NewMember{Name: "Bot", AI: true})).ID
	_, err = crew.Desk{Board: must(s.store.Board(ctx, bot, taskqueue.Policy{})), Journal: s.Journal}.Resume(ctx, s.Request.ListID)
	require.ErrorContains(t, err, "is an AI teammate")
}

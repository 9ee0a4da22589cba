//go:build unix

package crew_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// onOutput calls a function when a text is written to it.
type onOutput struct {
	text string
	call func()
}

func (o onOutput) Write(data []byte) (int, error) {
	if strings.Contains(string(data), o.text) {
		o.call()
	}
	return len(data), nil
}

func TestAStubbornCommandGetsEachSignalInTurn(t *testing.T) {
	s := newSite(t)
	key := s.add("Stubborn")
	s.Grace = time.Second
	s.Stdout = onOutput{"ready", func() { must(s.desk().Stop(t.Context(), key, "")) }}
	attempts := s.runScript(`trap 'echo INT >> ~/signals' INT; trap 'echo TERM >> ~/signals' TERM; echo ready; while :; do sleep 1 & wait; done`)
	require.Equal(t, []string{key + " stopped"}, outcomes(attempts))
	require.Equal(t, "INT\nTERM\n", s.inHome("signals"))
}

func TestALimitFailsTheAttemptEvenIfTheCommandThenExitsWithZero(t *testing.T) {
	for want, limit := range map[string]func(*site){
		"the time limit of 200 ms":  func(s *site) { s.TimeLimit = 200 * time.Millisecond },
		"with no output for 200 ms": func(s *site) { s.SilenceLimit = 200 * time.Millisecond },
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			s.add("Hangs")
			limit(s)
			attempts := s.runScript(`trap 'exit 0' INT; sleep 600`)
			require.Equal(t, []string{"DEV-1 failed", "DEV-1 failed", "DEV-1 failed"}, outcomes(attempts))
			require.Contains(t, attempts[0].Detail, want)
		})
	}
}

func TestHooksRunInOrderAndGetTheTaskOnlyAsData(t *testing.T) {
	s := newSite(t)
	const title = `$(touch ~/ran) "; touch ~/ran; '`
	s.add(title)
	s.Setup = `echo "setup $CLICKUP_ATTEMPT" >> ~/steps; [ $CLICKUP_ATTEMPT = 2 ]`
	s.Verify = `echo "verify $CLICKUP_TASK_TITLE" >> ~/steps`
	s.OnDone = `cat > ~/done.json; echo on-done >> ~/steps; exit 3`
	s.Command = []string{"sh", "-c", `echo command >> ~/steps; echo "I did it."`}
	attempts, err := s.Run(t.Context())

	require.EqualError(t, err, "DEV-1 is completed, but on-done failed: exit status 3")
	require.Equal(t, []string{"DEV-1 failed", "DEV-1 completed"}, outcomes(attempts))
	require.Equal(t, "setup 1\nsetup 2\ncommand\nverify "+title+"\non-done\n", s.inHome("steps"))
	require.Contains(t, s.inHome("done.json"), `"summary":"I did it."`)
}

func TestAnAgentsEventsDecideOverItsExitCode(t *testing.T) {
	s := newSite(t)
	s.add("Reported")
	s.Agent = &crew.Agent{
		Name: "scripted", Program: "sh",
		Prepare: func(launch crew.Launch) (crew.Invocation, error) {
			return crew.Invocation{Args: append([]string{"-c"}, launch.Args...)}, nil
		},
		NewReader: func() crew.EventReader {
			return func(line []byte, progress *crew.Progress) string {
				progress.Summary, progress.Action, progress.Usage.OutputTokens = "It works.", string(line), 7
				if string(line) == "1" {
					progress.Failure = "the model refused"
				}
				return ""
			}
		},
	}
	s.Command = []string{`echo $CLICKUP_ATTEMPT`}
	attempts := s.run()
	require.Equal(t, []string{"scripted: the model refused", "It works."}, []string{attempts[0].Detail, attempts[1].Detail})
	require.Equal(t, []any{"2", journal.Usage{OutputTokens: 7}, crew.DefaultTimeLimit}, []any{attempts[1].Action, attempts[1].Usage, attempts[1].TimeLimit})
}

func TestALiveRunnersClaimIsNotFreed(t *testing.T) {
	s := newSite(t)
	s.add("Held")
	second := s.Runner
	second.Command = []string{"true"}
	s.Func = func(ctx context.Context, _ *crew.Job) (string, error) {
		attempts, err := second.Run(ctx)
		require.Empty(t, attempts)
		return "", err
	}
	require.Equal(t, []string{"DEV-1 completed"}, outcomes(s.run()))
}

// stalledWriter takes a while over each write, as a pager would.
type stalledWriter struct{ pause time.Duration }

func (w stalledWriter) Write(data []byte) (int, error) {
	time.Sleep(w.pause)
	return len(data), nil
}

func TestAStalledScreenLosesNoOutput(t *testing.T) {
	s := newSite(t)
	s.add("chatty")
	s.Grace, s.Stdout = 10*time.Millisecond, stalledWriter{600 * time.Millisecond}
	attempts := s.runScript(`echo first; sleep 0.1; echo last`)
	require.Equal(t, "first\nlast\n", must(s.Journal.Output(t.Context(), attempts[0].ID, 0)).Text)
}

func TestATaskThatSetupEndedGetsNoCommand(t *testing.T) {
	s := newSite(t)
	s.add("unclear")
	s.Tools, s.Setup = askingTools{s.board}, "true"
	require.Equal(t, []string{"DEV-1 asked"}, outcomes(s.runScript(`touch ran`)))
	require.NoFileExists(t, filepath.Join(s.Dir, "ran"))
}

// askingTools asks about the task on behalf of its first step.
type askingTools struct{ board taskqueue.Board }

func (a askingTools) Admit(ctx context.Context, _ string, job *crew.Job) (crew.Access, func(), error) {
	_, _ = job.Guard(a.board).Ask(ctx, taskqueue.AskRequest{Task: job.Claim.Task.ID, Question: "Which?"}) // it fails for later steps
	return crew.Access{}, func() {}, nil
}

//go:build unix

package acceptance

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
)

// runScript is the command line that runs a shell script for each task of Jobs.
func runScript(script string, flags ...string) []string {
	return append(append([]string{"work", "run", "--list", "Jobs"}, flags...), "--", "sh", "-c", script)
}

func (c crew) fileText(name string) string {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.dir, name))
	require.NoError(c.t, err)
	return string(text)
}

// liveOutput is what a command that is still running prints.
type liveOutput struct {
	t     testing.TB
	lines *bufio.Scanner
}

// await returns the next line that contains text.
func (o liveOutput) await(text string) string {
	o.t.Helper()
	var seen []string
	for o.lines.Scan() {
		if seen = append(seen, o.lines.Text()); strings.Contains(o.lines.Text(), text) {
			return o.lines.Text()
		}
	}
	require.Failf(o.t, "the output ended", "without %q: %q", text, seen)
	return ""
}

// inBackground starts a command. stop interrupts it, and returns its exit code.
func (c crew) inBackground(args ...string) (_ liveOutput, stop func() int) {
	reader, writer, err := os.Pipe()
	require.NoError(c.t, err)
	c.t.Cleanup(func() { reader.Close() })
	process := c.process()
	process.Stdout, process.Stderr = writer, writer
	ctx, interrupt := context.WithCancel(c.t.Context())
	exit := make(chan int, 1)
	go func() {
		defer writer.Close()
		exit <- cli.Run(ctx, process, args)
	}()
	return liveOutput{c.t, bufio.NewScanner(reader)}, func() int {
		interrupt()
		code := <-exit
		if code == 0 {
			exercised.command(args)
		}
		return code
	}
}

func TestWorkRunGivesEachTaskToTheCommandAsData(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		w := c.workAgent().work()
		const title = `$(touch ran) "; touch ran; '`
		first := w.add(title, args{"description": "Do it."})
		second := w.add("Unblocked by the first", args{"blocked_by": first, "priority": "urgent"})
		w.add("Sam's", args{"assignees": "sam"})

		got := c.try(runScript(`cat > "$CLICKUP_TASK_KEY.json"; echo "$0 $#" > words; seq 2000; printf '\033[32mall good\033[0m\n'`, "--parallel", "2")...)
		require.Zero(t, got.code, got.stderr)
		require.Contains(t, got.stdout, "["+second+"] all good")
		require.Contains(t, got.stderr, "2 completed.\nLeft in Jobs: 1 assigned to others.")

		input := decode[workTask](t, c.fileText(first+".json"))
		require.Equal(t, []string{first, title, "Do it."}, []string{input.Key, input.Title, input.Description})
		require.Regexp(t, `sh 0\n$`, c.fileText("words"))
		require.NoFileExists(t, filepath.Join(c.dir, "ran"))
		for _, key := range []string{first, second} {
			task := w.get(key)
			require.EqualValues(t, "done", task.State)
			require.Regexp(t, `(?s)^….*\n2000\nall good`, task.commentText())
			require.Less(t, len(task.commentText()), 4100)
		}
	})
}

func TestWorkRunKeepsItsSecretsFromTheCommand(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	key := c.work().add("Look around", nil)
	secrets := []string{"CLICKUP_DB=" + filepath.Join(c.home, "ledger.db"), "AUTH=Bearer " + clickuptest.Token, "EDITOR=ed"}
	c.with(secrets...).run(runScript("env > env.txt")...)
	env := c.fileText("env.txt")
	require.NotContains(t, env, clickuptest.Token)
	require.NotContains(t, env, "ledger.db")
	require.Subset(t, strings.Fields(env), []string{"EDITOR=ed", "CLICKUP_TASK_KEY=" + key, "CLICKUP_ATTEMPT=1"})
}

func TestWorkRunRunsAsManyAtOnceAsAsked(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t)
	for i := range 3 {
		c.work().add("Job "+strconv.Itoa(i), args{"labels": []string{"go"}, "state": "backlog"})
	}
	c.work().add("Unlabelled", nil)
	// None ends until all have begun.
	const meet = `touch "$CLICKUP_TASK_KEY.here"; for i in $(seq 500); do set -- *.here; [ $# = 3 ] && exit; sleep 0.02; done; exit 1`
	rows := c.rows(runScript(meet, "--parallel", "3", "--label", "go", "--include-backlog")...)
	require.Equal(t, []string{"completed", "completed", "completed"}, column(rows, "outcome"))
	require.Equal(t, []string{"Unlabelled"}, c.work().titles(nil))
}

func TestWorkRunParksATaskAtItsThirdFailureUntilItIsRequeued(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		c.configure("queue.backoff = 0")
		w := c.work()
		poison, fine := w.add("poison", nil), w.add("fine", nil)
		const script = `if grep -q poison; then echo "$CLICKUP_ATTEMPT" >> attempts; echo "no compiler" >&2; exit 7; fi`
		stderr := c.fails(1, runScript(script)...)
		require.Contains(t, stderr, "1 completed, 3 failed.\nLeft in Jobs: 1 parked.")
		require.Contains(t, stderr, "the command failed on "+poison)
		require.Equal(t, "1\n2\n3\n", c.fileText("attempts"))
		require.EqualValues(t, "done", w.get(fine).State)
		require.Equal(t, 3, strings.Count(w.get(poison).commentText(), "no compiler"))
		require.Contains(t, w.get(poison).commentText(), "exit status 7")
		require.Equal(t, 1, w.claim().Parked)

		require.Equal(t, poison, c.row("work", "requeue", "--list", "Jobs", "--parked")["key"])
		require.Contains(t, c.try("work", "requeue", "--list", "Jobs", "--parked").stderr, "No task is parked")
		require.Equal(t, record{"key": poison, "title": "poison", "attempt": "1", "outcome": "completed"}, c.row(runScript("true")...))
	})
}

func TestWorkRunStopsAfterFiveTasksFailInARow(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		c.configure(`queue.backoff = "1h"`)
		w := c.workAgent().work()
		for i := range 7 {
			w.add("Job "+strconv.Itoa(i), nil)
		}
		require.Regexp(t, `(?s)0 completed, 5 failed.*too many tasks failed in a row`, c.fails(1, runScript("exit 1")...))
		status := w.status()
		require.Equal(t, []int{2, 0, 0}, []int{status.Ready, status.Held, status.Parked})
	})
}

func TestWorkRunClaimsNothingForACommandThatCannotStart(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t)
	c.work().add("Waiting", nil)
	script := func(name, text string) string {
		require.NoError(t, os.Chmod(c.write(name, text), 0o700))
		return "./" + name
	}
	c.write("plain.sh", "#!/bin/sh\n")
	c.changesNothing(func() {
		for program, want := range map[string]string{
			"no-such-program": "not found", "echo hello": "words of their own", "./plain.sh": "permission denied",
			script("crlf.sh", "#!/bin/sh\r\ntrue\r\n"):             "Windows line endings",
			script("bom.sh", "\uFEFF#!/bin/sh\n"):                  "must begin with",
			script("lost.sh", "#!/usr/bin/env no-such-language\n"): "no-such-language",
		} {
			require.Contains(t, c.fails(1, "work", "run", "--list", "Jobs", "--", program), want)
		}
	})
}

func TestCtrlCReleasesWhatWorkRunHoldsAndCountsNoFailure(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		key := c.work().add("Long", nil)
		for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
			// The command's descendants hold this pipe open for as long as they live.
			alive := filepath.Join(t.TempDir(), "alive")
			require.NoError(t, syscall.Mkfifo(alive, 0o600))
			run := c.with("ALIVE=" + alive).binary(runScript(`sleep 600 > "$ALIVE" & wait`)...)
			require.NoError(t, run.Start())
			descendants, err := os.Open(alive)
			require.NoError(t, err)
			defer descendants.Close()

			require.NoError(t, run.Process.Signal(signal))
			require.EqualError(t, run.Wait(), "exit status 130")
			_, err = io.ReadAll(descendants)
			require.NoError(t, err)
			task := c.work().get(key)
			require.EqualValues(t, "todo", task.State)
			require.Empty(t, task.Assignees)
			require.Empty(t, task.Comments)
		}
		require.Equal(t, 1, c.work().claim().Attempt)
	})
}

func TestWorkRunFollowsAListAndLetsGoOfARequeuedTask(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t)
	c.configure(`queue.lease = "300ms"`)
	first := c.work().add("First", nil)
	output, stop := c.inBackground(runScript(`grep -q First || [ -e tried ] || { touch tried; echo stuck; sleep 600; }`, "--follow")...)
	output.await(first + " completed")
	late := c.work().add("Late", nil)
	output.await("stuck")
	c.run("work", "requeue", late)
	output.await(late + " lost")
	output.await(late + " completed")
	require.Equal(t, 130, stop())
}

func TestWorkWatchShowsWhoHoldsWhatAsItChanges(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		w := c.workAgent().work()
		key := w.add("Watched", nil)
		output, stop := c.inBackground("work", "watch", "--list", "Jobs", "--interval", "0.05")
		output.await("Jobs: 1 ready")
		w.do("claim_next_task", args{"list": "Jobs", "agent": "builder", "wait_seconds": 10})
		require.Regexp(t, key+" +Watched +Alex Rivera +builder +1", output.await("builder"))
		w.do("complete_task", args{"task": key})
		for heading := ""; heading != "Jobs: 0 ready"; { // a look may fall between the steps of a claim or a completion
			heading = output.await("Jobs: 0 ready")
			require.Contains(t, []string{"Jobs: 0 ready", "Jobs: 0 ready, 1 held"}, heading)
		}
		require.Zero(t, stop())
	})
}

func TestWorkRequeueFreesAHeldTask(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		w := c.work()
		held, idle := w.add("Held", nil), w.add("Idle", nil)
		old := w.claim()
		require.Contains(t, c.fails(1, "work", "requeue", "--list", "Jobs"), "both --list and --parked")

		got := c.try("work", "requeue", idle, held)
		require.Equal(t, 1, got.code)
		require.Contains(t, got.stderr, idle+" was not requeued")
		require.Contains(t, got.stdout, held)
		require.Contains(t, c.fails(1, "work", "complete-task", held, "--claim-id", old.ClaimID), "claim lost")
		again := w.claim()
		require.Equal(t, []any{held, 1}, []any{again.Task.Key, again.Attempt})
	})
}

//go:build unix

package acceptance

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestACommandReachesTheRunsBoardOrFailsClearly(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t).withProgram()
	decoy := c.work().add("In the default database", nil)
	other := crew{user: c.with("CLICKUP_DB=other.db")}
	other.run("board", "list", "add", "Jobs", "--key", "JOB")
	require.Equal(t, decoy, other.work().add("In the run's", nil))

	c.run(append([]string{"--db", "other.db"}, runScript(`set -e
		clickup-cli work add-comment $CLICKUP_TASK_KEY --text plain
		clickup-cli --db other.db --backend board work add-comment $CLICKUP_TASK_KEY --text repeated
		for flags in "--db third.db" "--backend clickup" "--as sam" --demo; do
			clickup-cli $flags work add-comment $CLICKUP_TASK_KEY --text astray 2>> refused && exit 1
		done
		clickup-cli --db other.db board export --file backup.json
		clickup-cli board export 2>> refused && exit 1
		CLICKUP_DB=third.db clickup-cli work whoami 2>> refused && exit 1
		env | grep ^CLICKUP_RUN_ > access`)...)...)

	require.Empty(t, c.work().get(decoy).Comments)
	require.Regexp(t, `^plain\nrepeated\n`, other.work().get(decoy).commentText())
	require.Contains(t, c.fileText("backup.json"), "In the run's")
	require.Equal(t, 6, strings.Count(c.fileText("refused"), "differs from that of the `work run`"))
	require.NoFileExists(t, filepath.Join(c.dir, "third.db"))
	require.Contains(t, c.with(strings.Fields(c.fileText("access"))...).fails(1, "work", "get-task", decoy), "does not answer")
}

func TestACommandHasOnlyTheWorkToolsOfItsListWhileItHoldsTheClaim(t *testing.T) {
	onEveryStore(t, func(t *testing.T, c crew) {
		key := c.work().add("Mine", nil)
		elsewhere := c.work().add("Not mine", args{"list": "Agent queue"})
		output, stop := c.inBackground(runScript(`env | grep ^CLICKUP_RUN_ > access; echo ready; exec sleep 600`)...)
		defer stop()
		output.await("ready")
		// It has no token and no home.
		inside := &user{t: t, dir: t.TempDir(), env: strings.Fields(c.fileText("access"))}

		require.Equal(t, c.run("work", "get-task", key), inside.run("work", "get-task", key))
		require.Equal(t, c.run("work", "list-tasks", "--list", "Jobs", "--fields", "key,state"), inside.run("work", "list-tasks", "--fields", "key,state"))
		require.Equal(t, "Mine", inside.agent().work().get(key).Title)
		inside.fails(3, "work", "get-task", elsewhere)
		for _, command := range [][]string{
			{"work", "answer", key, "--text", "yes"}, {"work", "approve", key}, {"work", "requeue", key}, {"work", "resume", "--list", "Jobs"},
			{"work", "run", "--list", "Jobs", "--", "true"}, {"board", "trash", key}, {"token", "create", "--name", "mine"},
			{"work", "send-back", key, "--text", "no"}, {"work", "stop", key}, {"work", "pause", "--list", "Jobs"}, {"console"}, {"setup"},
		} {
			require.Contains(t, inside.fails(1, command...), "is refused inside `work run`")
		}
		require.Contains(t, inside.fails(1, "mcp", "serve", "--http", "127.0.0.1:0"), "only on stdio")
		require.Contains(t, inside.fails(1, "work", "log", key), "opens the board itself")

		inside.run("work", "complete-task", key, "--summary", "By myself.")
		require.Contains(t, inside.fails(1, "work", "get-task", key), "ended with its claim")
	})
}

func TestATaskThatItsCommandEndedIsLeftAsItIs(t *testing.T) {
	onEveryStore(t, func(t *testing.T, c crew) {
		c = c.withProgram()
		c.configure("queue.max_attempts = 1\nlists.Jobs.complete_to = 'review'")
		if c.onBoard {
			c.run("board", "list", "complete-to", "Jobs", "Review")
		}
		w := c.work()
		completes, releases, asks := w.add("completes", nil), w.add("releases", nil), w.add("asks", nil)
		rows := c.rows(runScript(`case $CLICKUP_TASK_TITLE in
			completes) clickup-cli work complete-task $CLICKUP_TASK_KEY --summary "My own words."; exit 1 ;;
			releases) clickup-cli work release-task $CLICKUP_TASK_KEY --reason "Too hard." ;;
			asks) clickup-cli work ask-person $CLICKUP_TASK_KEY --question "Why?" ;;
			esac`, "--notify", "cat >> events")...)

		require.Equal(t, []string{"completed", "released", "asked"}, column(rows, "outcome"))
		require.EqualValues(t, "review", w.get(completes).State)
		require.Contains(t, only(t, w.get(completes).Comments).Text, "My own words.")
		var events []string
		for line := range strings.Lines(c.fileText("events")) {
			event := decode[struct{ Event, Task, Text string }](t, line)
			events = append(events, event.Event+" "+event.Task+" "+event.Text)
		}
		require.Equal(t, []string{
			"review " + completes + " My own words.", "parked " + releases + " Too hard.", "asked " + asks + " Why?", "ended  1 completed, 1 released, 1 asked.",
		}, events)
		require.Regexp(t, `(?s)Needs you.*`+asks+` +asks +question .* Why\?.*`+completes+` +completes +review.*`+releases+` +releases +parked`,
			c.run("work", "watch", "--once"))
	})
}

func TestACommandHasNoWayRoundVerify(t *testing.T) {
	onEveryStore(t, func(t *testing.T, c crew) {
		c = c.withProgram()
		c.configure(`queue.backoff = 0`)
		key := c.work().add("Checked", nil)
		c.run(runScript(`cat > "input-$CLICKUP_ATTEMPT"
			clickup-cli work update-task $CLICKUP_TASK_KEY --state done 2>> refused
			clickup-cli work complete-task $CLICKUP_TASK_KEY --summary "Try $CLICKUP_ATTEMPT."`,
			"--verify", `[ $CLICKUP_ATTEMPT = 2 ] || { echo "3 tests fail"; exit 1; }`)...)

		attempts := c.attempts(key)
		require.Equal(t, []string{"failed", "completed"}, c.outcomes(key))
		require.Equal(t, []string{"failed", "passed", "Try 2."}, []string{attempts[0].Verify, attempts[1].Verify, attempts[1].Detail})
		require.Contains(t, c.fileText("input-2"), `"last_failure":"verify failed: exit status 1\n\n3 tests fail"`)
		require.Regexp(t, `^\{"id":.*\}\n$`, c.fileText("input-2"), "the task's own keys come first")
		require.Equal(t, 2, strings.Count(c.fileText("refused"), "this run verifies each task"))
		require.NotContains(t, c.work().get(key).commentText(), "Try 1.")
	})
}

func TestAVerifiedCommandCanUpdateInBulkButNotFinish(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t).withProgram()
	c.work().add("Checked", nil)
	other := c.work().add("For later", args{"state": "backlog"})
	got := c.try(runScript("clickup-cli work update-tasks "+other+" --state done; clickup-cli work update-tasks "+other+" --priority high", "--verify", "true")...)
	require.Contains(t, got.stderr, "this run verifies each task")
	require.Equal(t, []any{lowered("backlog"), "high"}, []any{c.work().get(other).State, c.work().get(other).Priority})
}

func TestAPersonWatchesStopsPausesAndResumesARun(t *testing.T) {
	onEveryStore(t, func(t *testing.T, c crew) {
		stuck, next := c.work().add("Stuck", nil), c.work().add("Next up", nil)
		require.Contains(t, c.fails(1, "work", "stop", stuck), "no runner is working on")
		log, endLog := c.inBackground("work", "log", stuck, "--follow")
		log.await("Waiting for a runner")
		run, endRun := c.inBackground(runScript(`[ "$CLICKUP_TASK_TITLE" != Stuck ] || { echo "thinking hard"; exec sleep 600; }`)...)
		log.await("thinking hard")
		require.Regexp(t, `(?s)Jobs: 1 ready, 1 held\n  A runner on .*Running.*`+stuck+` +Stuck .*#1 +\d+ s +thinking hard.*Next.*`+next+` +Next up +Jobs`,
			c.run("work", "watch", "--once"))
		require.Contains(t, column(c.rows("work", "watch", "--once"), "action"), "thinking hard")

		require.Contains(t, c.run("work", "pause", "--list", "Jobs"), "is paused")
		require.Contains(t, c.run("work", "pause", "--list", "Jobs"), "already paused")
		c.run("work", "stop", stuck)
		log.await("Stopped by Alex Rivera.")
		require.Zero(t, endLog())
		run.await(stuck + " is parked")
		run.await("paused by Alex Rivera")
		require.Empty(t, c.attempts(next))

		c.run("work", "resume", "--list", "Jobs")
		require.Regexp(t, stuck+` +Stuck +1 +stopped`, run.await(" Stuck "))
		run.await("Left in Jobs: 1 parked.")
		endRun()
		require.Equal(t, []string{"completed"}, c.outcomes(next))
	})
}

func TestAWatchOfAllListsSparesClickUpsRateLimit(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	w := c.workAgent().work()
	w.add("Watched", nil)
	output, stop := c.inBackground("work", "watch", "--interval", "0.05")
	output.await("Jobs: 1 ready")
	w.do("claim_next_task", args{"list": "Jobs", "agent": "builder", "wait_seconds": 10})
	output.await("builder")
	before := len(c.clickup.Requests())
	time.Sleep(time.Second) // some twenty looks
	require.Zero(t, stop())
	require.Less(t, len(c.clickup.Requests())-before, 20)
}

func TestAKilledRunnersCommandsStopAndARestartFreesItsClaims(t *testing.T) {
	onEveryStore(t, func(t *testing.T, c crew) {
		key := c.work().add("Long", nil)
		alive := filepath.Join(t.TempDir(), "alive") // the command's descendants hold it open for as long as they live
		require.NoError(t, syscall.Mkfifo(alive, 0o600))
		runner := c.startRunner(runScript(`trap "" INT TERM HUP; sleep 0.2; sleep 600 > '` + alive + `' & wait`)...)
		descendants, err := os.Open(alive)
		require.NoError(t, err)
		defer descendants.Close()

		require.NoError(t, runner.Process.Kill())
		require.Error(t, runner.Wait())
		_, err = io.ReadAll(descendants)
		require.NoError(t, err)
		require.Equal(t, record{"key": key, "title": "Long", "attempt": "1", "outcome": "completed"}, c.row(runScript("true")...))
		require.Equal(t, []string{"abandoned", "completed"}, c.outcomes(key))
	})
}

func TestAClosedStdoutDoesNotEndARunWithSuccess(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t)
	c.work().add("Chatty", nil)
	for script, flags := range map[string][]string{"echo hello; exec sleep 600": nil, "true": {"--output", "json"}} {
		c.work().add("One more", nil)
		reader, writer, err := os.Pipe()
		require.NoError(t, err)
		require.NoError(t, reader.Close())
		var stderr strings.Builder
		run := c.binary(runScript(script, flags...)...)
		run.Stdout, run.Stderr = writer, &stderr
		require.EqualError(t, run.Run(), "exit status 1")
		require.NoError(t, writer.Close())
		require.Contains(t, stderr.String(), "cannot be written")
		require.Zero(t, c.work().status().Held)
	}
}

func TestWorkRunRefusesBadFlagsBeforeItClaims(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t)
	c.work().add("Waiting", nil)
	c.write("typo.tmpl", "{{range .Answers}}{{.Anwser}}{{end}}")
	c.write("empty.tmpl", "")
	c.write("utf16.tmpl", "\xff\xfeh\x00i\x00")
	c.changesNothing(func() {
		for want, flags := range map[string][]string{
			"--verify is empty":     {"--verify", ""},
			"with its unit":         {"--time-limit", "30"},
			"Anwser":                {"--prompt", "typo.tmpl"},
			"empty.tmpl is empty":   {"--prompt", "empty.tmpl"},
			"not UTF-8":             {"--prompt", "utf16.tmpl"},
			"takes a file":          {"--prompt", "Do the task."},
			"reports none":          {"--budget", "5"},
			"codex reports no cost": {"--budget", "5", "--with", "codex"},
			"above zero":            {"--budget", "0"},
			"claude, codex":         {"--with", "clod"},
			"only for worktrees":    {"--base", "main"},
		} {
			require.Contains(t, c.fails(1, runScript("true", flags...)...), want)
		}
		require.Contains(t, c.fails(1, "work", "run", "--list", "Jobs"), "say what to run")
		require.Contains(t, c.with("PATH="+t.TempDir()).fails(1, "work", "run", "--list", "Jobs", "--with", "claude"), `"claude" cannot start`)
	})
}

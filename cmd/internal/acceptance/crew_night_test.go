//go:build unix

package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// nightAgent misbehaves once for each task, as the task's title says. Then it does the work, which is a file.
const nightAgent = `
prompt=$(cat)
key=$CLICKUP_TASK_KEY
if mkdir "$SHARED/tried-$key" 2>/dev/null; then
	case $CLICKUP_TASK_TITLE in
	hangs) exec sleep 600 ;;
	lies) echo "All done."; exit 0 ;;
	asks) exec clickup-cli work ask-person "$key" --question "Which colour?" ;;
	limited) exit 75 ;;
	killed) kill -9 $$ ;;
	orphaned) echo "$RUNNER" > "$SHARED/to-kill"; while echo working; do sleep 0.1; done ;;
	esac
fi
echo "$prompt" > "$key.txt"
`

// nightVerify wants the task's file, and those of its blockers, which the prompt's first line names.
const nightVerify = `test -f "$CLICKUP_TASK_KEY.txt" || { echo "the work is missing"; exit 1; }
for blocker in $(head -n 1 "$CLICKUP_TASK_KEY.txt"); do test -f "$blocker.txt" || exit 1; done`

const nightPrompt = "{{range .Blockers}}{{.Key}} {{end}}\n{{range .Answers}}{{.Answer}}{{end}}\n{{.LastFailure}}"

// nightPlan adds 30 tasks: two trees of 14 and 15, and between them the one whose runner is killed.
func nightPlan(w workCaller) (keys []string, titles map[string]string) {
	const middle = 14
	titles = map[string]string{}
	for i := range 30 {
		title := []string{"works", "hangs", "lies", "asks", "limited", "killed", "works", "works", "works", "works", "works"}[i%11]
		var blockers []string
		switch {
		case i == middle:
			title, blockers = "orphaned", keys[middle/2:middle]
		case i > middle:
			blockers = []string{keys[middle+(i-middle-1)/3]}
		case i >= middle/2:
			blockers = []string{keys[i-middle/2], keys[(i+1)%(middle/2)]}
		}
		key := w.add(title, args{"blocked_by": blockers})
		keys, titles[key] = append(keys, key), title
	}
	return keys, titles
}

func TestTwoRunnersFinishAPlanWhateverTheAgentDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes half a minute")
	}
	onEveryStore(t, func(t *testing.T, c crew) {
		c = c.withProgram()
		c.clickup.SetRateLimit(100_000)
		c.configure("queue.backoff = 0\nqueue.max_attempts = 10") // on a loaded machine, honest work may meet the silence limit too
		c.write("prompt.tmpl", nightPrompt)
		c.initRepository()
		start := c.git("rev-parse", "HEAD")
		w := c.workAgent().work()
		keys, titles := nightPlan(w)

		runners := map[string]*exec.Cmd{}
		startRunner := func(name string) {
			named := crew{user: c.with("RUNNER=" + name)}
			runners[name] = named.startRunner(runScript(nightAgent,
				"--follow", "--parallel", "2", "--worktree", "--prompt", "prompt.tmpl", "--silence-limit", "3s", "--verify", nightVerify,
				"--on-done", `echo "$CLICKUP_TASK_KEY" >> "$SHARED/done"`,
				"--notify", `[ "$CLICKUP_EVENT" != asked ] || echo "$CLICKUP_TASK_KEY" >> "$SHARED/asked"; echo "$CLICKUP_EVENT" >> "$SHARED/events"`)...)
		}
		startRunner("a")
		startRunner("b")

		// A person answers each question, and once kills the runner of the middle task and starts it again.
		answered, killed := 0, false
		eventually(t, "the plan to be done", func() bool {
			for _, key := range strings.Fields(c.shared("asked"))[answered:] {
				c.run("work", "answer", key, "--text", "Teal")
				answered++
			}
			done := strings.Count(c.shared("events"), "done")
			if name := strings.TrimSpace(c.shared("to-kill")); name != "" && !killed && done == 14 {
				require.NoError(t, runners[name].Process.Kill())
				startRunner(name)
				killed = true
			}
			return done >= len(keys)
		})
		for _, runner := range runners {
			require.NoError(t, runner.Process.Signal(os.Interrupt))
			require.EqualError(t, runner.Wait(), "exit status 130")
		}

		require.ElementsMatch(t, keys, strings.Fields(c.shared("done")))
		firstOutcomes := map[string]string{"hangs": "failed", "lies": "failed", "asks": "asked", "limited": "limited", "killed": "failed", "orphaned": "abandoned"}
		told := map[string]string{"hangs": "silence limit", "lies": "the work is missing", "asks": "Teal", "killed": "signal: killed"}
		for _, key := range keys {
			title, attempts, outcomes := titles[key], c.attempts(key), c.outcomes(key)
			what := fmt.Sprintf("%s, which %s: %q", key, title, outcomes)
			last := attempts[len(attempts)-1]
			require.EqualValues(t, "done", w.get(key).State, what)
			require.Equal(t, len(attempts)-1, slices.Index(outcomes, "completed"), what)
			require.Equal(t, []string{"passed", "crew/" + key}, []string{last.Verify, last.Branch}, what)
			work := c.git("show", "crew/"+key+":"+key+".txt")
			if title != "works" {
				require.Contains(t, outcomes, firstOutcomes[title], what)
			}
			if len(attempts) == 2 {
				require.Contains(t, work, told[title], what)
				require.Equal(t, outcomes[0] == "failed", last.Attempt == 2, "only a failure counts: %s", what)
			}
		}
		require.Len(t, strings.Fields(c.git("ls-tree", "--name-only", "crew/"+keys[14])), 3+15, "the middle task builds on all before it")
		require.Equal(t, []string{start, "", "1"}, []string{
			c.git("rev-parse", "HEAD"), c.git("status", "--porcelain"), fmt.Sprint(strings.Count(c.git("worktree", "list", "--porcelain"), "worktree ")),
		}, "the user's checkout is as it was, and no worktree is left")
	})
}

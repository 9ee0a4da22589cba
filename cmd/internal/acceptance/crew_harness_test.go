//go:build unix

package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// onEveryStore is [onBothBackends], and the board on PostgreSQL too.
func onEveryStore(t *testing.T, test func(*testing.T, crew)) {
	onBothBackends(t, test)
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		location, _ := emptyPostgres(t)
		test(t, boardCrewOf(newUser(t).with("CLICKUP_DB="+location)))
	})
}

// withProgram returns the same crew, whose commands find the built program, and share the directory $SHARED.
func (c crew) withProgram() crew {
	program, err := build()
	require.NoError(c.t, err)
	c.user = c.with("PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"), "SHARED="+c.home)
	return c
}

// shared returns the text of a file in $SHARED, which is empty if there is none.
func (c crew) shared(name string) string {
	text, _ := os.ReadFile(filepath.Join(c.home, name))
	return string(text)
}

// initRepository makes the working directory a repository with one commit on main.
func (c crew) initRepository() {
	if _, err := exec.LookPath("git"); err != nil {
		c.t.Skip("needs git")
	}
	c.write("README", "A project.\n")
	c.git("init", "--quiet", "--initial-branch=main")
	c.git("add", "--all")
	c.git("-c", "user.name=Alex", "-c", "user.email=alex@example.com", "commit", "--quiet", "--message=Start")
}

func (c crew) git(args ...string) string {
	c.t.Helper()
	git := exec.CommandContext(c.t.Context(), "git", args...)
	git.Dir, git.Env = c.dir, c.env
	output, err := git.CombinedOutput()
	require.NoError(c.t, err, "git %q: %s", args, output)
	return strings.TrimSpace(string(output))
}

// loggedAttempt is a row of `work log`.
type loggedAttempt struct {
	Attempt                                               int
	Outcome, Detail, Worker, Verify, Branch, Action, Cost string
	Output                                                string
	Tokens                                                int
	LogFile                                               string `json:"log_file"`
}

func (c crew) attempts(task string) []loggedAttempt {
	c.t.Helper()
	return decode[[]loggedAttempt](c.t, c.run("work", "log", task, "--output", "json"))
}

func (c crew) outcomes(task string) (outcomes []string) {
	c.t.Helper()
	for _, attempt := range c.attempts(task) {
		outcomes = append(outcomes, attempt.Outcome)
	}
	return outcomes
}

// startRunner starts the built program, with its output in the test's log.
func (c crew) startRunner(args ...string) *exec.Cmd {
	runner := c.binary(args...)
	runner.Stdout = c.t.Output()
	runner.Stderr = runner.Stdout
	require.NoError(c.t, runner.Start())
	c.t.Cleanup(func() { _ = runner.Wait() }) // the test's end kills it
	return runner
}

// eventually waits for far longer than anything should take, so that a loaded machine fails no test.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !happened(); time.Sleep(100 * time.Millisecond) {
		require.False(t, time.Now().After(deadline), "still waiting for %s", what)
	}
}

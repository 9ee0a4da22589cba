package workcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// lingerTime is how long a command's processes get to end by themselves, once it is stopped or has exited.
const lingerTime = 5 * time.Second

// command is what `work run` runs for each task. No shell is involved, so a task's text is never code.
type command struct {
	path   string
	args   []string
	dir    string
	env    []string
	zone   *time.Location
	screen *screen
	abort  func(error) // stops the run, and counts no failure
}

func (c command) do(ctx context.Context, claim taskqueue.Claim) (summary string, _ error) {
	task := claim.Task
	input, err := worktools.TaskJSON(task, c.zone)
	if err != nil {
		return "", err
	}
	output := &transcript{screen: c.screen, key: task.Key}
	stdout, stderr := &stream{transcript: output, to: c.screen.stdout}, &stream{transcript: output, to: c.screen.stderr}

	cmd := exec.CommandContext(ctx, c.path, c.args[1:]...)
	cmd.Dir, cmd.WaitDelay = c.dir, lingerTime
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(input, '\n')), stdout, stderr
	cmd.Env = append(slices.Clone(c.env),
		"CLICKUP_TASK_KEY="+task.Key, "CLICKUP_TASK_ID="+task.ID, "CLICKUP_CLAIM_ID="+claim.ID, "CLICKUP_ATTEMPT="+strconv.Itoa(claim.Attempt))

	c.screen.notef("%s started, attempt %d: %s", task.Key, claim.Attempt, strings.Join(strings.Fields(task.Title), " "))
	killAll, err := startTree(cmd)
	if err != nil {
		err = cannotStart(c.args[0], err)
		if ctx.Err() == nil {
			c.abort(err) // it is not the task's fault
		}
		return "", err
	}
	err = cmd.Wait()
	killAll()
	stdout.flush()
	stderr.flush()
	// ErrWaitDelay is an exit with 0 that left a process behind.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", errors.New(taskqueue.AppendText(fmt.Sprintf("%s: %v", filepath.Base(c.args[0]), err), output.end()))
	}
	return output.end(), nil
}

func cannotStart(name string, cause error) error {
	return fmt.Errorf("the command %q cannot start: %w", name, cause)
}

// findProgram fails for what would not start, so that no task is claimed for it.
func findProgram(p app.Process, name string) (string, error) {
	path := name
	if name != "" && filepath.Base(name) != name {
		path = p.Path(name)
	}
	path, err := exec.LookPath(path)
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err
		if strings.Contains(name, " ") {
			err = fmt.Errorf("%w; give the program and each argument as words of their own, or use sh -c", err)
		}
	} else if err == nil {
		err = checkScript(path)
	}
	if err != nil {
		return "", cannotStart(name, err)
	}
	return path, nil
}

// childEnv is the environment without the token and the database, under whatever names.
func childEnv(a *app.App) []string {
	names := []string{"CLICKUP_TOKEN", "CLICKUP_DB"}
	secrets := []string{a.Settings.Token, a.Getenv("CLICKUP_TOKEN"), a.Config.Auth.Token.String()}
	if app.IsPostgres(a.Settings.DB) {
		names, secrets = append(names, "PGPASSWORD"), append(secrets, a.Settings.DB)
	}
	return slices.DeleteFunc(slices.Clone(a.Environ), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		const shortestSecret = 8 // anything shorter is part of too many innocent values
		return slices.Contains(names, strings.ToUpper(name)) ||
			slices.ContainsFunc(secrets, func(secret string) bool { return len(secret) >= shortestSecret && strings.Contains(value, secret) })
	})
}

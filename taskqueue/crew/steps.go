package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// stepError is a step that failed, with the end of what it printed.
type stepError struct {
	name   string
	cause  error
	output tail
}

func (e *stepError) Error() string { return e.text(promptBytes) }

func (e *stepError) Unwrap() error { return e.cause }

func (e *stepError) text(outputBytes int) string {
	return taskqueue.AppendText(fmt.Sprintf("%s: %v", e.name, e.cause), e.output.end(outputBytes))
}

// asComment is a failure at the length of a comment.
func asComment(err error) string {
	if failed, ok := errors.AsType[*stepError](err); ok {
		return failed.text(commentBytes)
	}
	return err.Error()
}

// overLimit is a step that took, or was silent for, too long.
type overLimit string

func (e overLimit) Error() string { return string(e) }

// step runs one step within the limits, and returns the end of its output. name is what a failure calls it.
func (j *Job) step(ctx context.Context, step journal.Step, name string, run func(context.Context) error) (output string, _ error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	j.beginOutput(step)
	j.update(func(a *journal.Attempt) { a.Step, a.StepStarted = step, time.Now() })

	err := context.Cause(ctx)
	if err == nil {
		go j.enforceLimits(ctx, cancel)
		err = run(ctx)
	}
	printed := j.endOutput()
	if err != nil {
		return "", &stepError{name, cmp.Or(context.Cause(ctx), err), printed}
	}
	return printed.end(commentBytes), nil
}

// enforceLimits cancels a step that passes a limit. It returns when ctx ends.
func (j *Job) enforceLimits(ctx context.Context, cancel context.CancelCauseFunc) {
	s := j.shift
	var timeUp, mayBeSilent <-chan time.Time
	if s.TimeLimit > 0 {
		timeUp = time.After(s.TimeLimit)
	}
	if s.SilenceLimit > 0 {
		mayBeSilent = time.After(s.SilenceLimit)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-timeUp:
			cancel(overLimit("stopped at the time limit of " + duration.Format(s.TimeLimit)))
		case <-mayBeSilent:
			if left := s.SilenceLimit - j.silence(); left > 0 {
				mayBeSilent = time.After(left)
			} else {
				cancel(overLimit("stopped at the silence limit, with no output for " + duration.Format(s.SilenceLimit)))
			}
		}
	}
}

// runHook runs one of the user's shell commands, if it is set. The task reaches it only as data.
func (j *Job) runHook(ctx context.Context, step journal.Step, script, summary string) error {
	if script == "" {
		return nil
	}
	_, err := j.step(ctx, step, string(step)+" failed", func(ctx context.Context) error {
		input, err := j.shift.briefJSON(j.brief, summary)
		if err != nil {
			return err
		}
		holder := j
		if step == journal.OnDoneStep {
			holder = nil // the claim is over
		}
		access, revoke, err := j.shift.admit(ctx, holder)
		if err != nil {
			return err
		}
		defer revoke()
		return j.execute(ctx, shellCommand(script), j.environment(access), input, nil)
	})
	return err
}

// runCommand does the task's own work, and returns its summary.
func (j *Job) runCommand(ctx context.Context) (summary string, _ error) {
	s := j.shift
	if s.Func != nil {
		_, err := j.step(ctx, journal.CommandStep, "the work failed", func(ctx context.Context) (err error) {
			summary, err = s.Func(ctx, j)
			return err
		})
		return summary, err
	}
	name := filepath.Base(s.commandName())
	if s.Agent != nil {
		name = cmp.Or(s.Agent.Name, name)
	}
	output, err := j.step(ctx, journal.CommandStep, name, func(ctx context.Context) error {
		access, revoke, err := s.admit(ctx, j)
		if err != nil {
			s.abort(err)
			return err
		}
		defer revoke()
		if s.Agent != nil {
			err = j.runAgent(ctx, access)
		} else {
			err = j.execute(ctx, exec.Command(s.program, s.Command[1:]...), j.environment(access), j.Prompt, nil)
		}
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == ExitLimited {
			return &LimitError{Reason: "the command asked for a pause (exit status 75)"}
		}
		if errors.As(err, new(startError)) && ctx.Err() == nil {
			s.abort(err) // it is not the task's fault
		}
		return err
	})
	return cmp.Or(clipStart(strings.TrimSpace(j.progress.Summary), promptBytes), output), err
}

func (j *Job) runAgent(ctx context.Context, access Access) error {
	s := j.shift
	scratch := s.scratchDir(j.snapshot().ID)
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return cannotStart(s.Agent.Name, err)
	}
	defer os.RemoveAll(scratch)
	env := j.environment(access)
	invocation, err := s.Agent.Prepare(Launch{Dir: j.Dir, Scratch: scratch, Tools: access, Args: slices.Clone(s.Command), Env: slices.Clone(env)})
	if err != nil {
		return cannotStart(s.Agent.Name, err)
	}
	err = j.execute(ctx, exec.Command(s.program, invocation.Args...), append(env, invocation.Env...), j.Prompt, s.Agent.NewReader())
	if invocation.Cleanup != nil {
		err = errors.Join(err, invocation.Cleanup())
	}
	switch said := j.progress; {
	case said.Limited:
		return &LimitError{Reason: clipStart(said.Failure, commentBytes), ResetAt: said.ResetAt}
	case said.Failure != "" && err != nil:
		return fmt.Errorf("%s (%w)", clipStart(said.Failure, commentBytes), err)
	case said.Failure != "":
		return errors.New(clipStart(said.Failure, commentBytes))
	}
	return err
}

// execute runs a process in the job's directory, with its output going to the job's.
func (j *Job) execute(ctx context.Context, cmd *exec.Cmd, env []string, input string, read EventReader) error {
	stdout, stderr := j.newStream(j.shift.screen.stdout, read), j.newStream(j.shift.screen.stderr, nil)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = j.Dir, env, strings.NewReader(input), stdout, stderr
	err := j.shift.runProcess(ctx, cmd)
	stdout.finish()
	stderr.finish()
	return err
}

func (s *shift) admit(ctx context.Context, job *Job) (_ Access, revoke func(), _ error) {
	if s.Tools == nil {
		return Access{}, func() {}, nil
	}
	return s.Tools.Admit(ctx, s.Request.ListID, job)
}

// environment is that of a command that runs in dir.
func (s *shift) environment(dir string, access Access) []string {
	env := slices.Clone(s.Env)
	if s.repo != nil {
		env = slices.Clone(s.repo.env)
	}
	if dir != s.Dir {
		env = append(env, "PWD="+dir)
	}
	if access.URL != "" {
		env = append(env, EnvURL+"="+access.URL, EnvToken+"="+access.Token)
	}
	return env
}

func (j *Job) environment(access Access) []string {
	env := slices.Concat(j.shift.environment(j.Dir, access), taskVariables(j.snapshot()), []string{"CLICKUP_CLAIM_ID=" + j.Claim.ID})
	if j.worktree != nil {
		env = append(env, "CLICKUP_WORKTREE="+j.worktree.dir, "CLICKUP_BASE="+j.shift.repo.baseName)
	}
	return env
}

func taskVariables(a journal.Attempt) []string {
	variables := []string{
		"CLICKUP_TASK_KEY=" + a.Key, "CLICKUP_TASK_ID=" + a.TaskID, "CLICKUP_TASK_TITLE=" + strings.ReplaceAll(a.Title, "\x00", ""),
		"CLICKUP_ATTEMPT=" + strconv.Itoa(a.Number),
	}
	if a.Branch != "" {
		variables = append(variables, "CLICKUP_BRANCH="+a.Branch)
	}
	return variables
}

package crew

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// startError is a command that could not be started.
type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

func cannotStart(name string, cause error) error {
	return startError{fmt.Errorf("the command %q cannot start: %w", name, cause)}
}

// runProcess runs cmd until it exits, and leaves none of its descendants behind.
// When ctx ends it stops them all, and returns the cause whatever the exit code.
func (s *shift) runProcess(ctx context.Context, cmd *exec.Cmd) error {
	var pipes []*pipe
	for _, output := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		p, err := newPipe(*output)
		if err != nil {
			return cannotStart(cmd.Args[0], err)
		}
		defer p.close()
		pipes, *output = append(pipes, p), p.in
	}
	cmd.WaitDelay = s.Grace
	tree, err := startTree(cmd, &s.watchdog)
	if err != nil {
		return cannotStart(cmd.Args[0], err)
	}
	defer tree.killAll()
	exited := make(chan error, 1)
	go func() { exited <- s.await(cmd, pipes) }()
	select {
	case err := <-exited:
		if errors.Is(err, exec.ErrWaitDelay) {
			return nil // an exit with 0 that left a process behind
		}
		return err
	case <-ctx.Done():
	}
	cause := context.Cause(ctx)
	for _, signal := range s.politeSignals(cause) {
		tree.signal(signal)
		select {
		case <-exited:
			return cause
		case <-time.After(s.Grace):
		}
	}
	tree.signal(syscall.SIGKILL)
	<-exited
	return cause
}

// await waits for cmd to exit, and for a while longer for any descendant that still has its output.
func (s *shift) await(cmd *exec.Cmd, pipes []*pipe) error {
	for _, p := range pipes {
		_ = p.in.Close() // the command has its own
	}
	err := cmd.Wait()
	timeUp := time.After(s.Grace)
	for _, p := range pipes {
		select {
		case <-p.ended:
		case <-timeUp:
			return err
		}
	}
	return err
}

// politeSignals come before SIGKILL. An agent CLI reports what it has spent only after SIGINT.
// A plain command whose run or claim is over gets SIGTERM at once, which is what scripts trap.
func (s *shift) politeSignals(cause error) []syscall.Signal {
	if s.Agent != nil || errors.As(cause, new(overLimit)) || errors.As(cause, new(stoppedError)) {
		return []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}
	}
	return []syscall.Signal{syscall.SIGTERM}
}

// findProgram returns the path of a program that will start in dir with env, or says why it would not.
func findProgram(name, dir string, env []string) (string, error) {
	path, err := lookPath(name, dir, env)
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err
		if strings.Contains(name, " ") {
			err = fmt.Errorf("%w; give the program and each argument as words of their own, or use sh -c", err)
		}
	} else if err == nil {
		err = checkScript(path, env)
	}
	if err != nil {
		return "", cannotStart(name, err)
	}
	return path, nil
}

// lookPath is [exec.LookPath] with the PATH that the command will have, if it will have one.
func lookPath(name, dir string, env []string) (string, error) {
	if name != "" && filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		return exec.LookPath(name)
	}
	for _, entry := range slices.Backward(env) {
		variable, value, _ := strings.Cut(entry, "=")
		if variable != "PATH" && (runtime.GOOS != "windows" || !strings.EqualFold(variable, "PATH")) {
			continue
		}
		for _, place := range filepath.SplitList(value) {
			if path, err := exec.LookPath(filepath.Join(place, name)); err == nil && filepath.IsAbs(place) {
				return path, nil
			}
		}
		return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
	}
	return exec.LookPath(name)
}

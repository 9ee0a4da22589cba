//go:build unix

package crew

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

func shellCommand(script string) *exec.Cmd { return exec.Command("/bin/sh", "-c", script) }

// detach gives cmd a session of its own. It then has no terminal to fight over, and hears of Ctrl-C only from us.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// interrupt sends SIGINT to a detached process and its descendants.
func interrupt(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGINT) }

// tree is a command with its descendants: a process group.
type tree struct {
	group    int
	watchdog *watchdog
}

func startTree(cmd *exec.Cmd, w *watchdog) (tree, error) {
	w.start()
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return tree{}, err
	}
	t := tree{cmd.Process.Pid, w}
	w.change(func(groups []int) []int { return append(groups, t.group) })
	return t, nil
}

func (t tree) signal(signal syscall.Signal) { _ = syscall.Kill(-t.group, signal) } // it fails when none is left

func (t tree) killAll() {
	t.signal(syscall.SIGKILL)
	t.watchdog.change(func(groups []int) []int {
		return slices.DeleteFunc(groups, func(group int) bool { return group == t.group })
	})
}

// watchdogScript reads lines that each list all our process groups. Its input ends when the runner does, even by kill -9.
const watchdogScript = `while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done`

// watchdog is a shell that outlives the runner, to kill the commands that it leaves.
type watchdog struct {
	logger *slog.Logger
	once   sync.Once
	cmd    *exec.Cmd
	input  io.WriteCloser // nil if it could not start

	mu     sync.Mutex
	groups []int
}

func (w *watchdog) start() {
	w.once.Do(func() {
		w.cmd = shellCommand(watchdogScript)
		w.cmd.Dir, w.cmd.Env = "/", []string{}
		detach(w.cmd)
		input, err := w.cmd.StdinPipe()
		if err == nil {
			err = w.cmd.Start()
		}
		if err != nil {
			w.logger.Warn("commands will outlive this runner if it is killed", "error", err)
			return
		}
		w.input = input
	})
}

func (w *watchdog) change(edit func(groups []int) []int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.groups = edit(w.groups)
	var line []byte
	for _, group := range w.groups {
		line = append(strconv.AppendInt(line, int64(group), 10), ' ')
	}
	if w.input != nil {
		_, _ = w.input.Write(append(line, '\n')) // it fails only if someone has killed the watchdog
	}
}

func (w *watchdog) close() {
	if w.input != nil {
		_ = w.input.Close()
		_ = w.cmd.Wait()
	}
}

// tryLock locks a file until it is closed, unless another has.
func tryLock(file *os.File) (bool, error) {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

// checkScript finds what the kernel would refuse in an executable text file.
func checkScript(path string, env []string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil // a program can be executable without being readable
	}
	defer file.Close()
	head, _ := bufio.NewReader(file).Peek(256) // a shorter file gives what it has
	line, _, _ := strings.Cut(string(head), "\n")
	interpreter, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(interpreter)
	switch {
	case !isScript && (!utf8.Valid(head) || strings.Contains(string(head), "\x00")):
		return nil
	case !isScript || len(words) == 0:
		return errors.New("a script must begin with a line such as #!/bin/sh, with nothing before it")
	case strings.HasSuffix(line, "\r"):
		return errors.New("it has Windows line endings: save it with LF")
	}
	if filepath.Base(words[0]) == "env" && len(words) == 2 && !strings.HasPrefix(words[1], "-") {
		words = words[1:]
	}
	if _, err := lookPath(words[0], "", env); err != nil {
		return fmt.Errorf("its interpreter %s was not found", words[0])
	}
	return nil
}

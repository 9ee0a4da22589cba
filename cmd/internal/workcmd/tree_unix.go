//go:build unix

package workcmd

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"
)

// startTree starts cmd so that cancelling it asks its descendants to end too, and killAll makes them.
// In a session of its own it has no terminal to fight over, and hears of Ctrl-C only from us.
func startTree(cmd *exec.Cmd) (killAll func(), _ error) {
	signalAll := func(signal syscall.Signal) error {
		if err := syscall.Kill(-cmd.Process.Pid, signal); !errors.Is(err, syscall.ESRCH) {
			return err
		}
		return os.ErrProcessDone
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return signalAll(syscall.SIGTERM) }
	return func() { _ = signalAll(syscall.SIGKILL) }, cmd.Start() // as a rule none is left to kill
}

// checkScript finds what the kernel would refuse in an executable text file.
func checkScript(path string) error {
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
	if _, err := exec.LookPath(words[0]); err != nil {
		return fmt.Errorf("its interpreter %s was not found", words[0])
	}
	return nil
}

package crew

import (
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// shellCommand passes the script as it stands, since cmd.exe does not read arguments as other programs do.
func shellCommand(script string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + script + `"`}
	return cmd
}

// detach gives cmd a group of its own, in which it hears of Ctrl-C only from us.
func detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
}

// interrupt ends a process, as Windows has no polite signals.
func interrupt(process *os.Process) error { return process.Kill() }

// tree is a command with its descendants: a job, which ends them all when it is closed, as by the end of this process.
type tree struct {
	job     windows.Handle
	process *os.Process
}

func startTree(cmd *exec.Cmd, _ *watchdog) (tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tree{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		detach(cmd)
		err = cmd.Start()
	}
	if err != nil {
		return tree{}, errors.Join(err, windows.CloseHandle(job))
	}
	// This fails for a command that has already exited. Any other is still killed, alone.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return tree{job, cmd.Process}, nil
}

// signal ends the tree whatever the signal, as Windows has no polite ones.
func (t tree) signal(syscall.Signal) {
	_ = windows.TerminateJobObject(t.job, 1)
	_ = t.process.Kill()
}

func (t tree) killAll() { _ = windows.CloseHandle(t.job) }

// watchdog has nothing to do: the system closes the jobs of a runner that dies.
type watchdog struct{ logger *slog.Logger }

func (*watchdog) close() {}

// tryLock locks a file until it is closed, unless another has.
func tryLock(file *os.File) (bool, error) {
	err := windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// checkScript has nothing to check: Windows goes by a file's extension.
func checkScript(string, []string) error { return nil }

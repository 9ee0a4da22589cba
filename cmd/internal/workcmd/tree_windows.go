package workcmd

import (
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startTree starts cmd in a job, which its descendants join. Cancelling it ends them all, as does
// killAll, or the end of this process. In a group of its own it hears of Ctrl-C only from us.
func startTree(cmd *exec.Cmd) (killAll func(), _ error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	killAll = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
		cmd.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
		err = cmd.Start()
	}
	if err != nil {
		killAll()
		return nil, err
	}
	// This fails for a command that has already exited. Any other is still killed, alone, after its WaitDelay.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return killAll, nil
}

// checkScript has nothing to check: Windows goes by a file's extension.
func checkScript(string) error { return nil }

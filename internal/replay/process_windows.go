package replay

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// launchGroup starts a command in a job of its own, and returns what kills that
// job. Closing its handle does so, which also happens if this process is killed.
func launchGroup(cmd *exec.Cmd, launch func(*exec.Cmd) error) (kill func(), err error) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	job, err := launchInJob(cmd, launch, &limits)
	return func() { _ = windows.CloseHandle(job) }, err
}

// launchConfined starts a command with its memory capped.
func launchConfined(cmd *exec.Cmd, _ string) error {
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: 2 << 30}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
	job, err := launchInJob(cmd, (*exec.Cmd).Start, &limits)
	if err != nil {
		return err
	}
	// The job lasts as long as its process.
	return windows.CloseHandle(job)
}

func launchWriting(cmd *exec.Cmd, _ []string) error { return launchConfined(cmd, "") }

// ConfinesWrites reports whether this system can keep a process from writing.
func ConfinesWrites() bool { return false }

func launchInJob(cmd *exec.Cmd, launch func(*exec.Cmd) error, limits *windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION) (job windows.Handle, err error) {
	if job, err = windows.CreateJobObject(nil, nil); err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			_ = windows.CloseHandle(job)
		}
	}()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return job, err
	}
	if err = launch(cmd); err != nil {
		return job, err
	}
	// A process that has already ended cannot join, and needs no limits.
	return job, cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
}

// inherit hands a pipe to a command, and returns its handle there.
func inherit(cmd *exec.Cmd, pipe *os.File) uintptr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(pipe.Fd()))
	return pipe.Fd()
}

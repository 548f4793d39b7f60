package runner

import (
	"errors"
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

// launchCapped starts a command with its memory capped.
func launchCapped(cmd *exec.Cmd, launch func(*exec.Cmd) error) error {
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: 2 << 30}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
	job, err := launchInJob(cmd, launch, &limits)
	if err != nil {
		return err
	}
	// The job lasts as long as its process.
	return windows.CloseHandle(job)
}

// launchInJob holds the process still until it is in the job, so that all that it starts is too.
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
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// Where one job is put within another, the outer call lets the process go.
	outermost := cmd.SysProcAttr.CreationFlags&windows.CREATE_SUSPENDED == 0
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err = launch(cmd); err != nil {
		return job, err
	}
	var joinErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		if joinErr = windows.AssignProcessToJobObject(job, windows.Handle(process)); joinErr == nil && outermost {
			if status, _, _ := resumeProcess.Call(process); status != 0 {
				joinErr = windows.NTStatus(status)
			}
		}
	})
	if err = errors.Join(err, joinErr); err != nil {
		_ = cmd.Process.Kill()
	}
	return job, err
}

// resumeProcess needs no handle of the first thread, which package os has closed.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// linkFolder makes a junction, which unlike a symbolic link needs no privilege.
func linkFolder(target, link string) error {
	return exec.Command("cmd", "/c", "mklink", "/J", link, target).Run()
}

// inherit hands a pipe to a command, and returns its handle there.
func inherit(cmd *exec.Cmd, pipe *os.File) uintptr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(pipe.Fd()))
	return pipe.Fd()
}

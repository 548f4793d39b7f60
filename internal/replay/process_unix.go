//go:build unix

package replay

import (
	"os"
	"os/exec"
	"syscall"
)

// launchGroup starts a command in a process group of its own, and returns what
// kills that group. Its leader is a shell that does so too once its input
// closes, which happens if this process is killed.
func launchGroup(cmd *exec.Cmd, launch func(*exec.Cmd) error) (kill func(), err error) {
	leader := exec.Command("/bin/sh", "-c", "read line; kill -9 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	kill = func() {
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := launch(cmd); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}

// inherit hands a file to a command, and returns its descriptor there.
func inherit(cmd *exec.Cmd, file *os.File) uintptr {
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return uintptr(2 + len(cmd.ExtraFiles))
}

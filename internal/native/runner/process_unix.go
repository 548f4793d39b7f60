//go:build unix

package runner

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// reaper is a shell that is told, a line at a time, which process groups are
// alive. It kills them once its input closes, which happens if this process is
// killed. One serves all, since a shell costs half as much as a short test run.
type reaper struct {
	mu     sync.Mutex
	input  io.Writer
	groups []int
}

var theReaper = sync.OnceValues(func() (*reaper, error) {
	shell := exec.Command("/bin/sh", "-c", `while read line; do groups=$line; done; kill -s KILL -- $groups`)
	// An interrupt from the terminal must not reach it.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &reaper{input: input}, shell.Start()
})

func (r *reaper) mark(group int, alive bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.groups = slices.DeleteFunc(r.groups, func(other int) bool { return other == group })
	if alive {
		r.groups = append(r.groups, group)
	}
	fmt.Fprintln(r.input, strings.Trim(fmt.Sprint(r.groups), "[]"))
}

// launchGroup starts a command in a process group of its own, and returns what
// kills that group.
func launchGroup(cmd *exec.Cmd, launch func(*exec.Cmd) error) (kill func(), err error) {
	reaper, err := theReaper()
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := launch(cmd); err != nil {
		return nil, err
	}
	// A group is named to kill by its leader's number, negated.
	group := -cmd.Process.Pid
	reaper.mark(group, true)
	return func() {
		_ = syscall.Kill(group, syscall.SIGKILL)
		reaper.mark(group, false)
	}, nil
}

// inherit hands a file to a command, and returns its descriptor there.
func inherit(cmd *exec.Cmd, file *os.File) uintptr {
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return uintptr(2 + len(cmd.ExtraFiles))
}

func linkFolder(target, link string) error { return os.Symlink(target, link) }

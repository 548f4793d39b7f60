package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Start starts a command under a policy.
func Start(cmd *exec.Cmd, policy Policy) error {
	// A child takes its limits from the thread that starts it, so they hold from its first instruction.
	return onSpareThread(func() error {
		if Notices() {
			if _, err := supervise(policy); err != nil {
				return fmt.Errorf("setting up seccomp: %w", err)
			}
		}
		if err := restrictThread(policy); err != nil {
			return fmt.Errorf("setting up Landlock: %w", err)
		}
		return cmd.Start()
	})
}

// ConfinesWrites reports whether this system can keep a process from writing.
func ConfinesWrites() bool { return landlockVersion() > 0 || Notices() }

// Notices reports whether this system tells of refusals.
func Notices() bool { return canSupervise() }

// canSupervise tries it, since it takes kernel 5.8, the right to read a child's memory,
// and no other supervisor above this process.
var canSupervise = sync.OnceValue(func() bool {
	var ended <-chan struct{}
	err := onSpareThread(func() (err error) {
		if ended, err = supervise(Policy{}); err != nil {
			return err
		}
		return exec.Command("/bin/sh", "-c", ": >"+os.DevNull).Run()
	})
	if err != nil {
		return false
	}
	select {
	case <-ended:
		return true
	case <-time.After(10 * time.Second):
		return false
	}
})

// onSpareThread runs f on a thread that then ends.
func onSpareThread(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			done <- f()
			return
		}
		// The first thread never ends. Holding it makes the next goroutine take another.
		defer runtime.UnlockOSThread()
		done <- onSpareThread(f)
	}()
	return <-done
}

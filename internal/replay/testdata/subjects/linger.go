//go:build linux || darwin

package subjects

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

var held *os.File

// Linger locks a file for as long as this process or a child of it lives.
func Linger(name string, wait bool) (err error) {
	if wait {
		time.Sleep(time.Hour)
	}
	if held, err = os.Open(name); err != nil {
		return err
	}
	if err := syscall.Flock(int(held.Fd()), syscall.LOCK_SH); err != nil {
		return err
	}
	child := exec.Command("sleep", "600")
	child.ExtraFiles = []*os.File{held}
	return child.Start()
}

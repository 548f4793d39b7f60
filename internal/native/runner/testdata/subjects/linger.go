//go:build linux || darwin

package subjects

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

var held, notHeld = hold(os.Getenv("LOCK"))

// hold locks a file for as long as this process or a child of it lives.
func hold(name string) (*os.File, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_SH); err != nil {
		return nil, err
	}
	child := exec.Command("sleep", "600")
	child.ExtraFiles = []*os.File{file}
	return file, child.Start()
}

func Linger(wait bool) error {
	if wait {
		time.Sleep(time.Hour)
	}
	return notHeld
}

//go:build !linux

package harness

import (
	"os"
	"os/exec"
)

// interruptOnCancel lets a command stop its own children. Where there is no such signal, it is
// killed after its WaitDelay.
func interruptOnCancel(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
}

func peakKiB(*os.ProcessState) int { return 0 }

func treeKiB(int) int { return 0 }

func processor() string { return "" }

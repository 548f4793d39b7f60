//go:build !linux && !windows

package replay

import "os/exec"

// launchConfined only starts the command: these systems have no limit on memory
// or writing that a parent can set.
func launchConfined(cmd *exec.Cmd, _ string) error { return cmd.Start() }

func launchWriting(cmd *exec.Cmd, _ []string) error { return cmd.Start() }

// ConfinesWrites reports whether this system can keep a process from writing.
func ConfinesWrites() bool { return false }

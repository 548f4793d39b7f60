//go:build !linux

package sandbox

import "os/exec"

// Start only starts the command.
func Start(cmd *exec.Cmd, _ Policy) error { return cmd.Start() }

// ConfinesWrites reports whether this system can keep a process from writing.
func ConfinesWrites() bool { return false }

// Notices reports whether this system tells of refusals.
func Notices() bool { return false }

//go:build !linux && !windows

package runner

import "os/exec"

// launchCapped only starts the command: these systems have no limit on memory that a parent can set.
func launchCapped(cmd *exec.Cmd, launch func(*exec.Cmd) error) error { return launch(cmd) }

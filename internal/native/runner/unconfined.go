package runner

import (
	"context"
	"os/exec"
)

// RunUnconfined runs a command that the user named, with all the user's rights. Like any
// other child, neither it nor what it starts outlives ctx or this process.
func RunUnconfined(ctx context.Context, cmd *exec.Cmd) error {
	child, err := start(cmd, (*exec.Cmd).Start)
	if err != nil {
		return err
	}
	return child.wait(ctx)
}

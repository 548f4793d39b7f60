package runner

import "os/exec"

// capMemory runs its arguments in 3 GiB of address space, of which Go's runtime
// reserves over one. It fails only where the limit is already lower. Its complaint
// goes to a closed descriptor, since opening a file would wait for the sandbox.
const capMemory = `ulimit -v 3145728 2>&-; exec "$@"`

// launchCapped starts a command with its memory capped.
func launchCapped(cmd *exec.Cmd, launch func(*exec.Cmd) error) error {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", capMemory, "sh"}, cmd.Args...)
	return launch(cmd)
}

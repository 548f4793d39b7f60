package runner

import (
	"context"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
)

// Compile builds the tests of the package in dir, with files added or replaced
// and more flags and environment for the go command. The binary is in a new folder within
// scratchDir, and is not made if there are no test files. What the compiler
// refuses is a [*BuildError].
func Compile(ctx context.Context, scratchDir, dir string, files map[string][]byte, flags []string, env ...string) (binary string, err error) {
	build := testBuild{dir: dir, files: files, flags: flags, env: env, recorded: files != nil && reads.NeedsFloor(ctx)}
	tests, err := build.compile(ctx, scratchDir)
	return tests.path, err
}

// Confinement is what a run of the user's own tests may do.
type Confinement struct {
	sandbox.Policy
	// Temp is their temporary folder, which is writable too.
	Temp string
	// Copy is the copy of the user's folders that they run in, if any.
	Copy reads.Copy
	// Open lifts the confinement, for code that is not mutated.
	Open bool
}

// Run runs a command until it or ctx ends, and then kills all that it started.
// It returns the end of what was printed. The error is an [*exec.ExitError], the
// cause of ctx's end, or a failure to start.
func Run(ctx context.Context, cmd *exec.Cmd, confinement Confinement) (output []byte, err error) {
	// With a pipe of our own, a process left behind cannot delay the command's end.
	from, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(from)
	cmd.Stdout, cmd.Stderr = to, to
	useTemp(cmd, confinement.Temp)
	// An open run is never observed, and so leaves the log of reads short.
	confinement.Observed = reads.Observer(ctx, confinement.Copy)
	child, err := start(cmd, func(cmd *exec.Cmd) error {
		if confinement.Open {
			return cmd.Start()
		}
		confinement.Writable = append([]string{confinement.Temp}, confinement.Writable...)
		return sandbox.Start(cmd, confinement.Policy)
	})
	closeAll(to)
	if err != nil {
		return nil, err
	}
	var printed tail
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&printed, from)
	}()
	err = child.wait(ctx)
	// Only a process that has left its group can still hold the pipe. Closing it ends the
	// read on every system, where a deadline would not on Windows.
	defer time.AfterFunc(time.Second, func() { closeAll(from) }).Stop()
	<-drained
	return printed.text, err
}

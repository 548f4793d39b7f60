package replay

import (
	"context"
	"io"
	"os"
	"os/exec"
	"time"
)

// Compile builds the tests of the package in dir, with files added or replaced
// and more flags for the go command. The binary is in a new folder within
// scratchDir, and is not made if there are no test files. What the compiler
// refuses is a [*BuildError].
func Compile(ctx context.Context, scratchDir, dir string, files map[string][]byte, flags []string) (binary string, err error) {
	build := testBuild{dir: dir, files: files, flags: flags}
	tests, err := build.compile(ctx, scratchDir)
	return tests.path, err
}

// Room is where a run of the user's own tests may write. Such tests need more
// than a single call does, so the network is left open.
type Room struct {
	// Temp is their temporary folder, and Writable any other files and folders.
	Temp     string
	Writable []string
	// Open lifts the confinement, for code that is not shifted.
	Open bool
}

// Run runs a command until it or ctx ends, and then kills all that it started.
// It returns the end of what was printed. The error is an [*exec.ExitError], the
// cause of ctx's end, or a failure to start.
func Run(ctx context.Context, cmd *exec.Cmd, room Room) (output []byte, err error) {
	// With a pipe of our own, a process left behind cannot delay the command's end.
	from, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(from)
	cmd.Stdout, cmd.Stderr = to, to
	useTemp(cmd, room.Temp)
	child, err := start(cmd, func(cmd *exec.Cmd) error {
		if room.Open {
			return cmd.Start()
		}
		return launchWriting(cmd, append([]string{room.Temp}, room.Writable...))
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
	// Only a process that has left its group can still hold the pipe.
	_ = from.SetReadDeadline(time.Now().Add(time.Second))
	<-drained
	return printed.text, err
}

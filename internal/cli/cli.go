// Package cli is the command line. Each command has a file, which reads its flags,
// calls the package that does the work, and renders the result.
//
// Results go to standard output; progress and warnings go to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitFound       = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errFound ends a command that has already said what it found.
var errFound = errors.New("found something")

// errInterrupted ends a command that has shown what it knew when a signal came.
var errInterrupted = errors.New("interrupted")

// Main runs the command in os.Args, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	switch err := newRoot().ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFound):
		return exitFound
	case errors.Is(err, errInterrupted) || ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "fencepost: interrupted")
		return exitInterrupted
	default:
		fmt.Fprintln(os.Stderr, "fencepost:", err)
		return exitUsage
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "fencepost",
		Short: "Find the borders in Go code, and test exactly there",
		Long: `Fencepost finds the borders in a program's behaviour and tests exactly there,
so that an off-by-one edit fails a test.`,
		Example: `  fencepost gen ./...     # write boundary tests for this module
  fencepost check ./...   # find inputs that make it panic
  fencepost audit ./...   # see what the present tests miss
  fencepost diff ./...    # see whether your edits alter behaviour
  fencepost paths ./...   # read functions as decision tables`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(newGen(), newCheck(), newPaths(), newDiff(), newAudit(), newMerge(), newModel())
	return root
}

func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return name + ", built with " + runtime.Version()
}

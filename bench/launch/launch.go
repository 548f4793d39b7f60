// Package launch gives the benchmarks one way to start, to be interrupted and to end.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Main runs a benchmark. The exit code is 1 if its error is failed, which says that the
// product failed a check, and 2 for any other.
func Main(name string, failed error, run func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	if errors.Is(err, failed) {
		os.Exit(1)
	}
	os.Exit(2)
}

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fencepost-go/fencepost/bench/native"
)

// A cost is what a command took, with all the processes that it waited for.
type cost struct {
	wall, cpu time.Duration
	peakKiB   int64
}

func (c *cost) add(other cost) {
	c.wall, c.cpu, c.peakKiB = c.wall+other.wall, c.cpu+other.cpu, max(c.peakKiB, other.peakKiB)
}

// timed runs a command in dir, and returns its standard output.
func timed(ctx context.Context, dir, name string, args ...string) ([]byte, cost, error) {
	cmd := native.Command(ctx, dir, name, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it stops its own children
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	out, err := cmd.Output()
	if err != nil {
		return nil, cost{}, fmt.Errorf("%s %s: %w\n%s", filepath.Base(name), args[0], err, &stderr)
	}
	state := cmd.ProcessState
	return out, cost{time.Since(start), state.UserTime() + state.SystemTime(), native.PeakKiB(state)}, nil
}

func machine() string {
	return fmt.Sprintf("%s %s/%s, %d cores, %s", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), processor())
}

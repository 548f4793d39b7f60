package harness

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Command prepares a command to run in dir, without cgo. No figure may rest on what fencepost has
// cached for the user, so that cache is off.
func Command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "FENCEPOST_CACHE=off")
	return cmd
}

// Output runs a [Command], and returns its standard output. An error carries all that it printed.
func Output(ctx context.Context, dir, name string, args ...string) ([]byte, error) {
	run, err := Measure(Command(ctx, dir, name, args...))
	return run.Stdout, err
}

// A Cost is what a command took, with all the processes that it waited for.
type Cost struct {
	Wall float64 `json:"wall_s"`
	CPU  float64 `json:"cpu_s"`
	// Peak is the most resident memory of any one process, and TreePeak the most that all had at
	// once when they were sampled. Each is 0 where the system does not tell.
	Peak     int `json:"peak_mib"`
	TreePeak int `json:"tree_peak_mib"`
}

// Add adds the cost of a command that ran afterwards.
func (c *Cost) Add(other Cost) {
	*c = Cost{c.Wall + other.Wall, c.CPU + other.CPU, max(c.Peak, other.Peak), max(c.TreePeak, other.TreePeak)}
}

// Median returns the middle one of some costs, figure by figure.
func Median(costs []Cost) Cost {
	return Cost{
		middle(costs, func(c Cost) float64 { return c.Wall }), middle(costs, func(c Cost) float64 { return c.CPU }),
		middle(costs, func(c Cost) int { return c.Peak }), middle(costs, func(c Cost) int { return c.TreePeak }),
	}
}

func middle[T cmp.Ordered](costs []Cost, figure func(Cost) T) T {
	return figure(slices.SortedFunc(slices.Values(costs), func(a, b Cost) int { return cmp.Compare(figure(a), figure(b)) })[len(costs)/2])
}

// A Run is a command that has ended.
type Run struct {
	Cost
	// Exit is -1 if it did not start, or was killed.
	Exit           int
	Stdout, Stderr []byte
}

// sampling is the time between looks at the memory of a command's processes.
const sampling = 100 * time.Millisecond

// Measure runs a command that has a context. It is an error, which carries all that was printed,
// if it does not exit with 0. The run is returned even so.
func Measure(cmd *exec.Cmd) (Run, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 10*time.Second
	interruptOnCancel(cmd)
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Run{Exit: -1}, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	tree := 0
	for tick := time.Tick(sampling); ; {
		select {
		case <-tick:
			tree = max(tree, treeKiB(cmd.Process.Pid))
		case err := <-ended:
			state := cmd.ProcessState
			peak := peakKiB(state)
			cost := Cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak >> 10, max(tree, peak) >> 10}
			if err != nil {
				err = fmt.Errorf("%s %.200s: %w\n%s%s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, &stdout, &stderr)
			}
			return Run{cost, state.ExitCode(), stdout.Bytes(), stderr.Bytes()}, err
		}
	}
}

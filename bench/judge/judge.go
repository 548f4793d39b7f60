// Package judge decides which shifts a package's tests catch, by compiling the
// edited source with the Go compiler and running the tests on it.
//
// Building takes far longer than running a table test, so by default a
// package's mutants share one binary (see [mutant.Bundle]), which runs once for
// each. Tests that notice the bundling itself, such as those that count
// allocations, get a build for each mutant instead. Running needs a POSIX shell.
package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// A Verdict is what became of one mutant.
type Verdict int

// The verdicts. Failed, Panicked and Hung are catches.
const (
	Survived Verdict = iota // the tests passed, or there are none
	Failed                  // a test failed or ran out of memory
	Panicked                // the first test not to pass ended in a run-time panic
	Hung                    // the tests ran out of time
	Unbuilt                 // the compiler refused the edit
)

// IsCatch reports whether the tests noticed the mutant.
func (v Verdict) IsCatch() bool { return v == Failed || v == Panicked || v == Hung }

const (
	memoryLimitKiB = 1 << 20
	baselineLimit  = 2 * time.Minute
	// A mutant may take this many times the unshifted tests' processor time.
	slowdown = 10
	// The clock only has to stop deadlocks, so it leaves room for a busy machine.
	clockPerCPU = 20
)

// Run returns the verdict of the tests in dir on each shift. With separate
// set, each mutant is its own build.
func Run(ctx context.Context, dir string, shifts []*mutant.Shift, separate bool) ([]Verdict, error) {
	b, err := newBuilder(ctx, dir)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(shifts))
	if len(b.changing) == 0 { // no tests, so nothing is caught
		for i, s := range shifts {
			if s.IllTyped {
				verdicts[i] = Unbuilt
			}
		}
		return verdicts, nil
	}
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover temporary folder harms no result

	r := &runner{builder: b, scratch: scratch, limit: baselineLimit}
	if err := r.calibrate(ctx); err != nil {
		return nil, err
	}
	var bundle string
	var selectors map[*mutant.Shift]int
	if !separate {
		if bundle, selectors, err = r.bundle(ctx, shifts); err != nil {
			return nil, err
		}
	}

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range shifts {
		group.Go(func() (err error) {
			if selector, ok := selectors[s]; ok {
				verdicts[i], _, err = r.run(ctx, bundle, selector)
			} else {
				verdicts[i], _, err = r.buildAndRun(ctx, s.Overlay())
			}
			return err
		})
	}
	return verdicts, group.Wait()
}

type runner struct {
	*builder
	scratch string
	limit   time.Duration // of processor time, for one run
}

// calibrate checks that the unshifted tests pass, and scales the limit to them.
func (r *runner) calibrate(ctx context.Context) error {
	verdict, spent, err := r.buildAndRun(ctx, nil)
	if err != nil {
		return err
	}
	if verdict != Survived {
		return fmt.Errorf("the tests in %s do not pass on the unshifted code", r.dir)
	}
	r.limit = time.Second + (slowdown * spent).Truncate(time.Second)
	return nil
}

// bundle builds the shifts that can share a binary and returns their selectors,
// or none if the tests fail on that binary with no mutant selected.
func (r *runner) bundle(ctx context.Context, shifts []*mutant.Shift) (string, map[*mutant.Shift]int, error) {
	var bundled []*mutant.Shift
	selectors := map[*mutant.Shift]int{}
	for _, s := range shifts {
		if s.CanBundle() {
			bundled = append(bundled, s)
			selectors[s] = len(bundled)
		}
	}
	binary, err := r.build(ctx, mutant.Bundle(bundled), r.scratch)
	if err != nil {
		return "", nil, err
	}
	if verdict, _, err := r.run(ctx, binary, 0); err != nil || verdict != Survived {
		return "", nil, err
	}
	return binary, selectors, nil
}

func (r *runner) buildAndRun(ctx context.Context, overlay mutant.Overlay) (Verdict, time.Duration, error) {
	out, err := os.MkdirTemp(r.scratch, "")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(out) //nolint:errcheck // Run removes the parent too
	binary, err := r.build(ctx, overlay, out)
	if _, refused := errors.AsType[compileError](err); refused && overlay != nil {
		return Unbuilt, 0, nil
	}
	if err != nil {
		return 0, 0, err
	}
	return r.run(ctx, binary, 0)
}

// run runs the tests and returns the processor time that they took. The limit
// is on processor time so that other load does not turn a survivor into a hang.
func (r *runner) run(ctx context.Context, binary string, selector int) (Verdict, time.Duration, error) {
	limited, cancel := context.WithTimeout(ctx, clockPerCPU*r.limit)
	defer cancel()
	script := fmt.Sprintf(`ulimit -t %d && ulimit -d %d && exec "$0" -test.failfast -test.paniconexit0`,
		r.limit/time.Second, memoryLimitKiB)
	cmd := harness.Command(limited, r.dir, "sh", "-c", script, binary)
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d", mutant.Selector, selector))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	err := cmd.Run()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return 0, 0, ctx.Err()
	case err == nil:
		return Survived, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
	case !ran:
		return 0, 0, err
	case exit.Exited() && strings.Contains(stderr.String(), "panic: runtime error:"):
		return Panicked, 0, nil
	case exit.Exited():
		return Failed, 0, nil
	}
	return Hung, 0, nil
}

package component

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/native/runner"
)

// StatePlace stands in a command for the path of its state file.
const StatePlace = "{state}"

// Command is a component that is an executable. No shell is involved.
type Command struct {
	// Args has {NAME} in place of each input, and perhaps StatePlace.
	Args   []string
	Dir    string
	Inputs []model.Axis
	// Scratch is a folder for state files.
	Scratch string
	// Timeout bounds a run. Without one the limit follows the times that runs take.
	Timeout time.Duration
	// SelfTimed says that the line before the result gives the run's time in seconds.
	SelfTimed bool

	watchdog watchdog
	states   atomic.Int64
}

// HasState reports whether the command is given a state file.
func (c *Command) HasState() bool { return c.Mentions(StatePlace) }

// Mentions reports whether an argument holds a placeholder.
func (c *Command) Mentions(place string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, place) })
}

// Jitter returns the least difference in run time, in seconds, that means anything.
func (c *Command) Jitter() float64 {
	if c.SelfTimed {
		return 200e-6
	}
	return 4e-3
}

// Expect says that a run is known to take so many seconds, which is then no sign of a hang.
func (c *Command) Expect(seconds float64) {
	c.watchdog.ended(time.Duration(seconds * float64(time.Second)))
}

// Run implements Component.
func (c *Command) Run(ctx context.Context, inputs []float64, state State) (Result, error) {
	file := filepath.Join(c.Scratch, fmt.Sprintf("state-%d", c.states.Add(1)))
	if c.HasState() {
		defer func() { _ = os.Remove(file) }()
	}
	if state != "" {
		if err := os.WriteFile(file, []byte(state), 0o600); err != nil {
			return Result{}, err
		}
	}
	cmd := c.command(inputs, file)
	var stdout, stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	limited, stop := c.watchdog.limit(ctx, c.Timeout)
	began := time.Now()
	err := runner.RunUnconfined(limited, cmd)
	took := time.Since(began)
	stop()
	result := Result{Seconds: took.Seconds()}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case errors.Is(err, errHung):
		result.Fault, result.Hung = "hangs, or takes more than "+took.Round(took/20).Round(10*time.Millisecond).String(), true
		return result, c.watchdog.hung(c.Timeout)
	case exited:
		result.Fault = "ends with " + exit.String() + complaint(stderr.lines())
		return result, nil
	case err != nil:
		return result, fmt.Errorf("cannot start %s in %s: %w", c.Args[0], c.Dir, err)
	}
	c.watchdog.ended(took)
	if result.Fault = c.readOutput(stdout.lines(), &result); result.Fault == "" && c.HasState() {
		result.State, result.Fault = readState(file)
	}
	return result, nil
}

func (c *Command) command(inputs []float64, file string) *exec.Cmd {
	places := []string{StatePlace, file}
	for i, axis := range c.Inputs {
		x := inputs[i]
		if axis.Integer {
			x = math.Floor(x + 0.5)
		}
		places = append(places, "{"+axis.Name+"}", model.Exact(x))
	}
	args, replacer := slices.Clone(c.Args), strings.NewReplacer(places...)
	for i, arg := range args {
		args[i] = replacer.Replace(arg)
	}
	if filepath.Base(args[0]) != args[0] && !filepath.IsAbs(args[0]) {
		args[0] = filepath.Join(c.Dir, args[0])
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.Dir
	return cmd
}

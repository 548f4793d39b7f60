// Package modeltest has components with known answers that run in this process, for tests and
// benchmarks. They are those of examples/components, written again so as to judge it.
package modeltest

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/fit"
)

// Func is a component whose state is nil at reset. An output of NaN is a fault.
type Func func(inputs, state []float64) (output float64, next []float64)

// Run implements component.Component.
func (f Func) Run(ctx context.Context, inputs []float64, state component.State) (component.Result, error) {
	output, next := f(inputs, state.Numbers())
	if math.IsNaN(output) || math.IsInf(output, 0) {
		return component.Result{Fault: fmt.Sprint("prints ", output)}, ctx.Err()
	}
	return component.Result{Output: output, State: component.State(strings.Trim(fmt.Sprint(next), "[]")), Seconds: 0.001}, ctx.Err()
}

// Plain returns a component with one input and no state.
func Plain(f func(x float64) float64) Func {
	return func(inputs, _ []float64) (float64, []float64) { return f(inputs[0]), nil }
}

// Options returns the command line's defaults, for an input x with a range.
func Options(low, high float64) fit.Options {
	return fit.Options{
		Inputs: []model.Axis{{Name: "x", Min: low, Max: high}}, Kind: model.Linear, Tolerance: 2, Refine: true,
		Sequences: 24, Length: 30, MaxRuns: 20_000, Seed: 1, Jitter: 0.004,
	}
}

// Fit measures a component, two runs at a time.
func Fit(ctx context.Context, c component.Component, opts fit.Options) (*fit.Result, error) {
	return fit.Run(ctx, component.NewRunner(c, 2, func() {}), opts)
}

// Shape jumps at 22 and 56.05.
func Shape(x float64) float64 {
	if x < 22 {
		return 30 + 1.28*x + 2*math.Sin(x/2)
	} else if x < 56.05 {
		return 32 + 18*math.Cos(x/4)
	}
	return 92 - (x-56)/2 + 2*math.Sin(x/2)
}

// TwiceJumps are those of Shape followed by Shape, which passes 90 only between the first two.
var TwiceJumps = []float64{21.913, 22, 33.772, 41.626, 56.05}

// Editor has one state number, whose size is always above 0.5 and at most 1.
func Editor(inputs, state []float64) (output float64, next []float64) {
	x, h := inputs[0], append(state, 1)[0]
	if output = 40; h > 0 {
		output = h * Shape(x)
	}
	if x < 10 {
		h = -h
	} else if x < 20 {
		h = math.Copysign(10/x, h)
	}
	return output, []float64{h}
}

// Front is a gate with eight states. It lets through positive inputs, and three from -80 to -60.
func Front(inputs, state []float64) (output float64, next []float64) {
	x, next := inputs[0], append(state, 0, 0)[:2]
	if x > 0 {
		return 1, []float64{next[0], 0}
	} else if x >= -80 && x < -60 && next[0] < 3 {
		return 1, []float64{next[0] + 1, next[1]}
	}
	return 0, []float64{next[0], 1}
}

// TrueErrors returns the root-mean-square error of each piece of a model with one input, on a
// dense grid, as a percentage of the function's mean absolute value.
func TrueErrors(m *model.Model, f func(x float64) float64) (errors []float64) {
	const points = 400
	var scale float64
	for _, p := range m.Pieces {
		var squares float64
		for i := range points {
			x := p.Box[0].From + p.Box[0].Width()*(float64(i)+0.5)/points
			squares += math.Pow(f(x)-p.Output.At([]float64{x}), 2) / points
			scale += math.Abs(f(x)) * p.Box[0].Width() / m.Inputs[0].Width() / points
		}
		errors = append(errors, 100*math.Sqrt(squares))
	}
	for i := range errors {
		errors[i] /= scale
	}
	return errors
}

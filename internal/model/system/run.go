package system

import (
	"fmt"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Problem is why a call of a system has no output.
type Problem struct {
	Status model.Status
	Reason string
}

func (p *Problem) Error() string { return p.Reason }

// Visit is one call of a component.
type Visit struct {
	Use *Use
	// At has its inputs and then its state, and Piece is the index of the piece there, or -1.
	At     []float64
	Piece  int
	Output float64
}

// Engine gives the output of a use at a point, and writes its next state. Where there is
// no output the error is a [*Problem].
type Engine func(u *Use, at, next []float64) (output, seconds float64, err error)

// Run is a sequence of calls of a system, from reset.
type Run struct {
	*System
	// Now is the state.
	Now []float64
	// Seconds is how long the last call takes.
	Seconds float64
	// Tracing asks for Visits, which hold until the next call.
	Tracing bool
	Visits  []Visit

	engine Engine
	inputs []float64
	// points has room for the points of a call, so that a look-up allocates nothing.
	points []float64
}

// Start begins a sequence on an engine, or if that is nil on the tables.
func (s *System) Start(engine Engine) *Run {
	return &Run{System: s, Now: make([]float64, len(s.State)), engine: engine}
}

// Reset returns to the start.
func (r *Run) Reset() { clear(r.Now) }

// Call returns the output for some inputs, and moves the state on.
func (r *Run) Call(inputs []float64) (output float64, err error) {
	r.inputs, r.Seconds, r.Visits, r.points = inputs, 0, r.Visits[:0], r.points[:0]
	return r.steps(r.Steps, inputs[0])
}

func (r *Run) steps(steps []Step, value float64) (_ float64, err error) {
	for i := 0; i < len(steps) && err == nil; i++ {
		switch step := &steps[i]; step.Form {
		case Call:
			value, err = r.use(step.Use, value)
		case If:
			var open bool
			if open, err = r.gate(step.Use, value); open {
				value, err = r.steps(step.Then, value)
			} else if err == nil {
				value, err = r.steps(step.Else, value)
			}
		case While:
			value, err = r.loop(step, value)
		}
	}
	return value, err
}

func (r *Run) gate(u *Use, value float64) (open bool, err error) {
	output, err := r.use(u, value)
	if r.engine != nil {
		return err == nil && output != 0, err
	}
	return err == nil && (output < -u.zero() || output >= u.zero()), err
}

func (r *Run) loop(step *Step, value float64) (float64, error) {
	// Brent's method sees a cycle early, which matters when each round starts a process.
	var mark []float64
	for round := 0; ; round++ {
		if mark != nil && mark[0] == value && slices.Equal(mark[1:], r.Now) {
			return 0, endless(step)
		} else if round&(round-1) == 0 && round > 1 {
			mark = append(append(mark[:0], value), r.Now...)
		}
		open, err := r.gate(step.Use, value)
		if !open {
			return value, err
		} else if round == step.Rounds {
			return 0, endless(step)
		}
		if value, err = r.steps(step.Then, value); err != nil {
			return 0, err
		}
	}
}

func endless(step *Step) *Problem {
	return &Problem{model.Endless, fmt.Sprintf("the loop on %s does not end within %d rounds", step.Use.Label, step.Rounds)}
}

func (r *Run) use(u *Use, value float64) (output float64, err error) {
	at, state := r.points, r.Now[u.Offset:u.Offset+len(u.State)]
	for _, from := range u.From {
		if from == 0 {
			at = append(at, value)
		} else {
			at = append(at, r.inputs[from])
		}
	}
	if len(state) > 0 {
		at = append(at, state...)
	}
	if start := len(r.points); r.Tracing {
		r.points, at = at, at[start:]
	} else {
		r.points = at[:0]
	}
	piece, seconds := u.Find(at), 0.0
	switch {
	case r.engine != nil:
		output, seconds, err = r.engine(u, at, state)
	case piece < 0 || u.Pieces[piece].Status != model.Measured:
		err = u.problem(piece, at)
	default:
		p := &u.Pieces[piece]
		output, seconds = p.Output.At(at), p.Seconds.At(at)
		for i := range state {
			state[i] = p.Next[i].At(at)
		}
	}
	if r.Seconds += seconds; r.Tracing {
		if err != nil {
			output = math.NaN()
		}
		r.Visits = append(r.Visits, Visit{u, at, piece, output})
	}
	return output, err
}

// problem says why a use has no formula at a point.
func (u *Use) problem(piece int, at []float64) *Problem {
	axes, inputs := u.Axes(), len(u.Inputs)
	rounded := make([]float64, len(at))
	for i, x := range at {
		if rounded[i] = model.Rounded(x, 10); i < inputs && !u.Range[i].Holds(x) {
			return &Problem{model.Outside, fmt.Sprintf("%s gets %s = %s, outside its measured range of %s to %s",
				u.Label, axes[i].Name, model.Exact(rounded[i]), model.Exact(axes[i].Min), model.Exact(axes[i].Max))}
		}
	}
	if piece < 0 && len(u.State) == 0 {
		return &Problem{model.Outside, fmt.Sprintf("%s has no subdomain for %s", u.Label, model.DescribePoint(axes, rounded))}
	} else if piece < 0 || u.Pieces[piece].Reason == "" && len(u.State) > 0 {
		return &Problem{model.Outside, fmt.Sprintf("%s comes to %s, outside its measured states", u.Label, model.DescribePoint(u.State, rounded[inputs:]))}
	}
	p := &u.Pieces[piece]
	if u.Source == nil {
		return &Problem{p.Status, fmt.Sprintf("%s has no output for %s, where for example %s", u.Label, model.DescribeBox(axes, p.Box), p.Reason)}
	}
	return &Problem{p.Status, fmt.Sprintf("%s gets %s, in a region where it %s", u.Label, model.DescribePoint(axes, rounded), p.Reason)}
}

// callAt makes one call, from a given state.
func (r *Run) callAt(point []float64) (float64, error) {
	copy(r.Now, point[len(r.Inputs):])
	return r.Call(point[:len(r.Inputs)])
}

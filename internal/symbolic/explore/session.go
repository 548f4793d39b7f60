package explore

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// runFuel bounds one run.
const runFuel = 150_000

// Session is a Search of a target's inputs, whose budget also pays for running it.
type Session struct {
	Target
	*Search
}

// NewSession returns a session with a new space. It must be closed.
func (t Target) NewSession(ctx context.Context) Session {
	s := NewSearch(ctx, input.NewSpace(t.Signature.Params), t.Solver)
	s.maxCharge = queryCap * s.effort
	return Session{t, s}
}

// Run interprets the input that a model stands for.
func (s Session) Run(model term.Model, call interp.Call) *interp.Trace {
	return s.run(s.Space.Args(s.Space.Complete(model)), call)
}

func (s Session) run(args []value.Value, call interp.Call) *interp.Trace {
	call.Func, call.Signature, call.Args, call.Fuel = s.Func, s.Signature, args, runFuel*s.Solver.Effort
	call.Overflows = s.Overflows
	trace := s.Machine.Run(call)
	// Making terms and growing the tree cost several times a plain instruction.
	s.spent += int64(200 + 2*trace.Steps + 30*(len(trace.Decisions)+len(trace.Visits)))
	return trace
}

// row returns the arguments that a model stands for, as a test would write them.
func (s Session) row(model term.Model) []value.Value {
	return input.Canonical(s.Signature.Params, s.Space.Args(model))
}

// solveAfter finds an input that makes some decisions, and then meets some conditions.
func (s *Search) solveAfter(path []interp.Decision, near term.Model, conds ...*term.Term) (model term.Model, found bool) {
	status, model, _ := s.Solve(append(conds, interp.Conditions(path)...), near, Long)
	return model, status == solve.Sat
}

package explore

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Probe runs a target and solves for its inputs, for a search that keeps its own course.
type Probe struct{ e *explorer }

// Probe returns a probe with a new space. It must be closed.
func (t Target) Probe(ctx context.Context) Probe { return Probe{newExplorer(ctx, t)} }

// Space returns the space of the terms in its traces.
func (p Probe) Space() *input.Space { return p.e.space }

// Run interprets the input that a model stands for.
func (p Probe) Run(model term.Model, call interp.Call) *interp.Trace {
	return p.e.run(p.e.space.Args(p.e.space.Complete(model)), call)
}

// Solve finds an input near a model. Proved says that an Unsat holds for every length, and
// not only for those that can be built.
func (p Probe) Solve(conds []*term.Term, near term.Model) (status solve.Status, model term.Model, proved bool) {
	var t tree
	status, model = p.e.solveWithin(&t, conds, near, true)
	return status, model, status == solve.Unsat && !t.doubtful
}

// RestsOnWords reports whether some paths could be others where int has 32 bits.
func (p Probe) RestsOnWords(w *Words) bool { return p.e.restsOnWords(w) }

// Used returns the share of a function's budget that is spent.
func (p Probe) Used() float64 { return float64(p.e.spent) / float64(budget*p.e.Solver.Effort) }

// Close returns any failure of the solver.
func (p Probe) Close() error { return p.e.solver.Close() }

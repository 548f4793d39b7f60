package explore

import (
	"context"
	"errors"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Walk searches the paths of anything that makes decisions about an input, such as two
// versions of a function that are run one after the other.
type Walk struct {
	Space  *input.Space
	Solver solve.Options
	Seeds  [][]value.Value
	// Longest, where set, bounds each length in place of MaxLength.
	Longest func(length *term.Term) uint64
	// Share is the part of one function's budget that it may spend.
	Share float64
	// Follow runs an input. Its decisions must be distinct, and the first few of them must
	// settle which condition comes next.
	Follow func(args []value.Value, model term.Model) Path
}

// Path is what Follow makes of an input.
type Path struct {
	Decisions []interp.Decision
	// Urgent holds the edges that are worth turning round again and again.
	Urgent map[interp.Edge]bool
	// Traces are the runs that it took, which the budget pays for.
	Traces []*interp.Trace
	// Found says that it shows something new of the kind that is sought. After that, the
	// walk ends once it stops making progress. Enough ends it at once.
	Found, Enough bool
}

// Walked says how far a walk got.
type Walked struct {
	// Partial says why some inputs were not followed, and is empty if all were.
	Partial reason.Reason
	// Bounded says that "all" holds only for lengths up to the bound.
	Bounded bool
	Paths   int
}

// Run carries out the walk.
func (w Walk) Run(ctx context.Context) (walked Walked, err error) {
	defer debuglog.Phase(ctx, "explore")()
	var (
		paths         Tree
		found, enough bool
		// advanced is what was spent at the last discovery.
		advanced int64
	)
	s := NewSearch(ctx, w.Space, w.Solver)
	s.longest = w.Longest
	root, f, edges := paths.Root(), newFrontier(s), map[interp.Edge]bool{}
	try := func(model term.Model) {
		path := w.Follow(w.Space.Args(w.Space.Complete(model)), w.Space.Complete(model))
		for _, trace := range path.Traces {
			s.spent += int64(200 + 2*trace.Steps + 20*len(trace.Decisions))
		}
		x := &execution{model: model, novel: path.Found}
		for _, d := range path.Decisions {
			if improves(edges, d.Edge, true) {
				x.novel, f.queue(queueKey{edge: d.Edge}).reached = true, !path.Urgent[d.Edge]
			}
		}
		if x.novel {
			advanced = s.spent
		}
		if found, enough = found || path.Found, enough || path.Enough; f.grow(root, nil, path.Decisions, x).IsNew() {
			walked.Paths++
		}
	}
	for _, seed := range w.Seeds {
		try(w.Space.Model(seed))
	}
	try(w.Space.Complete(nil))
	allowed := int64(w.Share * budget * float64(s.effort))
	for ctx.Err() == nil && !enough && s.spent < allowed && (!found || s.spent-advanced < allowed/8) {
		if !f.serve(func(model term.Model, _ *Node, _ *goal) { try(model) }) {
			break
		}
	}
	if walked.Partial, walked.Bounded = paths.Partial, paths.Caveat != reason.None; paths.open > 0 {
		walked.Partial = reason.TooManyPaths
	}
	return walked, errors.Join(s.Close(), ctx.Err())
}

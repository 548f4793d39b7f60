package explore

import (
	"context"
	"math"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

const (
	// budget is the work for one function, in steps of the interpreter and solver.
	budget = 16_000_000
	// queryCap is the most that one query takes from the budget where Z3 is asked, or in a
	// Session, so that one hard question does not leave the rest of a function unexplored.
	queryCap = budget / 16
	// MaxLength is the length up to which strings, slices and maps are explored
	// in full. Longer ones are made only to reach something new.
	MaxLength = 16
)

// Search asks the solver for inputs of one space, closes the nodes of trees, and counts the
// work. Which node comes next, and how an input is run, are up to its user. It must be closed.
type Search struct {
	Space *input.Space

	ctx    context.Context
	solver *solve.Solver
	effort int64
	// longest, where set, bounds each length in place of MaxLength.
	longest func(length *term.Term) uint64
	// spent is the work so far, to which one query adds at most maxCharge.
	spent, maxCharge int64
}

// NewSearch returns a search of a space.
func NewSearch(ctx context.Context, space *input.Space, options solve.Options) *Search {
	s := &Search{Space: space, ctx: ctx, solver: solve.New(space.Terms, options), effort: int64(options.Effort), maxCharge: math.MaxInt64}
	if options.Z3 != "" {
		s.maxCharge = queryCap * s.effort
	}
	return s
}

// Used returns the share of a function's budget that is spent.
func (s *Search) Used() float64 { return float64(s.spent) / float64(budget*s.effort) }

// Close returns any failure of the solver.
func (s *Search) Close() error { return s.solver.Close() }

// Lengths says how long the strings, slices and maps of a solution may be.
type Lengths bool

// No length needs to be shorter than it is in the input that the solver starts from.
const (
	Short Lengths = false // up to MaxLength
	Long  Lengths = true  // as far as inputs can be built
)

// Solve finds an input near a model. Proved says that there is none, of any length.
func (s *Search) Solve(conds []*term.Term, near term.Model, lengths Lengths) (status solve.Status, model term.Model, proved bool) {
	b := s.Space.Terms
	near, conds = s.Space.Complete(near), append(s.Space.Limits(conds), conds...)
	for bounded := false; ; bounded = true {
		before := s.solver.Steps()
		status, model := s.solver.Solve(s.ctx, conds, near)
		s.spent += min(s.solver.Steps()-before, s.maxCharge)
		if status != solve.Sat {
			return status, nil, status == solve.Unsat && !bounded
		}
		asked := len(conds)
		for i, v := range b.Vars() {
			if !input.IsLength(v) {
				continue
			}
			limit := max(MaxLength, near[i])
			if s.longest != nil {
				limit = s.longest(v)
			} else if lengths == Long {
				limit = max(limit, s.Space.LongestLength(v))
			}
			if model[i] > limit {
				conds = append(conds, b.Binary(term.Le, v, b.Const(v.Sort, limit)))
			}
		}
		if len(conds) == asked {
			return status, model, false
		}
	}
}

// Flip closes a node, and returns an input that reaches it but takes none of the known ways on.
// If it finds none, and cannot prove that there is none, it says so in the node's tree.
func (s *Search) Flip(n *Node, lengths Lengths) (model term.Model, found bool) {
	n.setOpen(false)
	status, model, proved := s.Solve(append(n.Conditions(), n.elsewhere(s.Space.Terms)...), n.Near, lengths)
	switch {
	case status == solve.Unknown:
		n.tree.Fail(reason.Undecided)
	case status == solve.Unsat && !proved:
		n.tree.doubt(reason.LongPaths)
	}
	return model, status == solve.Sat
}

// Expand is Flip for a tree that is to prove something. Follow must run the input and grow the
// tree, which opens the node again if it may have yet another way on.
func (s *Search) Expand(n *Node, lengths Lengths, follow func(term.Model)) (found bool) {
	known := n.Ways()
	model, found := s.Flip(n, lengths)
	if !found {
		return false
	}
	if follow(model); !n.visited || known > 0 && n.Ways() == known {
		n.tree.Fail(reason.Diverged)
	}
	return true
}

// Conclude ends the search of a tree, and reports whether its paths hold every input, in any build.
func (s *Search) Conclude(t *Tree) (exhaustive bool) {
	if t.open > 0 {
		t.Fail(reason.TooManyPaths)
	}
	if t.proved() && s.restsOnIntSize(&t.ints) {
		t.doubt(reason.NarrowInt)
	}
	return t.proved()
}

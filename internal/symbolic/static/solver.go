package static

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// maxSteps bounds the solver's work on one function. After that, anything counts as possible.
const maxSteps = 1_000_000

// solver asks whether conditions can hold. It has its own budget and never asks z3, so what is
// proved depends on nothing but the source.
type solver struct {
	terms     *encoder
	solve     *solve.Solver
	variables map[*term.Term][]*term.Term
}

func newSolver(e *encoder) *solver {
	return &solver{terms: e, solve: solve.New(e.Builder, solve.Options{Effort: 1}), variables: map[*term.Term][]*term.Term{}}
}

// path is what holds on the way to some place.
type path struct {
	facts []*term.Term
	// solution, if there is one, meets those that the last query had.
	solution term.Model
}

func (p path) solves(condition *term.Term) bool {
	return p.solution != nil && term.Eval(condition, p.solution) != 0
}

// suppose adds a condition to a path. It is possible unless it is shown not to be.
func (s *solver) suppose(on path, condition *term.Term) (further path, possible bool) {
	further = path{append(slices.Clip(on.facts), condition), on.solution}
	if condition.IsConst() || s.solve.Steps() > maxSteps {
		return further, !condition.IsFalse()
	}
	query := s.bearingOn(condition, slices.Concat(s.terms.axioms, on.facts))
	if !slices.ContainsFunc(query, func(fact *term.Term) bool { return !on.solves(fact) }) {
		return further, true
	}
	near := make(term.Model, len(s.terms.Vars()))
	copy(near, on.solution)
	status, solution := s.solve.Solve(context.Background(), query, near)
	if status == solve.Sat {
		further.solution = solution
	}
	return further, status != solve.Unsat
}

// bearingOn returns a condition after the facts that share a variable with it, however indirectly.
func (s *solver) bearingOn(condition *term.Term, facts []*term.Term) []*term.Term {
	kept, named := []*term.Term{condition}, map[*term.Term]bool{}
	for i := 0; i < len(kept); i++ {
		for _, v := range s.variablesOf(kept[i]) {
			named[v] = true
		}
		facts = slices.DeleteFunc(facts, func(fact *term.Term) bool {
			bears := slices.ContainsFunc(s.variablesOf(fact), func(v *term.Term) bool { return named[v] })
			if bears {
				kept = append(kept, fact)
			}
			return bears
		})
	}
	return append(kept[1:], condition)
}

func (s *solver) variablesOf(t *term.Term) []*term.Term {
	if _, known := s.variables[t]; !known {
		s.variables[t] = term.Vars(t)
	}
	return s.variables[t]
}

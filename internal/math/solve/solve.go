// Package solve decides conjunctions of terms, and finds the solution nearest
// to a given point.
//
// A query comes from a concolic run, so the point nearly satisfies it. The
// solver keeps only the groups of constraints that the point violates, and
// gives each group to its methods, cheapest first, one sub-package each:
//
//   - domain tries every value of a byte
//   - interval bounds every term, and bisects the bounds
//   - order follows equalities and chains of comparisons
//   - local moves one variable at a time
//   - linear is simplex with branch and bound
//   - blast makes a circuit for the SAT solver in cdcl
//   - z3 asks that program, if one is named
//
// A solution that overflows is kept only if a little more search finds no other.
//
// Sat is always checked by evaluation. Unsat comes only from methods that
// reason about Go's own semantics, or about something that allows more. Budgets
// count steps, so the same queries in the same order get the same answers.
package solve

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/blast"
	"github.com/fencepost-go/fencepost/internal/math/solve/domain"
	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/order"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Status is the answer to a query.
type Status = query.Status

// The answers.
const (
	Unknown = query.Unknown // the budget ran out
	Sat     = query.Sat
	Unsat   = query.Unsat
)

// Options configures a Solver.
type Options struct {
	Effort int    // multiplies every budget; at least 1
	Z3     string // the path of a z3 for what stays unknown, or ""
	// Observer, where set, hears of each query, and then of its answer and its cost.
	Observer func(ctx context.Context, constraints []*term.Term) (answered func(status Status, steps int64))
}

// Solver answers queries over the terms of one builder. It is not safe for
// concurrent use.
type Solver struct {
	builder  *term.Builder
	effort   int64
	meter    query.Meter
	observer func(context.Context, []*term.Term) func(Status, int64)

	slicer     slicer
	cache      cache
	filter     *domain.Filter
	query      query.Query
	sets       []domain.Set
	propagator interval.Propagator
	closure    order.Closure
	blaster    blast.Blaster

	z3        string
	z3Failure error
}

// New returns a solver for the terms of b, to which it may add terms.
func New(b *term.Builder, opts Options) *Solver {
	s := &Solver{builder: b, effort: int64(max(1, opts.Effort)), z3: opts.Z3, observer: opts.Observer}
	s.slicer = slicer{builder: b, meter: &s.meter}
	s.filter = domain.NewFilter(&s.meter)
	s.query.Meter = &s.meter
	return s
}

// Steps returns the work done so far. A step takes roughly 10 to 20 ns.
func (s *Solver) Steps() int64 { return s.meter.Spent() }

// Close reports why z3 could not be used, if it failed. No process outlives
// the query that it was started for.
func (s *Solver) Close() error { return s.z3Failure }

// Solve decides whether the constraints can all hold. The model near has a
// value for each of the builder's variables. With Sat comes a copy of near with
// as few variables changed, by as little, as was cheap to find.
func (s *Solver) Solve(ctx context.Context, constraints []*term.Term, near term.Model) (status Status, _ term.Model) {
	if s.observer != nil {
		answered, before := s.observer(ctx, constraints), s.Steps()
		defer func() { answered(status, s.Steps()-before) }()
	}
	s.slicer.load(constraints, near)
	if slices.ContainsFunc(s.slicer.violated, (*term.Term).IsFalse) {
		return Unsat, nil
	}
	model, status := slices.Clone(near), Sat
	for group := s.slicer.next(); group != nil; group = s.slicer.next() {
		switch s.solveGroup(ctx, group, model) {
		case Unsat:
			return Unsat, nil
		case Unknown:
			status = Unknown
		}
	}
	if status == Unknown {
		return Unknown, nil
	}
	return Sat, model
}

// solveGroup moves the group's variables in model to a solution.
func (s *Solver) solveGroup(ctx context.Context, group []*term.Term, model term.Model) Status {
	if !slices.ContainsFunc(group, func(c *term.Term) bool { return s.narrowVar(c) == nil }) {
		return s.solveNarrow(group, model)
	}
	q := &s.query
	q.Load(group, model)
	result, known := s.cache.lookUp(q)
	if !known {
		status, point := s.decide(ctx, group, model)
		if status == Sat && !q.Check(point) {
			status = Unknown
		}
		result = answer{status: status}
		if status == Sat {
			result.values = make([]uint64, len(q.Vars))
			for i, v := range q.Vars {
				result.values[i] = point[v]
			}
		}
		if ctx.Err() == nil {
			s.cache.store(result)
		}
	}
	for i, value := range result.values {
		model[q.Nodes[q.Vars[i]].Value] = value
	}
	return result.status
}

// narrowVar returns a constraint's variable if it has just one, of a narrow
// sort, and otherwise nil.
func (s *Solver) narrowVar(c *term.Term) *term.Term {
	if vars := s.slicer.vars(c); len(vars) == 1 {
		if v := s.builder.Vars()[vars[0]]; domain.Narrow(v.Sort) {
			return v
		}
	}
	return nil
}

// solveNarrow answers a group about a single narrow variable, from the values
// at which its constraints were evaluated.
func (s *Solver) solveNarrow(group []*term.Term, model term.Model) Status {
	var allowed domain.Set
	for _, c := range group {
		allowed.Intersect(s.filter.Allowed(c, model))
	}
	s.meter.Spend(20 + len(group))
	v := s.narrowVar(group[0])
	value, found := allowed.Nearest(v.Sort, model[v.Value])
	if !found {
		return Unsat
	}
	model[v.Value] = value
	return Sat
}

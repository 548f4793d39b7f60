package solve

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/domain"
	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/linear"
	"github.com/fencepost-go/fencepost/internal/math/solve/local"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/solve/z3"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// layer is a method with its budget.
type layer struct {
	steps int64
	run   func() (Status, query.Point)
	// wraps marks a method that is no help in avoiding an overflow.
	wraps bool
}

// The budgets of the work around the layers.
const (
	narrowSteps = 100_000
	shrinkSteps = 50_000
	avoidSteps  = 20_000 // to better a solution that overflows
)

// decide runs the methods on the loaded query.
func (s *Solver) decide(ctx context.Context, group []*term.Term, near term.Model) (Status, query.Point) {
	q := &s.query
	s.allow(ctx, narrowSteps)
	q.Spend(30)
	s.propagator.Reset(q)
	if !s.filterDomains(group, near) || !s.propagator.Narrow() {
		return Unsat, nil
	}
	space := local.Space{Query: q, Box: s.propagator.Box, Sets: s.sets}
	point := q.Start()
	if space.Box.Nearest(q, point); q.Check(point) && !q.Overflows(point) {
		return Sat, point
	}
	if s.closure.Refutes(q, space.Box) {
		return Unsat, nil
	}
	var (
		overflowing query.Point
		giveIn      int64
	)
	for _, l := range s.layers(ctx, space) {
		if ctx.Err() != nil || overflowing != nil && (l.wraps || s.meter.Spent() > giveIn) {
			continue
		}
		s.allow(ctx, l.steps)
		if overflowing != nil {
			s.meter.Limit(giveIn - s.meter.Spent())
		}
		switch status, point := l.run(); status {
		case Unsat:
			return Unsat, nil
		case Sat:
			s.allow(ctx, shrinkSteps)
			if space.Shrink(point); !q.Overflows(point) {
				return Sat, point
			}
			if overflowing == nil {
				overflowing, giveIn = slices.Clone(point), s.meter.Spent()+avoidSteps*s.effort
			}
		}
	}
	if overflowing != nil {
		return Sat, overflowing
	}
	return Unknown, nil
}

func (s *Solver) allow(ctx context.Context, steps int64) { s.meter.Allow(steps*s.effort, ctx.Done()) }

// layers lists the methods, each first with a budget that most queries of its
// kind fit in. Together the budgets come to about 1.5 million steps.
func (s *Solver) layers(ctx context.Context, space local.Space) []layer {
	search := local.New(space)
	on := func(method func(*query.Query, interval.Box) (Status, query.Point)) func() (Status, query.Point) {
		return func() (Status, query.Point) { return method(space.Query, space.Box) }
	}
	cases := func() (Status, query.Point) {
		if s.closure.RefutesByCases() {
			return Unsat, nil
		}
		return Unknown, nil
	}
	size := int64(len(space.Nodes))
	layers := []layer{
		{steps: 400 + 10*size, run: search.Run},
		{steps: 20_000 + 50*size, run: on(linear.Guess)},
		{steps: 10_000, run: cases, wraps: true},
		{steps: 30_000, run: on(linear.Exact), wraps: true},
		{steps: 8_000, run: search.Run},
		{steps: 15_000, run: s.propagator.SplitNear},
		{steps: 150_000, run: on(s.blaster.Solve), wraps: true},
		{steps: 100_000, run: search.Run},
		{steps: 100_000, run: s.propagator.Split},
		{steps: 120_000, run: on(linear.Guess)},
		{steps: 120_000, run: on(linear.Exact), wraps: true},
		{steps: 600_000, run: on(s.blaster.Solve), wraps: true},
		{steps: 150_000, run: search.Run, wraps: true},
	}
	if s.z3 != "" && s.z3Failure == nil {
		layers = append(layers, layer{steps: 100_000_000, wraps: true, run: func() (status Status, point query.Point) {
			status, point, s.z3Failure = z3.Solve(ctx, s.z3, space.Query)
			return status, point
		}})
	}
	return layers
}

// filterDomains confines each narrow variable to what the constraints on it
// alone allow, and reports whether each has a value left.
func (s *Solver) filterDomains(group []*term.Term, near term.Model) bool {
	q := &s.query
	s.sets = query.Extend(s.sets[:0], len(q.Nodes))
	for _, c := range group {
		if v := s.narrowVar(c); v != nil {
			s.sets[q.Index(v)].Intersect(s.filter.Allowed(c, near))
		}
	}
	for _, v := range q.Vars {
		if sort := q.Nodes[v].Sort; domain.Narrow(sort) {
			low, high, found := s.sets[v].Ends(sort)
			if !found || !s.propagator.Restrict(v, interval.Between(sort, low, high)) {
				return false
			}
			q.Spend(20)
		}
	}
	return true
}

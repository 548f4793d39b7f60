package solve

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/solve/domain"
	"github.com/fencepost-go/fencepost/internal/solve/interval"
	"github.com/fencepost-go/fencepost/internal/solve/local"
	"github.com/fencepost-go/fencepost/internal/solve/query"
	"github.com/fencepost-go/fencepost/internal/term"
)

// decide runs the methods on the loaded query.
func (s *Solver) decide(ctx context.Context, group []*term.Term, near term.Model) (Status, query.Point) {
	q := &s.query
	allow := func(steps int64) { s.meter.Allow(steps*s.effort, ctx.Done()) }
	allow(100_000)
	s.propagator.Reset(q)
	if !s.filterDomains(group, near) || !s.propagator.Narrow() {
		return Unsat, nil
	}
	point := q.Start()
	if s.propagator.Box.Nearest(q, point); q.Check(point) {
		return Sat, point
	}
	space := local.Space{Query: q, Box: s.propagator.Box, Sets: s.sets}
	search := local.New(space)
	for _, layer := range []struct {
		steps int64
		run   func() (Status, query.Point)
	}{{20_000, search.Run}, {200_000, s.propagator.Split}, {400_000, search.Run}} {
		allow(layer.steps)
		if status, point := layer.run(); status != Unknown {
			if status == Sat {
				allow(50_000)
				space.Tidy(point)
			}
			return status, point
		}
	}
	return Unknown, nil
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

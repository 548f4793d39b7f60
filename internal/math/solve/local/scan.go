package local

import (
	"cmp"
	"math"

	"github.com/fencepost-go/fencepost/internal/math/solve/domain"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// scanGoal proposes moves found by trying values of the goal's variables.
func (s *Search) scanGoal() {
	for _, v := range s.variables(s.goal.node) {
		if s.Exhausted() || s.best.solves && s.best.change <= 1 {
			return
		}
		s.tracePath(v)
		sort := s.Nodes[v].Sort
		if domain.Narrow(sort) {
			s.enumerate(v)
			continue
		}
		if s.Box[v].HasNumbers() && s.Nodes[s.goal.node].Y != 0 {
			s.gallop(v, s.Box[v].Hi)
			s.gallop(v, s.Box[v].Lo)
		}
		if !s.best.solves && (sort.Kind == term.KindFloat || s.restarts > 0) {
			for _, value := range s.notableValues(sort) {
				if s.probe(v, value).gap == 0 {
					s.propose(v, value)
				}
			}
		}
	}
}

// tracePath lists the nodes between a variable and the goal.
func (s *Search) tracePath(v int32) {
	cone := s.Cone(v)
	under := s.Support(s.goal.node)
	s.path = s.path[:0]
	for _, i := range cone {
		if under[i] {
			s.path = append(s.path, i)
		}
	}
}

// evaluation is the state of the goal at one value of a variable.
type evaluation struct {
	order int // of the operands: -1, 0, 1, or unordered
	gap   float64
}

const unordered = 2

func (s *Search) probe(v int32, value uint64) evaluation {
	s.trial[v] = value
	s.Update(s.trial, s.path)
	r := evaluation{order: unordered, gap: s.gap()}
	if n := &s.Nodes[s.goal.node]; n.Y != 0 {
		sort, x, y := n.A.Sort, s.trial[n.X], s.trial[n.Y]
		switch {
		case term.Binary(term.Eq, sort, x, y) == 1:
			r.order = 0
		case !query.IsNaN(sort, x) && !query.IsNaN(sort, y):
			r.order = cmp.Compare(query.Rank(sort, x), query.Rank(sort, y))
		}
	}
	s.undo(v, s.path)
	s.Spend(2)
	return r
}

// enumerate proposes the values that meet the goal, or else the closest miss.
func (s *Search) enumerate(v int32) {
	const maxProposals = 12
	sort := s.Nodes[v].Sort
	closest, least, proposals := s.point[v], math.Inf(1), 0
	for step := uint64(1); step>>sort.Bits == 0 && proposals < maxProposals && !s.best.solves; step++ {
		for _, value := range [...]uint64{s.point[v] + step, s.point[v] - step} {
			if !s.Sets[v].Has(sort, value) {
				continue
			}
			gap := s.probe(v, value).gap
			if gap == 0 {
				s.propose(v, value)
				proposals++
			}
			if gap < least {
				closest, least = value, gap
			}
		}
	}
	s.Spend(64)
	if proposals == 0 {
		s.propose(v, closest)
	}
}

// gallop walks a variable towards the rank limit, and proposes the places
// where the order of the goal's operands changes.
func (s *Search) gallop(v int32, limit uint64) {
	const maxCrossings = 3
	sort := s.Nodes[v].Sort
	start := s.point[v]
	if query.IsNaN(sort, start) {
		start = s.Box[v].Clamp(sort, 0)
	}
	from := query.Rank(sort, start)
	for range maxCrossings {
		before, after, crossed := s.cross(v, from, limit)
		s.propose(v, query.Unrank(sort, after))
		if !crossed || s.probe(v, query.Unrank(sort, after)).gap == 0 {
			return
		}
		s.propose(v, query.Unrank(sort, before))
		from = after
	}
}

// cross returns neighbouring ranks between which the order changes. If it finds
// none, after is the rank with the least gap.
func (s *Search) cross(v int32, from, limit uint64) (before, after uint64, crossed bool) {
	sort := s.Nodes[v].Sort
	first := s.probe(v, query.Unrank(sort, from))
	closest, least := from, first.gap
	before = from
	for step := uint64(1); before != limit && !s.Exhausted(); step = nextStep(sort, step) {
		after = toward(before, limit, step)
		r := s.probe(v, query.Unrank(sort, after))
		if r.order != first.order {
			before, after = bisect(before, after, func(rank uint64) bool {
				return s.probe(v, query.Unrank(sort, rank)).order != first.order
			})
			return before, after, true
		}
		if r.gap < least {
			closest, least = after, r.gap
		}
		before = after
	}
	return from, closest, false
}

// nextStep hurries through a float's last digits, which rarely matter.
func nextStep(sort term.Sort, step uint64) uint64 {
	if sort == term.Float64 && step < 1<<40 {
		return step << 8
	}
	return min(step, 1<<60) * 2
}

func toward(from, limit, step uint64) uint64 {
	step = min(step, query.Apart(from, limit))
	if limit < from {
		return from - step
	}
	return from + step
}

// bisect closes in on neighbouring ranks of which only the second passes.
func bisect(fails, passes uint64, test func(uint64) bool) (lastFail, firstPass uint64) {
	for query.Apart(fails, passes) > 1 {
		if middle := toward(fails, passes, query.Apart(fails, passes)/2); test(middle) {
			passes = middle
		} else {
			fails = middle
		}
	}
	return fails, passes
}

package linear

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// assume adds a goal. The node gets a column, so that opposite goals clash.
func (s *search) assume(node int32, want uint64, why reasons) {
	if n := &s.q.Nodes[node]; n.Op == term.Not {
		s.assume(n.X, want^1, why)
		return
	}
	s.require(s.opaque(node), exactly, integer(int64(want)), why)
	s.goals = append(s.goals, goal{node, want, why})
}

func (s *search) open(g goal) bool { return s.point[g.node] != g.want && s.refined[g.node] == 0 }

// comparesNumbers reports whether a node is a comparison that this search reads.
func (s *search) comparesNumbers(n *query.Node) bool {
	return (n.Op == term.Eq || n.Op == term.Lt || n.Op == term.Le) &&
		(n.A.Sort.IsInteger() || s.guessing && n.A.Sort.Kind == term.KindFloat)
}

// enforceGoals adds the violated goals that need no case split, and reports
// whether there were any.
func (s *search) enforceGoals() (added bool) {
	for i := 0; i < len(s.goals) && !s.Exhausted(); i++ {
		g := s.goals[i]
		switch n := &s.q.Nodes[g.node]; {
		case !s.open(g):
			continue
		case n.Op == term.Var:
			s.assume(g.node, g.want, g.why)
		case n.Op == term.And && g.want == 1, n.Op == term.Or && g.want == 0:
			s.assume(n.X, g.want, g.why)
			s.assume(n.Y, g.want, g.why)
		case !s.comparesNumbers(n) || n.Op == term.Eq && g.want == 0:
			continue
		case n.Op == term.Eq:
			s.order(n, exactly, false, g.why)
		default:
			s.enforceOrder(g)
		}
		s.refined[g.node], added = 1, true
	}
	s.Spend(len(s.goals) / 2)
	return added
}

func (s *search) enforceOrder(g goal) {
	if n := &s.q.Nodes[g.node]; g.want == 1 {
		s.order(n, atMost, n.Op == term.Lt, g.why)
	} else {
		s.order(n, atLeast, n.Op == term.Le, g.why)
	}
}

// order relates the operands of a comparison. Floats keep a margin for
// rounding, which grows each time that it proves too small.
func (s *search) order(n *query.Node, r relation, strict bool, why reasons) {
	x, y := s.value(n.X), s.value(n.Y)
	margin := integer(int64(term.Truth(strict)))
	if sort := n.A.Sort; sort.Kind == term.KindFloat {
		why |= guess
		if tries := int(s.refined[s.q.Index(n.Term)]); strict || tries > 0 {
			size := term.Float64.Number(s.eval(x).canonical(term.Float64))
			_, exponent := math.Frexp(max(1, math.Abs(size)))
			margin = numberOf(term.Float64, math.Float64bits(math.Ldexp(1, exponent-int(sort.Bits)/2+10*(tries-1))))
			s.Spend(80)
		}
	}
	s.require(s.minus(x, y), r, margin.mul(integer(int64(r))), why)
}

// widenMargins reports whether it found an ordering that only rounding breaks.
func (s *search) widenMargins() (widened bool) {
	const maxTries = 3
	for _, g := range s.goals {
		n := &s.q.Nodes[g.node]
		if s.point[g.node] != g.want && s.comparesNumbers(n) && n.Op != term.Eq &&
			n.A.Sort.Kind == term.KindFloat && s.refined[g.node] < maxTries {
			s.enforceOrder(g)
			s.refined[g.node]++
			widened = true
		}
	}
	return widened
}

// chooseSplit returns cases that rule out the present values, or nil.
func (s *search) chooseSplit() (premise reasons, cases []alternative) {
	for _, g := range slices.Backward(s.goals) {
		if s.open(g) {
			if cases := s.goalCases(g); cases != nil {
				s.refined[g.node] = 1
				return g.why, cases
			}
		}
	}
	return s.chooseOperation()
}

func (s *search) goalCases(g goal) []alternative {
	switch n := &s.q.Nodes[g.node]; {
	case n.Op == term.And || n.Op == term.Or:
		return []alternative{
			func(why reasons) { s.assume(n.X, g.want, why) },
			func(why reasons) { s.assume(n.Y, g.want, why) },
		}
	case n.Op == term.Eq && n.A.Sort == term.Bool:
		given := func(x uint64) alternative {
			return func(why reasons) {
				s.assume(n.X, x, why)
				s.assume(n.Y, x^g.want^1, why)
			}
		}
		return []alternative{given(s.point[n.X]), given(s.point[n.X] ^ 1)}
	case n.Op == term.Eq && g.want == 0 && s.comparesNumbers(n):
		return []alternative{
			func(why reasons) { s.order(n, atLeast, true, why) },
			func(why reasons) { s.order(n, atMost, true, why) },
		}
	}
	return nil
}

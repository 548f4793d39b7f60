package linear

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// real reads a float node as if nothing were rounded.
func (s *search) real(i int32) form {
	n := &s.q.Nodes[i]
	x, xKnown := s.finite(n.X)
	y, yKnown := s.finite(n.Y)
	switch c, finite := s.finite(i); {
	case n.IsConst() && finite:
		return constant(c)
	case s.Exhausted():
	case n.Op == term.Add:
		return s.plus(s.value(n.X), one, s.value(n.Y))
	case n.Op == term.Sub:
		return s.minus(s.value(n.X), s.value(n.Y))
	case n.Op == term.Neg:
		return s.minus(nil, s.value(n.X))
	case n.Op == term.Convert:
		return s.value(n.X)
	case n.Op == term.Mul && yKnown:
		return s.times(y, s.value(n.X))
	case n.Op == term.Mul && xKnown:
		return s.times(x, s.value(n.Y))
	case n.Op == term.Div && yKnown && y.sign() != 0:
		return s.times(one.div(y), s.value(n.X))
	}
	return s.opaque(i)
}

func (s *search) finite(i int32) (number, bool) {
	sort := s.q.Nodes[i].Sort
	value, ok := s.known(i)
	if !ok || math.IsInf(sort.Number(value), 0) {
		return number{}, false
	}
	s.Spend(20)
	return numberOf(sort, value), true
}

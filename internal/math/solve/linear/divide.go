package linear

import "github.com/fencepost-go/fencepost/internal/math/term"

// division is dividend = divisor*quotient + remainder.
type division struct {
	quotient, remainder form
	signOpen            bool // the remainder is not yet tied to the dividend's sign
}

type divisionKey struct {
	dividend  int32
	divisor   uint64
	truncated bool
}

// divide divides a node's first operand, rounding towards zero or else down.
func (s *search) divide(i int32, by uint64, truncated bool) *division {
	n := &s.q.Nodes[i]
	low, high := s.ends(n.X)
	key := divisionKey{n.X, by, truncated && n.Sort.Kind == term.KindInt && (low.sign() < 0 || int64(by) < 0)}
	d := s.divisions[key]
	if d == nil {
		divisor := numberOf(n.Sort, by)
		least, most := number{}, divisor.abs().sub(one)
		if key.truncated && low.sign() < 0 {
			least = most.neg()
			if high.sign() <= 0 {
				most = number{}
			}
		}
		quotientOf := func(dividend number) number {
			q := dividend.div(divisor)
			if s.Spend(2 * q.cost()); key.truncated && q.sign() < 0 {
				return q.ceil()
			}
			return q.floor()
		}
		first, last, start := quotientOf(low), quotientOf(high), quotientOf(s.near(n.X))
		if divisor.sign() < 0 {
			first, last = last, first
		}
		dividend := s.value(n.X)
		d = &division{
			quotient:  s.boundedColumn(discrete, start, first, last),
			remainder: s.boundedColumn(discrete, s.near(n.X).sub(start.mul(divisor)), least, most),
			signOpen:  least.sign() < 0 && most.sign() > 0,
		}
		s.define(s.minus(s.plus(d.remainder, divisor, d.quotient), dividend), exactly, number{}, 0)
		s.divisions[key] = d
	}
	s.encoding(i).division = d
	return d
}

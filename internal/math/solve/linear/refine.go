package linear

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// chooseOperation finds the outermost operation under a violated comparison
// whose columns have values that it cannot give, and returns its cases. It
// guesses only where no exact split is left.
func (s *search) chooseOperation() (premise reasons, cases []alternative) {
	relevant := make([]bool, len(s.q.Nodes))
	for _, g := range s.goals {
		if n := &s.q.Nodes[g.node]; s.point[g.node] != g.want && s.comparesNumbers(n) {
			relevant[n.X], relevant[n.Y] = true, true
		}
	}
	s.Spend(10 + len(relevant)/2)
	var nonlinear int32
	for i := int32(len(relevant) - 1); i > 0; i-- {
		n, e := &s.q.Nodes[i], s.encodings[i]
		if !relevant[i] || e == nil || n.X == 0 || n.Sort == term.Bool {
			continue
		}
		switch {
		case e.column == nil || s.refined[i] != 0:
			if cases := s.signCases(i); cases != nil {
				return 0, cases
			}
			relevant[n.X], relevant[n.Y], relevant[n.Z] = true, true, true
		case s.eval(e.column).compare(numberOf(n.Sort, s.point[i])) == 0:
		case n.Op == term.Ite:
			s.refined[i] = 1
			return 0, s.choiceCases(n, e.column)
		case nonlinear == 0:
			nonlinear = i
		}
	}
	if nonlinear == 0 || !s.guessing {
		return 0, nil
	}
	s.refined[nonlinear] = 1
	return guess, s.guessCases(nonlinear)
}

// signCases gives a remainder the sign of its dividend, if it lacks it.
func (s *search) signCases(i int32) []alternative {
	d := s.encodings[i].division
	if d == nil || !d.signOpen {
		return nil
	}
	dividend := s.value(s.q.Nodes[i].X)
	negative, sign := s.eval(dividend).sign() < 0, s.eval(d.remainder).sign()
	if sign == 0 || negative == (sign < 0) {
		return nil
	}
	signed := func(r relation, limit number) alternative {
		return func(why reasons) {
			s.require(dividend, r, limit, why)
			s.require(d.remainder, r, number{}, why)
		}
	}
	return swapLast(negative, signed(atLeast, number{}), signed(atMost, minusOne))
}

func (s *search) choiceCases(n *query.Node, result form) []alternative {
	taking := func(condition uint64, operand int32) alternative {
		return func(why reasons) {
			s.assume(n.X, condition, why)
			if n.Sort.Kind == term.KindFloat {
				why |= guess
			}
			s.require(s.minus(result, s.value(operand)), exactly, number{}, why)
		}
	}
	return swapLast(s.point[n.X] == 0, taking(1, n.Y), taking(0, n.Z))
}

// guessCases makes an operation linear by holding operands where they are.
func (s *search) guessCases(i int32) []alternative {
	n, result := &s.q.Nodes[i], s.encodings[i].column
	present := func(node int32) number { return numberOf(s.q.Nodes[node].Sort, s.point[node]) }
	x, y, z := present(n.X), present(n.Y), present(i)
	// Given that operand is in a relation to limit, the result is factor*scaled.
	linear := func(operand int32, r relation, limit, factor number, scaled int32) alternative {
		return func(why reasons) {
			s.require(s.value(operand), r, limit, why)
			s.require(s.plus(result, factor.neg(), s.value(scaled)), exactly, number{}, why)
		}
	}
	switch {
	case n.Op == term.Mul:
		return []alternative{linear(n.Y, exactly, y, y, n.X), linear(n.X, exactly, x, x, n.Y)}
	case n.Op == term.Div && n.Sort.Kind == term.KindFloat && y.sign() != 0:
		return []alternative{linear(n.Y, exactly, y, one.div(y), n.X)}
	case n.Op == term.Apply && term.Func(n.Value) == term.Abs:
		return swapLast(x.sign() < 0, linear(n.X, atLeast, number{}, one, n.X), linear(n.X, atMost, number{}, minusOne, n.X))
	}
	return []alternative{func(why reasons) {
		s.require(result, exactly, z, why)
		s.require(s.value(n.X), exactly, x, why)
		if n.Y != 0 {
			s.require(s.value(n.Y), exactly, y, why)
		}
	}}
}

package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

const (
	// maxMonomials bounds a polynomial, past which its term stands for itself.
	maxMonomials = 64
	// maxClasses ends the normalizer's work, long before the runes run out.
	maxClasses = 20_000
)

// normalizer tells terms that are equal by algebra alone, which the solver is slow to see where
// unknowns are multiplied. Integers form a ring even under wraparound. Floats only commute.
// A proof could not rest on formula.Polynomial, in which nothing wraps or rounds.
type normalizer struct {
	classes map[string]int
	known   map[*term.Term]polynomial
}

// polynomial maps sorted lists of classes, written as runes, to coefficients that are not 0.
type polynomial map[string]uint64

func newNormalizer() *normalizer {
	return &normalizer{classes: map[string]int{}, known: map[*term.Term]polynomial{}}
}

// equal says so only where two terms are identical for every input, but for the payload of a NaN.
func (n *normalizer) equal(x, y *term.Term) bool {
	return x == y || len(n.classes) < maxClasses && maps.Equal(n.expand(x), n.expand(y))
}

func (n *normalizer) expand(t *term.Term) polynomial {
	p, known := n.known[t]
	if !known {
		if p = n.ring(t); p == nil || len(p) > maxMonomials {
			p = n.atom(t)
		}
		n.known[t] = p
	}
	return p
}

// ring returns nil for a term that is not a sum or a product of integers.
func (n *normalizer) ring(t *term.Term) polynomial {
	if !t.Sort.IsInteger() {
		return nil
	}
	p := polynomial{}
	add := func(x, y polynomial) {
		for first, a := range x {
			for second, b := range y {
				factors := []rune(first + second)
				slices.Sort(factors)
				p[string(factors)] += a * b
			}
		}
	}
	one, minusOne := polynomial{"": 1}, polynomial{"": math.MaxUint64}
	switch {
	case t.Op == term.Const:
		p[""] = t.Value
	case t.Op == term.Add, t.Op == term.Sub:
		add(n.expand(t.A), one)
		add(n.expand(t.B), map[term.Op]polynomial{term.Add: one, term.Sub: minusOne}[t.Op])
	case t.Op == term.Neg:
		add(n.expand(t.A), minusOne)
	case t.Op == term.Mul:
		add(n.expand(t.A), n.expand(t.B))
	case t.Op == term.Shl && t.B.IsConst():
		add(n.expand(t.A), polynomial{"": 1 << t.B.Value})
	default:
		return nil
	}
	for factors, coefficient := range p {
		if p[factors] = t.Sort.Wrap(coefficient); p[factors] == 0 {
			delete(p, factors)
		}
		if len(factors) > maxMonomials {
			return nil
		}
	}
	return p
}

// atom gives one class to terms that apply one operation to equal operands.
func (n *normalizer) atom(t *term.Term) polynomial {
	var operands []string
	for _, operand := range []*term.Term{t.A, t.B, t.C} {
		switch {
		case operand == nil:
		case t.Op == term.Bitcast, t.Op == term.Apply && term.Func(t.Value) == term.Copysign:
			// These can see the payload, and the sign, of a NaN.
			operands = append(operands, fmt.Sprint("term ", operand.ID))
		default:
			operands = append(operands, fmt.Sprintf("%v %x", operand.Sort, n.expand(operand)))
		}
	}
	if slices.Contains([]term.Op{term.Add, term.Mul, term.Eq, term.And, term.Or, term.BitAnd, term.BitOr, term.BitXor}, t.Op) {
		slices.Sort(operands)
	}
	key := fmt.Sprintf("%d %v %d %p %q", t.Op, t.Sort, t.Value, t.Table, operands)
	if n.classes[key] == 0 {
		n.classes[key] = len(n.classes) + 1
	}
	// The classes begin past the code points that are not characters.
	return polynomial{string(rune(0xE000 + n.classes[key])): 1}
}

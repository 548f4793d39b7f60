// Package formula turns terms into what people read: Go expressions over a function's
// parameters, and the polynomials and comparisons that they stand for.
//
// A [Printer] rearranges only where Go's own arithmetic allows it. Integer sums are
// collected, which holds under wraparound, while floats keep their order of operations.
// [Expand] reads a term over the reals instead, for geometry. [Reduce] drops the
// conditions that others imply, and leaves the proof of that to its caller.
package formula

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Comparison is X Op Y, of numbers.
type Comparison struct {
	Op   border.Op
	X, Y *term.Term
}

var mirrors = [...]border.Op{border.Eq: border.Eq, border.Ne: border.Ne, border.Lt: border.Gt, border.Le: border.Ge, border.Gt: border.Lt, border.Ge: border.Le}

// Compares returns the comparison that a condition is, with any constant on the right.
// The negation of a float's ordering is taken for the opposite one, as if there were no NaN.
func Compares(cond *term.Term) (c Comparison, ok bool) {
	if cond.Op == term.Not {
		c, ok = Compares(cond.A)
		return c.Opposite(), ok
	}
	op, ok := map[term.Op]border.Op{term.Eq: border.Eq, term.Lt: border.Lt, term.Le: border.Le}[cond.Op]
	if !ok || cond.A.Sort == term.Bool {
		return c, false
	}
	if c = (Comparison{op, cond.A, cond.B}); c.X.IsConst() {
		c = c.Mirror()
	}
	return c, true
}

// Opposite returns the comparison of numbers that holds where this one fails.
func (c Comparison) Opposite() Comparison { return Comparison{c.Op.Opposite(), c.X, c.Y} }

// Mirror returns the same comparison with its operands swapped.
func (c Comparison) Mirror() Comparison { return Comparison{mirrors[c.Op], c.Y, c.X} }

// IsClosed reports whether the comparison holds where its operands are equal.
func (c Comparison) IsClosed() bool { return c.Op.Holds(0) }

// Term returns the comparison as a condition.
func (c Comparison) Term(b *term.Builder) *term.Term {
	switch c.Op {
	case border.Eq:
		return b.Eq(c.X, c.Y)
	case border.Ne:
		return b.Not(b.Eq(c.X, c.Y))
	case border.Lt:
		return b.Binary(term.Lt, c.X, c.Y)
	case border.Le:
		return b.Binary(term.Le, c.X, c.Y)
	}
	return c.Mirror().Term(b)
}

// Gap returns the polynomial that the comparison sets against 0: X-Y, or Y-X where the
// operator is > or >=.
func (c Comparison) Gap() Polynomial {
	if c.Op == border.Gt || c.Op == border.Ge {
		c = c.Mirror()
	}
	return Expand(c.X).Sub(Expand(c.Y))
}

// Conjuncts splits conditions at every &&, and drops repeats and those that are true.
func Conjuncts(b *term.Builder, conds ...*term.Term) (parts []*term.Term) {
	var add func(cond *term.Term)
	add = func(cond *term.Term) {
		switch {
		case cond.Op == term.And:
			add(cond.A)
			add(cond.B)
		case cond.Op == term.Not && cond.A.Op == term.Or:
			add(b.Not(cond.A.A))
			add(b.Not(cond.A.B))
		case !cond.IsTrue() && !slices.Contains(parts, cond):
			parts = append(parts, cond)
		}
	}
	for _, cond := range conds {
		add(cond)
	}
	return parts
}

// Reduce returns a conjunction without the conditions that the rest imply. Implies must
// say so only with proof. It is given just the conditions that share variables.
func Reduce(conds []*term.Term, implies func(given []*term.Term, cond *term.Term) bool) []*term.Term {
	conds = slices.Clone(conds)
	for i := 0; i < len(conds); {
		rest := slices.Delete(slices.Clone(conds), i, i+1)
		if implies(Coupled(rest, conds[i]), conds[i]) {
			conds = rest
		} else {
			i++
		}
	}
	return conds
}

// Coupled returns those of the conditions that a chain of shared variables joins to a term.
func Coupled(conds []*term.Term, to *term.Term) (coupled []*term.Term) {
	vars, uses, joined := term.Vars(to), make([][]*term.Term, len(conds)), make([]bool, len(conds))
	for i, cond := range conds {
		uses[i] = term.Vars(cond)
	}
	for next := 0; next < len(vars); next++ {
		for i := range conds {
			if !joined[i] && slices.Contains(uses[i], vars[next]) {
				vars, joined[i] = append(vars, uses[i]...), true
			}
		}
	}
	for i, cond := range conds {
		if joined[i] {
			coupled = append(coupled, cond)
		}
	}
	return coupled
}

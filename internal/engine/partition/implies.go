package partition

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// dividesBy finds the divisions that a condition guards, which must stay for the domain to be evaluated.
func dividesBy(divisor *term.Term) func(*term.Term) bool {
	return func(t *term.Term) bool { return (t.Op == term.Div || t.Op == term.Rem) && t.B == divisor }
}

// implies holds integers to Go's arithmetic, so a condition that only overflow can break
// stays. Linear conditions on floats are read over the reals.
func (p *Partition) implies(given []*term.Term, cond *term.Term, near term.Model) bool {
	ids := []uint32{cond.ID}
	for _, g := range given {
		ids = append(ids, g.ID)
	}
	key := fmt.Sprint(ids)
	implied, ok := p.implied[key]
	if c, compares := formula.Compares(cond); !ok && compares && c.X.Sort.Kind == term.KindFloat && c.Op.Orders() && c.Gap().IsLinear() {
		// Rounding can give an input to a path that is empty over the reals.
		broken := append(slices.Clip(given), c.Opposite().Term(p.space.Terms))
		implied = impliesOverReals(given, c) && !slices.ContainsFunc(p.Paths, func(other *Path) bool { return p.satisfies(other.Example, broken) })
	} else if compares && c.Op == border.Ne && slices.ContainsFunc(given, func(g *term.Term) bool { return has(g, dividesBy(c.X)) }) {
		return false
	} else if !ok && p.session.Used() < 2 {
		_, _, implied = p.session.Solve(append(slices.Clip(given), p.space.Terms.Not(cond)), near, explore.Long)
	}
	p.implied[key] = implied
	return implied
}

// impliesOverReals gives the strict conditions a common margin, as a further coordinate. The
// opposite of the comparison is possible just where that margin can be positive.
func impliesOverReals(given []*term.Term, c formula.Comparison) bool {
	linear := []formula.Comparison{c.Opposite()}
	for _, cond := range given {
		if g, ok := formula.Compares(cond); ok && g.Op != border.Ne && g.Gap().IsLinear() {
			linear = append(linear, g)
		}
	}
	axes := append(term.Vars(append(slices.Clip(given), c.X, c.Y)...), nil)
	margin := len(axes) - 1
	sides := polytope.Box(len(axes), margin, new(big.Rat), big.NewRat(1, 1))
	for _, l := range linear {
		side := l.Gap().Halfspace(axes)
		if l.Op == border.Eq {
			sides = append(sides, side.Flip())
		} else if !l.IsClosed() {
			side.Normal[margin] = big.NewRat(1, 1)
		}
		sides = append(sides, side)
	}
	if margin > maxAxes {
		return false
	}
	region, err := polytope.New(len(axes), sides)
	return err == nil && !slices.ContainsFunc(region.Vertices, func(v polytope.Vector) bool { return v[margin].Sign() > 0 })
}

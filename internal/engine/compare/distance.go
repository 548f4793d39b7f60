package compare

import (
	"math"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// distance returns how far apart the old and the new border get, over some pieces between them.
func (p *prover) distance(a alignment, pieces []*piece, printer *formula.Printer) (largest *report.Size) {
	for _, piece := range pieces[:min(len(pieces), maxUnited)] {
		borders, ok := a.divergence(piece)
		if !ok {
			continue
		}
		// A distance between times would mix seconds with nanoseconds.
		if hasTime(printer, borders[:]) {
			return nil
		}
		if d, ok := p.between(borders, piece); ok && (largest == nil || d > float64(*largest)) {
			largest = new(report.Size(d))
		}
	}
	return largest
}

func (p *prover) between(borders [2]*term.Term, piece *piece) (float64, bool) {
	conds := formula.Coupled(formula.Conjuncts(p.Builder, piece.conds...), p.And(borders[0], p.Not(borders[1])))
	vars := term.Vars(append(slices.Clip(conds), borders[:]...)...)
	var planes [2]polytope.Halfspace
	var orders [2]bool
	for side, cond := range borders {
		comparison, ok := formula.Compares(cond)
		if !ok || !comparison.Gap().IsLinear() {
			return 0, false
		}
		planes[side], orders[side] = planeOf(comparison, vars), comparison.Op.Orders()
	}
	// A limit that has become an equality has not moved by any distance.
	if orders[0] != orders[1] {
		return 0, false
	}
	away := func(plane polytope.Halfspace, x polytope.Vector) float64 {
		slack, _ := plane.Slack(x).Float64()
		square, _ := plane.Normal.Dot(plane.Normal).Float64()
		return math.Abs(slack) / math.Sqrt(square)
	}
	var span polytope.Span
	if span.Add(planes[0].Normal); !span.Add(planes[1].Normal) {
		scale := new(big.Rat).Quo(planes[0].Offset, planes[0].Normal.Dot(planes[0].Normal))
		// Integers that part on one and the same border have overflowed.
		d := away(planes[1], planes[0].Normal.Scale(scale))
		return d, d > 0 || !vars[0].Sort.IsInteger()
	}
	// Borders that are not parallel are farthest apart at a corner of the piece between them.
	shape, ok := polytopeOf(slices.DeleteFunc(p.readable(conds), func(cond *term.Term) bool {
		_, compares := formula.Compares(cond)
		return !compares
	}), vars)
	if !ok {
		return 0, false
	}
	largest := 0.0
	for _, plane := range planes {
		if slices.ContainsFunc(shape.Rays, func(ray polytope.Vector) bool { return plane.Normal.Dot(ray).Sign() != 0 }) {
			return math.Inf(1), true
		}
		for _, corner := range shape.Vertices {
			largest = max(largest, away(plane, corner))
		}
	}
	return largest, true
}

// planeOf returns the border of a linear comparison. Between integers it lies half way from
// the last that passes to the first that fails.
func planeOf(c formula.Comparison, vars []*term.Term) polytope.Halfspace {
	plane := c.Gap().Halfspace(vars)
	if !c.X.Sort.IsInteger() || !c.Op.Orders() {
		return plane
	}
	primitive := plane.Normal.Primitive()
	offset := new(big.Rat).Mul(plane.Offset, new(big.Rat).Quo(primitive.Dot(primitive), primitive.Dot(plane.Normal)))
	last := new(big.Int).Div(offset.Num(), offset.Denom())
	if offset.IsInt() && !c.IsClosed() {
		last.Sub(last, big.NewInt(1))
	}
	return polytope.Halfspace{Normal: primitive, Offset: new(big.Rat).Add(new(big.Rat).SetInt(last), big.NewRat(1, 2))}
}

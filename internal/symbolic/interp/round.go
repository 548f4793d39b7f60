package interp

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// divide is x / y or x % y on integers, where y is not 0. The site may be nil.
func (m *Machine) divide(site *border.Site, op term.Op, sort term.Sort, x, y Value) Value {
	result := m.binary(op, sort, x, y)
	if site == nil {
		return result
	}
	gap := border.DivisionGap(x.Bits, y.Bits)
	if sort.Kind == term.KindInt {
		gap = border.DivisionGap(int64(x.Bits), int64(y.Bits))
	}
	var visit Visit
	if x.Sym != nil || y.Sym != nil {
		visit = divisionVisit(m.terms, m.termOf(x, sort), m.termOf(y, sort))
	}
	if !m.visit(site, gap, x.Bits, x.Bits-uint64(int64(gap)), visit) {
		return result
	}
	// This is border.DivideAcross, with terms.
	up, by := gap < 0 == m.decide(Branch, m.binary(term.Lt, sort, Value{}, y)), Value{Bits: 1}
	if op == term.Rem {
		up, by = !up, y
	}
	if up {
		return m.binary(term.Add, sort, result, by)
	}
	return m.binary(term.Sub, sort, result, by)
}

func divisionVisit(b *term.Builder, x, y *term.Term) Visit {
	zero, one, rest := b.Int(x.Sort, 0), b.Int(x.Sort, 1), b.Binary(term.Rem, x, y)
	greatest := b.Binary(term.Sub, y, one)
	if x.Sort.Kind == term.KindInt {
		greatest = b.Ite(b.Binary(term.Lt, y, zero), b.Unary(term.BitNot, y), greatest)
	}
	whole := b.Eq(rest, zero)
	before, on := b.Eq(rest, greatest), b.And(whole, b.Binary(term.Lt, zero, x))
	if x.Sort.Kind == term.KindInt {
		before = b.Or(before, b.And(whole, b.Binary(term.Lt, x, zero)))
		on = b.Or(on, b.Eq(rest, b.Unary(term.Neg, greatest)))
	}
	rounds := b.Not(b.Eq(greatest, zero))
	return Visit{X: x, Y: y, near: &[3]*term.Term{b.And(rounds, before), b.And(rounds, on), b.Bool(false)}}
}

var rounders = map[border.Form]term.Func{
	border.Floor: term.Floor, border.Ceil: term.Ceil, border.Trunc: term.Trunc,
	border.Round: term.Round, border.RoundToEven: term.RoundToEven,
}

// rounded visits the rounding of a float, and returns what to round in its place.
// The site may be nil.
func (m *Machine) rounded(site *border.Site, sort term.Sort, x Value) Value {
	if site == nil {
		return x
	}
	operands, wide := operandsOf(sort), m.cast(sort, term.Float64, x)
	step := border.NearestStep(site.Form, operands, x.float())
	var visit Visit
	if wide.Sym != nil {
		visit = roundingVisit(m.terms, site.Form, operands, wide.Sym)
	}
	if !m.visit(site, step.Gap(operands), math.Float64bits(step.X), math.Float64bits(step.Y), visit) {
		return x
	}
	across := Value{Bits: math.Float64bits(step.Across)}
	if wide.Sym != nil {
		across = m.scalar(across.Bits, acrossStep(m.terms, site.Form, wide.Sym))
	}
	return m.cast(term.Float64, sort, across)
}

func roundingVisit(b *term.Builder, form border.Form, operands border.Operands, x *term.Term) Visit {
	number := func(f float64) *term.Term { return b.Float(term.Float64, f) }
	size := b.Apply(term.Abs, x, nil)
	on := b.Eq(b.Apply(term.Trunc, x, nil), x)
	switch form {
	case border.Trunc:
		on = b.And(on, b.Binary(term.Le, number(1), size))
	case border.Round, border.RoundToEven:
		on = b.Eq(b.Binary(term.Sub, size, b.Apply(term.Trunc, size, nil)), number(0.5))
	}
	on = b.And(on, b.Binary(term.Lt, size, number(border.WholeFrom(operands))))
	return Visit{X: x, Y: number(1), near: &[3]*term.Term{b.Bool(false), on, b.Bool(false)}}
}

// acrossStep is border.Step's Across, for an x that is on the step.
func acrossStep(b *term.Builder, form border.Form, x *term.Term) *term.Term {
	own, side := b.Apply(rounders[form], x, nil), b.Float(term.Float64, 1)
	switch form {
	case border.Ceil:
		side = b.Float(term.Float64, -1)
	case border.Trunc, border.Round:
		side = b.Apply(term.Copysign, side, x)
	case border.RoundToEven:
		side = b.Apply(term.Copysign, side, b.Binary(term.Sub, own, x))
	}
	return b.Binary(term.Sub, own, side)
}

package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// compareNumbers applies a comparison operator.
func (m *Machine) compareNumbers(op border.Op, sort term.Sort, x, y Value) Value {
	switch op {
	case border.Eq:
		return m.binary(term.Eq, sort, x, y)
	case border.Ne:
		return m.not(m.binary(term.Eq, sort, x, y))
	case border.Lt:
		return m.binary(term.Lt, sort, x, y)
	case border.Le:
		return m.binary(term.Le, sort, x, y)
	case border.Gt:
		return m.binary(term.Lt, sort, y, x)
	default:
		return m.binary(term.Le, sort, y, x)
	}
}

func (m *Machine) reach(site *border.Site) *border.Reach {
	if m.reachAt[site.ID] == 0 {
		m.trace.Reached = append(m.trace.Reached, border.Reach{Site: site.ID})
		m.reachAt[site.ID] = int32(len(m.trace.Reached))
	}
	return &m.trace.Reached[m.reachAt[site.ID]-1]
}

func (m *Machine) isMoved(site *border.Site) bool {
	return m.Mutant.Site == site.ID && m.Mutant.Moves()
}

// operandsOf returns the kind of a sort's numbers, which a site in generic code
// does not settle.
func operandsOf(sort term.Sort) border.Operands {
	switch {
	case sort == term.Float32:
		return border.Float32
	case sort == term.Float64:
		return border.Float64
	case sort.Kind == term.KindInt:
		return border.Signed
	default:
		return border.Unsigned
	}
}

// visitNumbers decides a site that compares numbers.
func (m *Machine) visitNumbers(site *border.Site, sort term.Sort, x, y Value) Value {
	result := m.compareNumbers(site.Op, sort, x, y)
	var visit Visit
	if x.Sym != nil || y.Sym != nil {
		visit = Visit{X: m.termOf(x, sort), Y: m.termOf(y, sort), Listed: m.comparesListed(x, y)}
	}
	if m.visit(site, border.Gap(operandsOf(sort), x.Bits, y.Bits), x.Bits, y.Bits, visit) {
		return m.not(result)
	}
	return result
}

// visit records a visit to a site, and reports whether the run's mutant flips it.
// The Visit is zero where the operands have no terms.
func (m *Machine) visit(site *border.Site, gap float64, x, y uint64, visit Visit) (flipped bool) {
	reach := m.reach(site)
	if reach.Approach(gap) {
		reach.X, reach.Y = x, y
	}
	flipped = m.isMoved(site) && site.Flips(gap, m.Mutant)
	if visit.X != nil {
		visit.Site, visit.After = site.ID, len(m.trace.Decisions)
		if m.isMoved(site) {
			m.decide(Branch, m.scalar(term.Truth(flipped), visit.Flip(m.terms, site, m.Mutant)))
		}
		m.keep(visit)
	}
	reach.Count(site.Op.Holds(gap) != flipped)
	return flipped
}

// comparesListed reports whether the running comparison has an operand that is
// concrete, and a field or element of something.
func (m *Machine) comparesListed(x, y Value) bool {
	comparison, ok := m.frame.fn.instrs[m.frame.pc-1].(*ssa.BinOp)
	if !ok || x.Sym != nil && y.Sym != nil {
		return false
	}
	operand := comparison.X
	if y.Sym == nil {
		operand = comparison.Y
	}
	switch operand := operand.(type) {
	case *ssa.Field, *ssa.Index, *ssa.Lookup:
		return true
	case *ssa.UnOp:
		_, isElement := operand.X.(*ssa.IndexAddr)
		_, isField := operand.X.(*ssa.FieldAddr)
		return isElement || isField
	}
	return false
}

func (m *Machine) keep(visit Visit) {
	if len(m.trace.Visits) >= maxDecisions {
		m.lose(reason.TooManyDecisions)
		return
	}
	m.trace.Visits = append(m.trace.Visits, visit)
}

// visitStrings decides a site that compares strings. The decisions of an
// ordering settle whether the strings are equal, so it needs no Visit.
func (m *Machine) visitStrings(site *border.Site, x, y Value) Value {
	result := m.compareStrings(site.Op, x, y)
	gap, reach := border.StringGap(x.string(), y.string()), m.reach(site)
	if reach.Approach(gap) {
		reach.TextX, reach.TextY = x.string(), y.string()
	}
	if m.isMoved(site) && site.Flips(gap, m.Mutant) {
		result = m.not(result)
	}
	reach.Count(result.Bits != 0)
	return result
}

// Flip returns the condition under which one of a site's Mutants that moves its border
// decides the visit the other way.
func (v Visit) Flip(b *term.Builder, site *border.Site, m border.Mutant) *term.Term {
	if m.Operator == border.Removal {
		op := term.Lt
		if site.Flips(0, m) {
			op = term.Le
		}
		if m.By > 0 {
			return b.Binary(op, v.Y, v.X)
		}
		return b.Binary(op, v.X, v.Y)
	}
	flip := b.Bool(false)
	for _, gap := range FlippedGaps(site, m) {
		flip = b.Or(flip, v.HasGap(b, gap))
	}
	return flip
}

// FlippedGaps returns the values of x-y at which one of a site's smallest shifts
// decides it the other way.
func FlippedGaps(site *border.Site, shift border.Mutant) []int64 {
	return slices.DeleteFunc([]int64{0, int64(shift.By)}, func(gap int64) bool { return !site.Flips(float64(gap), shift) })
}

// HasGap returns the condition that x-y is gap, without wraparound. For floats
// the gap must be 0, and for rounding and times it must be -1, 0 or 1.
func (v Visit) HasGap(b *term.Builder, gap int64) *term.Term {
	if v.near != nil {
		return v.near[gap+1]
	}
	if gap == 0 {
		return b.Eq(v.X, v.Y)
	}
	x, y := v.X, v.Y
	if x.IsConst() {
		x, y, gap = y, x, -gap
	}
	moved := b.Binary(term.Add, y, b.Int(y.Sort, gap))
	if gap > 0 {
		return b.And(b.Binary(term.Lt, y, moved), b.Eq(x, moved))
	}
	return b.And(b.Binary(term.Lt, moved, y), b.Eq(x, moved))
}

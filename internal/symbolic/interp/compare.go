package interp

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

var comparisons = map[token.Token]border.Op{
	token.EQL: border.Eq, token.NEQ: border.Ne, token.LSS: border.Lt,
	token.LEQ: border.Le, token.GTR: border.Gt, token.GEQ: border.Ge,
}

// site returns the site of the current instruction, or nil.
func (c *compiler) site() *border.Site {
	if !c.fn.home {
		return nil
	}
	site, _ := c.m.home.Sites.At(c.current.Pos())
	return site
}

func (c *compiler) comparison(instr *ssa.BinOp) expr {
	m, op, t, x, y := c.m, comparisons[instr.Op], c.typeOf(instr.X), c.operand(instr.X), c.operand(instr.Y)
	site := c.site()
	switch {
	case site != nil && t.kind == kindString:
		return func(fr *frame) Value { return m.visitStrings(site, fr.get(x), fr.get(y)) }
	case site != nil:
		return func(fr *frame) Value { return m.visitNumbers(site, t.sort, fr.get(x), fr.get(y)) }
	case t.kind == kindScalar:
		return func(fr *frame) Value { return m.compareNumbers(op, t.sort, fr.get(x), fr.get(y)) }
	case t.kind == kindString:
		return func(fr *frame) Value { return m.compareStrings(op, fr.get(x), fr.get(y)) }
	case op == border.Eq:
		return func(fr *frame) Value { return m.equal(t, fr.get(x), fr.get(y)) }
	}
	return func(fr *frame) Value { return m.not(m.equal(t, fr.get(x), fr.get(y))) }
}

// equal is Go's ==.
func (m *Machine) equal(t *rtype, x, y Value) Value {
	switch t.kind {
	case kindScalar:
		return m.binary(term.Eq, t.sort, x, y)
	case kindString:
		return m.equalStrings(x, y)
	case kindPointer:
		return m.equalPointers(x, y)
	case kindSlice:
		return m.and(x.window().isNil(), y.window().isNil())
	case kindMap:
		return m.and(m.isNilMap(x), m.isNilMap(y))
	case kindInterface:
		return m.equalInterfaces(x, y)
	case kindComplex, kindStruct, kindArray:
		m.spend(t.count)
		all := boolValue(true)
		for i := 0; i < t.count && (all.Bits != 0 || all.Sym != nil); i++ {
			f := t.part(i)
			// What comes after a difference is not compared, and so cannot panic.
			if f.typ.kind != kindScalar && !m.decide(Branch, all) {
				return Value{}
			}
			if !f.blank {
				all = m.and(all, m.equal(f.typ, m.settle(x.part(f)), m.settle(y.part(f))))
			}
		}
		return all
	}
	return boolValue(x.Ref == y.Ref)
}

func (m *Machine) equalPointers(x, y Value) Value {
	nilX, nilY := isNilPointer(x), isNilPointer(y)
	switch {
	case x.Ref == nil && x.Sym == nil:
		return nilY
	case y.Ref == nil && y.Sym == nil:
		return nilX
	case m.decide(Branch, nilX):
		return nilY
	case m.decide(Branch, nilY):
		return Value{}
	}
	if m.overlaps {
		m.doubt(reason.Aliasing)
	}
	return boolValue(m.target(x) == m.target(y) && x.Bits == y.Bits)
}

func isNilPointer(p Value) Value { return Value{Bits: term.Truth(p.Ref == nil), Sym: p.Sym} }

func (m *Machine) equalInterfaces(x, y Value) Value {
	a, _ := x.Ref.(*boxed)
	b, _ := y.Ref.(*boxed)
	if a == nil || b == nil || a.typ != b.typ {
		return boolValue(a == b)
	}
	if a.typ.kind != kindPointer && !types.Comparable(a.typ.goType) {
		m.fault("runtime error: comparing uncomparable type " + typeName(a.typ.goType))
	}
	return m.equal(a.typ, a.value, b.value)
}

// extremum compiles min or max.
func (c *compiler) extremum(op border.Op, t *rtype) native {
	site := c.site()
	return func(m *Machine, args []Value) Value {
		best := args[0]
		for _, next := range args[1:] {
			switch {
			case site != nil && t.sort.IsInteger():
				best = m.choose(t.sort, m.visitNumbers(site, t.sort, best, next), best, next)
			case t.kind == kindString:
				if m.decide(Branch, m.compareStrings(op, next, best)) {
					best = next
				}
			case t.sort.Kind == term.KindFloat:
				best, next = m.choices(site, t.sort, best, next)
				name := map[border.Op]string{border.Lt: "Min", border.Gt: "Max"}[op]
				pair := []Value{m.cast(t.sort, term.Float64, best), m.cast(t.sort, term.Float64, next)}
				best = m.cast(term.Float64, t.sort, m.call(m.standIn(name), pair, nil))
			default:
				best = m.choose(t.sort, m.compareNumbers(op, t.sort, best, next), best, next)
			}
		}
		return best
	}
}

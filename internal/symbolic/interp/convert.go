package interp

import (
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func (c *compiler) convert(instr *ssa.Convert) expr {
	m, from, to, x := c.m, c.typeOf(instr.X), c.typeOf(instr), c.operand(instr.X)
	through := func(standIn string) expr {
		fn := m.standIn(standIn)
		return func(fr *frame) Value { return m.call(fn, []Value{fr.get(x)}, nil) }
	}
	switch {
	case from.kind == kindScalar && to.kind == kindScalar:
		site := c.site()
		return func(fr *frame) Value {
			return m.convertNumber(from.sort, to.sort, m.rounded(site, from.sort, fr.get(x)))
		}
	case from.kind == kindComplex:
		return func(fr *frame) Value {
			re, im := fr.get(x).complexParts(from)
			return complexValue(m.cast(from.inner.sort, to.inner.sort, re), m.cast(from.inner.sort, to.inner.sort, im))
		}
	case from.kind == kindPointer && to.kind == kindPointer && c.isHarmlessCast(instr), from.kind == kindString && to.kind == kindString:
		return c.same(instr.X)
	case effect.ShowsAddress(instr) && !c.fn.standard:
		return c.stop(refusal(reason.Address))
	case from.kind == kindPointer || to.kind == kindPointer:
		return c.stop(limit(reason.Unsafe))
	case from.kind == kindScalar:
		encode := m.standIn("RuneString")
		return func(fr *frame) Value { return m.call(encode, []Value{m.cast(from.sort, term.Int64, fr.get(x))}, nil) }
	case to.kind == kindSlice && m.elem(to).sort == term.Uint8:
		return func(fr *frame) Value { return m.bytesOf(fr.get(x)) }
	case to.kind == kindSlice:
		return through("Runes")
	case m.elem(from).sort == term.Uint8:
		return func(fr *frame) Value { return m.stringOf(fr.get(x)) }
	}
	return through("RunesString")
}

// convertNumber stops where Go leaves the result to the processor.
func (m *Machine) convertNumber(from, to term.Sort, x Value) Value {
	if from.Kind == term.KindFloat && to.IsInteger() {
		low, high := to.FloatRange()
		wide := m.cast(from, term.Float64, x)
		least := Value{Bits: math.Float64bits(min(math.Nextafter(low-1, 0), low))}
		fits := m.and(m.binary(term.Le, term.Float64, least, wide), m.binary(term.Lt, term.Float64, wide, Value{Bits: math.Float64bits(high)}))
		if !m.decide(Check, fits) {
			panic(refusal(reason.FloatOverflow))
		}
	}
	return m.cast(from, to, x)
}

// isHarmlessCast reports whether a conversion to or from unsafe.Pointer leads only
// to loads that reinterpret understands. Package sync/atomic always converts back.
func (c *compiler) isHarmlessCast(instr *ssa.Convert) bool {
	if isUnsafePointer(instr.Type()) || c.fn.standard && load.Owner(c.fn.ssa).Path() == "sync/atomic" {
		return true
	}
	for _, use := range *instr.Referrers() {
		if load, ok := use.(*ssa.UnOp); !ok || load.Op != token.MUL {
			return false
		}
	}
	return playerSource(instr) != nil
}

func isUnsafePointer(t types.Type) bool { return t.Underlying() == types.Typ[types.UnsafePointer] }

// playerSource returns p, given (*T)(unsafe.Pointer(p)), or else nil.
func playerSource(v ssa.Value) ssa.Value {
	if outer, ok := v.(*ssa.Convert); ok {
		if inner, ok := outer.X.(*ssa.Convert); ok {
			if _, ok := inner.X.Type().Underlying().(*types.Pointer); ok {
				return inner.X
			}
		}
	}
	return nil
}

// reinterpret compiles *(*T)(unsafe.Pointer(p)), and returns nil for any other load.
func (c *compiler) reinterpret(load *ssa.UnOp) expr {
	source := playerSource(load.X)
	if source == nil {
		return nil
	}
	m, from, to, address := c.m, c.m.elem(c.typeOf(source)), c.typeOf(load), c.operand(source)
	switch {
	case from.kind == kindSlice && m.elem(from).sort == term.Uint8 && to.kind == kindString:
		return func(fr *frame) Value { return m.stringOf(m.load(from, fr.get(address))) }
	case from.sort.Bits != to.sort.Bits:
	case from.sort.Kind == term.KindFloat && to.sort.Kind == term.KindUint, from.sort.Kind == term.KindUint && to.sort.Kind == term.KindFloat:
		return func(fr *frame) Value {
			x := m.load(from, fr.get(address))
			bits := term.Cast(term.Bitcast, from.sort, to.sort, x.Bits)
			if x.Sym == nil {
				return Value{Bits: bits}
			}
			return m.scalar(bits, m.terms.Bitcast(x.Sym))
		}
	}
	return c.stop(limit(reason.Unsafe))
}

package interp

import (
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

var arithmetic = map[token.Token]term.Op{
	token.ADD: term.Add, token.SUB: term.Sub, token.MUL: term.Mul, token.QUO: term.Div, token.REM: term.Rem,
	token.AND: term.BitAnd, token.OR: term.BitOr, token.XOR: term.BitXor, token.AND_NOT: term.BitAnd,
	token.SHL: term.Shl, token.SHR: term.Shr,
}

func (c *compiler) binOp(instr *ssa.BinOp) expr {
	op, ok := arithmetic[instr.Op]
	if !ok {
		return c.comparison(instr)
	}
	m, t, x, y := c.m, c.typeOf(instr), c.operand(instr.X), c.operand(instr.Y)
	sort := t.sort
	switch {
	case t.kind == kindString:
		return func(fr *frame) Value { return m.concat(fr.get(x), fr.get(y)) }
	case t.kind == kindComplex:
		return func(fr *frame) Value { return m.complexOp(op, t, fr.get(x), fr.get(y)) }
	case op == term.Shl || op == term.Shr:
		countSort := c.typeOf(instr.Y).sort
		return func(fr *frame) Value { return m.shift(op, sort, countSort, fr.get(x), fr.get(y)) }
	case instr.Op == token.AND_NOT:
		return func(fr *frame) Value { return m.binary(op, sort, fr.get(x), m.unary(term.BitNot, sort, fr.get(y))) }
	case sort.IsInteger() && (op == term.Div || op == term.Rem):
		site := c.site()
		return func(fr *frame) Value {
			if m.decide(Check, m.binary(term.Eq, sort, fr.get(y), Value{})) {
				m.fault("runtime error: integer divide by zero", fr.get(y))
			}
			return m.mutate(site, fr.get(x), fr.get(y), m.divide(site, op, sort, fr.get(x), fr.get(y)))
		}
	}
	plain := func(fr *frame) Value { return m.binary(op, sort, fr.get(x), fr.get(y)) }
	if sort.Kind == term.KindFloat && (op == term.Add || op == term.Sub) {
		return c.fusable(instr, plain)
	}
	return c.watching(instr, op, plain)
}

// fusable compiles a sum of floats, which a Fused run rounds only once where an
// operand is a product.
func (c *compiler) fusable(sum *ssa.BinOp, plain expr) expr {
	signs := [2]float64{1, 1}
	if sum.Op == token.SUB {
		signs[1] = -1
	}
	sides := [2]ssa.Value{sum.X, sum.Y}
	for _, i := range []int{1, 0} {
		product, ok := sides[i].(*ssa.BinOp)
		if !ok || product.Op != token.MUL {
			continue
		}
		m, sort, x, y, z := c.m, c.typeOf(sum).sort, c.operand(product.X), c.operand(product.Y), c.operand(sides[1-i])
		return func(fr *frame) Value {
			if !m.Fused {
				return plain(fr)
			}
			return Value{Bits: sort.Round(math.FMA(signs[i]*fr.get(x).float(), fr.get(y).float(), signs[1-i]*fr.get(z).float()))}
		}
	}
	return plain
}

func (m *Machine) shift(op term.Op, sort, countSort term.Sort, x, count Value) Value {
	if countSort.Kind == term.KindInt && m.decide(Check, m.binary(term.Lt, countSort, count, Value{})) {
		m.fault("runtime error: negative shift amount", count)
	}
	if m.frame.fn.home && m.decide(Branch, m.binary(term.Le, countSort, Value{Bits: uint64(sort.Bits)}, count)) {
		if at := m.position(); !slices.Contains(m.trace.Exhausted, at) {
			m.trace.Exhausted = append(m.trace.Exhausted, at)
		}
	}
	bits := term.Binary(op, sort, x.Bits, count.Bits)
	if x.Sym == nil && count.Sym == nil {
		return Value{Bits: bits}
	}
	unsigned := term.Sort{Kind: term.KindUint, Bits: countSort.Bits}
	return m.scalar(bits, m.terms.Binary(op, m.termOf(x, sort), m.terms.Convert(unsigned, m.termOf(count, countSort))))
}

func (c *compiler) negation(instr *ssa.UnOp) expr {
	m, t, x := c.m, c.typeOf(instr), c.operand(instr.X)
	op := map[token.Token]term.Op{token.NOT: term.Not, token.SUB: term.Neg, token.XOR: term.BitNot}[instr.Op]
	if t.kind != kindComplex {
		return func(fr *frame) Value { return m.unary(op, t.sort, fr.get(x)) }
	}
	return func(fr *frame) Value {
		re, im := fr.get(x).complexParts(t)
		return complexValue(m.unary(op, t.inner.sort, re), m.unary(op, t.inner.sort, im))
	}
}

func complexValue(re, im Value) Value { return Value{Ref: &object{cells: []Value{re, im}}} }

func (v Value) complexParts(t *rtype) (re, im Value) { return v.part(t.part(0)), v.part(t.part(1)) }

// complexOp multiplies and divides at 64 bits, as the compiler does.
func (m *Machine) complexOp(op term.Op, t *rtype, x, y Value) Value {
	sort := t.inner.sort
	a, b := x.complexParts(t)
	c, d := y.complexParts(t)
	if op == term.Add || op == term.Sub {
		return complexValue(m.binary(op, sort, a, c), m.binary(op, sort, b, d))
	}
	args := []Value{a, b, c, d}
	for i := range args {
		args[i] = m.cast(sort, term.Float64, args[i])
	}
	name := "MultiplyComplex"
	if op == term.Div {
		name = "DivideComplex"
	}
	wide := m.call(m.standIn(name), args, nil)
	return complexValue(m.cast(term.Float64, sort, wide.result(0)), m.cast(term.Float64, sort, wide.result(1)))
}

// applying returns a function of package math.
func applying(f term.Func) native {
	return func(m *Machine, args []Value) Value {
		x, y := args[0], args[len(args)-1]
		result := Value{Bits: f.Call(x.Bits, y.Bits)}
		if r := result.float(); m.Fused && f.Approximate() && r != math.Trunc(r) {
			result.Bits ^= 1
		}
		if x.Sym == nil && y.Sym == nil {
			return result
		}
		var second *term.Term
		if f.TakesTwo() {
			second = m.termOf(y, term.Float64)
		}
		return m.scalar(result.Bits, m.terms.Apply(f, m.termOf(x, term.Float64), second))
	}
}

package interp

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// Value is a register or a cell of memory. Its type is known from the code.
//
//	type                    Bits       Sym          Ref
//	boolean, number         the value  the value
//	string                  length     length       *text
//	slice                   length     length       *window
//	pointer                 offset     "is nil"     *object or *element
//	struct, array, complex  offset                  *object, never written again
//	map                                             *table
//	function                                        *closure
//	interface                                       *boxed
//
// Sym is nil where the value does not depend on the inputs.
type Value struct {
	Bits uint64
	Sym  *term.Term
	Ref  ref
}

// ref is what a Value refers to.
type ref interface{ isRef() }

func (*object) isRef()  {}
func (*element) isRef() {}
func (*text) isRef()    {}
func (*window) isRef()  {}
func (*table) isRef()   {}
func (*closure) isRef() {}
func (*boxed) isRef()   {}
func (*tuple) isRef()   {}
func (*cursor) isRef()  {}
func (*frame) isRef()   {}

// unbuilt is the Sym of a cell of an argument that is zero only because no
// other value could be made for it, or that is still pending.
var unbuilt = new(term.Term)

// tuple holds the results of a call.
type tuple struct{ values []Value }

func tupleOf(values ...Value) Value { return Value{Ref: &tuple{values}} }

func (v Value) result(i int) Value {
	if t, ok := v.Ref.(*tuple); ok {
		return t.values[i]
	}
	return Value{}
}

func intValue(n int) Value { return Value{Bits: uint64(n)} }

func boolValue(b bool) Value { return Value{Bits: term.Truth(b)} }

func (v Value) int() int { return int(v.Bits) }

func (v Value) float() float64 { return math.Float64frombits(v.Bits) }

// length returns the length of a string or slice as an int.
func (v Value) length() Value { return Value{Bits: v.Bits, Sym: v.Sym} }

// termOf returns the term of a scalar, constant or not.
func (m *Machine) termOf(v Value, sort term.Sort) *term.Term {
	if v.Sym != nil {
		return v.Sym
	}
	return m.terms.Const(sort, v.Bits)
}

// scalar returns a scalar with its term, unless that says nothing.
func (m *Machine) scalar(bits uint64, t *term.Term) Value {
	switch {
	case t.IsConst():
		t = nil
	case t.ID > m.termLimit:
		m.lose(reason.TooManyTerms)
		t = nil
	}
	return Value{Bits: bits, Sym: t}
}

// binary applies an operation to two scalars of one sort.
func (m *Machine) binary(op term.Op, sort term.Sort, x, y Value) Value {
	bits := term.Binary(op, sort, x.Bits, y.Bits)
	if x.Sym == nil && y.Sym == nil {
		return Value{Bits: bits}
	}
	return m.scalar(bits, m.terms.Binary(op, m.termOf(x, sort), m.termOf(y, sort)))
}

func (m *Machine) unary(op term.Op, sort term.Sort, x Value) Value {
	bits := term.Unary(op, sort, x.Bits)
	if x.Sym == nil {
		return Value{Bits: bits}
	}
	return m.scalar(bits, m.terms.Unary(op, x.Sym))
}

func (m *Machine) not(x Value) Value { return m.unary(term.Not, term.Bool, x) }

func (m *Machine) and(x, y Value) Value { return m.binary(term.And, term.Bool, x, y) }

// cast converts a number that the other sort can take.
func (m *Machine) cast(from, to term.Sort, x Value) Value {
	bits := term.Cast(term.Convert, from, to, x.Bits)
	if x.Sym == nil {
		return Value{Bits: bits}
	}
	return m.scalar(bits, m.terms.Convert(to, x.Sym))
}

// choose returns x where cond holds and y elsewhere, without deciding cond.
func (m *Machine) choose(sort term.Sort, cond, x, y Value) Value {
	chosen := y
	if cond.Bits != 0 {
		chosen = x
	}
	if cond.Sym == nil {
		return chosen
	}
	return m.scalar(chosen.Bits, m.terms.Ite(cond.Sym, m.termOf(x, sort), m.termOf(y, sort)))
}

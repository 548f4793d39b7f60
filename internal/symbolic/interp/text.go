package interp

import (
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// text is the content of a string.
type text struct {
	bytes string
	// syms is nil, or has the term of each byte that has one.
	syms []*term.Term
	// recipe is set on formatted text, which depends on the inputs but has no
	// terms. It can be passed on and joined; looking into it is inexact.
	recipe *encoded
	// origin is the argument that this is the whole of.
	origin *input.Node
}

var noText text

func stringValue(s string) Value { return Value{Bits: uint64(len(s)), Ref: &text{bytes: s}} }

func (v Value) text() *text {
	if t, ok := v.Ref.(*text); ok {
		return t
	}
	return &noText
}

func (v Value) string() string { return v.text().bytes }

func (v Value) isPlainString() bool {
	return v.Sym == nil && v.text().syms == nil && v.text().recipe == nil
}

// inspect returns the text of a string whose bytes or length are about to matter.
func (m *Machine) inspect(s Value) *text {
	t := s.text()
	if t.recipe != nil {
		m.lose(reason.InspectsFormatted)
	}
	return t
}

func (t *text) at(i int) Value {
	if t.syms == nil {
		return Value{Bits: uint64(t.bytes[i])}
	}
	return Value{Bits: uint64(t.bytes[i]), Sym: t.syms[i]}
}

func (m *Machine) byteAt(s, index Value) Value {
	t := m.inspect(s)
	if index.Sym != nil && s.isPlainString() && len(t.bytes) <= maxTable {
		return m.load(m.elem(m.byteSlice()), m.elementAt(m.bytesOf(s).window().array, 0, 1, index, s.length()))
	}
	m.checkIndex(index, s.length())
	return t.at(m.pin(index))
}

func (m *Machine) substring(s, low, high Value) Value {
	t := m.inspect(s)
	if !m.ascends(low, high, s.length()) {
		m.fault(sliceBounds, low, high, s.length())
	}
	from := m.pin(low)
	part := &text{bytes: t.bytes[from:high.int()]}
	if t.syms != nil {
		part.syms = t.syms[from:high.int()]
	}
	length := m.minus(high, intValue(from))
	return Value{length.Bits, length.Sym, part}
}

func (m *Machine) concat(x, y Value) Value {
	a, b := x.text(), y.text()
	if x.int()+y.int() > maxCells {
		m.halt(reason.TooMuchMemory)
	}
	m.spend((x.int() + y.int()) / 16)
	joined := &text{bytes: a.bytes + b.bytes}
	switch {
	case a.recipe != nil || b.recipe != nil:
		joined.recipe = m.recipe("+", m.stringArgument(x), m.stringArgument(y))
	case m.pin(x.length()) == 0 && x.Sym == nil:
		return y
	case m.pin(y.length()) == 0 && y.Sym == nil:
		return x
	case a.syms != nil || b.syms != nil:
		joined.syms = make([]*term.Term, len(joined.bytes))
		copy(joined.syms, a.syms)
		copy(joined.syms[len(a.bytes):], b.syms)
	}
	return Value{Bits: uint64(len(joined.bytes)), Ref: joined}
}

func (m *Machine) bytesOf(s Value) Value {
	t := m.inspect(s)
	array := m.allocate(len(t.bytes))
	for i := range array.cells {
		array.cells[i] = t.at(i)
	}
	return sliceValue(window{array: array, capacity: s.length(), loose: true, sure: len(array.cells)}, s.length())
}

func (m *Machine) stringOf(slice Value) Value {
	return Value{slice.Bits, slice.Sym, textOf(m.cells(slice, slice.int()))}
}

func textOf(cells []Value) *text {
	t, bytes := &text{}, make([]byte, len(cells))
	for i, cell := range cells {
		if bytes[i] = byte(cell.Bits); cell.Sym != nil {
			if t.syms == nil {
				t.syms = make([]*term.Term, len(cells))
			}
			t.syms[i] = cell.Sym
		}
	}
	t.bytes = string(bytes)
	return t
}

func (m *Machine) equalStrings(x, y Value) Value {
	if x.isPlainString() && y.isPlainString() {
		return boolValue(x.string() == y.string())
	}
	if equal, ok := m.equalsWhole(x, y); ok {
		return equal
	}
	a, b := m.inspect(x), m.inspect(y)
	if !m.decide(Branch, m.binary(term.Eq, term.Int64, x.length(), y.length())) {
		return Value{}
	}
	if y.Sym != nil {
		m.pin(x.length())
	}
	m.spend(x.int())
	all := boolValue(true)
	for i := range x.int() {
		all = m.and(all, m.binary(term.Eq, term.Uint8, a.at(i), b.at(i)))
	}
	return all
}

func (m *Machine) compareStrings(op border.Op, x, y Value) Value {
	switch {
	case op == border.Eq:
		return m.equalStrings(x, y)
	case op == border.Ne:
		return m.not(m.equalStrings(x, y))
	case x.isPlainString() && y.isPlainString():
		return boolValue(op.Holds(float64(strings.Compare(x.string(), y.string()))))
	}
	return boolValue(op.Holds(float64(m.call(m.standIn("CompareStrings"), []Value{x, y}, nil).int())))
}

// cursor is the state of a range loop.
type cursor struct {
	over Value
	// next is the next offset in a string, or the next of end steps through a map.
	next, end int
}

func (m *Machine) nextRune(c *cursor) Value {
	at := intValue(c.next)
	if m.inspect(c.over); !m.decide(Branch, m.less(at, c.over.length())) {
		return Value{}
	}
	if c.over.isPlainString() {
		r, size := utf8.DecodeRuneInString(c.over.string()[c.next:])
		c.next += size
		return tupleOf(boolValue(true), at, intValue(int(r)))
	}
	decoded := m.call(m.standIn("DecodeRune"), []Value{c.over, at}, nil)
	c.next += decoded.result(1).int()
	return tupleOf(boolValue(true), at, decoded.result(0))
}

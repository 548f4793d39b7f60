package interp

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// window is the part of an array that a slice can see.
type window struct {
	array    *object
	offset   int
	capacity Value
	// null says that the slice is nil, and nilSym is the term of that.
	null   bool
	nilSym *term.Term
	// loose marks a capacity that the language, or the caller, leaves open.
	loose bool
	// clipped marks one that the program has set.
	clipped bool
	// sure is the cell at which a loose capacity could end, at the soonest.
	sure int
}

var noWindow = window{null: true}

func (v Value) window() *window {
	if w, ok := v.Ref.(*window); ok {
		return w
	}
	return &noWindow
}

func (w *window) isNil() Value { return Value{Bits: term.Truth(w.null), Sym: w.nilSym} }

func sliceValue(w window, length Value) Value { return Value{length.Bits, length.Sym, &w} }

// cells returns the first cells of a slice.
func (m *Machine) cells(slice Value, count int) []Value {
	if count == 0 {
		return nil
	}
	w := slice.window()
	if w.array.unknown != nil {
		panic(w.array.unknown)
	}
	m.spend(count / 4)
	m.noteAccess(w.array, w.offset, count, false)
	return w.array.cells[w.offset : w.offset+count]
}

// integer compiles an index or size of any integer type into an int.
func (c *compiler) integer(v ssa.Value) expr {
	m, sort, x := c.m, c.typeOf(v).sort, c.operand(v)
	if sort == term.Int64 {
		return func(fr *frame) Value { return fr.get(x) }
	}
	return func(fr *frame) Value { return m.cast(sort, term.Int64, fr.get(x)) }
}

func (m *Machine) less(x, y Value) Value { return m.binary(term.Lt, term.Int64, x, y) }

func (m *Machine) minus(x, y Value) Value { return m.binary(term.Sub, term.Int64, x, y) }

// ascends decides whether the numbers are in order, starting from 0.
func (m *Machine) ascends(numbers ...Value) bool {
	var previous Value
	for _, n := range numbers {
		if m.decide(Check, m.less(n, previous)) {
			return false
		}
		previous = n
	}
	return true
}

func (m *Machine) checkIndex(index, length Value) {
	if m.decide(Check, m.less(index, Value{})) || !m.decide(Check, m.less(index, length)) {
		m.fault(fmt.Sprintf("runtime error: index out of range [%d] with length %d", index.int(), length.int()), index, length)
	}
}

// elementAt returns a pointer to an element of the array at an offset.
func (m *Machine) elementAt(array *object, offset, stride int, index, length Value) Value {
	m.checkIndex(index, length)
	pointer := Value{Bits: uint64(offset + index.int()*stride), Ref: array}
	if index.Sym != nil && length.Sym == nil && length.int() <= maxTable {
		pointer.Ref = &element{array, index, length.int(), stride}
	} else {
		m.pin(index)
	}
	return pointer
}

func (c *compiler) indexAddr(instr *ssa.IndexAddr) expr {
	m, t, x, index := c.m, c.typeOf(instr.X), c.operand(instr.X), c.integer(instr.Index)
	stride := m.elem(c.typeOf(instr)).size
	if t.kind == kindSlice {
		return func(fr *frame) Value {
			slice := fr.get(x)
			return m.elementAt(slice.window().array, slice.window().offset, stride, index(fr), slice.length())
		}
	}
	length := intValue(m.elem(t).count)
	return func(fr *frame) Value {
		pointer := fr.get(x)
		return m.elementAt(m.target(pointer), pointer.int(), stride, index(fr), length)
	}
}

// index compiles the indexing of a string or of an array value.
func (c *compiler) index(of, at ssa.Value) expr {
	m, t, x, index := c.m, c.typeOf(of), c.operand(of), c.integer(at)
	if t.kind == kindString {
		return func(fr *frame) Value { return m.byteAt(fr.get(x), index(fr)) }
	}
	return func(fr *frame) Value {
		array := fr.get(x)
		if o, ok := array.Ref.(*object); ok {
			return m.load(t.inner, m.elementAt(o, array.int(), t.inner.size, index(fr), intValue(t.count)))
		}
		m.checkIndex(index(fr), intValue(t.count))
		return Value{}
	}
}

const sliceBounds = "runtime error: slice bounds out of range"

func (c *compiler) slice(instr *ssa.Slice) expr {
	m, t, x := c.m, c.typeOf(instr.X), c.operand(instr.X)
	var given [3]expr
	for i, bound := range []ssa.Value{instr.Low, instr.High, instr.Max} {
		if bound != nil {
			given[i] = c.integer(bound)
		}
	}
	bounds := func(fr *frame, length, capacity Value) (low, high, limit Value) {
		all := [3]Value{{}, length, capacity}
		for i, bound := range given {
			if bound != nil {
				all[i] = bound(fr)
			}
		}
		return all[0], all[1], all[2]
	}
	if t.kind == kindString {
		return func(fr *frame) Value {
			s := fr.get(x)
			low, high, _ := bounds(fr, s.length(), Value{})
			return m.substring(s, low, high)
		}
	}
	stride := m.elem(c.typeOf(instr)).size
	return func(fr *frame) Value {
		v := fr.get(x)
		if t.kind == kindPointer {
			count := intValue(m.elem(t).count)
			v = sliceValue(window{array: m.target(v), offset: v.int(), capacity: count}, count)
		}
		low, high, limit := bounds(fr, v.length(), v.window().capacity)
		part := m.reslice(v, stride, low, high, limit)
		part.window().clipped = part.window().clipped || instr.Max != nil
		return part
	}
}

func (m *Machine) reslice(slice Value, stride int, low, high, limit Value) Value {
	w := *slice.window()
	if w.loose && high.int() > slice.int() && w.offset+high.int()*stride > w.sure {
		m.useCapacity(&w)
	}
	if !m.ascends(low, high, limit, w.capacity) {
		m.fault(sliceBounds, low, high, limit, w.capacity)
	}
	low = intValue(m.pin(low))
	w.offset += low.int() * stride
	w.capacity = m.minus(limit, low)
	return sliceValue(w, m.minus(high, low))
}

// tellsCapacity are the standard methods that hand a capacity on. The rest of the
// library behaves alike for any.
var tellsCapacity = []string{"Cap", "Available"}

// useCapacity notes that a loose capacity mattered. An argument has none to spare, as in a
// test, but what the runtime gives to any other slice is only guessed.
func (m *Machine) useCapacity(w *window) {
	fr := m.frame
	if fr.fn.standard && (!slices.Contains(tellsCapacity, fr.fn.ssa.Name()) || fr.caller.fn.standard) {
		return
	}
	if m.doubt(reason.Capacity); w.array.lifetime != ofArgument {
		m.lose(reason.Capacity)
	}
}

func (m *Machine) makeSlice(elem *rtype, length, capacity Value) Value {
	if !m.ascends(length, capacity) {
		m.fault("runtime error: makeslice: len out of range", length, capacity)
	}
	if m.decide(Check, m.less(intValue(maxCells/max(elem.size, 1)), capacity)) {
		m.halt(reason.TooMuchMemory)
	}
	return sliceValue(window{array: m.allocate(capacity.int() * elem.size), capacity: capacity}, length)
}

func (m *Machine) arrayPointer(slice Value, count int) Value {
	if m.decide(Check, m.less(slice.length(), intValue(count))) {
		m.fault("runtime error: cannot convert slice to a longer array", slice.length())
	}
	w := slice.window()
	if m.decide(Branch, w.isNil()) {
		return Value{}
	}
	return Value{Bits: uint64(w.offset), Ref: w.array}
}

// appendTo appends a slice, or the bytes of a string.
func (m *Machine) appendTo(slice, more Value, stride int) Value {
	m.inspect(more)
	added := m.pin(more.length())
	if added == 0 {
		return slice
	}
	length := m.pin(slice.length())
	w, total := *slice.window(), intValue(length+added)
	m.outgrow(&w, w.offset+total.int()*stride)
	if m.decide(Pin, m.less(w.capacity, total)) {
		m.trace.Extends = m.trace.Extends || w.array != nil && w.array.lifetime == ofArgument && !w.clipped
		capacity := max(total.int(), min(2*w.capacity.int(), maxCells/max(stride, 1)))
		w = window{array: m.allocate(capacity * stride), capacity: intValue(capacity), loose: true, sure: total.int() * stride}
		copy(w.array.cells, m.cells(slice, length*stride))
	}
	copy(m.writable(w.array, w.offset+length*stride, added*stride), m.contents(more, added*stride))
	return sliceValue(w, total)
}

// outgrow notes an append that may or may not fit a loose capacity. A second from the same
// place would overwrite the first only if it does.
func (m *Machine) outgrow(w *window, end int) {
	if !w.loose || w.clipped || end <= w.sure || w.array.lifetime != ofRun {
		return
	}
	if w.array.outgrown > w.sure {
		m.useCapacity(w)
	}
	w.array.outgrown, w.sure = max(w.array.outgrown, end), end
}

// contents returns the first cells of a slice or string.
func (m *Machine) contents(v Value, count int) []Value {
	if _, ok := v.Ref.(*text); ok {
		v = m.bytesOf(v)
	}
	return m.cells(v, count)
}

func (m *Machine) copyTo(to, from Value, stride int) Value {
	m.inspect(from)
	count := to.length()
	if m.decide(Pin, m.less(from.length(), count)) {
		count = from.length()
	}
	if size := m.pin(count) * stride; size > 0 {
		copy(m.writable(to.window().array, to.window().offset, size), m.contents(from, size))
	}
	return intValue(count.int())
}

package interp

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// lifetime says who made an object, and so what writing to it means.
type lifetime uint8

const (
	ofRun      lifetime = iota
	ofArgument          // made for the call, and the caller's afterwards
	ofOnce              // made under a sync.Once that outlasts the call
	ofLibrary           // made by a standard package's initialiser
	ofProgram           // made by another package's initialiser
)

// object is a variable, or the array under a slice.
type object struct {
	cells    []Value
	lifetime lifetime
	// unknown says why a package variable's initial value could not be found.
	unknown *halt
	// origin is the argument that it holds, until it is written to.
	origin *input.Node
	// outgrown is the furthest cell to which an append went that may not have fitted.
	outgrown int
}

func (m *Machine) allocate(size int) *object {
	if size > maxCells {
		m.halt(reason.TooMuchMemory)
	}
	m.spend(size / 4)
	if size == 1 {
		// Most are single variables, for which one allocation serves.
		both := &struct {
			object
			cell [1]Value
		}{}
		both.cells, both.lifetime = both.cell[:], m.lifetime
		return &both.object
	}
	return &object{cells: make([]Value, size), lifetime: m.lifetime}
}

// part returns a field or element of an aggregate.
func (v Value) part(f field) Value {
	o, ok := v.Ref.(*object)
	switch {
	case !ok:
		return Value{}
	case f.typ.isAggregate():
		return Value{Bits: v.Bits + uint64(f.offset), Ref: o}
	}
	return o.cells[v.int()+f.offset]
}

// nonNil returns a pointer that is about to be followed.
func (m *Machine) nonNil(pointer Value) Value {
	if m.decide(Check, isNilPointer(pointer)) {
		m.trace.NilPointer = pointer.Sym
		m.fault(nilDereference)
	}
	pointer.Sym = nil
	return pointer
}

// target returns the object that a pointer leads into, at the offset in its Bits.
func (m *Machine) target(pointer Value) *object {
	if e, ok := pointer.Ref.(*element); ok {
		m.pin(e.index)
		return e.array
	}
	return m.nonNil(pointer).Ref.(*object)
}

func (m *Machine) load(t *rtype, pointer Value) Value {
	if e, ok := pointer.Ref.(*element); ok && e.array.unknown == nil {
		if v, ok := m.loadElement(t, e, pointer.int()); ok {
			m.noteAccess(e.array, pointer.int(), t.size, false)
			return v
		}
	}
	return m.settle(m.read(t, m.target(pointer), pointer.int()))
}

func (m *Machine) read(t *rtype, o *object, offset int) Value {
	if o.unknown != nil {
		panic(o.unknown)
	}
	if offset+t.size > len(o.cells) {
		m.halt(reason.Unsafe)
	}
	if m.noteAccess(o, offset, t.size, false); !t.isAggregate() {
		return o.cells[offset]
	}
	m.spend(t.size / 4)
	return Value{Ref: &object{cells: slices.Clone(o.cells[offset : offset+t.size])}}
}

func (m *Machine) store(t *rtype, pointer, v Value) {
	m.spend(t.size / 4)
	put(m.writable(m.target(pointer), pointer.int(), t.size), t, v)
}

// put sets the cells of one value.
func put(cells []Value, t *rtype, v Value) {
	if !t.isAggregate() {
		cells[0] = v
	} else if from, ok := v.Ref.(*object); ok {
		copy(cells[:t.size], from.cells[v.Bits:])
	} else {
		clear(cells[:t.size])
	}
}

// writable returns cells that are about to be changed.
func (m *Machine) writable(o *object, offset, size int) []Value {
	if o.unknown == nil && offset+size > len(o.cells) {
		m.halt(reason.Unsafe)
	}
	if m.noteAccess(o, offset, size, true); o.lifetime == ofRun {
		return o.cells[offset : offset+size]
	}
	if o.unknown != nil {
		panic(o.unknown)
	}
	cells := o.cells[offset : offset+size]
	if o.origin = nil; size > 0 && m.mustUndo(o.lifetime) {
		before := slices.Clone(cells)
		m.undo = append(m.undo, func() { copy(cells, before) })
	}
	return cells
}

// mustUndo vets a change to something of that lifetime, and reports whether it
// would outlast the run. A change that a later call could notice stops the run.
func (m *Machine) mustUndo(changed lifetime) bool {
	if changed == ofArgument && m.overlaps {
		m.doubt(reason.Aliasing)
	}
	if changed == ofOnce && m.once == 0 {
		panic(refusal(reason.SharedState))
	}
	if changed < ofLibrary || m.lifetime >= ofLibrary {
		return false
	}
	if m.once == 0 && !m.trusted && (changed == ofProgram || !m.frame.fn.standard) {
		panic(refusal(reason.SharedState))
	}
	return true
}

// element is the target of a pointer with a symbolic index.
type element struct {
	array *object
	// index is below count, and one step of it is stride cells.
	index         Value
	count, stride int
}

const (
	// maxTable and maxChoice are the most constants, and the most symbolic
	// values, from which an index may select without being pinned.
	maxTable  = 1024
	maxChoice = 16
)

// lookup identifies a selection from an object that never changes.
type lookup struct {
	array                *object
	first, count, stride int
	index                *term.Term
}

// loadElement loads numbers through a symbolic index, and reports whether it could.
func (m *Machine) loadElement(t *rtype, e *element, offset int) (Value, bool) {
	if t.kind == kindScalar {
		return m.selectCell(t.sort, e, offset)
	}
	if !t.isAggregate() || t.size > maxChoice {
		return Value{}, false
	}
	loaded := &object{cells: make([]Value, t.size)}
	for i := range t.count {
		f := t.part(i)
		v, ok := m.loadElement(f.typ, e, offset+f.offset)
		if !ok {
			return Value{}, false
		}
		put(loaded.cells[f.offset:], f.typ, v)
	}
	return Value{Ref: loaded}, true
}

func (m *Machine) selectCell(sort term.Sort, e *element, offset int) (Value, bool) {
	cells := e.array.cells
	key := lookup{e.array, offset - e.index.int()*e.stride, e.count, e.stride, e.index.Sym}
	lasting := e.array.lifetime >= ofLibrary && len(m.undo) == 0
	if known := m.lookups[key]; known != nil && lasting {
		return m.scalar(cells[offset].Bits, known), true
	}
	values, symbolic := make([]uint64, e.count), false
	for i := range values {
		cell := cells[key.first+i*e.stride]
		if cell.Sym == unbuilt || cell.Sym != nil && e.count > maxChoice {
			return Value{}, false
		}
		values[i], symbolic = cell.Bits, symbolic || cell.Sym != nil
	}
	if symbolic {
		v := cells[key.first]
		for i := 1; i < e.count; i++ {
			v = m.choose(sort, m.binary(term.Eq, term.Int64, e.index, intValue(i)), cells[key.first+i*e.stride], v)
		}
		return v, true
	}
	selected := m.terms.Select(sort, values, e.index.Sym)
	if lasting {
		m.lookups[key] = selected
	}
	return m.scalar(cells[offset].Bits, selected), true
}

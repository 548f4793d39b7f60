package interp

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// table is a map. Its entries stay in the order in which they were added.
type table struct {
	key, elem *rtype
	lifetime  lifetime
	tableState
	// open, on an argument, makes the decisions that fix its size and fill it.
	// It waits for the first use, so that an unused map adds no paths.
	open  func()
	isNil bool
}

type tableState struct {
	entries []entry
	size    int
	// index finds an entry by a plain key. It is dropped at the first other key.
	index map[plainKey]int
}

type entry struct {
	key, value Value
	deleted    bool
}

// plainKey is a concrete integer, boolean or string.
type plainKey struct {
	bits uint64
	text string
}

func (m *Machine) newTable(t *rtype) *table {
	return &table{key: m.key(t), elem: m.elem(t), lifetime: m.lifetime, tableState: tableState{index: map[plainKey]int{}}}
}

// table returns the map in a value, which is nil for a nil map.
func (v Value) table() *table {
	t, _ := v.Ref.(*table)
	if t != nil && t.open != nil {
		open := t.open
		t.open = nil
		open()
	}
	if t == nil || t.isNil {
		return nil
	}
	return t
}

func (m *Machine) isNilMap(v Value) Value { return boolValue(v.table() == nil) }

func (t *table) plain(key Value) (plainKey, bool) {
	simple := t.key.kind == kindString || t.key.kind == kindScalar && t.key.sort.Kind != term.KindFloat
	return plainKey{key.Bits, key.string()}, t.index != nil && simple && key.isPlainString()
}

// find returns the place of a key's entry, or -1.
func (m *Machine) find(t *table, keyType *rtype, key Value) int {
	if m.checkHash(keyType, key); t == nil {
		return -1
	}
	m.noteAccess(t, 0, 1, false)
	if plain, ok := t.plain(key); ok {
		return t.index[plain] - 1
	}
	m.spend(len(t.entries))
	return slices.IndexFunc(t.entries, func(e entry) bool { return !e.deleted && m.decide(Branch, m.equal(t.key, key, e.key)) })
}

// checkHash panics at an interface, anywhere in a key, that holds what cannot be hashed.
func (m *Machine) checkHash(t *rtype, key Value) {
	if b, ok := key.Ref.(*boxed); ok {
		if !types.Comparable(b.typ.goType) {
			m.fault("runtime error: hash of unhashable type " + typeName(b.typ.goType))
		}
		m.checkHash(b.typ, b.value)
	}
	for i := range t.count {
		if f := t.part(i); !f.blank && (f.typ.kind == kindInterface || f.typ.isAggregate()) {
			m.checkHash(f.typ, m.settle(key.part(f)))
		}
	}
}

func (c *compiler) lookUp(instr *ssa.Lookup) expr {
	if c.typeOf(instr.X).kind == kindString {
		return c.index(instr.X, instr.Index)
	}
	m, x, key, keyType := c.m, c.operand(instr.X), c.operand(instr.Index), c.m.key(c.typeOf(instr.X))
	return func(fr *frame) Value {
		var found Value
		t := fr.get(x).table()
		at := m.find(t, keyType, fr.get(key))
		if at >= 0 {
			found = m.settle(t.entries[at].value)
		}
		if instr.CommaOk {
			return tupleOf(found, boolValue(at >= 0))
		}
		return found
	}
}

// change prepares a map to be changed.
func (m *Machine) change(t *table) {
	if m.noteAccess(t, 0, 1, true); m.mustUndo(t.lifetime) {
		m.spend(len(t.entries) / 4)
		before := t.tableState
		t.entries, t.index = slices.Clone(t.entries), maps.Clone(t.index)
		m.undo = append(m.undo, func() { t.tableState = before })
	}
}

func (m *Machine) assign(in, key, v Value) {
	t := in.table()
	if t == nil {
		m.fault("assignment to entry in nil map")
	}
	m.change(t)
	m.insert(t, key, v)
}

func (m *Machine) insert(t *table, key, v Value) {
	if at := m.find(t, t.key, key); at >= 0 {
		t.entries[at] = entry{key: key, value: v}
		return
	}
	t.entries = append(t.entries, entry{key: key, value: v})
	t.size++
	if plain, ok := t.plain(key); ok {
		t.index[plain] = len(t.entries)
	} else {
		t.index = nil
	}
}

func (m *Machine) deleteEntry(t *table, at int) {
	if at < 0 || t.entries[at].deleted {
		return
	}
	m.change(t)
	plain, _ := t.plain(t.entries[at].key)
	delete(t.index, plain)
	t.entries[at].deleted = true
	t.size--
}

// Orders is the number of orders in which a map can be iterated. For up to three
// entries they are all that there are.
const Orders = 6

// ordered returns the place of the entry that comes at a step: the orders begin at
// the first three entries, and go forwards or backwards.
func ordered(order, step, count int) int {
	at := (step + order/2) % count
	if order%2 == 1 {
		return count - 1 - at
	}
	return at
}

func (m *Machine) nextEntry(c *cursor) Value {
	t := c.over.table()
	if t == nil {
		return Value{}
	}
	if m.noteAccess(t, 0, 1, false); t.size > 1 {
		m.doubt(reason.MapOrder)
		m.trace.Unordered = true
	}
	if c.next == 0 {
		c.end = len(t.entries)
	}
	for c.next < c.end {
		e := t.entries[ordered(m.Order, c.next, c.end)]
		if c.next++; !e.deleted {
			return tupleOf(boolValue(true), e.key, m.settle(e.value))
		}
	}
	return Value{}
}

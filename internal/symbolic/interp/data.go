package interp

import "github.com/fencepost-go/fencepost/internal/source/load"

// layData sets the cells of a value that no initialiser computes. It reports false if that
// would take too much memory.
func (m *Machine) layData(cells []Value, t *rtype, data load.Data, made lifetime) bool {
	if data.Parts == nil {
		if data.Constant != nil {
			put(cells, t, m.constantValue(t, data.Constant))
		}
		return true
	}
	if t.isAggregate() {
		for i, part := range data.Parts {
			if f := t.part(i); !m.layData(cells[f.offset:], f.typ, part, made) {
				return false
			}
		}
		return true
	}
	elem, values := m.elem(t), data.Parts
	if t.kind == kindPointer {
		values = []load.Data{data}
	}
	if len(values)*elem.size > maxCells {
		return false
	}
	o := &object{cells: make([]Value, len(values)*elem.size), lifetime: made}
	if cells[0] = (Value{Ref: o}); t.kind == kindSlice {
		cells[0] = sliceValue(window{array: o, capacity: intValue(len(values))}, intValue(len(values)))
	}
	for i, v := range values {
		if !m.layData(o.cells[i*elem.size:], elem, v, made) {
			return false
		}
	}
	return true
}

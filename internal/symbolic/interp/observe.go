package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// maxSeen bounds the calls of one function that a trace keeps.
const maxSeen = 8

// IsObservable reports whether an argument of a shape reads back as an input of that shape.
func IsObservable(shape *value.Shape) bool {
	isPlain := !shape.Has(value.Error)
	shape.Walk(func(part *value.Shape) {
		isPlain = isPlain && (!part.Described() || part.Form == value.AsTime || part.Form == value.AsBigInt) && (part.Kind != value.Opaque || part.Form == value.AsIdle)
	})
	return isPlain
}

// isInput rules out what only an outcome may hold.
func isInput(shape *value.Shape, v value.Value) bool {
	for i, elem := range v.Elems {
		if shape.Form == value.AsBigInt && elem.Text != "" || !isInput(shape.At(i), elem) {
			return false
		}
	}
	return !shape.NonNil || !shape.IsNil(v)
}

// observe notes the arguments of a call, if its function is one of those that are Observed.
func (m *Machine) observe(fn *function, args []Value) {
	shapes := m.Observed[fn.ssa]
	if shapes == nil || len(m.trace.Seen[fn.ssa]) == maxSeen {
		return
	}
	r, seen := reader{Machine: m, room: value.MaxSize}, make([]value.Value, len(args))
	for i, arg := range args {
		if IsObservable(&shapes[i]) {
			seen[i] = r.plain(m.typeOf(fn.ssa.Params[i].Type()), &shapes[i], arg)
			r.cut = r.cut || r.room < 0 || !isInput(&shapes[i], seen[i])
		}
	}
	if r.cut {
		return
	}
	if m.trace.Seen == nil {
		m.trace.Seen = map[*ssa.Function][][]value.Value{}
	}
	m.trace.Seen[fn.ssa] = append(m.trace.Seen[fn.ssa], seen)
}

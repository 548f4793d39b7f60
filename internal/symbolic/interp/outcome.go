package interp

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// reader turns what a call left behind into plain values.
type reader struct {
	*Machine
	// room is how many more elements and bytes may be read.
	room int
	// cut says that something was left unread.
	cut bool
}

func (m *Machine) outcome(args []Value, result Value, p *targetPanic) value.Outcome {
	if p != nil {
		end := value.Panicked
		if p.fault {
			end = value.Faulted
		}
		return value.Outcome{End: end, Message: m.sprint([]Value{p.value}, printPlain).string()}
	}
	r, o := reader{Machine: m, room: value.MaxSize}, value.Outcome{Args: make([]value.Value, len(args))}
	for i, arg := range args {
		if m.Signature.Params[i].Mutable() {
			o.Args[i] = r.argument(i, arg)
		}
	}
	results := m.results(result)
	for i, v := range results {
		if o.Results = append(o.Results, value.Value{}); m.Signature.Results[i].Form != value.AsText {
			o.Results[i] = r.plain(m.resultType(i), &m.Signature.Results[i], v)
		}
	}
	for i, v := range results {
		if m.Signature.Results[i].Form == value.AsText && !m.Signature.Fails(o.Results) {
			o.Results[i].Text = r.textOf(m.resultType(i), v)
			r.room -= len(o.Results[i].Text)
			if shape := &m.Signature.Results[i]; shape.Detail != "" {
				o.Results[i].Bits = m.settle(v.part(m.resultType(i).part(shape.Len))).Bits
			}
		}
	}
	if r.room < 0 || r.cut {
		return value.Outcome{End: value.TooLarge}
	}
	return o
}

func (m *Machine) resultType(i int) *rtype {
	if m.Signature.Results[i].Form == value.AsText {
		return m.typeOf(m.Func.Signature.Results().At(i).Type())
	}
	return m.typeOf(input.ResultType(m.Func.Signature, m.Signature, i))
}

func (m *Machine) results(result Value) []Value {
	results := make([]Value, m.Func.Signature.Results().Len())
	for i := range results {
		if results[i] = result; len(results) > 1 {
			results[i] = result.result(i)
		}
	}
	return results
}

func (r *reader) plain(t *rtype, shape *value.Shape, v Value) value.Value {
	if r.room--; r.room < 0 {
		return value.Value{}
	}
	switch p, _ := v.Ref.(*pending); {
	case shape.Blind():
		return value.Value{Nil: isZero(t, v)}
	case p != nil && p.build != nil && p.from != nil && !shape.Constructs():
		return *p.from
	case shape.Described():
		return r.describe(t, shape, r.settle(v))
	case p != nil:
		v = r.settle(v)
	}
	switch shape.Kind {
	case value.Bool, value.Int, value.Uint, value.Float:
		return value.Value{Bits: v.Bits}
	case value.String:
		r.room -= v.int()
		return value.Value{Text: v.string()}
	case value.Complex, value.Array, value.Struct:
		var elems []value.Value
		for i := range t.count {
			elems = append(elems, r.plain(t.part(i).typ, shape.At(i), v.part(t.part(i))))
		}
		return value.Value{Elems: elems}
	}
	if isZero(t, v) {
		return value.Value{Nil: true}
	}
	return r.nonNil(t, shape, v)
}

func (r *reader) nonNil(t *rtype, shape *value.Shape, v Value) value.Value {
	var elems []value.Value
	switch shape.Kind {
	case value.Bytes:
		r.room -= v.int()
		return value.Value{Text: r.stringOf(v).string()}
	case value.Slice:
		elem, w := r.elem(t), v.window()
		for i := 0; i < v.int() && r.room >= 0; i++ {
			elems = append(elems, r.plain(elem, shape.At(i), r.read(elem, w.array, w.offset+i*elem.size)))
		}
	case value.Pointer:
		elems = append(elems, r.plain(r.elem(t), shape.At(0), r.read(r.elem(t), r.target(v), v.int())))
	case value.Map:
		entries := v.table()
		for _, e := range entries.entries {
			if !e.deleted {
				elems = append(elems, r.plain(entries.key, shape.At(0), e.key), r.plain(entries.elem, shape.At(1), e.value))
			}
		}
		return value.SortedMap(elems)
	case value.Error:
		b := v.Ref.(*boxed)
		return value.Value{Text: r.call(r.method(b.typ, nil, "Error"), []Value{b.value}, nil).string()}
	case value.Cut:
		r.cut = true
	}
	return value.Value{Elems: elems}
}

func isZero(t *rtype, v Value) bool {
	if v.Sym == unbuilt {
		return true
	}
	switch t.kind {
	case kindScalar, kindString:
		return v.Bits == 0
	case kindSlice:
		return v.window().null
	case kindMap:
		return v.table() == nil
	case kindComplex, kindStruct, kindArray:
		for i := 0; i < t.count && v.Ref != nil; i++ {
			if !isZero(t.part(i).typ, v.part(t.part(i))) {
				return false
			}
		}
		return true
	}
	return v.Ref == nil
}

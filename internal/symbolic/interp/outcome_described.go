package interp

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// describe returns the description of a value, or an Unknown one.
func (r *reader) describe(t *rtype, shape *value.Shape, v Value) value.Value {
	switch {
	case shape.Form == value.AsTime:
		instant, ok := value.OfTime(int64(r.ask(t, v, "Unix").Bits), r.ask(t, v, "Nanosecond").int())
		r.cut = r.cut || !ok
		return instant
	case shape.Form == value.AsConstructed:
		return r.shown(t, shape, v)
	case v.Ref == nil:
		return value.Value{Nil: true}
	case shape.Form == value.AsInterface:
		return r.chosen(shape, v.Ref.(*boxed))
	case shape.Form == value.AsBuffer:
		return r.content(t, v)
	case shape.Form == value.AsBigInt:
		if r.ask(t, v, "IsInt64").Bits != 0 {
			return value.To(value.Value{Bits: r.ask(t, v, "Int64").Bits})
		}
		digits := r.ask(t, v, "String")
		r.room -= digits.int()
		return value.To(value.Value{Text: digits.string()})
	}
	return value.Value{}
}

func (r *reader) ask(t *rtype, v Value, method string) Value {
	return r.call(r.method(t, nil, method), []Value{v}, nil)
}

func (r *reader) chosen(shape *value.Shape, b *boxed) value.Value {
	alternatives := shape.At(0).Parts
	for i := 1; i < len(alternatives); i++ {
		symbol, t, v := *alternatives[i].Symbol, b.typ, b.value
		if t != r.typeOf(input.TypeOf(symbol, r.home.Types)) || symbol.IsPointer() && v.Ref == nil {
			continue
		}
		if symbol.IsPointer() {
			t, v = r.elem(t), r.read(r.elem(t), r.target(v), v.int())
		}
		outer := r.cut
		r.cut = false
		content, whole := r.plain(t, &alternatives[i], v), !r.cut
		if r.cut = outer; whole {
			return value.Choose(shape, i, content)
		}
	}
	return value.Value{}
}

func (r *reader) content(t *rtype, v Value) value.Value {
	if b, ok := v.Ref.(*boxed); ok {
		if t, v = b.typ, b.value; input.LibraryName(t.goType) != "*bytes.Buffer" || v.Ref == nil {
			return value.Value{}
		}
	}
	text := r.ask(t, v, "String")
	r.room -= text.int()
	return value.To(value.Value{Text: text.string()})
}

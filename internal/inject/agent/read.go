package agent

import (
	"reflect"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// reader turns the parts of one outcome into values.
type reader struct {
	// room is how many more elements and bytes may be read. Once it is negative,
	// the outcome is too large and what is read no longer matters.
	room int
	// cut says that something was left unread.
	cut    bool
	pkg    *Package
	errors *classifier
}

func (r *reader) take(size int) bool {
	r.room = max(r.room, -1) - min(size, value.MaxSize+1)
	return r.room >= 0
}

func (r *reader) text(s string) string {
	r.take(len(s))
	return s
}

func (r *reader) read(v reflect.Value, shape *value.Shape) value.Value {
	switch {
	case shape.Blind():
		return value.Value{Nil: v.IsZero()}
	case shape.Described() && !v.IsZero():
		return r.describe(v, shape)
	}
	switch shape.Kind {
	case value.Bool:
		if v.Bool() {
			return value.Value{Bits: 1}
		}
		return value.Value{}
	case value.Int:
		return value.Value{Bits: uint64(v.Int())}
	case value.Uint:
		return value.Value{Bits: v.Uint()}
	case value.Float:
		return value.OfFloat(v.Float())
	case value.Complex:
		c := v.Complex()
		return value.Value{Elems: []value.Value{value.OfFloat(real(c)), value.OfFloat(imag(c))}}
	case value.String:
		return value.Value{Text: r.text(v.String())}
	case value.Array:
		return r.elems(shape, v.Len(), v.Index)
	case value.Struct:
		if !v.CanAddr() {
			variable := reflect.New(v.Type()).Elem()
			variable.Set(v)
			v = variable
		}
		return r.elems(shape, v.NumField(), func(i int) reflect.Value { return settable(v.Field(i)) })
	}
	if v.IsZero() {
		return value.Value{Nil: true}
	}
	return r.nonNil(v, shape)
}

func (r *reader) nonNil(v reflect.Value, shape *value.Shape) value.Value {
	switch shape.Kind {
	case value.Bytes:
		if r.take(v.Len()) {
			return value.Value{Text: string(v.Bytes())}
		}
	case value.Slice:
		return r.elems(shape, v.Len(), v.Index)
	case value.Pointer:
		return r.elems(shape, 1, func(int) reflect.Value { return v.Elem() })
	case value.Map:
		var pairs []value.Value
		for entry := v.MapRange(); entry.Next() && r.take(2); {
			pairs = append(pairs, r.read(entry.Key(), &shape.Parts[0]), r.read(entry.Value(), &shape.Parts[1]))
		}
		return value.SortedMap(pairs)
	case value.Error:
		err := v.Interface().(error)
		return value.Value{Text: r.text(err.Error()), Class: r.errors.classify(err)}
	case value.Cut:
		r.cut = true
	}
	return value.Value{}
}

func (r *reader) elems(shape *value.Shape, count int, at func(int) reflect.Value) value.Value {
	if count == 0 || !r.take(count) {
		return value.Value{}
	}
	elems := make([]value.Value, count)
	for i := range elems {
		elems[i] = r.read(at(i), shape.At(i))
	}
	return value.Value{Elems: elems}
}

package agent

import (
	"reflect"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// fill sets a variable to a fresh copy of a value.
func (pkg *Package) fill(v reflect.Value, shape *value.Shape, from *value.Value) {
	if from.Nil {
		v.SetZero()
		return
	}
	if shape.Described() {
		v.Set(pkg.fromDescription(v.Type(), shape, from))
		return
	}
	switch shape.Kind {
	case value.Bool:
		v.SetBool(from.Bits != 0)
	case value.Int:
		v.SetInt(int64(from.Bits))
	case value.Uint:
		v.SetUint(from.Bits)
	case value.Float:
		v.SetFloat(from.Float64())
	case value.Complex:
		v.SetComplex(complex(from.Elems[0].Float64(), from.Elems[1].Float64()))
	case value.String:
		v.SetString(from.Text)
	case value.Bytes:
		content := make([]byte, len(from.Text))
		copy(content, from.Text)
		v.SetBytes(content)
	case value.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(from.Elems), len(from.Elems)))
		fallthrough
	case value.Array:
		for i := range from.Elems {
			pkg.fill(v.Index(i), &shape.Parts[0], &from.Elems[i])
		}
	case value.Struct:
		for i := range from.Elems {
			pkg.fill(settable(v.Field(i)), &shape.Parts[i], &from.Elems[i])
		}
	case value.Pointer:
		v.Set(pkg.made(v.Type().Elem(), &shape.Parts[0], &from.Elems[0]).Addr())
	case value.Map:
		t := v.Type()
		v.Set(reflect.MakeMap(t))
		for i := 0; i < len(from.Elems); i += 2 {
			v.SetMapIndex(pkg.made(t.Key(), &shape.Parts[0], &from.Elems[i]), pkg.made(t.Elem(), &shape.Parts[1], &from.Elems[i+1]))
		}
	default:
		v.SetZero()
	}
}

func (pkg *Package) made(t reflect.Type, shape *value.Shape, from *value.Value) reflect.Value {
	v := reflect.New(t).Elem()
	pkg.fill(v, shape, from)
	return v
}

// settable lifts the ban on using an unexported field.
func settable(field reflect.Value) reflect.Value {
	if field.CanSet() {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

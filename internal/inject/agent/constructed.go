package agent

import (
	"fmt"
	"reflect"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// construct makes a value as a row does. It panics where the constructor fails.
func (pkg *Package) construct(t reflect.Type, shape *value.Shape, from *value.Value) reflect.Value {
	if !shape.IsCall() {
		return pkg.made(t, shape, from)
	}
	made := reflect.ValueOf(pkg.Constructors[shape.Symbol.Name()])
	if made.Kind() == reflect.Func {
		results := made.Call(pkg.tuple(made.Type().In, shape, from))
		if made = results[0]; len(results) > 1 && !results[1].IsNil() {
			panic(results[1].Interface())
		}
	}
	if made.Type() != t {
		return made.Elem()
	}
	return made
}

// textOf returns what a value's String method gives.
func textOf(v reflect.Value) string {
	if v.Kind() != reflect.Pointer {
		variable := reflect.New(v.Type())
		variable.Elem().Set(v)
		v = variable
	} else if v.IsNil() {
		return fmt.Sprint(v.Interface())
	}
	return v.Interface().(fmt.Stringer).String()
}

// shown describes a value that is not zero.
func (r *reader) shown(v reflect.Value, shape *value.Shape) value.Value {
	at := shape.Shown()
	alternative := &shape.Parts[0].Parts[at]
	if !alternative.IsCall() {
		return value.Choose(shape, at, r.read(v, alternative))
	}
	text := r.text(textOf(v))
	hasText := func(other func() reflect.Value) (has bool) {
		protect(func() { has = textOf(other()) == text })
		return has
	}
	if !shape.Nillable && hasText(func() reflect.Value { return reflect.Zero(v.Type()) }) {
		return value.Value{Nil: true}
	}
	// A row can expect only a text that the parser gives back.
	parsed := value.Parsed(shape, text)
	r.cut = r.cut || !hasText(func() reflect.Value { return r.pkg.made(v.Type(), shape, &parsed) })
	return parsed
}

// argument reads one after the call.
func (r *reader) argument(v reflect.Value, shape *value.Shape, given *value.Value, tolerance float64) value.Value {
	after := r.read(v, shape)
	if shape.Constructs() && value.Equal(shape, r.read(r.pkg.made(v.Type(), shape, given), shape), after, tolerance) {
		return *given
	}
	return after
}

package interp

import (
	"errors"
	"io"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// scanning returns a function of fmt that reads numbers and words from the first of
// some strings. What it reads has no terms.
func scanning(texts int, scan func(texts []Value, into []any) (int, error)) native {
	return func(m *Machine, args []Value) Value {
		targets := slices.Clone(m.variadic(args[texts]))
		into := make([]any, len(targets))
		for i, target := range targets {
			b, ok := target.Ref.(*boxed)
			if !ok || b.typ.kind != kindPointer || m.method(b.typ, nil, "Scan") != nil || plainValue(m.elem(b.typ), Value{}) == nil {
				m.halt(reason.UnknownPackage.Of("fmt"))
			}
			into[i] = reflect.New(reflect.TypeOf(plainValue(m.elem(b.typ), Value{}))).Interface()
		}
		if slices.ContainsFunc(args[:texts], func(s Value) bool { return !s.isPlainString() }) {
			m.lose(reason.Scans)
		}
		m.spend(args[0].int() + 100)
		count, err := scan(args, into)
		for i, target := range targets[:count] {
			b := target.Ref.(*boxed)
			m.store(m.elem(b.typ), b.value, fromPlain(reflect.ValueOf(into[i]).Elem()))
		}
		return tupleOf(intValue(count), m.errorLike(err))
	}
}

// errorLike returns the program's own form of an error from package fmt.
func (m *Machine) errorLike(err error) Value {
	if err == nil {
		return Value{}
	}
	for name, sentinel := range map[string]error{"EOF": io.EOF, "ErrUnexpectedEOF": io.ErrUnexpectedEOF} {
		if pkg := m.prog.SSA.ImportedPackage("io"); errors.Is(err, sentinel) && pkg != nil && m.prog.HasSource(pkg.Pkg) {
			m.start(pkg)
			return m.global(pkg.Var(name)).cells[0]
		}
	}
	// The error may be of a type that the program can test for.
	var number *strconv.NumError
	if errors.As(err, &number) {
		m.halt(reason.UnknownPackage.Of("fmt"))
	}
	return m.call(m.standIn("NewError"), []Value{stringValue(err.Error()), {}}, nil)
}

// plainValue returns a string, boolean or real number as a Go value, and else nil.
func plainValue(t *rtype, v Value) any {
	size := bits.Len8(t.sort.Bits / 16)
	switch {
	case t.kind == kindString:
		return v.string()
	case t.kind != kindScalar:
		return nil
	case t.sort == term.Bool:
		return v.Bits != 0
	case t.sort == term.Float32:
		return float32(v.float())
	case t.sort == term.Float64:
		return v.float()
	case t.sort.Kind == term.KindInt:
		return [...]any{int8(v.Bits), int16(v.Bits), int32(v.Bits), int64(v.Bits)}[size]
	}
	return [...]any{uint8(v.Bits), uint16(v.Bits), uint32(v.Bits), v.Bits}[size]
}

func fromPlain(v reflect.Value) Value {
	switch {
	case v.CanInt():
		return Value{Bits: uint64(v.Int())}
	case v.CanUint():
		return Value{Bits: v.Uint()}
	case v.CanFloat():
		return Value{Bits: math.Float64bits(v.Float())}
	case v.Kind() == reflect.Bool:
		return boolValue(v.Bool())
	}
	return stringValue(v.String())
}

package testfile

import (
	"encoding/json"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxLeaves bounds the values that the fuzzer passes to one target.
const maxLeaves = 32

// feed makes an argument, or a part of one, from the plain values that the fuzzer passes.
type feed struct {
	name  string
	typ   types.Type
	shape *value.Shape
	// plain is the fuzzer's type for a leaf. Any other feed has parts.
	plain types.Type
	parts []*feed
	// inJSON marks a slice, which the fuzzer passes as text.
	inJSON bool
}

// newFeed returns nil for a type that cannot be fed. It takes what the fuzzer does, and
// named types, times, structs, arrays, pointers and slices that are made of that.
func newFeed(home *types.Package, name string, typ types.Type, shape *value.Shape) *feed {
	f := &feed{name: name, typ: typ, shape: shape}
	add := func(name string, typ types.Type, shape *value.Shape) bool {
		f.parts = append(f.parts, newFeed(home, name, typ, shape))
		return f.parts[len(f.parts)-1] != nil
	}
	if shape.Form == value.AsTime {
		f.parts = []*feed{
			{name: name + "Seconds", typ: types.Typ[types.Int64], plain: types.Typ[types.Int64], shape: &value.Shape{Kind: value.Int, Bits: 64}},
			{name: name + "Nanoseconds", typ: types.Typ[types.Int64], plain: types.Typ[types.Int64], shape: &value.Shape{Kind: value.Int, Bits: 64}},
		}
		return f
	}
	fits := !shape.Described() && shape.Kind != value.Opaque && shape.Kind != value.Cut
	switch under := typ.Underlying().(type) {
	case *types.Basic:
		f.plain, fits = under, fits && shape.Kind != value.Complex && under.Kind() != types.Uintptr
	case *types.Slice:
		if f.plain, f.inJSON = under, shape.Kind != value.Bytes; f.inJSON {
			f.plain, fits = types.Typ[types.String], fits && isList(typ, shape)
		}
	case *types.Pointer:
		_, isStruct := under.Elem().Underlying().(*types.Struct)
		fits = fits && isStruct && add(name, under.Elem(), shape.At(0)) && !shape.At(0).Described()
	case *types.Array:
		for i := 0; fits && i < shape.Len; i++ {
			fits = i < maxLeaves && add(name+strconv.Itoa(i), under.Elem(), shape.At(i))
		}
	case *types.Struct:
		for i := 0; fits && i < under.NumFields(); i++ {
			field := under.Field(i)
			fits = (field.Exported() || field.Pkg() == home) && field.Name() != "_" && add(name+literal.Capital(field.Name()), field.Type(), shape.At(i))
		}
	default:
		fits = false
	}
	if !fits {
		return nil
	}
	return f
}

// isList reports whether a type is slices, however nested, of what JSON holds as it is. A
// method might read it otherwise.
func isList(typ types.Type, shape *value.Shape) bool {
	if types.NewMethodSet(types.NewPointer(typ)).Lookup(nil, "UnmarshalJSON") != nil ||
		types.NewMethodSet(types.NewPointer(typ)).Lookup(nil, "UnmarshalText") != nil || shape.Described() {
		return false
	}
	if shape.Kind == value.Slice {
		return isList(typ.Underlying().(*types.Slice).Elem(), shape.At(0))
	}
	return slices.Contains([]value.Kind{value.Bool, value.Int, value.Uint, value.Float, value.String}, shape.Kind)
}

// forJSON returns a value of a list's shape as package json takes it.
func forJSON(shape *value.Shape, v value.Value) any {
	switch shape.Kind {
	case value.Bool:
		return v.Bits != 0
	case value.Int:
		return int64(v.Bits)
	case value.Uint:
		return v.Bits
	case value.Float:
		return v.Float64()
	case value.String:
		return v.Text
	}
	elems := []any{}
	for _, elem := range v.Elems {
		elems = append(elems, forJSON(shape.At(0), elem))
	}
	return elems
}

// isPlain reports whether the fuzzer's value needs no conversion.
func (f *feed) isPlain() bool { return f.plain != nil && types.Identical(f.typ, f.plain) }

func (f *feed) leaves() (leaves []*feed) {
	if f.plain != nil {
		return []*feed{f}
	}
	for _, part := range f.parts {
		leaves = append(leaves, part.leaves()...)
	}
	return leaves
}

// appendSeed adds a value's leaves, each with exactly the fuzzer's type. It adds "" for
// what the target cannot make: a nil pointer, or a list with a NaN or an infinity.
func (f *feed) appendSeed(seed []string, scope *literal.Scope, v value.Value) []string {
	switch {
	case f.shape.Form == value.AsTime:
		at := v.Time()
		v = value.Value{Elems: []value.Value{{Bits: uint64(at.Unix())}, {Bits: uint64(at.Nanosecond())}}}
	case f.inJSON:
		text, err := json.Marshal(forJSON(f.shape, v))
		if err != nil {
			return append(seed, "")
		}
		return append(seed, literal.Quote(string(text)))
	case f.shape.Kind == value.Bytes:
		return append(seed, scope.Type(f.plain)+"("+literal.Quote(v.Text)+")")
	case f.plain != nil:
		text := scope.Value(f.plain, f.shape, v)
		if _, err := strconv.Atoi(text); f.shape.Kind != value.Bool && f.shape.Kind != value.String && (err != nil || f.plain != types.Typ[types.Int]) {
			text = scope.Type(f.plain) + "(" + text + ")"
		}
		return append(seed, text)
	case v.Nil:
		return append(seed, "")
	}
	for i, part := range f.parts {
		seed = part.appendSeed(seed, scope, v.Elems[i])
	}
	return seed
}

// build writes the value, given the variable that holds each leaf.
func (f *feed) build(scope *literal.Scope, names map[*feed]string) string {
	var parts []string
	for i, part := range f.parts {
		parts = append(parts, part.build(scope, names))
		if fields, ok := f.typ.Underlying().(*types.Struct); ok && f.shape.Form != value.AsTime {
			parts[i] = fields.Field(i).Name() + ": " + parts[i]
		}
	}
	switch list := strings.Join(parts, ", "); {
	case f.isPlain(), f.inJSON:
		return names[f]
	case f.plain != nil:
		return scope.Type(f.typ) + "(" + names[f] + ")"
	case f.shape.Form == value.AsTime:
		return scope.Std("time", "Unix") + "(" + list + ").UTC()"
	case f.shape.Kind == value.Pointer:
		return "&" + list
	default:
		return scope.Type(f.typ) + "{" + list + "}"
	}
}

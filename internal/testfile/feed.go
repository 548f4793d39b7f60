package testfile

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/value"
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
}

// newFeed returns nil for a type that cannot be fed. It takes what the fuzzer does, and
// named types, times, structs, arrays and pointers that are made of that.
func newFeed(home *types.Package, name string, typ types.Type, shape *value.Shape) *feed {
	f := &feed{name: name, typ: typ, shape: shape}
	add := func(name string, typ types.Type, shape *value.Shape) bool {
		f.parts = append(f.parts, newFeed(home, name, typ, shape))
		return f.parts[len(f.parts)-1] != nil
	}
	if shape.Form == value.AsTime && shape.Kind == value.Struct {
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
		f.plain, fits = under, fits && shape.Kind == value.Bytes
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

// defaultTypes are those that a literal has by itself.
var defaultTypes = map[types.BasicKind]bool{types.Bool: true, types.String: true}

// appendSeed adds a value's leaves, each with exactly the fuzzer's type. It adds "" for a
// nil pointer, which the target cannot make.
func (f *feed) appendSeed(seed []string, scope *literal.Scope, v value.Value) []string {
	switch {
	case f.shape.Form == value.AsTime && f.plain == nil:
		at := v.Time()
		v = value.Value{Elems: []value.Value{{Bits: uint64(at.Unix())}, {Bits: uint64(at.Nanosecond())}}}
	case f.shape.Kind == value.Bytes:
		return append(seed, scope.Type(f.plain)+"("+literal.Quote(v.Text)+")")
	case f.plain != nil:
		text := scope.Value(f.plain, f.shape, v)
		if _, err := strconv.Atoi(text); !defaultTypes[f.plain.(*types.Basic).Kind()] && (err != nil || f.plain != types.Typ[types.Int]) {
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
	case f.isPlain():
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

// Package input maps Go types to the inputs that fencepost can make for them.
//
// A function's types become a [value.Signature], from the point of view of a
// test inside its package: what that test could not write or look into is
// opaque, and a time, interface, decimal or the like is described by plain data
// with a [value.Form]. A [Space] then gives every number, byte and length in the
// arguments a variable, and turns the solver's models back into arguments.
package input

import (
	"go/types"
	"maps"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// maxUnrolling is how often a recursive type may occur within itself.
	maxUnrolling = 4
	// maxShapeSize is the size past which a shape unrolls nothing more.
	maxShapeSize = 1000
	// maxArrayLen is the length past which an array is opaque.
	maxArrayLen = 4096
)

// shaper builds one shape, as seen from a test in pkg.
type shaper struct {
	pkg   *types.Package
	sizes types.Sizes
	usage Usage
	// choices is the signature's Choices.
	choices map[string][]value.Symbol
	open    []*types.Named
	// nesting counts the interfaces that are open.
	size, nesting int
	// showing says that the shape is one of an outcome.
	showing bool
}

func newShaper(pkg *types.Package, sizes types.Sizes, choices map[string][]value.Symbol) *shaper {
	s := &shaper{pkg: pkg, sizes: sizes, choices: map[string][]value.Symbol{}}
	maps.Copy(s.choices, choices)
	return s
}

// ShapeOf returns the shape of a type, as a test inside pkg sees it. Choices
// are those of the signature that the type is part of.
func ShapeOf(t types.Type, pkg *types.Package, sizes types.Sizes, choices map[string][]value.Symbol) value.Shape {
	return newShaper(pkg, sizes, choices).shape(t)
}

func (s *shaper) shape(t types.Type) value.Shape {
	s.size++
	if !Nameable(t, s.pkg) {
		return opaque(t)
	}
	if shape, ok := s.library(t); ok {
		return shape
	}
	if shape, ok := s.constructed(t); ok {
		return shape
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if s.unrolledEnough(named) {
			return value.Shape{Kind: value.Cut}
		}
		s.open = append(s.open, named)
		defer func() { s.open = s.open[:len(s.open)-1] }()
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return s.basic(u)
	case *types.Struct:
		return s.structure(u)
	case *types.Interface:
		return s.choice(t, u)
	case *types.Signature:
		return s.function(t, u)
	case *types.Pointer:
		return s.container(t, value.Pointer, 0, u.Elem())
	case *types.Slice:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			return value.Shape{Kind: value.Bytes}
		}
		return s.container(t, value.Slice, 0, u.Elem())
	case *types.Array:
		if u.Len() <= maxArrayLen {
			return s.container(t, value.Array, int(u.Len()), u.Elem())
		}
	case *types.Map:
		m := s.container(t, value.Map, 0, u.Key(), u.Elem())
		if m.Kind != value.Map || !m.Parts[0].Has(value.Float, value.Pointer, value.Opaque, value.Cut) {
			return m
		}
	}
	return opaque(t)
}

func (s *shaper) unrolledEnough(named *types.Named) bool {
	depth := 0
	for _, outer := range s.open {
		if outer.Origin() == named.Origin() {
			depth++
		}
	}
	return depth >= maxUnrolling || s.size > maxShapeSize && depth > 0 || s.size > 10*maxShapeSize
}

func (s *shaper) basic(t *types.Basic) value.Shape {
	info := t.Info()
	bits := uint8(min(8*s.sizes.Sizeof(t), 128))
	switch {
	case info&types.IsBoolean != 0:
		return value.Shape{Kind: value.Bool}
	case info&types.IsString != 0:
		return value.Shape{Kind: value.String}
	case info&types.IsUnsigned != 0:
		return value.Shape{Kind: value.Uint, Bits: bits, Char: t.Name() == "byte"}
	case info&types.IsInteger != 0:
		return value.Shape{Kind: value.Int, Bits: bits, Char: t.Name() == "rune"}
	case info&types.IsFloat != 0:
		return value.Shape{Kind: value.Float, Bits: bits}
	case info&types.IsComplex != 0:
		return value.Shape{Kind: value.Complex, Len: 2, Parts: []value.Shape{{Kind: value.Float, Bits: bits / 2}}}
	}
	return opaque(t)
}

func (s *shaper) structure(t *types.Struct) value.Shape {
	shape := value.Shape{Kind: value.Struct, Len: t.NumFields()}
	for field := range t.Fields() {
		switch {
		case !field.Exported() && IsMessage(t) && !s.showing:
			shape.Parts = append(shape.Parts, value.Shape{Kind: value.Opaque})
		case !field.Exported() && field.Pkg() != s.pkg:
			return opaque(t)
		case field.Name() == "_":
			shape.Parts = append(shape.Parts, value.Shape{Kind: value.Opaque})
		default:
			part := s.shape(field.Type())
			part.Mask = part.Kind == value.Uint && !part.Char && s.usage.Masks[field.Origin()]
			shape.Parts = append(shape.Parts, part)
		}
	}
	return shape
}

// container is as opaque, or as cut, as what it holds.
func (s *shaper) container(t types.Type, kind value.Kind, length int, parts ...types.Type) value.Shape {
	shape := value.Shape{Kind: kind, Len: length}
	for i, part := range parts {
		shapeOf := s.shape
		if kind == value.Map && i == 0 {
			shapeOf = s.literally
		}
		inner := shapeOf(part)
		switch inner.Kind {
		case value.Opaque:
			return opaque(t)
		case value.Cut:
			return inner
		}
		shape.Parts = append(shape.Parts, inner)
	}
	return shape
}

func opaque(t types.Type) value.Shape {
	return value.Shape{Kind: value.Opaque, Nillable: types.AssignableTo(types.Typ[types.UntypedNil], t)}
}

// Nameable reports whether a test inside pkg can write the type's own name.
func Nameable(t types.Type, pkg *types.Package) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return true
	}
	for arg := range named.TypeArgs().Types() {
		if !Nameable(arg, pkg) {
			return false
		}
	}
	obj := named.Obj()
	switch {
	case obj.Pkg() == nil:
		return true
	case obj.Parent() != obj.Pkg().Scope() && obj.Parent() != nil, strings.HasPrefix(obj.Name(), "_Ctype_"):
		return false
	default:
		return obj.Pkg() == pkg || obj.Exported() && Importable(obj.Pkg().Path(), pkg.Path())
	}
}

// Importable reports whether the rule of internal folders lets from import path.
func Importable(path, from string) bool {
	at := strings.LastIndex("/"+path+"/", "/internal/")
	if at < 0 {
		return !strings.HasPrefix(path, "vendor/")
	}
	return at > 0 && strings.HasPrefix(from+"/", path[:at])
}

package literal

import (
	"go/types"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Type writes a type.
func (s *Scope) Type(t types.Type) string {
	return types.TypeString(s.spellable(t), s.qualifier)
}

// spellable looks through the aliases that the file cannot name, and notes the
// types that it cannot name at all.
func (s *Scope) spellable(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Alias:
		if obj := t.Obj(); !s.visible(obj) || t.TypeArgs().Len() > 0 {
			return s.spellable(t.Rhs())
		}
	case *types.Named:
		if !input.Nameable(t, s.pkg) {
			s.fail("a test cannot name the type %s", t.String())
		} else if t.Obj().Pkg() == nil {
			s.Builtin(t.Obj().Name())
		}
	case *types.Basic:
		if s.Declares(t.Name()) && types.Typ[t.Kind()] != t {
			return s.spellable(types.Typ[t.Kind()]) // uint8 for byte, int32 for rune
		}
		s.Builtin(t.Name())
	case *types.Pointer:
		return types.NewPointer(s.spellable(t.Elem()))
	case *types.Slice:
		return types.NewSlice(s.spellable(t.Elem()))
	case *types.Array:
		return types.NewArray(s.spellable(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(s.spellable(t.Key()), s.spellable(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, s.unnamed(t.Params()), s.unnamed(t.Results()), t.Variadic())
	case *types.Struct:
		for field := range t.Fields() {
			s.spellable(field.Type())
		}
	}
	return t
}

// unnamed drops the names of parameters, which could hide what a body needs.
func (s *Scope) unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range tuple.Variables() {
		variables = append(variables, types.NewParam(v.Pos(), v.Pkg(), "", s.spellable(v.Type())))
	}
	return types.NewTuple(variables...)
}

func (s *Scope) visible(obj types.Object) bool {
	switch obj.Pkg() {
	case nil:
		return !s.Declares(obj.Name())
	case s.pkg:
		return true
	default:
		return obj.Exported() && input.Importable(obj.Pkg().Path(), s.pkg.Path())
	}
}

// convert writes a conversion.
func (s *Scope) convert(t types.Type, expr string) string {
	name := s.Type(t)
	if strings.HasPrefix(name, "*") {
		name = "(" + name + ")"
	}
	return name + "(" + expr + ")"
}

// convertFrom writes a conversion, unless expr has the type already.
func (s *Scope) convertFrom(from types.BasicKind, t types.Type, expr string) string {
	if s.informal || types.Identical(t, types.Typ[from]) {
		return expr
	}
	return s.convert(t, expr)
}

// Symbol writes the name of a sentinel or an error type.
func (s *Scope) Symbol(symbol value.Symbol) string {
	name := symbol.Ident
	if symbol.Package != "" {
		qualifier := path.Base(symbol.Package)
		for _, imported := range s.pkg.Imports() {
			if imported.Path() == symbol.Package {
				qualifier = imported.Name()
			}
		}
		name = s.Import(symbol.Package, qualifier) + "." + name
	}
	if symbol.Pointer {
		return "*" + name
	}
	return name
}

// PartType returns the type of Elems[i] in a value of a composite type.
func PartType(t types.Type, i int) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return u.Field(i).Type()
	case *types.Map:
		if i%2 == 0 {
			return u.Key()
		}
		return u.Elem()
	case interface{ Elem() types.Type }:
		return u.Elem()
	default:
		return types.Typ[types.Float64] // half of a complex number
	}
}

// Noun returns a capitalised word for a type, to make names from.
func Noun(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return Capital(t.Obj().Name())
	case *types.Basic:
		return Capital(t.Name())
	case *types.Pointer:
		return Noun(t.Elem()) + "Ptr"
	case *types.Slice:
		return Noun(t.Elem()) + "Slice"
	case *types.Array:
		return Noun(t.Elem()) + "Array"
	case *types.Map:
		return Noun(t.Elem()) + "Map"
	case *types.Interface:
		return "Any"
	case *types.Signature:
		return "Func"
	default:
		return "Struct"
	}
}

// Capital returns a word with its first letter in upper case.
func Capital(word string) string { return mapFirst(word, unicode.ToUpper) }

// Uncapital returns a word with its first letter in lower case.
func Uncapital(word string) string { return mapFirst(word, unicode.ToLower) }

func mapFirst(word string, to func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(to(first)) + word[size:]
}

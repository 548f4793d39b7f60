package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// emptyInterface is a spelling that every version of Go accepts.
const emptyInterface = "interface{}"

// symbolOf returns the symbol of an object, if a test can name it.
func (s *shaper) symbolOf(obj types.Object) (symbol value.Symbol, ok bool) {
	symbol.Ident = obj.Name()
	if obj.Pkg() != nil && obj.Pkg() != s.pkg {
		if symbol.Package = obj.Pkg().Path(); !obj.Exported() {
			return symbol, false
		}
	}
	return symbol, Lookup(symbol, s.pkg) == obj
}

// typeSymbol returns the symbol of a type, if one can express it.
func (s *shaper) typeSymbol(t types.Type) (symbol value.Symbol, ok bool) {
	inner, within := types.Unalias(t), ""
	switch outer := inner.(type) {
	case *types.Slice:
		inner, within = types.Unalias(outer.Elem()), "[]"
	case *types.Map:
		inner, within = types.Unalias(outer.Elem()), "map[string]"
		if s.pkg.Scope().Lookup("string") != nil {
			return symbol, false
		}
	}
	pointer, isPointer := inner.(*types.Pointer)
	if isPointer {
		inner = types.Unalias(pointer.Elem())
	}
	switch inner := inner.(type) {
	case *types.Named:
		symbol, ok = s.symbolOf(inner.Obj())
	case *types.Basic:
		if obj := types.Universe.Lookup(inner.Name()); obj != nil {
			symbol, ok = s.symbolOf(obj)
		}
	case *types.Interface:
		symbol.Ident, ok = emptyInterface, true
	}
	symbol.Within, symbol.Pointer = within, isPointer
	return symbol, ok && types.Identical(TypeOf(symbol, s.pkg), t)
}

// Lookup returns what a symbol's name means to a test in pkg, or nil.
func Lookup(symbol value.Symbol, pkg *types.Package) types.Object {
	if symbol.Package == "" {
		if obj := pkg.Scope().Lookup(symbol.Ident); obj != nil {
			return obj
		}
		return types.Universe.Lookup(symbol.Ident)
	}
	if at := slices.IndexFunc(pkg.Imports(), func(p *types.Package) bool { return p.Path() == symbol.Package }); at >= 0 {
		return pkg.Imports()[at].Scope().Lookup(symbol.Ident)
	}
	return nil
}

// TypeOf returns the type that an alternative's symbol stands for.
func TypeOf(symbol value.Symbol, pkg *types.Package) types.Type {
	var t types.Type = types.NewInterfaceType(nil, nil).Complete()
	if symbol.Ident != emptyInterface {
		t = Lookup(symbol, pkg).Type()
	}
	if symbol.Pointer {
		t = types.NewPointer(t)
	}
	switch {
	case strings.HasPrefix(symbol.Within, "map"):
		return types.NewMap(types.Typ[types.String], t)
	case symbol.Within != "":
		return types.NewSlice(t)
	}
	return t
}

// Content returns the type that an alternative's shape describes. That of a
// pointer is its target, since an interface is never given a nil one.
func Content(symbol value.Symbol, pkg *types.Package) types.Type {
	symbol.Pointer = symbol.Pointer && !symbol.IsPointer()
	return TypeOf(symbol, pkg)
}

// Passed returns the types that the interfaces in a function's arguments can hold.
func Passed(sig *value.Signature, pkg *types.Package) (passed []types.Type) {
	seen := map[value.Symbol]bool{}
	for i := range sig.Params {
		sig.Params[i].Walk(func(s *value.Shape) {
			if s.Symbol != nil && s.Form != value.AsSentinel && !s.IsCall() && !seen[*s.Symbol] {
				seen[*s.Symbol], passed = true, append(passed, TypeOf(*s.Symbol, pkg))
			}
		})
	}
	return passed
}

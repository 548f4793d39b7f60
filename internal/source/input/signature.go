package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

var errorType = types.Universe.Lookup("error").Type()

// Params returns a function's receiver, if any, and its parameters.
func Params(fn *types.Func) []*types.Var {
	params := slices.Collect(fn.Signature().Params().Variables())
	if recv := fn.Signature().Recv(); recv != nil {
		return append([]*types.Var{recv}, params...)
	}
	return params
}

// SignatureOf describes a function to a test inside its package. Tolerance is
// left to the caller, since it depends on the function's body.
func SignatureOf(fn *types.Func, sizes types.Sizes, usage Usage) value.Signature {
	sig := value.Signature{Choices: map[string][]value.Symbol{}}
	// A row can expect a number in an empty interface only if its type is among the choices.
	basics := slices.DeleteFunc(slices.Clone(usage.Boxed), func(t types.Type) bool {
		_, isBasic := t.(*types.Basic)
		return !isBasic
	})
	if len(basics) > 0 && leavesAny(fn, sizes) {
		usage.Asserted = slices.Concat(usage.Asserted, basics)
	}
	fresh := func() *shaper { return &shaper{pkg: fn.Pkg(), sizes: sizes, usage: usage, choices: sig.Choices} }
	for _, param := range Params(fn) {
		shape := fresh().shape(param.Type())
		isTool := shape.Described() && (shape.Blind() || shape.Form == value.AsBuffer)
		shape.NonNil = isTool || param == fn.Signature().Recv() && shape.Kind == value.Pointer
		requireConstructed(&shape)
		sig.Params = append(sig.Params, shape)
	}
	for result := range fn.Signature().Results().Variables() {
		shape := value.Shape{Kind: value.Error}
		if !types.Identical(result.Type(), errorType) {
			shape = fresh().result(result.Type())
		}
		sig.Results = append(sig.Results, shape)
	}
	if slices.ContainsFunc(sig.Results, func(s value.Shape) bool { return s.Kind == value.Error }) {
		sig.Sentinels, sig.ErrorTypes = errorSymbols(fn.Pkg())
	}
	return sig
}

// leavesAny reports whether a function's results, or what it is given pointers to, can hold an empty interface.
func leavesAny(fn *types.Func, sizes types.Sizes) bool {
	s := newShaper(fn.Pkg(), sizes, nil)
	s.tuple(Types(fn.Signature().Results()))
	for _, param := range Params(fn) {
		if _, isPointer := Pointee(param.Type()); isPointer {
			s.shape(param.Type())
		}
	}
	return s.choices[emptyInterface] != nil
}

// asResult returns what a test can see of a result.
func asResult(t types.Type, shape value.Shape) value.Shape {
	if shape.Form == value.AsSeq && len(Yielded(t)) == 1 && !shape.At(0).Blind() {
		shape = shape.Parts[0]
		shape.Form = value.AsCollected
	}
	if shape.Blind() {
		return opaque(t)
	}
	return shape
}

// ResultType returns the type in which a test holds a result: a slice, for a
// sequence that it collects, and a string for a value that it compares by text.
func ResultType(fn *types.Signature, sig *value.Signature, i int) types.Type {
	t := fn.Results().At(i).Type()
	switch sig.Results[i].Form {
	case value.AsCollected:
		return types.NewSlice(Yielded(t)[0])
	case value.AsText:
		return types.Typ[types.String]
	}
	return t
}

// errorSymbols lists the error variables and types of a package and then those
// of its imports.
func errorSymbols(pkg *types.Package) (sentinels, errorTypes []value.Symbol) {
	imports := slices.SortedFunc(slices.Values(pkg.Imports()), func(a, b *types.Package) int {
		return strings.Compare(a.Path(), b.Path())
	})
	errorInterface := errorType.Underlying().(*types.Interface)
	for _, from := range append([]*types.Package{pkg}, imports...) {
		for _, name := range from.Scope().Names() {
			obj := from.Scope().Lookup(name)
			symbol := value.Symbol{Ident: name}
			if from != pkg {
				if symbol.Package = from.Path(); !obj.Exported() {
					continue
				}
			}
			switch obj := obj.(type) {
			case *types.Var:
				if types.Implements(obj.Type(), errorInterface) {
					sentinels = append(sentinels, symbol)
				}
			case *types.TypeName:
				named, ok := obj.Type().(*types.Named)
				if ok && from == pkg && (strings.HasPrefix(name, HarnessStem) || isStub(named)) {
					continue
				}
				if ok && !obj.IsAlias() && named.TypeParams().Len() == 0 && types.Implements(types.NewPointer(named), errorInterface) {
					if types.Implements(named, errorInterface) {
						errorTypes = append(errorTypes, symbol)
					}
					symbol.Pointer = true
					errorTypes = append(errorTypes, symbol)
				}
			}
		}
	}
	return sentinels, errorTypes
}

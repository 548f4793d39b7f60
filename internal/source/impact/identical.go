package impact

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Identical is types.Identical for types of the two versions. Named types go by their names.
func Identical(old, now types.Type) bool {
	old, now = types.Unalias(old), types.Unalias(now)
	switch b := now.(type) {
	case *types.Basic:
		a, ok := old.(*types.Basic)
		return ok && a.Kind() == b.Kind()
	case *types.Named:
		a, ok := old.(*types.Named)
		return ok && nameOf(a) == nameOf(b) && slices.EqualFunc(slices.Collect(a.TypeArgs().Types()), slices.Collect(b.TypeArgs().Types()), Identical)
	case *types.TypeParam:
		a, ok := old.(*types.TypeParam)
		return ok && a.Index() == b.Index()
	case *types.Pointer:
		a, ok := old.(*types.Pointer)
		return ok && Identical(a.Elem(), b.Elem())
	case *types.Slice:
		a, ok := old.(*types.Slice)
		return ok && Identical(a.Elem(), b.Elem())
	case *types.Array:
		a, ok := old.(*types.Array)
		return ok && a.Len() == b.Len() && Identical(a.Elem(), b.Elem())
	case *types.Chan:
		a, ok := old.(*types.Chan)
		return ok && a.Dir() == b.Dir() && Identical(a.Elem(), b.Elem())
	case *types.Map:
		a, ok := old.(*types.Map)
		return ok && Identical(a.Key(), b.Key()) && Identical(a.Elem(), b.Elem())
	case *types.Signature:
		a, ok := old.(*types.Signature)
		return ok && a.Variadic() == b.Variadic() && a.Params().Len() == b.Params().Len() && slices.EqualFunc(operands(a), operands(b), Identical)
	case *types.Struct:
		// Its fields are a matter of its API.
		_, ok := old.(*types.Struct)
		return ok
	case *types.Interface:
		if a, ok := old.(*types.Interface); ok && a.IsMethodSet() && b.IsMethodSet() {
			return slices.EqualFunc(slices.Collect(a.Methods()), slices.Collect(b.Methods()), func(x, y *types.Func) bool {
				return x.Name() == y.Name() && Identical(x.Type(), y.Type())
			})
		}
	}
	return Spell(old, nil) == Spell(now, nil)
}

// nameOf has the package's name for its path, which a new major version changes.
func nameOf(t *types.Named) string {
	if t.Obj().Pkg() == nil {
		return t.Obj().Name()
	}
	return t.Obj().Pkg().Name() + "." + t.Obj().Name()
}

// operands returns the types of a function's parameters and results.
func operands(sig *types.Signature) []types.Type {
	return append(input.Types(sig.Params()), input.Types(sig.Results())...)
}

// Spell writes a type as a package would.
func Spell(t types.Type, home *types.Package) string { return types.TypeString(t, Qualifier(home)) }

// Qualifier names every package but one.
func Qualifier(home *types.Package) types.Qualifier {
	return func(pkg *types.Package) string {
		if pkg == home {
			return ""
		}
		return pkg.Name()
	}
}

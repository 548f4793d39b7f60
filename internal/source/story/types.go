package story

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/input"
)

var errorType = types.Universe.Lookup("error").Type()

// isFlat reports whether == tells all about a type's values, through what it exports.
func isFlat(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&(types.IsInteger|types.IsString|types.IsBoolean) != 0
	case *types.Array:
		return isFlat(u.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !f.Exported() || !isFlat(f.Type()) })
	}
	return false
}

func isFlatSlice(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && isFlat(slice.Elem())
}

func isFlatMap(t types.Type) bool {
	m, ok := t.Underlying().(*types.Map)
	return ok && isFlat(m.Key()) && isFlat(m.Elem())
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isTime(t types.Type) bool { return input.LibraryName(t) == "time.Time" }

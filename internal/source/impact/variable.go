package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// Revalues reports whether the change can reach the value of a variable, and not only the
// methods that the value has.
func (c *Change) Revalues(key Key) bool { return c.edited[key] || c.isMadeFrom(key, c.affected) }

func (c *Change) isMadeFrom(key Key, others map[Key]bool) bool {
	for used, how := range c.uses[key] {
		if others[used] && used != key && how != holds {
			return true
		}
	}
	return false
}

// RunsForEffect reports whether a variable's initialiser calls a function, and nothing uses it.
func (c *Change) RunsForEffect(key Key) bool {
	for user, used := range c.uses {
		if used[key] != 0 && user != key && !c.is(user, token.VAR) {
			return false
		}
	}
	return c.has(key, definition.isOrdered)
}

// Unsettled returns why a variable is not known to be the same from its value alone, if it is not.
func (c *Change) Unsettled(d Declared) reason.Reason {
	var shared [2][]string
	_, isFunc := d.Object[New].Type().Underlying().(*types.Signature)
	for side, g := range c.versions {
		info := g.decls[d.Key].pkg.Info
		for _, init := range info.InitOrder {
			if !slices.Contains(init.Lhs, d.Object[side].(*types.Var)) {
				continue
			}
			if _, calls := ast.Unparen(init.Rhs).(*ast.CallExpr); calls && isFunc {
				return reason.StatefulFunc
			}
			ast.Inspect(init.Rhs, func(node ast.Node) bool {
				name, _ := node.(*ast.Ident)
				if v, ok := info.Uses[name].(*types.Var); ok && v.Kind() == types.PackageVar && !isPlain(d.Object[side].Type()) {
					shared[side] = append(shared[side], v.Name())
				}
				_, isLiteral := node.(*ast.FuncLit)
				return !isLiteral
			})
		}
		slices.Sort(shared[side])
	}
	if !slices.Equal(slices.Compact(shared[Old]), slices.Compact(shared[New])) {
		return reason.OtherSources
	}
	return reason.None
}

// isPlain reports whether the values of a type refer to nothing that can change.
func isPlain(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !isPlain(field.Type()) })
	case *types.Array:
		return isPlain(t.Elem())
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	}
	return false
}

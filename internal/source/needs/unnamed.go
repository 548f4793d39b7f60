package needs

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// withhold notes a look-up by a name that no test could set. A fence opens for a whole facility
// and does not see names, so one whose keys must be constants is then not supplied at all.
func (r *Reader) withhold(n *Needs, uses ...use) {
	for _, sensor := range r.Sensors {
		if slices.ContainsFunc(uses, func(u use) bool { return slices.Contains(sensor.Constant, u.kind) }) {
			n.Withheld, n.Effect = n.Withheld|sensor.Part, cmp.Or(n.Effect, sensor.Claims)
		}
	}
}

// escapes notes a function that is used as a value, since nothing shows what it is then given.
func (s scanner) escapes(fn *types.Func, name *ast.Ident, stack []ast.Node) {
	if fn.Pkg() == nil || isCalled(name, stack) {
		return
	}
	if s.IsOwn(fn.Pkg()) {
		s.values = append(s.values, fn.Origin())
	} else if lookup, ok := library.LookupOf(library.Symbol(fn)); ok {
		s.withhold(&s.Needs, use{kind: lookup.Key})
	}
}

func isCalled(callee ast.Expr, stack []ast.Node) bool {
	for _, outer := range slices.Backward(stack) {
		switch outer := outer.(type) {
		case *ast.CallExpr:
			return outer.Fun == callee
		case *ast.SelectorExpr, *ast.ParenExpr, *ast.IndexExpr, *ast.IndexListExpr:
			callee = outer.(ast.Expr)
		default:
			return false
		}
	}
	return false
}

// assigns reports whether the declaration may change the variable that a name stands for.
func (s scanner) assigns(name ast.Expr) bool {
	ident, _ := name.(*ast.Ident)
	for node := range ast.Preorder(s.root) {
		for _, target := range Targets(node) {
			if other, ok := ast.Unparen(target).(*ast.Ident); ok && s.info.Uses[other] == s.info.Uses[ident] {
				return true
			}
		}
	}
	return false
}

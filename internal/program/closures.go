package program

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/story"
)

// closuresOf finds the function literals that a function hands back in its first result,
// unless that is a sequence.
func (pkg *Package) closuresOf(fn *Func) (closures story.Closures) {
	results := fn.Object.Signature().Results()
	if results.Len() == 0 {
		return closures
	}
	t := results.At(0).Type()
	named := story.NamedOf(t)
	_, isFunc := t.Underlying().(*types.Signature)
	note := func(name, content ast.Expr) {
		ident, _ := name.(*ast.Ident)
		field, _ := pkg.Info.Uses[ident].(*types.Var)
		if _, isLiteral := content.(*ast.FuncLit); isLiteral && field != nil && named != nil && !slices.Contains(closures.Fields, field) {
			if found, _, _ := types.LookupFieldOrMethod(named, true, pkg.Types, field.Name()); found == field {
				closures.Fields = append(closures.Fields, field)
			}
		}
	}
	for node := range ast.Preorder(fn.Decl) {
		switch node := node.(type) {
		case *ast.FuncLit:
			closures.Returned = isFunc && (named == nil || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != "iter")
		case *ast.KeyValueExpr:
			note(node.Key, node.Value)
		case *ast.AssignStmt:
			if field, ok := node.Lhs[0].(*ast.SelectorExpr); ok {
				note(field.Sel, node.Rhs[0])
			}
		}
	}
	return closures
}

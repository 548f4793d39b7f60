package load

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/story"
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
	for node := range ast.Preorder(fn.Decl) {
		if _, ok := node.(*ast.FuncLit); ok {
			closures.Returned = isFunc && (named == nil || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != "iter")
		}
		field, content := pkg.fieldSet(node)
		if _, isLiteral := content.(*ast.FuncLit); isLiteral && field != nil && named != nil && !slices.Contains(closures.Fields, field) {
			if found, _, _ := types.LookupFieldOrMethod(named, true, pkg.Types, field.Name()); found == field {
				closures.Fields = append(closures.Fields, field)
			}
		}
	}
	return closures
}

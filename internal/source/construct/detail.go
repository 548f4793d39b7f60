package construct

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// detailOf returns the getter of a signed integer field, and that field's index, if a type has just
// one. Its text may hide that number, as 1.50 does its scale where it prints as 1.5.
func detailOf(prog *load.Program, t *types.Named) (getter *types.Func, field int) {
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	for method := range t.Methods() {
		at := slices.IndexFunc(fields, func(f *types.Var) bool { return gets(prog, method, f) })
		switch {
		case at < 0:
		case getter != nil:
			return nil, 0
		default:
			getter, field = method, at
		}
	}
	return getter, field
}

func gets(prog *load.Program, method *types.Func, field *types.Var) bool {
	basic, ok := field.Type().(*types.Basic)
	sig := method.Signature()
	if !ok || basic.Info()&(types.IsInteger|types.IsUnsigned) != types.IsInteger || !method.Exported() || prog.IsInTests(method.Pos()) ||
		sig.Params().Len() > 0 || sig.Results().Len() != 1 || sig.Results().At(0).Type() != field.Type() {
		return false
	}
	node, _ := prog.Declaration(method)
	decl, ok := node.(*ast.FuncDecl)
	if !ok || decl.Body == nil || len(decl.Body.List) != 1 {
		return false
	}
	end, ok := decl.Body.List[0].(*ast.ReturnStmt)
	return ok && len(end.Results) == 1 && types.ExprString(end.Results[0]) == sig.Recv().Name()+"."+field.Name()
}

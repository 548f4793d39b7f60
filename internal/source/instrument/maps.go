package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
)

// orderMap lets a search choose the order of a loop over a map, where the keys may have one. The loop
// gets three clauses, whose variables are shared between rounds under just the go lines where a range's are.
func (r *rewriter) orderMap(n ast.Node) {
	loop, ok := n.(*ast.RangeStmt)
	if !ok || loop.Tok != token.DEFINE || r.info.TypeOf(loop.X) == nil {
		return
	}
	over, ok := r.info.TypeOf(loop.X).Underlying().(*types.Map)
	if !ok || !mayBeOrdered(over.Key()) {
		return
	}
	name := func(variable ast.Expr, unnamed string) string {
		if ident, ok := variable.(*ast.Ident); ok && ident.Name != "_" {
			return ident.Name
		}
		return r.prefix + unnamed
	}
	key, value := name(loop.Key, "Key"), name(loop.Value, "Value")
	r.replace(loop.Key.Pos(), loop.Range+token.Pos(len("range")), r.code("$Cursor, %s, %s := $Run.Iterate(%d,", key, value, r.first))
	r.follow(loop.X, r.code("); $Cursor.Next(&%s, &%s);", key, value))
	r.infers = true
}

func mayBeOrdered(key types.Type) bool {
	_, isParameter := types.Unalias(key).(*types.TypeParam)
	basic, ok := key.Underlying().(*types.Basic)
	return isParameter || ok && basic.Info()&(types.IsInteger|types.IsString) != 0
}

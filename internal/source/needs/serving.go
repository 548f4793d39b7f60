package needs

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// IsServingLoop reports whether a node is a loop that waits for channels until it is told to stop.
func IsServingLoop(info *types.Info, node ast.Node) bool {
	switch loop := node.(type) {
	case *ast.RangeStmt:
		if t := info.TypeOf(loop.X); t != nil {
			_, isChannel := t.Underlying().(*types.Chan)
			return isChannel
		}
	case *ast.ForStmt:
		return loop.Init == nil && loop.Cond == nil && slices.ContainsFunc(loop.Body.List, receives)
	}
	return false
}

func receives(statement ast.Stmt) bool {
	var from ast.Expr
	switch s := statement.(type) {
	case *ast.SelectStmt:
		return !slices.ContainsFunc(s.Body.List, func(clause ast.Stmt) bool { return clause.(*ast.CommClause).Comm == nil })
	case *ast.ExprStmt:
		from = s.X
	case *ast.AssignStmt:
		from = s.Rhs[0]
	}
	receive, ok := from.(*ast.UnaryExpr)
	return ok && receive.Op == token.ARROW
}

// Serves reports whether a function of the home package runs such a loop itself, or in one that it
// calls, so that its callers start it with a go statement.
func (r *Reader) Serves(fn *types.Func) bool { return r.serves(fn, 1) }

func (r *Reader) serves(fn *types.Func, calls int) (found bool) {
	if fn == nil || fn.Pkg() != r.Home {
		return false
	}
	decl, info := r.Find(fn.Origin())
	if decl == nil {
		return false
	}
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit, *ast.GoStmt:
			return false
		case *ast.CallExpr:
			found = found || calls > 0 && r.serves(typeutil.StaticCallee(info, node), calls-1)
		}
		found = found || IsServingLoop(info, node)
		return !found
	})
	return found
}

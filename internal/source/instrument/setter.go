package instrument

import (
	"go/ast"
	"slices"
)

// before returns the statement that runs just before an if's condition, or nil.
func before(s *ast.IfStmt, stack []ast.Node) ast.Stmt {
	if s.Init != nil {
		return s.Init
	}
	var list []ast.Stmt
	switch parent := consumer(stack).(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	}
	if at := slices.Index(list, ast.Stmt(s)); at > 0 {
		return list[at-1]
	}
	return nil
}

// setter returns the name of the function whose result a condition tests, where a statement
// has put that in a variable. Such conditions look alike, and this tells them apart.
func (f *file) setter(cond ast.Node, previous ast.Stmt) string {
	if test, ok := cond.(*ast.BinaryExpr); ok && f.text(test.Y) == "nil" {
		cond = test.X
	}
	variable, _ := cond.(*ast.Ident)
	assign, _ := previous.(*ast.AssignStmt)
	if variable == nil || assign == nil || len(assign.Rhs) != 1 ||
		!slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return f.text(e) == variable.Name }) {
		return ""
	}
	if call, ok := assign.Rhs[0].(*ast.CallExpr); ok {
		switch callee := call.Fun.(type) {
		case *ast.Ident:
			return callee.Name
		case *ast.SelectorExpr:
			return callee.Sel.Name
		}
	}
	return ""
}

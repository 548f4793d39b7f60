package instrument

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// isEmptinessCheck reports whether a comparison only asks if a length is 0.
func (f *file) isEmptinessCheck(e *ast.BinaryExpr) bool {
	length, limit, sign := e.X, f.constant(e.Y), 1.0
	if limit == nil {
		length, limit, sign = e.Y, f.constant(e.X), -1
	}
	if limit == nil || f.builtin(length) != "len" {
		return false
	}
	n, _ := constant.Float64Val(limit)
	holds := func(length float64) bool { return comparisons[e.Op].Holds(sign * (length - n)) }
	return holds(0) != holds(1) && holds(1) == holds(2)
}

// isLoopBound reports whether a leaf of a loop's condition only says how far
// its counter goes.
func (f *file) isLoopBound(leaf ast.Expr, loop *ast.ForStmt) bool {
	e, ok := leaf.(*ast.BinaryExpr)
	if !ok || !f.isComparison(e) || comparisons[e.Op] == border.Eq || !f.operands(e.X).IsInteger() {
		return false
	}
	return f.counts(loop, e.X, e.Y) || f.counts(loop, e.Y, e.X)
}

// counts reports whether a loop steps a variable as a counter towards a bound.
// In the body, a step of varying size is a sum, unless the bound is a length.
func (f *file) counts(loop *ast.ForStmt, counter, bound ast.Expr) bool {
	variable, ok := f.object(counter).(*types.Var)
	if !ok {
		return false
	}
	isCounter := func(e ast.Expr) bool { return f.object(e) == variable }
	for n := range ast.Preorder(loop) {
		switch s := n.(type) {
		case *ast.IncDecStmt:
			if s != loop.Init && isCounter(s.X) {
				return true
			}
		case *ast.AssignStmt:
			steps := (s.Tok == token.ADD_ASSIGN || s.Tok == token.SUB_ASSIGN) &&
				(f.constant(s.Rhs[0]) != nil || f.builtin(bound) == "len")
			if (s == loop.Post || s != loop.Init && steps) && slices.ContainsFunc(s.Lhs, isCounter) {
				return true
			}
		}
	}
	return false
}

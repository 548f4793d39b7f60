package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// yields returns the statements before which a search may let another goroutine run. Code that
// is free of data races can see the others at no further place.
func (f *file) yields() map[ast.Node]bool {
	statements := map[ast.Node]bool{}
	f.inspect(f.syntax, func(n ast.Node, stack []ast.Node) {
		if f.synchronises(n) {
			path := append(slices.Clone(stack), n)
			slices.Reverse(path)
			statements[fenceable(path)] = true
		}
	})
	return statements
}

func (f *file) synchronises(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		return f.isChannel(n.X)
	case *ast.CallExpr:
		if fn, ok := typeutil.Callee(f.info, n).(*types.Func); ok && fn.Pkg() != nil {
			return slices.Contains([]string{"sync", "sync/atomic", "context"}, fn.Pkg().Path())
		}
		return f.builtin(n) != "" && len(n.Args) == 1 && f.isChannel(n.Args[0])
	}
	return false
}

func (f *file) isChannel(e ast.Expr) bool {
	t := f.info.TypeOf(e)
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Chan)
	return ok
}

// yield marks such a statement, each round of a loop over a channel, and the start of a goroutine.
func (r *rewriter) yield(n ast.Node, stack []ast.Node, yields bool) {
	block, isBlock := n.(*ast.BlockStmt)
	if isBlock {
		loop, isRange := stack[len(stack)-1].(*ast.RangeStmt)
		yields = yields || isRange && r.isChannel(loop.X)
	}
	switch _, forks := n.(*ast.GoStmt); {
	case forks:
		r.insert(n.Pos(), r.code("$Run.Fork(%d);", r.first))
	case yields && isBlock:
		r.insert(block.Lbrace+1, r.code("$Run.Yield(%d);", r.first))
	case yields:
		r.insert(n.Pos(), r.code("$Run.Yield(%d);", r.first))
	}
}

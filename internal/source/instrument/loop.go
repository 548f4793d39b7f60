package instrument

import (
	"go/ast"
	"go/token"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Exit says what can be seen of the way out of a loop.
type Exit uint8

// The kinds of exit.
const (
	// Counted is a loop that nears its end where no probe sees it: a range, or a test's own count.
	Counted Exit = iota
	// Measured is a loop whose condition has a border.
	Measured
	// Hidden is any other loop.
	Hidden
)

// numberLoop makes a loop say when it begins and goes round, given its body. Functions do not
// tick, since package mapped limits the stack instead, which leaves them inlinable.
func (rt *RewrittenTests) numberLoop(r *rewriter, n ast.Node, stack []ast.Node) {
	body, ok := n.(*ast.BlockStmt)
	at, id := len(stack)-1, len(rt.Loops)
	if !ok || !isLoop(stack[at]) {
		return
	}
	rt.Loops = append(rt.Loops, r.exitOf(stack[at]))
	for _, labelled := stack[at-1].(*ast.LabeledStmt); labelled; _, labelled = stack[at-1].(*ast.LabeledStmt) {
		at--
	}
	r.insert(stack[at].Pos(), r.code("$Run.BeginLoop(%d, %d);", r.first, id))
	r.insert(body.Lbrace+1, r.code("$Run.Turn(%d, %d);", r.first, id))
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func (r *rewriter) exitOf(loop ast.Node) Exit {
	plain, ok := loop.(*ast.ForStmt)
	if !ok {
		return Counted
	}
	exit := Hidden
	if plain.Cond == nil {
		return exit
	}
	for n := range ast.Preorder(plain.Cond) {
		comparison, _ := n.(*ast.BinaryExpr)
		switch site := r.siteOf(n); {
		case site != nil && site.IsBorder():
			exit = Measured
		case (site == nil || site.Form == border.Plain) && comparison != nil && orders(comparison.Op):
			return Counted
		}
	}
	return exit
}

func orders(op token.Token) bool {
	return op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

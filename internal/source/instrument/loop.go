package instrument

import (
	"go/ast"
	"go/token"
)

// Exit says what can be seen of the way out of a loop.
type Exit uint8

// The kinds of exit.
const (
	// Counted is a loop that nears its end where no gauge sees it: a range, or a test's own count.
	Counted Exit = iota
	// Measured is a loop whose condition has a border.
	Measured
	// Hidden is any other loop.
	Hidden
)

// gaugeLoop numbers a loop, and makes it say when it begins and goes round. The stack
// leads to its body, and ends with the loop.
func (r *rewriter) gaugeLoop(body *ast.BlockStmt, stack []ast.Node) {
	at := len(stack) - 1
	id := len(*r.loops)
	*r.loops = append(*r.loops, r.exitOf(stack[at]))
	for _, labelled := stack[at-1].(*ast.LabeledStmt); labelled; _, labelled = stack[at-1].(*ast.LabeledStmt) {
		at--
	}
	r.insert(stack[at].Pos(), r.code("$.BeginLoop(%d);", id))
	r.insert(body.Lbrace+1, r.code("$.Turn(%d);", id))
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
		switch site := r.sites[n]; {
		case site != nil && site.IsBorder():
			exit = Measured
		case site == nil && comparison != nil && orders(comparison.Op):
			return Counted
		}
	}
	return exit
}

func orders(op token.Token) bool {
	return op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

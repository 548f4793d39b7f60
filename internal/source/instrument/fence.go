package instrument

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Fences gives the parts of the world that the code at each position may use. A run that
// is not open to them stops before the statement there.
type Fences map[token.Pos]value.World

// Add adds the other fences.
func (fences Fences) Add(others Fences) {
	for at, world := range others {
		fences[at] |= world
	}
}

func (fences Fences) byStatement(f *file) map[ast.Node]value.World {
	statements := map[ast.Node]value.World{}
	for at, world := range fences {
		if f.syntax.FileStart <= at && at < f.syntax.FileEnd {
			path, _ := astutil.PathEnclosingInterval(f.syntax, at, at+1)
			statements[fenceable(path)] |= world
		}
	}
	return statements
}

// fenceable returns the innermost node on a path that a run must enter from its start
// to get any further: a statement in a list, or else the body of a function.
func fenceable(path []ast.Node) (found ast.Node) {
	for i, node := range path {
		var body *ast.BlockStmt
		switch node := node.(type) {
		case *ast.FuncDecl:
			body = node.Body
		case *ast.FuncLit:
			body = node.Body
		case *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			if found == nil && slices.Contains(statementsIn(path[i+1]), node) {
				found = node
			}
		}
		if body != nil && (found == nil || hasGoto(body)) {
			return body
		} else if body != nil {
			return found
		}
	}
	return nil
}

func statementsIn(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	case *ast.CommClause:
		return node.Body
	}
	return nil
}

func hasGoto(body *ast.BlockStmt) bool {
	for node := range ast.Preorder(body) {
		if branch, ok := node.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			return true
		}
	}
	return false
}

func (r *rewriter) fence(n ast.Node, world value.World) {
	if world != 0 {
		at := n.Pos()
		if block, ok := n.(*ast.BlockStmt); ok {
			at = block.Lbrace + 1
		}
		r.insert(at, r.code("$Run.Fence(%d, %d);", r.first, world))
	}
}

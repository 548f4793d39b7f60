package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

var bitwise = []token.Token{token.AND, token.OR, token.AND_NOT, token.AND_ASSIGN, token.OR_ASSIGN, token.AND_NOT_ASSIGN}

type masksKey struct{ pkg *load.Package }

// masksIn returns the fields whose bits a package tests or sets. It may be given nil.
func masksIn(prog *load.Program, pkg *load.Package) map[*types.Var]bool {
	return load.Remember(prog, masksKey{pkg}, func() map[*types.Var]bool {
		masks := map[*types.Var]bool{}
		note := func(op token.Token, operands ...ast.Expr) {
			for _, operand := range operands {
				if selector, ok := ast.Unparen(operand).(*ast.SelectorExpr); ok && slices.Contains(bitwise, op) {
					if field, ok := pkg.Info.Uses[selector.Sel].(*types.Var); ok {
						masks[field.Origin()] = true
					}
				}
			}
		}
		for i := 0; pkg != nil && i < len(pkg.Files); i++ {
			for node := range ast.Preorder(pkg.Files[i].Syntax) {
				switch node := node.(type) {
				case *ast.BinaryExpr:
					note(node.Op, node.X, node.Y)
				case *ast.AssignStmt:
					note(node.Tok, node.Lhs...)
				}
			}
		}
		return masks
	})
}

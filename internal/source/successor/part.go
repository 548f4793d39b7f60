package successor

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// part is an operation, a call or a literal, with the spelling of what is compared. For a call,
// x is the function.
type part struct {
	op         token.Token
	text, x, y string
	// limit is y as it is written, if that is a name.
	limit string
}

// partOf returns a part whose op is token.ILLEGAL for any other expression.
func partOf(expr ast.Expr) part {
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		p := part{op: e.Op, x: spelling(e.X), y: spelling(e.Y)}
		if name, ok := e.Y.(*ast.Ident); ok {
			p.limit = name.Name
		}
		return p
	case *ast.CallExpr:
		return part{op: token.LPAREN, text: spelling(e), x: spelling(e.Fun)}
	case *ast.BasicLit:
		return part{op: e.Kind, text: e.Value}
	}
	return part{}
}

// spelling leaves out what owns a name, since a parameter may have become a field.
func spelling(expr ast.Expr) string {
	if selector, ok := ast.Unparen(expr).(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	return strings.ToLower(types.ExprString(ast.Unparen(expr)))
}

// bordersIn leaves out the conditions that say nothing of a function.
func bordersIn(texts []string) (borders []part) {
	for _, text := range texts {
		expr, _ := parser.ParseExpr(strings.NewReplacer(" /= ", " / ", " %= ", " % ").Replace(text))
		if border := partOf(expr); border.op != token.ILLEGAL && text != "err != nil" {
			borders = append(borders, border)
		}
	}
	return borders
}

func (d *declaration) findParts() (parts []part) {
	for _, fn := range d.funcs {
		for node := range ast.Preorder(fn) {
			switch node := node.(type) {
			case *ast.BinaryExpr, *ast.CallExpr, *ast.BasicLit:
				parts = append(parts, partOf(node.(ast.Expr)))
			case *ast.AssignStmt:
				if node.Tok == token.QUO_ASSIGN || node.Tok == token.REM_ASSIGN {
					parts = append(parts, partOf(&ast.BinaryExpr{X: node.Lhs[0], Op: node.Tok - token.ADD_ASSIGN + token.ADD, Y: node.Rhs[0]}))
				}
			case *ast.SwitchStmt:
				for _, clause := range node.Body.List {
					for i, values := 0, clause.(*ast.CaseClause).List; node.Tag != nil && i < len(values); i++ {
						parts = append(parts, partOf(&ast.BinaryExpr{X: node.Tag, Op: token.EQL, Y: values[i]}))
					}
				}
			}
		}
	}
	return parts
}

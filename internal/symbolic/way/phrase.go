package way

import (
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// clause is an expression, with the precedence of its outermost operator.
type clause struct {
	text       string
	precedence int
}

func (c clause) within(op token.Token) string {
	if c.precedence < op.Precedence() {
		return "(" + c.text + ")"
	}
	return c.text
}

func joined(x clause, op token.Token, y clause) clause {
	return clause{x.within(op) + " " + op.String() + " " + y.within(op), op.Precedence()}
}

// phrase is a condition as it reads where it fails, and where it holds.
type phrase [2]clause

func (p phrase) not() phrase { return phrase{p[1], p[0]} }

func (p phrase) and(q phrase) phrase {
	return phrase{joined(p[0], token.LOR, q[0]), joined(p[1], token.LAND, q[1])}
}

func (p phrase) or(q phrase) phrase { return p.not().and(q.not()).not() }

// noting adds a comment.
func (p phrase) noting(note string) phrase {
	for i := range p {
		p[i].text += " /* " + note + " */"
	}
	return p
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func comparison(x string, op token.Token, y string) phrase {
	return phrase{{x + " " + opposites[op].String() + " " + y, op.Precedence()}, {x + " " + op.String() + " " + y, op.Precedence()}}
}

func flag(name string) phrase {
	return phrase{{"!" + name, token.UnaryPrec}, {name, token.HighestPrec}}
}

func phraseOf(e ast.Expr) phrase {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return phraseOf(e.X).not()
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			return phraseOf(e.X).and(phraseOf(e.Y))
		case token.LOR:
			return phraseOf(e.X).or(phraseOf(e.Y))
		}
		return comparison(operand(e, e.X), e.Op, operand(e, e.Y))
	}
	return flag(text(e))
}

// operand writes one side of a comparison, spaced as it is there.
func operand(of *ast.BinaryExpr, side ast.Expr) string {
	return strings.TrimSuffix(text(&ast.BinaryExpr{X: side, Op: of.Op, Y: ast.NewIdent("_")}), " "+of.Op.String()+" _")
}

// functionLiteral matches one as types.ExprString writes it.
var functionLiteral = regexp.MustCompile(`\((func\(.*?) literal\)`)

// text writes an expression on one line.
func text(e ast.Expr) string {
	var b strings.Builder
	if err := format.Node(&b, token.NewFileSet(), e); err != nil || strings.Contains(b.String(), "\n") {
		return functionLiteral.ReplaceAllString(types.ExprString(e), "$1 {…}")
	}
	return b.String()
}

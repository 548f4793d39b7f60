package formula

import (
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"strings"
)

func shrink(text string) string {
	var formatted strings.Builder
	if syntax, err := parser.ParseExpr(text); err != nil || format.Node(&formatted, token.NewFileSet(), ast.Unparen(syntax)) != nil {
		return text
	}
	return formatted.String()
}

// expr is Go source with the precedence of its outermost operator.
type expr struct {
	text       string
	precedence int
	// typ is empty for a constant or a condition.
	typ string
}

// atom is source that needs no brackets, and no conversion.
func atom(text string) expr { return expr{text: text, precedence: token.HighestPrec} }

func (e expr) at(precedence int) string {
	if e.precedence < precedence {
		return "(" + e.text + ")"
	}
	return e.text
}

func (e expr) prefixed(operator string) expr {
	return expr{operator + e.at(token.HighestPrec), token.UnaryPrec, e.typ}
}

func (e expr) negatedIf(negated bool) expr {
	if negated {
		return e.prefixed("!")
	}
	return e
}

func call(name, typ string, args ...expr) expr {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	return expr{name + "(" + strings.Join(texts, ", ") + ")", token.HighestPrec, typ}
}

func (e expr) as(typ string) expr {
	if e.typ == "" || e.typ == typ {
		return e
	}
	return call(typ, typ, e)
}

func binary(operator token.Token, x, y expr) expr {
	level := operator.Precedence()
	return expr{x.at(level) + " " + operator.String() + " " + y.at(level+1), level, cmp.Or(x.typ, y.typ)}
}

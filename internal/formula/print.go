package formula

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/term"
	"github.com/fencepost-go/fencepost/internal/value"
)

// maxText bounds an expression. Terms share their parts, so text can grow exponentially.
const maxText = 600

// Printer writes the terms of one space as Go, with the parameters' names.
type Printer struct {
	fn     *types.Func
	space  *input.Space
	places map[*term.Term]*place
	nodes  map[*input.Node]*place
	known  map[*term.Term]expr
	sums   expander
	// written holds the operand that the source has on the left of a comparison.
	written map[[2]*term.Term]bool
	called  map[*term.Term]string
}

// NewPrinter returns a printer for the space of a function's arguments.
func NewPrinter(fn *types.Func, space *input.Space) *Printer {
	return &Printer{
		fn: fn, space: space, places: map[*term.Term]*place{}, nodes: map[*input.Node]*place{}, known: map[*term.Term]expr{},
		sums: expander{known: map[*term.Term]Polynomial{}}, written: map[[2]*term.Term]bool{}, called: map[*term.Term]string{},
	}
}

// Expr writes a term as gofmt would. A part that is too long becomes "…".
func (p *Printer) Expr(t *term.Term) string { return tidy(p.expr(t).text) }

func tidy(text string) string {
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

func typeName(s term.Sort) string {
	return cmp.Or(map[term.Sort]string{term.Int64: "int", term.Uint8: "byte"}[s], s.String())
}

// binary also converts operands whose types differ in name alone, which terms do not record.
func binary(operator token.Token, s term.Sort, x, y expr) expr {
	if x.typ != "" && y.typ != "" && x.typ != y.typ && s != term.Bool {
		x, y = x.as(typeName(s)), y.as(typeName(s))
	}
	level := operator.Precedence()
	return expr{x.at(level) + " " + operator.String() + " " + y.at(level+1), level, cmp.Or(x.typ, y.typ)}
}

var operators = map[term.Op]token.Token{
	term.Add: token.ADD, term.Sub: token.SUB, term.Mul: token.MUL, term.Div: token.QUO, term.Rem: token.REM,
	term.BitAnd: token.AND, term.BitOr: token.OR, term.BitXor: token.XOR, term.Shl: token.SHL, term.Shr: token.SHR,
}

func (p *Printer) expr(t *term.Term) expr {
	e, ok := p.known[t]
	if !ok {
		if e = p.compose(t); len(e.text) > maxText {
			e = expr{"…", token.HighestPrec, e.typ}
		}
		p.known[t] = e
	}
	return e
}

func (p *Printer) compose(t *term.Term) expr {
	switch {
	case t.IsConst():
		return p.number(t.Sort, t.Value)
	case t.Op == term.Select:
		entries := make([]string, len(t.Table.Values))
		for i, v := range t.Table.Values {
			entries[i] = p.number(t.Sort, v).text
		}
		return expr{fmt.Sprintf("[]%s{%s}[%s]", typeName(t.Sort), strings.Join(entries, ", "), p.expr(t.A).text), token.HighestPrec, typeName(t.Sort)}
	case t.Sort == term.Bool:
		return p.condition(t, false)
	case t.Sort.IsInteger():
		if sum := p.sums.expand(t); !slices.Contains(sum.Factors(), t) {
			return p.sum(t.Sort, sum)
		}
	}
	switch t.Op {
	case term.Var:
		return p.variable(t, false)
	case term.Neg:
		return p.expr(t.A).prefixed("-")
	case term.BitNot:
		return p.expr(t.A).prefixed("^")
	case term.Convert:
		return p.expr(t.A).as(typeName(t.Sort))
	case term.Bitcast:
		if t.Sort.Kind == term.KindFloat {
			return call(fmt.Sprintf("math.Float%dfrombits", t.Sort.Bits), typeName(t.Sort), p.expr(t.A))
		}
		return call(fmt.Sprintf("math.Float%dbits", t.Sort.Bits), typeName(t.Sort), p.expr(t.A))
	case term.Apply:
		args := []expr{p.expr(t.A).as("float64")}
		if t.B != nil {
			args = append(args, p.expr(t.B).as("float64"))
		}
		return call("math."+term.Func(t.Value).String(), "float64", args...)
	case term.Ite:
		return p.choice(t)
	case term.Shl, term.Shr:
		x, count := p.expr(t.A), p.expr(t.B)
		if count.typ = ""; x.typ == "" {
			x = call(typeName(t.Sort), typeName(t.Sort), x)
		}
		return binary(operators[t.Op], t.Sort, x, count)
	}
	return p.arithmetic(t)
}

// arithmetic leaves out the 0 or 1 that an accumulator starts from.
func (p *Printer) arithmetic(t *term.Term) expr {
	x, y := p.expr(t.A), p.expr(t.B)
	switch identity := map[term.Op]string{term.Add: "0", term.Mul: "1"}[t.Op]; identity {
	case x.text:
		return y
	case y.text:
		return x
	}
	return binary(operators[t.Op], t.Sort, x, y)
}

func (p *Printer) choice(t *term.Term) expr {
	typ := typeName(t.Sort)
	x, y := p.expr(t.B).as(typ), p.expr(t.C).as(typ)
	if c, ok := Compares(t.A); ok && c.Op.Orders() && t.Sort.IsInteger() {
		if c.X != t.B {
			c = c.Mirror()
		}
		if c.X == t.B && c.Y == t.C {
			return call(map[bool]string{true: "min", false: "max"}[c.Op.Holds(-1)], typ, x, y)
		}
	}
	return expr{fmt.Sprintf("map[bool]%s{true: %s, false: %s}[%s]", typ, x.text, y.text, p.expr(t.A).text), token.HighestPrec, typ}
}

func (p *Printer) number(s term.Sort, bits uint64) expr {
	shape := value.Shape{Kind: [...]value.Kind{term.KindBool: value.Bool, term.KindInt: value.Int, term.KindUint: value.Uint, term.KindFloat: value.Float}[s.Kind], Bits: s.Bits}
	return p.literal(types.Universe.Lookup(strings.Replace(s.String(), "48", "64", 1)).Type(), &shape, bits)
}

func (p *Printer) literal(t types.Type, shape *value.Shape, bits uint64) expr {
	e := expr{text: literal.Describe(p.fn.Pkg(), t, shape, value.Value{Bits: bits}), precedence: token.HighestPrec}
	switch {
	case shape.Char:
	case len(e.text) > 1 && strings.ContainsAny(e.text[1:], "+-|<"):
		e.precedence = token.ADD.Precedence()
	case strings.Contains(e.text, " "):
		e.precedence = token.MUL.Precedence()
	case strings.HasPrefix(e.text, "-"):
		e.precedence = token.UnaryPrec
	}
	return e
}

// sum writes an integer polynomial, starting with a part that is positive if it has one.
func (p *Printer) sum(s term.Sort, parts Polynomial) expr {
	signed := term.Sort{Kind: term.KindInt, Bits: s.Bits}
	coefficient := func(m Monomial) int64 {
		return int64(signed.Wrap(new(big.Int).And(m.Coefficient.Num(), new(big.Int).SetUint64(1<<64-1)).Uint64()))
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(m Monomial) bool { return coefficient(m) == 0 })
	if first := slices.IndexFunc(parts, func(m Monomial) bool { return coefficient(m) > 0 }); first > 0 {
		parts = slices.Concat(parts[first:first+1], parts[:first], parts[first+1:])
	}
	total := expr{text: "0", precedence: token.HighestPrec}
	for i, m := range parts {
		size, operator := uint64(coefficient(m)), token.ADD
		if int64(size) < 0 && size != signed.Min() && (i > 0 || len(m.Factors) > 0) {
			size, operator = -size, token.SUB
		}
		part := p.number(s, s.Wrap(size))
		for j, factor := range m.Factors {
			if j == 0 && size == 1 {
				part = p.expr(factor)
			} else {
				part = binary(token.MUL, s, part, p.expr(factor))
			}
		}
		switch {
		case i > 0:
			total = binary(operator, s, total, part)
		case operator == token.SUB:
			total = expr{"-" + part.at(token.MUL.Precedence()), token.MUL.Precedence(), part.typ}
		default:
			total = part
		}
	}
	return total
}

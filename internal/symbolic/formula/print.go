package formula

import (
	"fmt"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxText bounds an expression. Terms share their parts, so text can grow exponentially.
const maxText = 600

// Printer writes the terms of one space as Go, with the parameters' names.
type Printer struct {
	fn     *types.Func
	space  *input.Space
	places map[*term.Term]*place
	nodes  map[*input.Node]*place
	known  map[typedTerm]expr
	sums   expander
	// types holds the answers of ownType.
	types       map[*term.Term]types.Type
	conversions []conversion
	// written holds the operand that the source has on the left of a comparison.
	written map[[2]*term.Term]bool
	called  map[*term.Term]string
}

type typedTerm struct {
	*term.Term
	typ types.Type
}

// NewPrinter returns a printer for the space of a function's arguments. Entry is its code.
func NewPrinter(fn *types.Func, entry *ssa.Function, space *input.Space) *Printer {
	return &Printer{
		fn: fn, space: space, places: map[*term.Term]*place{}, nodes: map[*input.Node]*place{}, known: map[typedTerm]expr{},
		sums: expander{known: map[*term.Term]Polynomial{}}, written: map[[2]*term.Term]bool{}, called: map[*term.Term]string{},
		types: map[*term.Term]types.Type{}, conversions: conversionsIn(entry),
	}
}

// Expr writes a term as gofmt would. A part that is too long becomes "…".
func (p *Printer) Expr(t *term.Term) string { return shrink(p.expr(t).text) }

// ExprOf is Expr for a term that is to have a type.
func (p *Printer) ExprOf(typ types.Type, t *term.Term) string {
	if t.Sort == term.Bool {
		return p.Expr(t)
	}
	return shrink(p.typed(t, p.typeFor(t, typ)).as(p.Type(typ)).text)
}

var operators = map[term.Op]token.Token{
	term.Add: token.ADD, term.Sub: token.SUB, term.Mul: token.MUL, term.Div: token.QUO, term.Rem: token.REM,
	term.BitAnd: token.AND, term.BitOr: token.OR, term.BitXor: token.XOR, term.Shl: token.SHL, term.Shr: token.SHR,
}

// expr writes a term in the type that suits it.
func (p *Printer) expr(t *term.Term) expr { return p.typed(t, p.typeFor(t, nil)) }

// typed writes a term with every operand converted to a type of its sort.
func (p *Printer) typed(t *term.Term, typ types.Type) expr {
	e, ok := p.known[typedTerm{t, typ}]
	if !ok {
		if e = p.compose(t, typ); t.Sort != term.Bool {
			e = e.as(p.Type(typ))
		}
		if len(e.text) > maxText {
			e = expr{"…", token.HighestPrec, e.typ}
		}
		p.known[typedTerm{t, typ}] = e
	}
	return e
}

func (p *Printer) compose(t *term.Term, typ types.Type) expr {
	name := p.Type(typ)
	switch {
	case t.IsConst():
		return p.number(t.Sort, typ, t.Value)
	case t.Op == term.Select:
		entries := make([]string, len(t.Table.Values))
		for i, v := range t.Table.Values {
			entries[i] = p.number(t.Sort, typ, v).text
		}
		return expr{fmt.Sprintf("[]%s{%s}[%s]", name, strings.Join(entries, ", "), p.expr(t.A).text), token.HighestPrec, name}
	case t.Sort == term.Bool:
		return p.condition(t, false)
	case t.Sort.IsInteger():
		if sum := p.sums.expand(t); !slices.Contains(sum.Factors(), t) {
			return p.sum(t.Sort, typ, sum)
		}
	}
	switch t.Op {
	case term.Var:
		return p.variable(t, false)
	case term.Neg:
		return p.typed(t.A, typ).prefixed("-")
	case term.BitNot:
		return p.typed(t.A, typ).prefixed("^")
	case term.Convert:
		return p.expr(t.A)
	case term.Bitcast:
		operand, result := p.typed(t.A, plainType(t.A.Sort)), t.Sort.String()
		if t.Sort.Kind == term.KindFloat {
			return call(fmt.Sprintf("math.Float%dfrombits", t.Sort.Bits), result, operand)
		}
		return call(fmt.Sprintf("math.Float%dbits", t.Sort.Bits), result, operand)
	case term.Apply:
		args := []expr{p.expr(t.A).as("float64")}
		if t.B != nil {
			args = append(args, p.expr(t.B).as("float64"))
		}
		return call("math."+term.Func(t.Value).String(), "float64", args...)
	case term.Ite:
		return p.choice(t, typ)
	case term.Shl, term.Shr:
		x := p.typed(t.A, typ)
		if x.typ == "" {
			x = call(name, name, x)
		}
		return binary(operators[t.Op], x, p.expr(t.B))
	}
	return p.arithmetic(t, typ)
}

// arithmetic leaves out the 0 or 1 that an accumulator starts from.
func (p *Printer) arithmetic(t *term.Term, typ types.Type) expr {
	if e, ok := p.inUnits(t); ok {
		return e
	}
	x, y := p.typed(t.A, typ), p.typed(t.B, typ)
	switch identity := map[term.Op]string{term.Add: "0", term.Mul: "1"}[t.Op]; identity {
	case x.text:
		return y
	case y.text:
		return x
	}
	return binary(operators[t.Op], x, y)
}

var unitMethods = map[time.Duration]string{time.Second: "Seconds", time.Minute: "Minutes", time.Hour: "Hours"}

// inUnits writes float64(d/unit) + float64(d%unit)/unit as the method of time.Duration that it is.
func (p *Printer) inUnits(t *term.Term) (e expr, ok bool) {
	if t.Op != term.Add || t.Sort != term.Float64 {
		return e, false
	}
	b := p.space.Terms
	for _, whole := range []*term.Term{t.A, t.B} {
		if whole.Op != term.Convert || whole.A.Op != term.Div || !whole.A.B.IsConst() || !isDuration(p.ownType(whole.A)) {
			continue
		}
		d, unit := whole.A.A, whole.A.B
		rest := b.Binary(term.Div, b.Convert(t.Sort, b.Binary(term.Rem, d, unit)), b.Convert(t.Sort, unit))
		if method := unitMethods[time.Duration(unit.Value)]; method != "" && t == b.Binary(term.Add, whole, rest) {
			return call(p.expr(d).at(token.HighestPrec)+"."+method, "float64"), true
		}
	}
	return e, false
}

func (p *Printer) choice(t *term.Term, typ types.Type) expr {
	name, x, y := p.Type(typ), p.typed(t.B, typ), p.typed(t.C, typ)
	if c, ok := Compares(t.A); ok && c.Op.Orders() && t.Sort.IsInteger() {
		if c.X != t.B {
			c = c.Mirror()
		}
		switch isClamp := c.X == t.B && c.Y == t.C; {
		case isClamp && c.Op.Holds(-1):
			return call("min", name, x, y)
		case isClamp:
			return call("max", name, x, y)
		}
	}
	return expr{fmt.Sprintf("map[bool]%s{true: %s, false: %s}[%s]", name, x.text, y.text, p.expr(t.A).text), token.HighestPrec, name}
}

// number writes a constant in arithmetic on a type. It gets no name but a unit of time, and
// below a millisecond it is likelier to be a factor.
func (p *Printer) number(s term.Sort, typ types.Type, bits uint64) expr {
	shape := value.Shape{Kind: [...]value.Kind{term.KindBool: value.Bool, term.KindInt: value.Int, term.KindUint: value.Uint, term.KindFloat: value.Float}[s.Kind], Bits: s.Bits}
	if !isDuration(typ) || time.Duration(bits).Abs() < time.Millisecond {
		typ = plainType(s)
	}
	return p.literal(typ, &shape, bits)
}

func (p *Printer) literal(t types.Type, shape *value.Shape, bits uint64) expr {
	e := atom(literal.Describe(p.fn.Pkg(), t, shape, value.Value{Bits: bits}))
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
func (p *Printer) sum(s term.Sort, typ types.Type, parts Polynomial) expr {
	signed := term.Sort{Kind: term.KindInt, Bits: s.Bits}
	coefficient := func(m Monomial) int64 {
		return int64(signed.Wrap(new(big.Int).And(m.Coefficient.Num(), new(big.Int).SetUint64(1<<64-1)).Uint64()))
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(m Monomial) bool { return coefficient(m) == 0 })
	if first := slices.IndexFunc(parts, func(m Monomial) bool { return coefficient(m) > 0 }); first > 0 {
		parts = slices.Concat(parts[first:first+1], parts[:first], parts[first+1:])
	}
	total := atom("0")
	for i, m := range parts {
		size, operator := uint64(coefficient(m)), token.ADD
		if int64(size) < 0 && size != signed.Min() && (i > 0 || len(m.Factors) > 0) {
			size, operator = -size, token.SUB
		}
		part := p.number(s, typ, s.Wrap(size))
		for j, factor := range m.Factors {
			if j == 0 && size == 1 {
				part = p.typed(factor, typ)
			} else {
				part = binary(token.MUL, part, p.typed(factor, typ))
			}
		}
		switch {
		case i > 0:
			total = binary(operator, total, part)
		case operator == token.SUB:
			total = expr{"-" + part.at(token.MUL.Precedence()), token.MUL.Precedence(), part.typ}
		default:
			total = part
		}
	}
	return total
}

package formula

import (
	"go/token"
	"math/big"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

var comparers = [...]token.Token{border.Eq: token.EQL, border.Ne: token.NEQ, border.Lt: token.LSS, border.Le: token.LEQ, border.Gt: token.GTR, border.Ge: token.GEQ}

// Written notes that the source compares x with y in that order, which terms do not keep.
func (p *Printer) Written(x, y *term.Term) { p.written[[2]*term.Term{x, y}] = true }

// Call gives a condition the text to stand for it, where its terms would say little.
func (p *Printer) Call(cond *term.Term, text string) { p.called[cond] = text }

// Strictly writes a conjunction with each negated ordering of floats as it is, since NaN satisfies that.
func (p *Printer) Strictly(conds []*term.Term) string {
	parts := make([]string, len(conds))
	for i, cond := range conds {
		parts[i] = p.expr(cond).at(token.LAND.Precedence())
		if c, ok := Compares(cond); ok && cond.Op == term.Not && c.Op.Orders() && c.X.Sort.Kind == term.KindFloat {
			parts[i] = p.expr(cond.A).prefixed("!").text
		}
	}
	return shrink(strings.Join(parts, " && "))
}

// All writes a conjunction, which is "true" if it is empty. As in Compares, floats are
// taken to be numbers.
func (p *Printer) All(conds []*term.Term) string { return shrink(p.conjunction(conds, false).text) }

func (p *Printer) condition(t *term.Term, negated bool) expr {
	if text, ok := p.called[t]; ok {
		return expr{text: text, precedence: token.EQL.Precedence()}.negatedIf(negated)
	}
	if c, ok := Compares(t); ok && negated {
		return p.comparison(c.Opposite())
	} else if ok {
		return p.comparison(c)
	}
	b := p.space.Terms
	switch t.Op {
	case term.Not:
		return p.condition(t.A, !negated)
	case term.Var:
		return p.variable(t, negated)
	case term.And:
		return p.conjunction([]*term.Term{t}, negated)
	case term.Or:
		return p.conjunction([]*term.Term{b.Not(t)}, !negated)
	case term.Eq:
		if negated {
			return binary(token.NEQ, p.expr(t.A), p.expr(t.B))
		}
		return binary(token.EQL, p.expr(t.A), p.expr(t.B))
	}
	return p.expr(t).negatedIf(negated)
}

func (p *Printer) comparison(c Comparison) expr {
	if c.X == c.Y && c.X.Sort.Kind == term.KindFloat && !c.Op.Orders() {
		return call("math.IsNaN", "", p.expr(c.X).as("float64")).negatedIf(c.Op == border.Eq)
	}
	if !c.Y.IsConst() && (c.X.IsConst() || p.written[[2]*term.Term{c.Y, c.X}] && !p.written[[2]*term.Term{c.X, c.Y}]) {
		c = c.Mirror()
	}
	if e, ok := p.holding(c); ok {
		return e
	}
	typ := p.typeFor(c.X, p.ownType(c.Y))
	x, y := p.typed(c.X, typ), p.typed(c.Y, typ)
	// A constant is written as a value of the variable's type: by name, or as a character.
	if v := unwrap(c.X); v.Op == term.Var && c.Y.IsConst() && !input.IsLength(v) && v.Sort.IsInteger() && v.Sort.Wrap(c.Y.Value) == c.Y.Value {
		if at := p.placeOf(v); at.typ != nil {
			x, y = p.expr(v), p.literal(at.typ, at.node.Shape, c.Y.Value)
		}
	}
	e := binary(comparers[c.Op], x, y)
	e.typ = ""
	return e
}

// unwrap looks through a conversion that keeps every integer as it is.
func unwrap(t *term.Term) *term.Term {
	if t.Op == term.Convert && t.Sort.IsInteger() && t.A.Sort.IsInteger() && t.Sort.Holds(t.A.Sort) {
		return t.A
	}
	return t
}

// conjunction writes the conditions joined, or else the negation of that.
func (p *Printer) conjunction(conds []*term.Term, negated bool) expr {
	var split []*term.Term
	for _, cond := range conds {
		if p.called[cond] != "" {
			split = append(split, cond)
		} else {
			split = append(split, Conjuncts(p.space.Terms, cond)...)
		}
	}
	conds = p.joinBounds(split)
	whole, operator := p.expr(p.space.Terms.Bool(!negated)), token.LAND
	if negated {
		operator = token.LOR
	}
	said := map[*term.Term]bool{}
	var parts []expr
	for _, cond := range conds {
		if text, content, spelling := p.spelled(cond, conds); spelling != nil {
			if !said[spelling[0]] {
				parts = append(parts, binary(comparers[term.Truth(negated)], atom(text), atom(literal.Quote(content))))
			}
			said[spelling[0]] = true
		} else if !p.repeatsNil(cond, conds) && !p.repeatsChoice(cond, conds) {
			parts = append(parts, p.condition(cond, negated))
		}
	}
	for i, part := range parts {
		if i == 0 {
			whole = part
		} else if whole = binary(operator, whole, part); len(whole.text) > 4*maxText {
			return binary(operator, whole, atom("…"))
		}
	}
	return whole
}

// fixes returns the variable that a condition sets equal to a constant, or nil.
func fixes(cond *term.Term) (v *term.Term, to uint64) {
	if cond.Op == term.Eq && cond.B.IsConst() && unwrap(cond.A).Op == term.Var {
		return unwrap(cond.A), cond.B.Value
	}
	return nil, 0
}

// repeatsNil reports whether a condition says that a slice is empty, and another that it is nil.
func (p *Printer) repeatsNil(cond *term.Term, conds []*term.Term) bool {
	v, length := fixes(cond)
	return v != nil && input.IsLength(v) && length == 0 && slices.Contains(conds, p.placeOf(v).node.Nil)
}

// spelled returns a string argument and its content, where the conditions give its
// length and every byte, and cond is one of those that do.
func (p *Printer) spelled(cond *term.Term, conds []*term.Term) (name, content string, spelling []*term.Term) {
	v, _ := fixes(cond)
	if v == nil {
		return "", "", nil
	}
	text := p.placeOf(v)
	if !input.IsLength(v) {
		text = text.whole
	}
	if text == nil || text.node.Shape.Kind != value.String {
		return "", "", nil
	}
	var bytes strings.Builder
	valueOf := func(variable *term.Term) (to uint64, ok bool) {
		for _, other := range conds {
			if fixed, to := fixes(other); fixed == variable {
				spelling = append(spelling, other)
				return to, true
			}
		}
		return 0, false
	}
	length, ok := valueOf(text.node.Var)
	ok = ok && length <= uint64(len(text.node.Parts()))
	for i := uint64(0); ok && i < length; i++ {
		var b uint64
		b, ok = valueOf(text.node.Parts()[i].Var)
		bytes.WriteByte(byte(b))
	}
	if !ok || !slices.Contains(spelling, cond) {
		return "", "", nil
	}
	return text.text, bytes.String(), spelling
}

// joinBounds replaces the bounds that leave an integer one value with an equality.
func (p *Printer) joinBounds(conds []*term.Term) (joined []*term.Term) {
	b := p.space.Terms
	for i := range conds {
		x, high := bound(conds[i], -1)
		if x == nil {
			continue
		}
		at := slices.IndexFunc(conds, func(cond *term.Term) bool {
			other, low := bound(cond, 1)
			return other == x && low.Cmp(high) == 0
		})
		if least, _ := term.Bounds(x); at >= 0 || Number(x.Sort, least).Cmp(high) == 0 {
			bits := uint64(high.Num().Int64())
			if x.Sort.Kind == term.KindUint {
				bits = high.Num().Uint64()
			}
			if conds[i] = b.Eq(x, b.Const(x.Sort, bits)); at >= 0 {
				conds[at] = conds[i]
			}
		}
	}
	for i, cond := range conds {
		if slices.Index(conds, cond) == i && !cond.IsTrue() {
			joined = append(joined, cond)
		}
	}
	return joined
}

// bound returns the integer that a condition keeps above (1) or below (-1) a constant, and
// the last value that it allows.
func bound(cond *term.Term, side int64) (x *term.Term, last *big.Rat) {
	c, ok := Compares(cond)
	if !ok || !c.Op.Orders() || !c.X.Sort.IsInteger() || !c.Y.IsConst() || !c.Op.Holds(float64(side)) {
		return nil, nil
	}
	if last = Number(c.Y.Sort, c.Y.Value); !c.IsClosed() {
		last.Add(last, big.NewRat(side, 1))
	}
	return c.X, last
}

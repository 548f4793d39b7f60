package formula

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// nameAlternative makes a place the content of an interface, as one of its types.
func (p *Printer) nameAlternative(at *place, of string) {
	switch shape := at.node.Shape; {
	case shape.Form == value.AsMessage:
		at.text = of + ".Error()"
	case shape.Form == value.AsSentinel, shape.IsCall(), shape.Symbol == nil:
		at.text = of
	default:
		at.text, at.typ = of+".("+p.Type(input.TypeOf(*shape.Symbol, p.fn.Pkg()))+")", input.Content(*shape.Symbol, p.fn.Pkg())
		if shape.Symbol.IsPointer() && shape.Kind != value.Struct {
			at.text = "(*" + at.text + ")"
		}
	}
}

// holding writes what an interface holds, where a comparison is that of its selector. Go asks
// for a type only in a statement, so this borrows the notation of a switch.
func (p *Printer) holding(c Comparison) (e expr, ok bool) {
	selector := unwrap(c.X)
	if selector.Op != term.Var || !c.Y.IsConst() || c.Op.Orders() {
		return e, false
	}
	choice := p.placeOf(selector).choice
	if choice == nil || choice.node.Shape.At(1).IsCall() || c.Y.Value >= uint64(len(choice.node.Shape.Parts)-1) {
		return e, false
	}
	subject, held := choice.text+".(type)", "*errors.errorString"
	if shape := choice.node.Shape.At(int(c.Y.Value) + 1); shape.Form == value.AsSentinel {
		subject, held = choice.text, literal.NewScope(p.fn.Pkg(), nil).Symbol(*shape.Symbol)
	} else if shape.Form != value.AsMessage {
		held = p.Type(input.TypeOf(*shape.Symbol, p.fn.Pkg()))
	}
	return binary(comparers[c.Op], atom(subject), atom(held)), true
}

// repeatsChoice reports whether a condition says that an interface is not nil, and another what it holds.
func (p *Printer) repeatsChoice(cond *term.Term, conds []*term.Term) bool {
	if cond.Op != term.Not || cond.A.Op != term.Var {
		return false
	}
	return slices.ContainsFunc(conds, func(other *term.Term) bool {
		v, _ := fixes(other)
		return v != nil && p.placeOf(v).choice != nil && p.placeOf(v).choice.text == p.placeOf(cond.A).text
	})
}

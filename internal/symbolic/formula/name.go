package formula

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// place is a part of an argument.
type place struct {
	text string
	node *input.Node
	// typ is nil inside the description of a time, an interface or the like.
	typ types.Type
	// whole is the place that this is element number index of, if it is an element.
	whole *place
	index int
	// choice is set on the selector of an interface's alternatives, to the place of them all.
	choice *place
	// param is the parameter that it is a part of.
	param int
	// enclosed says that it is inside a map, or inside a value that is only described.
	enclosed bool
}

// ParamName returns what to call a function's parameter, counting the receiver.
func ParamName(fn *types.Func, i int) string {
	if name := input.Params(fn)[i].Name(); name != "" && name != "_" {
		return name
	}
	return fmt.Sprint("arg", i+1)
}

// placeOf returns the place of a variable. The space makes variables as it goes, so
// one that is not known calls for a new survey.
func (p *Printer) placeOf(v *term.Term) *place {
	if p.places[v] == nil {
		p.surveyAll()
	}
	if p.places[v] == nil {
		p.places[v] = &place{text: v.String(), node: &input.Node{Shape: &value.Shape{}, Var: v}}
	}
	return p.places[v]
}

// Input returns the name of a part of an argument.
func (p *Printer) Input(n *input.Node) string {
	if p.nodes[n] == nil {
		p.surveyAll()
	}
	return p.nodes[n].text
}

// IsElement reports whether a variable belongs to an element of a string, slice, array or map.
func (p *Printer) IsElement(v *term.Term) bool { return p.placeOf(v).whole != nil }

// IsTime reports whether a variable is a part of a time.Time.
func (p *Printer) IsTime(v *term.Term) bool {
	form := p.placeOf(v).node.Shape.Form
	return form == value.AsTime || form == value.AsSeconds || form == value.AsNanoseconds
}

// IsOpaque reports whether a variable is a part of a map, a time, an interface or the like, for
// which Go has no plain expression.
func (p *Printer) IsOpaque(v *term.Term) bool {
	at := p.placeOf(v)
	return at.enclosed || at.node.Shape.Form == value.AsTime
}

// Param returns the index of the parameter that a variable is a part of.
func (p *Printer) Param(v *term.Term) int { return p.placeOf(v).param }

// Element returns the string argument that a term is a byte of, and its index, or else "".
func (p *Printer) Element(t *term.Term) (text string, index int) {
	if t == nil || t.Op != term.Var {
		return "", 0
	}
	if at := p.placeOf(t); at.whole != nil && at.whole.node.Shape.Kind == value.String {
		return at.whole.text, at.index
	}
	return "", 0
}

func (p *Printer) surveyAll() {
	for i, param := range input.Params(p.fn) {
		p.survey(&place{text: ParamName(p.fn, i), node: p.space.Params[i], typ: param.Type(), param: i})
	}
}

func (p *Printer) survey(at *place) {
	if known := p.nodes[at.node]; known != nil {
		at = known
	}
	p.nodes[at.node], p.places[at.node.Var], p.places[at.node.Nil] = at, at, at
	for i, node := range at.node.Parts() {
		part := &place{text: at.partName(i), node: node, whole: at.whole, index: at.index, param: at.param}
		part.enclosed = at.enclosed || at.node.Shape.Kind == value.Map || at.node.Shape.Described() || at.node.Shape.Form == value.AsChoice
		switch kind := at.node.Shape.Kind; {
		case kind == value.String, kind == value.Bytes:
			part.typ = types.Universe.Lookup("byte").Type()
		case at.node.Shape.Form == value.AsChoice && i == 0:
			part.choice = at
		case at.node.Shape.Form == value.AsChoice:
			p.nameAlternative(part, at.text)
		case at.typ != nil && !at.node.Shape.Described():
			part.typ = literal.PartType(at.typ, i)
		}
		if kind := at.node.Shape.Kind; kind != value.Struct && kind != value.Pointer && kind != value.Complex {
			part.whole, part.index = at, i
		}
		p.survey(part)
	}
}

// partName has to invent notation for what Go has none, such as a map's entries.
func (at *place) partName(i int) string {
	shape := at.node.Shape
	switch part := shape.Parts; {
	case shape.Kind == value.String, shape.Kind == value.Bytes, shape.Kind == value.Slice, shape.Kind == value.Array:
		return fmt.Sprintf("%s[%d]", at.text, i)
	case shape.Kind == value.Map:
		return fmt.Sprintf("%s(%s, %d)", [...]string{"key", "value"}[i%2], at.text, i/2)
	case shape.Kind == value.Complex:
		return [...]string{"real", "imag"}[i] + "(" + at.text + ")"
	case shape.Form == value.AsBigInt:
		return at.text + ".Int64()"
	case shape.Form == value.AsContext:
		return "(" + at.text + ".Err() != nil)"
	case shape.Form == value.AsFunc:
		return at.text + "()"
	case shape.Kind == value.Pointer && (shape.Described() || part[0].Kind == value.Struct || part[0].Kind == value.Array):
		return at.text
	case shape.Kind == value.Pointer:
		return "(*" + at.text + ")"
	case part[i].Form == value.AsSeconds:
		return fmt.Sprintf("(%s.Unix() - %d)", at.text, value.Epoch)
	case part[i].Form == value.AsNanoseconds:
		return at.text + ".Nanosecond()"
	case shape.Form == value.AsChoice:
		return "alternative(" + at.text + ")"
	case at.typ != nil:
		return at.text + "." + at.typ.Underlying().(*types.Struct).Field(i).Name()
	case len(part) == 1:
		return at.text
	}
	return fmt.Sprintf("part(%s, %d)", at.text, i)
}

func (p *Printer) variable(v *term.Term, negated bool) expr {
	at := p.placeOf(v)
	switch {
	case v == at.node.Nil && at.node.Shape.Form == value.AsTime:
		return atom(at.text + ".IsZero()").negatedIf(negated)
	case v == at.node.Nil && negated:
		return expr{text: at.text + " != nil", precedence: token.EQL.Precedence()}
	case v == at.node.Nil:
		return expr{text: at.text + " == nil", precedence: token.EQL.Precedence()}
	case input.IsLength(v):
		return expr{"len(" + at.text + ")", token.HighestPrec, "int"}
	case at.typ == nil:
		return expr{at.text, token.HighestPrec, p.Type(plainType(v.Sort))}.negatedIf(negated)
	}
	return expr{at.text, token.HighestPrec, p.Type(at.typ)}.negatedIf(negated)
}

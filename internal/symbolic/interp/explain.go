package interp

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// maxExplained bounds the parts of an outcome that are looked into.
const maxExplained = 200

// Explanation says how an outcome depends on the inputs.
type Explanation struct {
	// Results and Args match those of the Outcome. Panic is the value that was panicked with.
	Results, Args []Dependence
	Panic         Dependence
}

// Dependence is the part of a value that depends on the inputs. The zero one is a constant.
type Dependence struct {
	// Term is a scalar, or the length of a string whose Elems are its bytes.
	Term *term.Term
	// Input is the argument that a string is the whole of, or that a value has not yet been built from.
	Input *input.Node
	// Elems match those of a struct, array, pointer or slice.
	Elems []Dependence
	// Varies says that it depends on the inputs in a way that the rest does not tell.
	Varies bool
}

// IsConstant reports whether the value is the same all along the path.
func (s *Dependence) IsConstant() bool {
	for i := range s.Elems {
		if !s.Elems[i].IsConstant() {
			return false
		}
	}
	return s.Term == nil && s.Input == nil && !s.Varies
}

type explainer struct {
	*Machine
	room int
}

func (m *Machine) explain(args []Value, result Value, p *targetPanic) *Explanation {
	e, told := explainer{m, maxExplained}, &Explanation{Args: make([]Dependence, len(args))}
	if p != nil {
		told.Panic.Varies = p.fault || e.varies(p.value)
		return told
	}
	for i, v := range m.results(result) {
		told.Results = append(told.Results, e.symbolic(m.resultType(i), &m.Signature.Results[i], v))
	}
	for i, arg := range args {
		if shape := &m.Signature.Params[i]; shape.Mutable() {
			told.Args[i] = e.symbolic(m.typeOf(m.Func.Params[i].Type()), shape, arg)
		}
	}
	return told
}

func (e *explainer) varies(boxed Value) bool { return e.recipe("", boxed) != nil }

func (e *explainer) symbolic(t *rtype, shape *value.Shape, v Value) (s Dependence) {
	e.room--
	switch waiting, _ := v.Ref.(*pending); {
	case waiting != nil:
		s.Input = waiting.node
	case e.room < 0:
		s.Varies = true
	case v.Sym == unbuilt:
	case t.kind == kindInterface:
		s.Varies = e.varies(v)
	case shape.Described(), shape.Blind():
		s.Varies = e.varies(box(t, v))
	case t.kind == kindScalar:
		s.Term = v.Sym
	case t.kind == kindString:
		s.Term, s.Input, s.Varies = v.Sym, v.text().origin, v.text().recipe != nil
		for _, b := range v.text().syms {
			s.Elems = append(s.Elems, Dependence{Term: b})
		}
	case shape.Kind == value.Struct, shape.Kind == value.Array, shape.Kind == value.Complex:
		for i := range t.count {
			s.Elems = append(s.Elems, e.symbolic(t.part(i).typ, shape.At(i), v.part(t.part(i))))
		}
	case shape.Kind == value.Pointer && v.Ref != nil:
		s.Elems = []Dependence{e.symbolic(e.elem(t), shape.At(0), e.read(e.elem(t), e.target(v), v.int()))}
	case shape.Kind == value.Slice && v.Sym == nil:
		elem, w := e.elem(t), v.window()
		for i := range v.int() {
			s.Elems = append(s.Elems, e.symbolic(elem, shape.At(i), e.read(elem, w.array, w.offset+i*elem.size)))
		}
	case t.kind == kindSlice && v.window().array != nil && v.window().array.origin != nil && v.window().offset == 0 &&
		v.Sym == e.terms.Convert(term.Int64, v.window().array.origin.Var):
		s.Input = v.window().array.origin
	default:
		s.Varies = v.Sym != nil || e.varies(box(t, v))
	}
	return s
}

// equalsWhole compares an argument with a constant in one condition, where the length would
// otherwise be a decision of its own. It reports whether x and y are such a pair.
func (m *Machine) equalsWhole(x, y Value) (Value, bool) {
	if x.isPlainString() {
		x, y = y, x
	}
	node, text := x.text().origin, y.string()
	if !m.Explain || node == nil || !y.isPlainString() || len(text) > input.MaxSymbolic {
		return Value{}, false
	}
	b := m.terms
	all := b.Eq(x.Sym, b.Int(term.Int64, int64(len(text))))
	for i := range len(text) {
		all = b.And(all, b.Eq(node.At(i).Var, b.Int(term.Uint8, int64(text[i]))))
	}
	return m.scalar(term.Truth(x.string() == text), all), true
}

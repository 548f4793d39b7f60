package interp

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// maxTokens bounds an outcome.
const maxTokens = 20_000

// encoder turns values into tokens: those of an outcome, a recipe or a trait.
type encoder struct {
	*Machine
	SymbolicOutcome
	// portable says that the scope is AcrossVersions.
	portable bool
	// inRecipe says that it encodes what text is made from, and not the text.
	inRecipe bool
	// symbolic says that something encoded depends on the inputs.
	symbolic bool

	// seen numbers the memory met so far, so that sharing and cycles show, and written holds the
	// values in it.
	seen    map[address]int
	written map[content]bool
	// windows describes the slices met so far of each array that the run made.
	windows map[*object]string

	// past is the run's history, where traits are to be noted.
	past *history
	// field is the one being encoded.
	field heldIn
	// origins and capacities are the traits met on the way.
	origins, capacities []trait
}

// heldIn is a field with its struct.
type heldIn struct {
	owner types.Type
	*types.Var
}

func (f heldIn) key() string {
	if f.Var == nil {
		return ""
	}
	return load.FieldName(f.owner, f.Var)
}

func (m *Machine) newEncoder() *encoder {
	return &encoder{
		Machine: m, portable: m.Encoding.Scope == AcrossVersions,
		seen: map[address]int{}, written: map[content]bool{}, windows: map[*object]string{},
	}
}

func (m *Machine) encodeOutcome(args []Value, result Value, p *targetPanic) *SymbolicOutcome {
	e, made := m.newEncoder(), len(m.trace.Decisions)
	e.past, m.history = m.history, nil
	counts := func(shape *value.Shape) bool { return !e.portable || !shape.Frozen }
	for i, arg := range args {
		if shape := &m.Signature.Params[i]; counts(shape) && shape.Has(value.Bytes, value.Slice, value.Pointer, value.Map) {
			e.encode(m.typeOf(m.Func.Params[i].Type()), arg)
		}
	}
	// The caller may still hold a part that the arguments no longer lead to.
	for _, part := range m.given {
		e.encode(part.typ, part.value)
	}
	// A caller who holds a lock can tell whether it is asked for.
	for _, change := range m.lockChanges {
		e.mark("lock " + strconv.Itoa(change.by))
		e.refer(content{address: change.at}, change.at.in.(*object).lifetime)
	}
	if p != nil {
		e.encodePanic(p)
	} else {
		e.mark("return")
		for i, v := range m.results(result) {
			if counts(&m.Signature.Results[i]) {
				e.encode(m.resultType(i), v)
			}
		}
	}
	if e.mark("end of outcome"); e.portable {
		e.addTraits()
	}
	e.Pins, m.trace.Decisions = m.trace.Decisions[made:], m.trace.Decisions[:made:made]
	return &e.SymbolicOutcome
}

func (e *encoder) encodePanic(p *targetPanic) {
	if p.fault && e.portable {
		e.mark("fault")
		return
	}
	e.mark("panic")
	e.encodeBoxed(p.value, "Error", "String")
	for i := 0; i < len(p.operands) && !e.portable; i++ {
		operand := p.operands[i]
		if operand.Sym != nil {
			operand = e.cast(operand.Sym.Sort, term.Int64, operand)
		}
		e.number(term.Int64, operand)
	}
}

// recipe encodes what text is made from: a method and some interface values. It is nil where
// they do not depend on the inputs.
func (m *Machine) recipe(method string, ingredients ...Value) *encoded {
	if m.terms == nil {
		return nil
	}
	e := m.newEncoder()
	e.inRecipe = true
	e.mark(method)
	for _, v := range ingredients {
		e.encodeBoxed(v)
	}
	if e.mark("end of recipe"); !e.symbolic && e.obstacle == reason.None {
		return nil
	}
	// A copy lets the encoder go, while the text lives on.
	recipe := e.encoded
	return &recipe
}

func (e *encoder) add(t outcomeToken) {
	t.vague = t.vague || e.inRecipe
	e.tokens, e.size = append(e.tokens, t), e.size+1
}

func (e *encoder) mark(text string) { e.add(outcomeToken{mark: text}) }

// hint adds a vague mark.
func (e *encoder) hint(format string, args ...any) {
	e.add(outcomeToken{mark: fmt.Sprintf(format, args...), vague: true})
}

func (e *encoder) number(sort term.Sort, v Value) {
	e.add(outcomeToken{mark: numberMark, bits: v.Bits, sym: v.Sym, sort: sort})
	e.symbolic = e.symbolic || v.Sym != nil
}

// length reports whether it could add one that is the same all along the path.
func (e *encoder) length(of Value) bool {
	if e.symbolic = e.symbolic || of.Sym != nil; of.Sym != nil && e.inRecipe && !e.portable {
		e.giveUp(reason.VaryingLength)
		return false
	}
	e.mark("length " + strconv.Itoa(e.pin(of.length())))
	return true
}

func (e *encoder) giveUp(why reason.Reason) { e.obstacle = cmp.Or(e.obstacle, why) }

// abridge reports whether an argument may be named, and not spelt out.
func (e *encoder) abridge() bool {
	if e.Encoding.InFull && !e.inRecipe {
		return false
	}
	e.Abridged, e.symbolic = true, true
	return true
}

func (e *encoder) encode(t *rtype, v Value) {
	if e.size > maxTokens {
		e.giveUp(reason.OutcomeTooLarge)
	}
	if e.obstacle != reason.None {
		return
	}
	if v.Sym == unbuilt {
		e.encodeUnbuilt(t, v)
		return
	}
	switch t.kind {
	case kindScalar:
		e.number(t.sort, v)
	case kindString:
		e.encodeString(v)
	case kindSlice:
		e.encodeSlice(e.elem(t), v)
		e.noteCapacity(t, v)
	case kindPointer:
		e.encodePointer(t, v)
	case kindMap:
		e.encodeMap(v)
	case kindInterface:
		e.encodeBoxed(v, "Error")
	case kindComplex, kindStruct, kindArray:
		e.encodeParts(t, v)
	default:
		e.encodeOpaque(v)
	}
}

// encodeOpaque adds a function or a channel, which only an address can stand for.
func (e *encoder) encodeOpaque(v Value) {
	f, _ := v.Ref.(*closure)
	c, _ := v.Ref.(*channel)
	switch {
	case v.Ref == nil:
		e.mark("nil")
	case e.portable, c == nil && (f == nil || len(f.env) > 0 || f.fn.ssa == nil):
		e.giveUp(reason.OpaqueResult)
	case f != nil:
		e.hint("function %p", f.fn)
	case c.lifetime >= ofLibrary:
		e.hint("channel %p", c)
	default:
		// The run that made it is in doubt already.
		e.mark("channel")
	}
}

// unknowable is the Ref of an unbuilt cell, AcrossVersions. It tells which input the cell came from.
type unknowable struct{ node *input.Node }

func (*unknowable) isRef() {}

func (e *encoder) encodeUnbuilt(t *rtype, v Value) {
	e.symbolic = e.symbolic || v.Ref != nil
	switch ref := v.Ref.(type) {
	case *unknowable:
		e.hint("input %p", ref.node)
	case *pending:
		if ref.build == nil && e.portable {
			e.encode(t, ref.built)
		} else {
			e.hint("input %p", ref.node)
		}
	default:
		if e.mark("unbuilt"); e.portable {
			e.giveUp(reason.UnbuiltResult)
		}
	}
}

func (e *encoder) encodeParts(t *rtype, v Value) {
	shared, differs := e.Encoding.Layout.Of(t.goType)
	if !differs || e.inRecipe {
		for i := 0; i < t.count && e.obstacle == reason.None; i++ {
			e.encodePart(t, v, i)
		}
		return
	}
	for _, i := range shared {
		e.encodePart(t, v, i)
	}
	for i := range t.count {
		if f := t.part(i); !slices.Contains(shared, i) && !isAlwaysZero(f.typ, v.part(f)) {
			e.giveUp(reason.UnsharedField)
		}
	}
}

func (e *encoder) encodePart(t *rtype, v Value, i int) {
	outer := e.field
	if fields, ok := t.goType.Underlying().(*types.Struct); ok {
		e.field = heldIn{t.goType, fields.Field(i)}
	}
	e.encode(t.part(i).typ, v.part(t.part(i)))
	e.field = outer
}

func isAlwaysZero(t *rtype, v Value) bool {
	for i := range t.count {
		if !isAlwaysZero(t.part(i).typ, v.part(t.part(i))) {
			return false
		}
	}
	if v.Sym == unbuilt {
		p, isPending := v.Ref.(*pending)
		return !isPending || p.node == nil
	}
	return v.Sym == nil && v.window().nilSym == nil && v.text().recipe == nil && isZero(t, v)
}

func (e *encoder) encodeString(s Value) {
	switch t := s.text(); {
	case t.recipe != nil:
		e.add(outcomeToken{mark: "recipe", recipe: t.recipe.tokens, vague: true})
		e.size, e.symbolic = e.size+t.recipe.size, true
		e.giveUp(t.recipe.obstacle)
	case t.origin != nil && e.abridge():
		e.hint("input %p", t.origin.Var)
	case e.length(s):
		for i := range len(t.bytes) {
			e.number(term.Uint8, t.at(i))
		}
	}
}

// encodeBoxed adds an interface value. AcrossVersions the user's methods may have changed, so
// it also adds what those with some names say.
func (e *encoder) encodeBoxed(v Value, methods ...string) {
	b, ok := v.Ref.(*boxed)
	switch {
	case v.Sym == unbuilt:
		e.encodeUnbuilt(e.typeOf(errorType), v)
		return
	case !ok:
		e.mark("nil")
		return
	}
	if e.mark("not nil"); e.portable {
		e.hint("%s", e.spelling(b.typ))
	} else {
		e.hint("type %p", b.typ)
	}
	if e.encode(b.typ, b.value); !e.portable || e.inRecipe {
		return
	}
	for _, name := range methods {
		method := e.textMethod(b.typ, name)
		if method == nil || e.prog.IsStandard(method.ssa.Object().Pkg()) {
			continue
		}
		if e.catch(func() { e.encodeString(e.call(method, []Value{b.value}, nil)) }) != nil {
			e.giveUp(reason.ResultPanics)
		}
	}
}

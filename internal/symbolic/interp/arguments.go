package interp

import (
	"go/types"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// builder turns plain values into the arguments of one call.
type builder struct {
	*Machine
	referred sharing
	// name and place are those of the region being built, where there is a history.
	name, place string
}

// within returns the builder of a part of an aggregate.
func (b builder) within(t *rtype, i int) builder {
	if b.history == nil || t.kind != kindStruct {
		return b.element(i)
	}
	b.name, b.place = t.goType.Underlying().(*types.Struct).Field(i).Name(), b.place+fieldPlace(b.Encoding.Layout, t, i)
	return b
}

func (b builder) element(i int) builder {
	if b.history != nil {
		b.place += "/" + strconv.Itoa(i)
	}
	return b
}

func (m *Machine) arguments() []Value {
	b := builder{Machine: m, referred: newSharing()}
	if m.Encoding.Scope == AcrossVersions {
		m.history = &history{}
	}
	m.lifetime = ofArgument
	args := make([]Value, len(m.Args))
	for i, arg := range m.Args {
		var node *input.Node
		if m.Space != nil {
			node = m.Space.Params[i]
		}
		param := m.Func.Params[i]
		b.name, b.place = param.Name(), strconv.Itoa(i)
		args[i] = b.build(m.typeOf(param.Type()), &m.Signature.Params[i], node, arg)
		if len(*param.Referrers()) > 0 {
			args[i] = m.settle(args[i])
		}
	}
	m.lifetime = ofRun
	return args
}

// build makes one value. Without a node it is concrete.
func (b builder) build(t *rtype, shape *value.Shape, node *input.Node, v value.Value) (built Value) {
	var variable, isNil *term.Term
	if node != nil {
		variable, isNil = node.Var, node.Nil
	}
	if shape.Described() {
		return b.buildDescribed(t, shape, node, v)
	}
	if b.Encoding.Scope == AcrossRuns && (t.kind == kindPointer || t.kind == kindSlice || t.kind == kindMap) {
		// It comes before its parts, since it settles which there are.
		b.given = append(b.given, boxed{typ: t})
		defer func(at int) { b.given[at].value = built }(len(b.given) - 1)
	}
	if b.history != nil && !b.Encoding.Story && (t.kind == kindPointer || t.kind == kindSlice || t.kind == kindMap) {
		defer func() { b.give(t, built, b.name, b.place) }()
	}
	switch shape.Kind {
	case value.Bool, value.Int, value.Uint, value.Float:
		if variable != nil && load.IsWord(t.goType) {
			b.trace.WordInputs = append(b.trace.WordInputs, variable)
		}
		return Value{Bits: v.Bits, Sym: variable}
	case value.String:
		return b.buildString(node, v.Text)
	case value.Complex, value.Array, value.Struct:
		o := b.allocate(t.size)
		for i, elem := range v.Elems {
			f := t.part(i)
			put(o.cells[f.offset:], f.typ, b.within(t, i).build(f.typ, shape.At(i), node.At(i), elem))
		}
		return Value{Ref: o}
	case value.Pointer:
		b.refer(extent{typ: b.elem(t)})
		if v.Nil {
			return Value{Sym: isNil}
		}
		return Value{Sym: isNil, Ref: b.buildArray(b.elem(t), shape, node, v.Elems)}
	case value.Bytes, value.Slice:
		return b.buildSlice(b.elem(t), shape, node, v)
	case value.Map:
		return b.buildMap(t, shape, node, v)
	}
	cell := Value{Sym: unbuilt}
	if b.Encoding.Scope == AcrossVersions {
		cell.Ref = &unknowable{node}
	}
	if shape.Form == value.AsIdle {
		cell = later(node, func() Value { return Value{} })
	}
	if !t.isAggregate() {
		return cell
	}
	o := b.allocate(t.size)
	for i := range o.cells {
		o.cells[i] = cell
	}
	return Value{Ref: o}
}

func (b builder) refer(target extent) { b.overlaps = b.referred.add(target) || b.overlaps }

// lengthOf returns the length of a string, slice or map as an int.
func (b builder) lengthOf(node *input.Node, length int) Value {
	if node == nil {
		return intValue(length)
	}
	if length > input.MaxSymbolic {
		b.lose(reason.LongInput)
	}
	return Value{Bits: uint64(length), Sym: b.terms.Convert(term.Int64, node.Var)}
}

// nilTerm returns the term of "the slice or map is nil".
func (b builder) nilTerm(node *input.Node) *term.Term {
	if node == nil {
		return nil
	}
	return b.terms.And(node.Nil, b.terms.Eq(b.terms.Convert(term.Int64, node.Var), b.terms.Int(term.Int64, 0)))
}

func (b builder) buildString(node *input.Node, s string) Value {
	t, length := &text{bytes: s, origin: node}, b.lengthOf(node, len(s))
	if node != nil {
		t.syms = make([]*term.Term, len(s))
		for i := range min(len(s), input.MaxSymbolic) {
			t.syms[i] = node.At(i).Var
		}
	}
	return Value{length.Bits, length.Sym, t}
}

func (b builder) buildArray(elem *rtype, shape *value.Shape, node *input.Node, elems []value.Value) *object {
	o := b.allocate(len(elems) * elem.size)
	for i, v := range elems {
		put(o.cells[i*elem.size:], elem, b.element(i).build(elem, shape.At(i), node.At(i), v))
	}
	return o
}

func (b builder) buildSlice(elem *rtype, shape *value.Shape, node *input.Node, v value.Value) Value {
	b.refer(extent{elem, true})
	length := b.lengthOf(node, len(v.Text)+len(v.Elems))
	w := window{capacity: length, null: v.Nil, nilSym: b.nilTerm(node), loose: true}
	if shape.Kind == value.Bytes {
		w.array = b.bytesOf(b.buildString(node, v.Text)).window().array
	} else {
		w.array = b.buildArray(elem, shape, node, v.Elems)
	}
	if shape.Kind == value.Bytes || !shape.At(0).Mutable() {
		w.array.origin = node
	}
	return sliceValue(w, length)
}

func (b builder) buildMap(t *rtype, shape *value.Shape, node *input.Node, v value.Value) Value {
	b.refer(extent{t, true})
	made, size := b.newTable(t), b.lengthOf(node, len(v.Elems)/2)
	var pairs []Value
	for i, elem := range v.Elems {
		pairs = append(pairs, b.element(i).build([]*rtype{made.key, made.elem}[i%2], shape.At(i), node.At(i), elem))
	}
	made.open = func() {
		b.pin(size)
		made.isNil = b.decide(Branch, Value{Bits: term.Truth(v.Nil), Sym: b.nilTerm(node)})
		for i := 0; i < len(pairs); i += 2 {
			b.insert(made, pairs[i], b.settle(pairs[i+1]))
		}
	}
	return Value{Ref: made}
}

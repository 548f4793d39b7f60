package interp

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// pending is the Ref of an unbuilt cell that is built when it is first used. An
// input that is never used so adds no paths, and stands in the way of no proof.
type pending struct {
	// node identifies the input in every run.
	node  *input.Node
	build func() Value
	built Value
	// from is the input, which an outcome still holds if it was never built.
	from *value.Value
}

func (*pending) isRef() {}

func later(node *input.Node, build func() Value) Value {
	return Value{Sym: unbuilt, Ref: &pending{node: node, build: build}}
}

func (m *Machine) force(p *pending) Value {
	m.doubt(reason.SampledInput)
	if p.build != nil {
		defer func(outer lifetime) { m.lifetime = outer }(m.lifetime)
		m.lifetime = ofArgument
		p.built, p.build = p.build(), nil
	}
	return p.built
}

// buildDescribed makes a value of a type that a plain shape only describes.
func (b builder) buildDescribed(t *rtype, shape *value.Shape, node *input.Node, v value.Value) Value {
	isNil := Value{Bits: term.Truth(v.Nil)}
	if node != nil {
		isNil.Sym = node.Nil
	}
	switch shape.Form {
	case value.AsTime:
		return b.buildTime(t, node, isNil, v)
	case value.AsConstructed:
		return b.buildConstructed(t, shape, node, isNil, v)
	}
	return Value{Sym: unbuilt, Ref: &pending{node: node, from: &v, build: func() Value {
		if b.decide(Branch, isNil) {
			return Value{}
		}
		return b.fromDescription(t, shape.Form, part{shape.At(0), node.At(0), v.Elems[0]})
	}}}
}

// part is a piece of an argument.
type part struct {
	shape *value.Shape
	node  *input.Node
	value.Value
}

func (p part) at(i int) part { return part{p.shape.At(i), p.node.At(i), p.Elems[i]} }

func (p part) scalar() Value {
	if p.node == nil {
		return Value{Bits: p.Bits}
	}
	return Value{Bits: p.Bits, Sym: p.node.Var}
}

// operand makes a part as a register holds it.
func (b builder) operand(t types.Type, p part) Value {
	return b.settle(b.build(b.typeOf(t), p.shape, p.node, p.Value))
}

func (b builder) fromDescription(t *rtype, form value.Form, p part) Value {
	switch form {
	case value.AsInterface, value.AsError:
		return b.buildChoice(p)
	case value.AsFunc:
		return b.buildFunc(t.goType.Underlying().(*types.Signature), p)
	case value.AsSeq:
		return b.buildSeq(input.Yielded(t.goType), p)
	case value.AsContext:
		return b.buildContext(t, p.scalar())
	case value.AsLogger:
		if t.isAggregate() {
			return Value{}
		}
		return Value{Ref: console}
	case value.AsReader:
		return b.buildReader(t, b.buildString(p.node, p.Text))
	case value.AsBuffer:
		return b.buildBuffer(t, p)
	}
	number, _ := b.construct("math/big", "NewInt", p.scalar())
	return number
}

// buildTime sets the fields wall and ext, which without a monotonic reading are the
// nanoseconds, and the seconds since the zero time. The third is the zone, which is nil for UTC.
func (b builder) buildTime(t *rtype, node *input.Node, isNil Value, v value.Value) Value {
	field := func(i int, convert func(Value) Value) Value {
		return later(node, func() Value {
			if b.decide(Branch, isNil) {
				return Value{}
			}
			return convert(part{node: node.At(0).At(i), Value: v.Elems[0].Elems[i]}.scalar())
		})
	}
	o := b.allocate(t.size)
	o.cells[0] = field(1, func(n Value) Value { return b.cast(term.Uint32, term.Uint64, n) })
	o.cells[1] = field(0, func(s Value) Value {
		return b.binary(term.Add, term.Int64, s, Value{Bits: value.Epoch - value.ZeroTime})
	})
	o.cells[2] = later(node, func() Value {
		if v.Nil || len(v.Elems[0].Elems) < len(o.cells) || b.decide(Branch, isNil) {
			return Value{}
		}
		if len(v.Elems[0].Elems) > 3 && b.pin(part{node: node.At(0).At(3), Value: v.Elems[0].Elems[3]}.scalar()) != 0 {
			b.halt(reason.ZoneData)
		}
		offset := part{node: node.At(0).At(2), Value: v.Elems[0].Elems[2]}.scalar()
		if b.decide(Branch, b.binary(term.Eq, term.Int64, offset, Value{})) {
			return Value{}
		}
		return b.call(b.function(b.prog.SSA.ImportedPackage("time").Func("FixedZone")), []Value{stringValue(""), offset}, nil)
	})
	return Value{Ref: o}
}

func (b builder) buildChoice(choice part) Value {
	b.pin(choice.at(0).scalar())
	p := choice.at(choice.Chosen())
	switch p.shape.Form {
	case value.AsMessage:
		return b.call(b.standIn("NewError"), []Value{b.buildString(p.node, p.Text), {}}, nil)
	case value.AsSentinel:
		variable := input.Lookup(*p.shape.Symbol, b.home.Types)
		return b.sentinel(b.prog.SSA.Package(variable.Pkg()).Var(variable.Name()))
	}
	symbol := *p.shape.Symbol
	t, content := b.typeOf(input.TypeOf(symbol, b.home.Types)), input.Content(symbol, b.home.Types)
	v := b.operand(content, p)
	if !symbol.IsPointer() {
		return box(t, v)
	}
	o := b.allocate(b.elem(t).size)
	put(o.cells, b.elem(t), v)
	return box(t, Value{Ref: o})
}

func (m *Machine) sentinel(g *ssa.Global) Value {
	m.touch(g)(nil)
	return m.read(m.typeOf(errorType), m.global(g), 0)
}

func builtInFunc(f native) *function { return &function{ready: true, native: f} }

func (b builder) buildFunc(signature *types.Signature, results part) Value {
	return Value{Ref: &closure{fn: builtInFunc(func(*Machine, []Value) Value {
		values := make([]Value, len(results.Elems))
		for i := range values {
			values[i] = b.operand(signature.Results().At(i).Type(), results.at(i))
		}
		if len(values) == 1 {
			return values[0]
		}
		return tupleOf(values...)
	})}}
}

// buildSeq makes a sequence of values once, as slices.Values has them, and one of
// pairs anew on each pass, as a function literal does.
func (b builder) buildSeq(yielded []types.Type, list part) Value {
	length, made := b.lengthOf(list.node, len(list.Elems)), map[int]Value{}
	step := func(i int) []Value {
		if len(yielded) == 2 {
			return []Value{b.operand(yielded[0], list.at(i).at(0)), b.operand(yielded[1], list.at(i).at(1))}
		}
		if _, ok := made[i]; !ok {
			made[i] = b.operand(yielded[0], list.at(i))
		}
		return []Value{made[i]}
	}
	return Value{Ref: &closure{fn: builtInFunc(func(m *Machine, args []Value) Value {
		for i, yield := 0, args[0]; m.decide(Branch, m.less(intValue(i), length)); i++ {
			if !m.decide(Branch, m.callValue(yield, step(i)...)) {
				break
			}
		}
		return Value{}
	})}}
}

// collect runs the sequences among a call's results, and leaves slices in their place.
func (m *Machine) collect(result Value) Value {
	results := m.results(result)
	for i := range results {
		if m.Signature.Results[i].Form != value.AsCollected {
			continue
		}
		m.doubt(reason.ReturnsSequence)
		results[i] = m.collected(m.elem(m.resultType(i)), results[i])
		if result = results[0]; len(results) > 1 {
			result = tupleOf(results...)
		}
	}
	return result
}

func (m *Machine) collected(elem *rtype, seq Value) (all Value) {
	yield := builtInFunc(func(m *Machine, args []Value) Value {
		one := m.allocate(elem.size)
		put(one.cells, elem, args[0])
		all = m.appendTo(all, sliceValue(window{array: one, capacity: intValue(1)}, intValue(1)), elem.size)
		return boolValue(all.int() < value.MaxCollected)
	})
	p := m.catch(func() {
		if seq.Ref != nil {
			m.callValue(seq, Value{Ref: &closure{fn: yield}})
		}
	})
	switch {
	case p != nil && p.fault:
		panic(p)
	case p != nil:
		m.halt(reason.SequencePanics)
	case all.int() >= value.MaxCollected:
		m.halt(reason.SequenceEndless)
	}
	return all
}

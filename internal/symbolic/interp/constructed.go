package interp

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// buildConstructed makes a value whose constructor runs when any of its cells is first used. That
// constructor may not make every value, so the run then stands for no whole path.
func (b builder) buildConstructed(t *rtype, shape *value.Shape, node *input.Node, isNil Value, v value.Value) Value {
	whole := later(node, func() Value {
		if b.lose(reason.ConstructedInput); b.decide(Branch, isNil) {
			return Value{}
		}
		choice := part{shape.At(0), node.At(0), v.Elems[0]}
		b.pin(choice.at(0).scalar())
		return b.constructBy(t, choice.at(choice.Chosen()))
	})
	if !t.isAggregate() {
		return whole
	}
	o := b.allocate(t.size)
	for i := range o.cells {
		o.cells[i] = later(node, func() Value {
			made := b.settle(whole)
			if from, ok := made.Ref.(*object); ok {
				return b.settle(from.cells[made.int()+i])
			}
			return Value{}
		})
	}
	return Value{Ref: o}
}

func (b builder) constructBy(t *rtype, call part) (made Value) {
	if !call.shape.IsCall() {
		return b.operand(t.goType, call)
	}
	constructor := input.Lookup(*call.shape.Symbol, b.home.Types)
	failed := false
	p := b.catch(func() {
		if made, failed = b.evaluate(constructor, call); !failed && !types.Identical(input.Made(constructor), t.goType) {
			made = b.load(t, made)
		}
	})
	if failed || p != nil {
		b.halt(reason.ConstructedInput)
	}
	return made
}

func (b builder) evaluate(constructor types.Object, call part) (made Value, failed bool) {
	fn, isFunc := constructor.(*types.Func)
	if !isFunc {
		g := b.prog.SSA.Package(constructor.Pkg()).Var(constructor.Name())
		b.touch(g)(nil)
		return b.read(b.typeOf(constructor.Type()), b.global(g), 0), false
	}
	var args []Value
	for i, t := range input.Takes(fn) {
		args = append(args, b.operand(t, call.at(i)))
	}
	if made = b.call(b.function(b.prog.SSA.FuncValue(fn)), args, nil); fn.Signature().Results().Len() == 1 {
		return made, false
	}
	return made.result(0), made.result(1).Ref != nil
}

// textOf returns what a value's String method gives.
func (r *reader) textOf(t *rtype, v Value) (text string) {
	if t.kind != kindPointer {
		variable := r.allocate(t.size)
		put(variable.cells, t, v)
		t, v = r.typeOf(types.NewPointer(t.goType)), Value{Ref: variable}
	}
	if v = r.settle(v); v.Ref != nil {
		return r.ask(t, v, "String").string()
	}
	if r.catch(func() { text = r.ask(t, v, "String").string() }) != nil {
		return value.NilText
	}
	return text
}

// shown describes an AsConstructed.
func (r *reader) shown(t *rtype, shape *value.Shape, v Value) value.Value {
	if o, ok := v.Ref.(*object); ok && t.isAggregate() {
		cells := slices.Clone(o.cells[v.int():][:t.size])
		for i := range cells {
			cells[i] = r.settle(cells[i])
		}
		v = Value{Ref: &object{cells: cells}}
	}
	if isZero(t, v) {
		return value.Value{Nil: true}
	}
	if at := shape.Shown(); !shape.At(0).At(at).IsCall() {
		return value.Choose(shape, at, r.plain(t, shape.At(0).At(at), v))
	}
	text, isZeroText := r.textOf(t, v), false
	if r.room -= len(text); !shape.Nillable {
		r.catch(func() { isZeroText = r.textOf(t, Value{}) == text })
	}
	if isZeroText {
		return value.Value{Nil: true}
	}
	return value.Parsed(shape, text)
}

// argument reads one after the call.
func (r *reader) argument(i int, v Value) value.Value {
	t, shape, given := r.typeOf(r.Func.Params[i].Type()), &r.Signature.Params[i], r.Args[i]
	after := r.plain(t, shape, v)
	if !shape.Constructs() {
		return after
	}
	again := builder{Machine: r.Machine, referred: newSharing()}.build(t, shape, nil, given)
	if value.Equal(shape, r.plain(t, shape, again), after, r.Signature.Tolerance) {
		return given
	}
	return after
}

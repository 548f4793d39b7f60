package story

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// add adds an operation, unless one of its parameters cannot be given a value.
func (c collector) add(o *op, first *types.Var, sig *types.Signature) bool {
	vars := slices.Collect(sig.Params().Variables())
	if first != nil {
		vars = slices.Insert(vars, 0, first)
	}
	o.variadic, o.repeats, o.varied = sig.Variadic(), first != nil && o.form <= invoking, -1
	for i, v := range vars {
		p, ok := c.describeParam(v, v == first, o.variadic && i == len(vars)-1)
		if !ok || !c.hasRoomFor(first) {
			return false
		}
		p.wanted, p.optional = v.Type(), p.role == handle && o.isOptional(v.Type())
		o.params = append(o.params, p)
	}
	for i := range o.params {
		c.placeParam(o, i, &o.inputs, &o.outputs)
	}
	for v := range sig.Results().Variables() {
		o.results = append(o.results, c.describeResult(o, v.Type(), &o.outputs))
	}
	c.ops = append(c.ops, o)
	return true
}

// hasRoomFor reports whether there may be one more operation, given its receiver. The methods of what a
// type hands out must not crowd out its own.
func (c collector) hasRoomFor(receiver *types.Var) bool {
	if len(c.ops) < maxOps || receiver == nil || !c.isForType || c.kindOf(receiver.Type()) != 0 {
		return len(c.ops) < maxOps
	}
	return len(c.methods(c.Subject())) <= maxOps/4
}

func (c collector) describeParam(v *types.Var, isSubject, variadic bool) (param, bool) {
	p := param{name: v.Name(), typ: v.Type(), supplier: c.supplierOf(v.Type()), slot: -1, echo: -1}
	switch name := input.LibraryName(p.typ); {
	case name == "*testing.T", name == "testing.TB":
		p.role = tester
		return p, c.trusting
	case p.isSupplied():
		if p.role = derived; p.supplier.Recorder != nil {
			p.role = recorder
		}
		return p, true
	}
	// A stub's method cannot stand for a receiver, since it lacks that type's methods.
	if p.role = handle; (!isSubject || c.kindOf(p.typ) < 0 && !c.isCallback(p.typ)) && c.supply(&p) {
		return p, p.kind >= 0
	}
	t := p.typ
	if variadic {
		p.role, t = handles, t.(*types.Slice).Elem()
	}
	if p.kind = c.addPassedChannel(t, p.name); p.kind >= 0 {
		return p, true
	}
	if p.kind = c.kindOf(t); p.kind < 0 && (c.needsCalls(t) || c.isOption(t)) {
		p.kind = c.addKind(NamedOf(t), true)
	}
	if p.kind >= 0 {
		return p, true
	}
	if p.role = plain; input.LibraryName(p.typ) == "io.Writer" {
		p.role = sink
	}
	shape := c.shapeOf(p.typ)
	return p, shape.Kind != value.Opaque && shape.Kind != value.Cut
}

// isOption reports whether a type is a function or interface that functions make.
func (c collector) isOption(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg() != c.Home && !slices.ContainsFunc(c.Holds(), func(held *types.Named) bool { return held.Obj().Pkg() == named.Obj().Pkg() }) {
		return false
	}
	_, isFunc := named.Underlying().(*types.Signature)
	// A library's ways to make a handler are no options: middleware gets a stub.
	isNext := c.Needs.IsStandard(named.Obj().Pkg()) && facilities.All.IsHandler(named)
	return (isFunc || types.IsInterface(named)) && !isNext && input.Nameable(named, c.Home) && c.HasMaker(named)
}

func (c collector) placeParam(o *op, i int, inputs, outputs *[]int) {
	pick := types.Typ[types.Int16]
	switch p := &o.params[i]; p.role {
	case handle:
		p.slot = take(&c.inputs, inputs, slot{typ: pick, pick: true})
	case handles:
		p.slot = take(&c.inputs, inputs, slot{typ: types.NewSlice(pick), pick: true})
	case plain:
		p.slot = take(&c.inputs, inputs, slot{typ: p.typ})
		if isFlatSlice(p.typ) && o.form != building && (!o.variadic || i < len(o.params)-1) {
			p.echo = take(&c.outputs, outputs, slot{typ: p.typ})
		}
		// Each round of a loop in a test gets a new literal, which a copy must stand for.
		o.repeats = o.repeats && (isFlat(p.typ) || isFlatSlice(p.typ) || isTime(p.typ) || isBasic(p.typ, types.IsFloat) || isAny(p.typ) || c.sharesContext(*p))
		if o.varied < 0 && isBasic(p.typ, types.IsInteger|types.IsString) {
			o.varied = i
		}
	}
}

func isAny(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

func (c collector) resultRole(t types.Type) role {
	switch {
	case types.Identical(t, errorType):
		return failure
	case !input.Nameable(t, c.Home):
	case isFlat(t), isFlatSlice(t), isFlatMap(t), isTime(t), isBasic(t, types.IsFloat):
		if shape := c.shapeOf(t); shape.Kind != value.Opaque {
			return plain
		}
	case isAny(t):
		return dynamic
	}
	if types.AssignableTo(types.Typ[types.UntypedNil], t) {
		return presence
	}
	return ignored
}

func (c collector) describeResult(o *op, t types.Type, outputs *[]int) result {
	r := result{typ: t, role: c.resultRole(t), kind: c.kindOf(t), slot: -1, isNil: -1, detail: -1}
	if r.kind < 0 {
		r.kind = c.addGivenChannel(t)
	}
	if dispatch := c.router(t); r.kind < 0 && dispatch != nil {
		r.kind = c.addRouter(t, dispatch)
	}
	if named := NamedOf(t); r.kind < 0 && o.isMethod() && c.kindOf(o.params[0].typ) >= 0 && !c.IsService(NamedOf(o.params[0].typ)) && named != nil && named.Obj().Pkg() == o.fn.Pkg() && HidesFields(named) && len(c.methods(named)) > 0 && input.Nameable(named, c.Home) {
		r.kind = c.addKind(named, false)
	}
	if r.kind >= 0 && !slices.ContainsFunc(o.results, func(other result) bool { return other.role == handle }) {
		r.role = handle
	}
	if r.role == presence || r.role == ignored {
		c.addLeaves(&r, outputs)
	}
	switch r.role {
	case plain, dynamic:
		r.slot = take(&c.outputs, outputs, slot{typ: t})
	case failure:
		r.slot = take(&c.outputs, outputs, slot{typ: types.Typ[types.Int]})
	}
	if r.role == dynamic || r.role == presence || (r.role == handle || r.role == record) && types.AssignableTo(types.Typ[types.UntypedNil], t) {
		r.isNil = take(&c.outputs, outputs, slot{typ: types.Typ[types.Bool]})
	}
	c.addDetail(&r, outputs)
	return r
}

package story

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/value"
)

// Stage is the package that stories are told in.
type Stage struct {
	Home  *types.Package
	Sizes types.Sizes
	// Funcs are its functions, with an instance for each generic one.
	Funcs []*types.Func
	// Ready reports whether a type's documentation says that its zero value can be used.
	Ready func(*types.Named) bool
	// Follows reports whether the types of another package can be built by calls.
	Follows func(*types.Package) bool
	// Changed holds the fields that its methods assign to, or take the address of.
	Changed map[*types.Var]bool
	// Ignores reports whether the user has asked for a function to be left out.
	Ignores func(*types.Func) bool
}

// NamedOf returns T, given T or *T, or nil.
func NamedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// HasState reports whether a type keeps unexported fields behind exported methods, and
// whether callers can come by one.
func (s *Stage) HasState(t *types.Named) bool {
	if t == nil || !hidesFields(t) || t.Obj().Pkg() != s.Home && (!s.Follows(t.Obj().Pkg()) || !input.Nameable(t, s.Home)) {
		return false
	}
	return len(s.methods(t)) > 0 && (len(s.makers(t)) > 0 || t.Obj().Exported() && s.startsFromZero(t))
}

// startsFromZero reports whether a type's methods change its state, and set whatever
// would be nil in it. If not, only its own package can make a useful one.
func (s *Stage) startsFromZero(t *types.Named) bool {
	changes := false
	for field := range t.Origin().Underlying().(*types.Struct).Fields() {
		if field.Exported() {
			continue
		}
		set := field.Pkg() != s.Home || s.Changed[field]
		_, isSlice := field.Type().Underlying().(*types.Slice)
		if !set && !isSlice && types.AssignableTo(types.Typ[types.UntypedNil], field.Type()) {
			return false
		}
		changes = changes || set
	}
	return changes && hasPointerMethod(t)
}

// HasMaker reports whether some function makes values of a type.
func (s *Stage) HasMaker(t *types.Named) bool { return len(s.makers(t)) > 0 }

func hidesFields(t *types.Named) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool {
		return !f.Exported() && f.Name() != "_" && !strings.HasPrefix(input.LibraryName(f.Type()), "sync.")
	})
}

func hasPointerMethod(t *types.Named) bool {
	return types.NewMethodSet(types.NewPointer(t)).Len() > types.NewMethodSet(t).Len()
}

// methods returns the exported methods that a type's own package gave it.
func (s *Stage) methods(t *types.Named) (methods []*types.Func) {
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if fn := selection.Obj().(*types.Func); fn.Exported() && fn.Pkg() == t.Obj().Pkg() && !s.Ignores(fn) {
			methods = append(methods, fn)
		}
	}
	return methods
}

// makers returns the functions that make a value of a type without taking one. Those
// that are not exported count only where no other does.
func (s *Stage) makers(t *types.Named) []*types.Func {
	funcs := s.Funcs
	if pkg := t.Obj().Pkg(); pkg != s.Home {
		funcs = nil
		for _, name := range pkg.Scope().Names() {
			if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok && fn.Exported() && fn.Signature().TypeParams().Len() == 0 {
				funcs = append(funcs, fn)
			}
		}
	}
	isT := func(other types.Type) bool { return NamedOf(other) != nil && types.Identical(NamedOf(other), t) }
	makers := slices.DeleteFunc(slices.Clone(funcs), func(fn *types.Func) bool {
		sig := fn.Signature()
		return s.Ignores(fn) || sig.Results().Len() == 0 || !isT(sig.Results().At(0).Type()) || slices.ContainsFunc(input.Types(sig.Params()), isT)
	})
	if slices.ContainsFunc(makers, (*types.Func).Exported) {
		return slices.DeleteFunc(makers, func(fn *types.Func) bool { return !fn.Exported() })
	}
	return makers
}

// casting builds one cast.
type casting struct {
	*Stage
	*Cast
}

func (s *Stage) newCasting() casting { return casting{s, &Cast{home: s.Home, sizes: s.Sizes}} }

// ForType returns the cast of a type that HasState, or nil if no story can begin.
func (s *Stage) ForType(t *types.Named) *Cast {
	c := s.newCasting()
	c.addKind(t, true)
	return c.finish()
}

// ForFunc returns the cast of a function that takes a value with state, or returns a
// function. It is nil for any other, and where no story can call it.
func (s *Stage) ForFunc(fn *types.Func, returnsClosure bool) *Cast {
	c, sig := s.newCasting(), fn.Signature()
	if returnsClosure {
		closure := sig.Results().At(0).Type()
		c.kinds = append(c.kinds, kind{closure, "f"})
		if !c.add(&op{form: invoking}, types.NewParam(0, nil, "", closure), closure.Underlying().(*types.Signature)) {
			return nil
		}
	} else if !slices.ContainsFunc(input.Params(fn), func(v *types.Var) bool { return c.needsCalls(v.Type()) }) {
		return nil
	}
	if !c.addCall(fn) {
		return nil
	}
	return c.finish()
}

// needsCalls reports whether a parameter is one that only calls should build.
func (c casting) needsCalls(t types.Type) bool {
	shape := c.shapeOf(t)
	return shape.Form == value.AsItself && c.HasState(NamedOf(t))
}

// finish drops the operations that need a value which none can make.
func (c casting) finish() *Cast {
	made := make([]bool, len(c.kinds))
	possible := func(o *op) bool {
		return !slices.ContainsFunc(o.params, func(p param) bool { return p.role == handle && !made[p.kind] })
	}
	for range c.kinds {
		for _, o := range c.ops {
			for _, r := range o.results {
				if r.role == handle && possible(o) {
					made[r.kind] = true
				}
			}
		}
	}
	if len(made) == 0 || !made[0] {
		return nil
	}
	c.ops = slices.DeleteFunc(c.ops, func(o *op) bool { return !possible(o) })
	for i := range c.kinds {
		c.addMatching(i)
	}
	c.findSentinels()
	return c.Cast
}

// addMatching lets a story tell apart the pointers that methods hand back.
func (c casting) addMatching(at int) {
	handedBack, byValue := false, false
	for _, o := range c.ops {
		for _, r := range o.results {
			if r.role == handle && r.kind == at {
				handedBack, byValue = handedBack || o.isMethod(), byValue || !isPointer(r.typ)
			}
		}
	}
	if handedBack && !byValue {
		one := types.NewParam(0, nil, "", c.kinds[at].held())
		same := types.NewParam(0, nil, "", types.Typ[types.Bool])
		c.add(&op{form: matching}, one, types.NewSignatureType(nil, nil, nil, types.NewTuple(one), types.NewTuple(same), false))
	}
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

func (c casting) findSentinels() {
	packages := []*types.Package{c.Home}
	for _, imported := range c.Home.Imports() {
		if imported.Path() == "io" || slices.ContainsFunc(c.Holds(), func(t *types.Named) bool { return t.Obj().Pkg() == imported }) {
			packages = append(packages, imported)
		}
	}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && v.Exported() && types.Identical(v.Type(), errorType) {
				c.sentinels = append(c.sentinels, v)
			}
		}
	}
}

func (c casting) kindOf(t types.Type) int {
	return slices.IndexFunc(c.kinds, func(k kind) bool { return types.Identical(k.typ, t) || types.Identical(k.held(), t) })
}

// addKind adds a type with what can be done to it, and on request the ways to make one.
func (c casting) addKind(t *types.Named, makes bool) int {
	if at := c.kindOf(t); at >= 0 || len(c.kinds) == maxKinds {
		return at
	}
	at, methods, noun := len(c.kinds), c.methods(t), strings.ToLower(string([]rune(t.Obj().Name())[0]))
	if len(methods) > 0 {
		if name := methods[0].Origin().Signature().Recv().Name(); name != "" && name != "_" {
			noun = name
		}
	}
	c.kinds = append(c.kinds, kind{t, noun})
	fields, isStruct := t.Underlying().(*types.Struct)
	if makes {
		if isStruct && t.Obj().Exported() && (!c.HasMaker(t) || c.Ready(t)) {
			c.addBuilding(t, fields)
		}
		for _, fn := range c.makers(t) {
			c.addCall(fn)
		}
	}
	if !isStruct {
		c.kinds[at].noun = "opt"
		return at
	}
	for _, fn := range methods {
		c.add(&op{form: calling, fn: fn}, types.NewParam(0, nil, "", types.NewPointer(t)), fn.Signature())
	}
	for field := range fields.Fields() {
		if field.Exported() && (c.resultRole(field.Type()) == plain || c.resultRole(field.Type()) == dynamic) {
			c.add(&op{form: reading, field: field}, types.NewParam(0, nil, "", types.NewPointer(t)),
				types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(types.NewParam(0, nil, "", field.Type())), false))
		}
	}
	return at
}

func (c casting) addBuilding(t *types.Named, fields *types.Struct) {
	var settable []*types.Var
	for field := range fields.Fields() {
		if shape := c.shapeOf(field.Type()); field.Exported() && !c.HasMaker(t) && !shape.Has(value.Opaque, value.Cut) && !c.needsCalls(field.Type()) {
			settable = append(settable, types.NewParam(0, nil, field.Name(), field.Type()))
		}
	}
	made := types.NewTuple(types.NewParam(0, nil, "", types.NewPointer(t)))
	c.add(&op{form: building}, nil, types.NewSignatureType(nil, nil, nil, types.NewTuple(settable...), made, false))
}

func (c casting) addCall(fn *types.Func) bool {
	return c.add(&op{form: calling, fn: fn}, fn.Signature().Recv(), fn.Signature())
}

// add adds an operation, unless one of its parameters cannot be given a value.
func (c casting) add(o *op, first *types.Var, sig *types.Signature) bool {
	vars := slices.Collect(sig.Params().Variables())
	if first != nil {
		vars = slices.Insert(vars, 0, first)
	}
	o.variadic, o.repeats, o.varied = sig.Variadic(), first != nil && o.form <= invoking, -1
	for i, v := range vars {
		p, ok := c.describeParam(v, o.variadic && i == len(vars)-1)
		if !ok || len(c.ops) >= maxOps {
			return false
		}
		o.params = append(o.params, p)
	}
	var inputs, outputs []int
	for i := range o.params {
		c.placeParam(o, i, &inputs, &outputs)
	}
	for v := range sig.Results().Variables() {
		o.results = append(o.results, c.describeResult(o, v.Type(), &outputs))
	}
	c.ops = append(c.ops, o)
	return true
}

func (c casting) describeParam(v *types.Var, variadic bool) (param, bool) {
	p := param{name: v.Name(), typ: v.Type(), role: handle, slot: -1, echo: -1}
	t := p.typ
	if variadic {
		p.role, t = handles, t.(*types.Slice).Elem()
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
func (c casting) isOption(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg() != c.Home && !slices.ContainsFunc(c.Holds(), func(held *types.Named) bool { return held.Obj().Pkg() == named.Obj().Pkg() }) {
		return false
	}
	_, isFunc := named.Underlying().(*types.Signature)
	return (isFunc || types.IsInterface(named)) && input.Nameable(named, c.Home) && c.HasMaker(named)
}

func (c casting) placeParam(o *op, i int, inputs, outputs *[]int) {
	pick := types.Typ[types.Int16]
	switch p := &o.params[i]; p.role {
	case handle:
		p.slot = take(&c.inputs, inputs, slot{pick, true})
	case handles:
		p.slot = take(&c.inputs, inputs, slot{types.NewSlice(pick), true})
	case plain:
		p.slot = take(&c.inputs, inputs, slot{typ: p.typ})
		if isFlatSlice(p.typ) && o.form != building && (!o.variadic || i < len(o.params)-1) {
			p.echo = take(&c.outputs, outputs, slot{typ: p.typ})
		}
		// Each round of a loop in a test gets a new literal, which a copy must stand for.
		o.repeats = o.repeats && (isFlat(p.typ) || isFlatSlice(p.typ) || isTime(p.typ) || isBasic(p.typ, types.IsFloat) || isAny(p.typ))
		if o.varied < 0 && isBasic(p.typ, types.IsInteger|types.IsString) {
			o.varied = i
		}
	}
}

func isAny(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

func (c casting) resultRole(t types.Type) role {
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

func (c casting) describeResult(o *op, t types.Type, outputs *[]int) result {
	r := result{typ: t, role: c.resultRole(t), kind: c.kindOf(t), slot: -1, isNil: -1}
	if named := NamedOf(t); r.kind < 0 && o.isMethod() && named != nil && named.Obj().Pkg() == o.fn.Pkg() && hidesFields(named) && len(c.methods(named)) > 0 && input.Nameable(named, c.Home) {
		r.kind = c.addKind(named, false)
	}
	if r.kind >= 0 && !slices.ContainsFunc(o.results, func(other result) bool { return other.role == handle }) {
		r.role = handle
	}
	switch r.role {
	case plain, dynamic:
		r.slot = take(&c.outputs, outputs, slot{typ: t})
	case failure:
		r.slot = take(&c.outputs, outputs, slot{typ: types.Typ[types.Int]})
	}
	if r.role == dynamic || r.role == presence || r.role == handle && types.AssignableTo(types.Typ[types.UntypedNil], t) {
		r.isNil = take(&c.outputs, outputs, slot{typ: types.Typ[types.Bool]})
	}
	return r
}

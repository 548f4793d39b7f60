package story

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/value"
)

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
		if field.Exported() {
			c.addField(t, field, makes && c.HasMaker(t))
		}
	}
	return at
}

// addField lets a story read an exported field, and set one that is an option.
func (c casting) addField(t *types.Named, field *types.Var, constructed bool) {
	owner, content := types.NewParam(0, nil, "", types.NewPointer(t)), types.NewTuple(types.NewParam(0, nil, "", field.Type()))
	role := c.resultRole(field.Type())
	if role == plain || role == dynamic {
		c.add(&op{form: reading, field: field}, owner, types.NewSignatureType(nil, nil, nil, nil, content, false))
	}
	if role == plain && constructed && field.Pkg() == c.Home && !c.Changed[field.Origin()] && !c.Given[field.Origin()] {
		c.add(&op{form: assigning, field: field}, owner, types.NewSignatureType(nil, nil, nil, content, nil, false))
	}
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

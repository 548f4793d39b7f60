package story

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
)

func (c collector) kindOf(t types.Type) int {
	return slices.IndexFunc(c.kinds, func(k kind) bool {
		return k.passedAs == nil && (types.Identical(k.typ, t) || types.Identical(k.held(), t))
	})
}

// addKind adds a type with what can be done to it, and on request the ways to make one.
func (c collector) addKind(t *types.Named, makes bool) int {
	if at := c.kindOf(t); at >= 0 || len(c.kinds) == maxKinds {
		return at
	}
	at := len(c.kinds)
	c.kinds = append(c.kinds, kind{typ: t, noun: nounOf(t)})
	fields, isStruct := t.Underlying().(*types.Struct)
	if makes {
		for _, fn := range c.makers(t) {
			c.addCall(fn)
		}
		if isStruct && (t.Obj().Exported() || !c.HasState(t)) && (!c.HasMaker(t) || c.Ready(t)) {
			c.addBuilding(t, fields)
		}
	}
	if !isStruct {
		c.kinds[at].noun = "opt"
		return at
	}
	hasState := !makes || at == 0 && c.isForType || c.HasState(t) && !c.IsService(t)
	for _, fn := range c.methods(t) {
		// No fence can stand inside another package.
		if hasState && (fn.Pkg() == c.Home || c.Needs.Of(fn).Effect == reason.None) {
			c.add(&op{form: calling, fn: fn}, types.NewParam(0, nil, "", types.NewPointer(t)), fn.Signature())
		}
	}
	for field := range fields.Fields() {
		if field.Exported() {
			c.addField(t, field, hasState, makes && c.HasMaker(t))
		}
	}
	return at
}

// addField lets a story read an exported field, and set one that is an option.
func (c collector) addField(t *types.Named, field *types.Var, changes, constructed bool) {
	owner, content := types.NewParam(0, nil, "", types.NewPointer(t)), types.NewTuple(types.NewParam(0, nil, "", field.Type()))
	role := c.resultRole(field.Type())
	if changes && (role == plain || role == dynamic) {
		c.add(&op{form: reading, field: field}, owner, types.NewSignatureType(nil, nil, nil, nil, content, false))
	}
	if role == plain && constructed && field.Pkg() == c.Home && !c.Changed[field.Origin()] && !c.Given[field.Origin()] {
		c.add(&op{form: assigning, field: field, forges: true}, owner, types.NewSignatureType(nil, nil, nil, content, nil, false))
	}
}

// addBuilding adds a literal. Unexported fields are set only in a type that has no state.
func (c collector) addBuilding(t *types.Named, fields *types.Struct) {
	var settable []*types.Var
	o, open := &op{form: building}, t.Obj().Pkg() == c.Home && (!c.HasState(t) || c.IsService(t))
	for field := range fields.Fields() {
		shape, depends := c.shapeOf(field.Type()), c.dependsOn(field, c.needs, 0)
		isPlain := !c.needsCalls(field.Type()) && !c.isStubbed(field.Type()) && !c.isCallback(field.Type()) &&
			(!shape.Has(value.Opaque, value.Cut) || open && shape.Kind < value.Opaque)
		if field.Name() != "_" && (field.Exported() || open) && !c.HasMaker(t) && (depends || isPlain || open && c.HasState(NamedOf(field.Type())) && !c.isIdle(field.Type())) {
			settable, o.forges = append(settable, types.NewParam(0, nil, field.Name(), field.Type())), o.forges || isPlain && !field.Exported()
		}
	}
	made := types.NewTuple(types.NewParam(0, nil, "", types.NewPointer(t)))
	c.add(o, nil, types.NewSignatureType(nil, nil, nil, types.NewTuple(settable...), made, false))
}

// nounOf names a variable as the type's first method does.
func nounOf(t *types.Named) string {
	for method := range t.Origin().Methods() {
		if name := method.Signature().Recv().Name(); name != "" && name != "_" {
			return name
		}
	}
	return strings.ToLower(string([]rune(t.Obj().Name())[0]))
}

func (c collector) addCall(fn *types.Func) bool {
	return c.add(&op{form: calling, fn: fn}, fn.Signature().Recv(), fn.Signature())
}

package story

import (
	"go/token"
	"go/types"
	"path"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// measure is one that an operation takes, with its field in the log.
type measure struct {
	*facility.Measure
	slot int
}

func tuple(of ...types.Type) *types.Tuple {
	vars := make([]*types.Var, len(of))
	for i, t := range of {
		vars[i] = types.NewParam(token.NoPos, nil, "", t)
	}
	return types.NewTuple(vars...)
}

func signature(params, results *types.Tuple) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, params, results, false)
}

// facilities returns those that its tests supply.
func (c *Operations) facilities() facility.List { return facilities.All.In(c.world) }

// addWorld adds the operations that change what the others find around them.
func (c collector) addWorld() {
	c.needs = c.Needs.Of(slices.DeleteFunc(c.Calls(), func(fn *types.Func) bool { return fn.Pos() == token.NoPos })...)
	c.world, c.setsUp = c.needs.World&^c.Lacking, c.Setup
	for _, f := range facilities.All.In(c.world & c.needs.Shared) {
		c.share(f)
	}
	c.addSupplied()
	c.addScripts()
	c.addScene()
	c.addSights()
	for _, o := range c.ops {
		c.placeSupplied(o)
	}
	for _, f := range c.facilities() {
		if f.Measure != nil {
			c.addMeasure(f.Measure(c.needs))
		}
		if f.Steps != nil {
			c.addSteps(f.Steps(c.needs, c.Import), nil)
		}
	}
	for _, setting := range c.needs.Settings {
		if !setting.IsSupplied {
			c.addSetting(setting)
		}
	}
	if c.world != 0 || c.Setup || len(c.needs.Settings) > 0 || slices.ContainsFunc(c.ops, func(o *op) bool {
		return o.trusted || c.stubOf(o) != nil || slices.ContainsFunc(o.params, param.isSupplied)
	}) {
		c.world |= value.Subtest
	}
}

// addSetting reports whether a story can give a package variable a value.
func (c collector) addSetting(setting needs.Setting) bool {
	isAdded := c.add(&op{form: configuring, setting: setting, forges: true}, nil, signature(tuple(setting.Type), nil))
	if isAdded && setting.Outside {
		c.world |= value.Settings
	}
	return isAdded
}

// share lets a story replace a facility's shared variable, unless that would be a race. The
// facility is then left only the dependencies that its stub is passed as.
func (c collector) share(f *facility.Facility) {
	switch {
	case !c.Needs.Races().Has(f.Part):
		if f.Stub != nil {
			c.addInstalling(f.Stub)
		}
	case f.Stub == nil:
		c.racing, c.world = c.racing|f.Part, c.world&^f.Part
	default:
		c.racing |= f.Part
	}
}

func (c collector) addMeasure(m *facility.Measure) {
	for _, o := range c.ops {
		if m != nil && o.form <= invoking && c.stubOf(o) == nil {
			o.measures = append(o.measures, measure{m, take(&c.outputs, &o.outputs, slot{typ: types.Typ[types.Int64]})})
		}
	}
}

// addSteps adds a facility's steps, which act on a holder if there is one.
func (c collector) addSteps(steps []*facility.Step, holder *types.Var) {
	for _, step := range steps {
		if step.Func == nil {
			c.add(&op{form: supplying, step: step}, holder, signature(tuple(step.Params...), tuple(step.Results...)))
		} else if o := (&op{form: calling, fn: step.Func, step: step}); c.add(o, holder, step.Func.Signature()) && step.Most > 0 {
			o.inputs = nil
			o.params[0].slot = take(&c.inputs, &o.inputs, slot{typ: o.params[0].typ, most: step.Most})
		}
	}
}

// addControls lets a story set up a struct whose function fields it calls.
func (c collector) addControls(holder *types.Var) {
	for _, f := range facilities.All {
		if f.Controls != nil {
			c.addSteps(f.Controls(c.needs, holder.Type()), holder)
		}
	}
}

// router returns the method by which a library's router leads to handlers, and nil for any other type.
func (c collector) router(t types.Type) *types.Func {
	if dispatch := facilities.All.Router(t); dispatch != nil && !c.Needs.IsOwn(NamedOf(t).Obj().Pkg()) {
		return dispatch
	}
	return nil
}

// addRouter returns the kind of a router, which a story can only hand requests to.
func (c collector) addRouter(t types.Type, dispatch *types.Func) int {
	if len(c.kinds) == maxKinds {
		return -1
	}
	at := len(c.kinds)
	c.kinds = append(c.kinds, kind{typ: NamedOf(t), noun: "handler"})
	c.add(&op{form: calling, fn: dispatch}, types.NewParam(token.NoPos, nil, "", t), dispatch.Signature())
	return at
}

// placeSupplied makes the arguments that facilities supply, and gives them their slots. A handler
// that is called directly gets only the keys that it looks up itself, unlike a constructor, which
// may keep its arguments for the methods.
func (c collector) placeSupplied(o *op) {
	if !slices.ContainsFunc(o.params, param.isSupplied) {
		return
	}
	n := c.needs
	if o.form == calling && !facilities.All.Dispatches(o.fn) && c.stubOf(o) == nil && (o.isMethod() || o.link().Makes == 0) {
		n = c.Needs.Of(o.fn)
	}
	for i := range o.params {
		p := &o.params[i]
		if p.isSupplied() && p.supplier.Brings != nil {
			c.world |= p.supplier.Brings.Part &^ c.Lacking
		}
		if p.isSupplied() && p.supplier.Input != nil {
			p.input = p.supplier.Input(c.inWorld(n))
			for range p.input.Notes() {
				p.notes = append(p.notes, take(&c.outputs, &o.outputs, slot{typ: types.Typ[types.String]}))
			}
			p.slot = take(&c.inputs, &o.inputs, slot{typ: p.input.Type(), input: p.input})
		}
		if p.role == recorder {
			p.recorder = p.supplier.Recorder(n)
			for _, field := range p.recorder.Fields {
				p.shown = append(p.shown, take(&c.outputs, &o.outputs, slot{typ: types.Typ[fieldTypes[field.Kind]]}))
			}
		}
	}
}

var fieldTypes = map[facility.FieldKind]types.BasicKind{facility.Code: types.Int, facility.Text: types.String, facility.Body: types.String, facility.Flag: types.Bool}

// recorded returns the fields of the log that hold one kind of a recorder's fields, just after its
// call and when the story ends.
func (o *op) recorded(kind facility.FieldKind) (shown, late []int) {
	for _, p := range o.params {
		for i := 0; p.role == recorder && i < len(p.shown); i++ {
			if p.recorder.Fields[i].Kind != kind {
				continue
			}
			if shown = append(shown, p.shown[i]); p.late != nil {
				late = append(late, p.late[i])
			}
		}
	}
	return shown, late
}

// Excuses reports whether a fault of some kind may be the story's own doing, and not the code's.
func (c *Operations) Excuses(sig *value.Signature, args []value.Value, fault string) bool {
	if c.misuses(args[0].Elems, fault) {
		return true
	}
	ofNil := c.world.Has(value.Subtest) && (fault == "nil" || fault == "map")
	return c.world.Has(value.Subtest) && fault == "assertion" || c.interferes(args[0].Elems) || slices.ContainsFunc(args[0].Elems, func(step value.Value) bool {
		o := c.ops[step.Elems[stepOp].Bits]
		if stub := c.stubOf(o); stub != nil {
			return stub.isLogger() || ofNil && stub.isPartial()
		}
		return o.forges || ofNil && (o.form == building || slices.ContainsFunc(o.params, func(p param) bool {
			partial, mayLack := p.input.(facility.Partial)
			return mayLack && partial.IsPartial() || p.role == plain && holdsNil(sig.Params[0].At(0).At(stepFields+p.slot), step.Elems[stepFields+p.slot])
		}))
	})
}

func holdsNil(shape *value.Shape, v value.Value) bool {
	for i, elem := range v.Elems {
		if !shape.Described() && holdsNil(shape.At(i), elem) {
			return true
		}
	}
	return shape.IsNil(v)
}

// Settings returns the package variables that its stories set.
func (c *Operations) Settings() []needs.Setting { return c.needs.Settings }

// Configurations returns the package variables that its tests load.
func (c *Operations) Configurations() []*needs.Configuration {
	if !slices.ContainsFunc(c.facilities(), func(f *facility.Facility) bool { return f.Loads }) {
		return nil
	}
	return c.needs.Configurations
}

// IsSetting reports whether a step of a story sets a package variable.
func (c *Operations) IsSetting(step value.Value) bool {
	return c.ops[step.Elems[stepOp].Bits].form == configuring
}

// Obstacle returns a side effect in its code that no story can get past, if there is one.
func (c *Operations) Obstacle() reason.Reason { return c.obstacle(c.needs) }

// ObstacleIn is Obstacle for one of the functions that its stories call.
func (c *Operations) ObstacleIn(is func(*types.Func) bool) reason.Reason {
	if at := slices.IndexFunc(c.ops, func(o *op) bool { return o.needs != nil && is(o.fn) }); at >= 0 {
		return c.obstacle(c.ops[at].needs)
	}
	return reason.None
}

func (c *Operations) obstacle(n *needs.Needs) reason.Reason {
	if n.Effect != reason.None {
		return n.Effect
	}
	for _, f := range facilities.All {
		if (n.Shared & c.racing).Has(f.Part) {
			return reason.Races.Of(shortName(f.Shared)).Because(f.Claims)
		} else if (n.World &^ c.world).Has(f.Part) {
			return f.Effect()
		}
	}
	return reason.None
}

func shortName(symbol value.Symbol) string { return path.Base(symbol.Package) + "." + symbol.Ident }

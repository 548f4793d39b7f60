package story

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

const (
	// maxSleep keeps a story's clock far from overflow.
	maxSleep = 100 * 24 * time.Hour * 365 / 10
	// maxKeys bounds the keys of each kind.
	maxKeys = 24
)

// supplied returns the parts of the world that the code needs, and that a test can supply.
func (c collector) supplied() value.World {
	world := c.needs.World
	if !c.Timed {
		world &^= value.Clock | value.Zone
	}
	if world.Has(value.Secrets) {
		world &^= c.Needs.Races() & value.Secrets
	}
	return world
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

// addWorld adds the operations that change what the others find around them.
func (c collector) addWorld() {
	c.needs = c.Needs.Of(slices.DeleteFunc(c.Calls(), func(fn *types.Func) bool { return fn.Pos() == token.NoPos })...)
	c.world, c.setsUp = c.supplied(), c.Setup
	if c.world.Has(value.Requests) && c.needs.OwnClient {
		if c.sharesTransport = c.Needs.Races().Has(value.Requests); !c.sharesTransport {
			c.addInstalling()
		}
	}
	c.addScripts()
	c.addMessages()
	for _, o := range c.ops {
		if c.world.Has(value.Clock) && c.needs.Waits && o.form <= invoking && c.stubOf(o) == nil {
			o.took = take(&c.outputs, &o.outputs, slot{typ: types.Typ[types.Int64]})
		}
	}
	if clock := c.Import("time"); c.world.Has(value.Clock) && clock != nil && c.addCall(clock.Scope().Lookup("Sleep").(*types.Func)) {
		sleep := c.ops[len(c.ops)-1]
		sleep.inputs = nil
		sleep.params[0].slot = take(&c.inputs, &sleep.inputs, slot{typ: sleep.params[0].typ, most: int64(maxSleep)})
	}
	for _, name := range c.variables() {
		c.add(&op{form: keying, key: needs.Key{Kind: needs.Variable, Name: name}}, nil, signature(tuple(types.Typ[types.String]), nil))
	}
	for _, setting := range c.needs.Settings {
		if c.add(&op{form: configuring, setting: setting, forges: true}, nil, signature(tuple(setting.Type), nil)) && setting.Outside {
			c.world |= value.Settings
		}
	}
	if c.world != 0 || c.Setup || len(c.needs.Settings) > 0 || slices.ContainsFunc(c.ops, func(o *op) bool {
		return o.trusted || c.stubOf(o) != nil || slices.ContainsFunc(o.params, func(p param) bool { return p.message != nil })
	}) {
		c.world |= value.Staged
	}
}

// variables returns the environment variables that its stories set.
func (c *Operations) variables() []string {
	return c.needs.Names(needs.Variable, needs.OptionalVariable)
}

// addControls lets a story set a command's flags, and the writers that it prints to.
func (c collector) addControls(command *types.Var) {
	for selection := range types.NewMethodSet(command.Type()).Methods() {
		fn := selection.Obj().(*types.Func)
		switch params := input.Types(fn.Signature().Params()); {
		case fn.Name() == "SetOut" && len(params) == 1 && input.LibraryName(params[0]) == "io.Writer":
			c.add(&op{form: calling, fn: fn}, command, fn.Signature())
		case fn.Name() == "Flags" && fn.Signature().Results().Len() == 1 && strings.HasSuffix(fn.Signature().Results().At(0).Type().String(), "pflag.FlagSet"):
			for _, name := range c.needs.Names(needs.Flag) {
				c.add(&op{form: keying, key: needs.Key{Kind: needs.Flag, Name: name}}, command, signature(tuple(types.Typ[types.String]), tuple(errorType)))
			}
		}
	}
}

// Excuses reports whether a fault of some kind may be the story's own doing, and not the code's.
func (c *Operations) Excuses(sig *value.Signature, args []value.Value, fault string) bool {
	ofNil := c.world.Has(value.Staged) && (fault == "nil" || fault == "map")
	return c.world.Has(value.Staged) && fault == "assertion" || slices.ContainsFunc(args[0].Elems, func(step value.Value) bool {
		o := c.ops[step.Elems[stepOp].Bits]
		if stub := c.stubOf(o); stub != nil {
			return stub.isLogger() || ofNil && stub.isPartial()
		}
		return o.forges || ofNil && (o.form == building || slices.ContainsFunc(o.params, func(p param) bool {
			return p.role == plain && holdsNil(sig.Params[0].At(0).At(stepFields+p.slot), step.Elems[stepFields+p.slot])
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

// Obstacle returns a side effect in its code that no story can get past, if there is one.
func (c *Operations) Obstacle() reason.Reason { return c.obstacle(c.needs) }

// ObstacleIn is Obstacle for one of the functions that its stories call.
func (c *Operations) ObstacleIn(is func(*types.Func) bool) reason.Reason {
	if at := slices.IndexFunc(c.ops, func(o *op) bool { return o.form == calling && is(o.fn) }); at >= 0 {
		return c.obstacle(c.needsOf(c.ops[at].fn))
	}
	return reason.None
}

func (c *Operations) obstacle(n *needs.Needs) reason.Reason {
	switch missing := n.World &^ c.world; {
	case n.Effect != reason.None:
		return n.Effect
	case missing.Has(value.Clock):
		return reason.Clock
	case missing.Has(value.Secrets):
		return reason.Races.Of("rand.Reader").Because(reason.Secrets)
	case n.OwnClient && c.sharesTransport:
		return reason.Races.Of("http.DefaultTransport").Because(reason.Requests)
	}
	return reason.None
}

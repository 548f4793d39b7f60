package facility

import (
	_ "embed"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// MachinePath is the import path of package machine.
const MachinePath = "github.com/fencepost-go/fencepost/internal/source/facility/machine"

// MachineSource is its source, against which models are checked.
//
//go:embed machine/machine.go
var MachineSource string

// List is some facilities, in the order in which they add to a story.
type List []*Facility

// NewList gives each facility its part of a value.World.
func NewList(facilities ...*Facility) List {
	for i, f := range facilities {
		if f.Part = value.FirstFacility << i; !value.Anywhere.Has(f.Part) {
			panic("facility: value.World has too few bits")
		}
	}
	return facilities
}

func (l List) where(holds func(*Facility) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(f *Facility) bool { return !holds(f) })
}

func (l List) parts() (world value.World) {
	for _, f := range l {
		world |= f.Part
	}
	return world
}

// In returns those that a world has.
func (l List) In(world value.World) List {
	return l.where(func(f *Facility) bool { return world.Has(f.Part) })
}

// Sensors returns the sensor of each.
func (l List) Sensors() (sensors []*needs.Sensor) {
	for _, f := range l {
		sensors = append(sensors, &f.Sensor)
	}
	return sensors
}

// PartOf returns what a run must be supplied with for an effect to be harmless.
func (l List) PartOf(effect reason.Reason) value.World {
	if effect == reason.None {
		return 0
	}
	for _, f := range l {
		if f.Claims == effect || f.Admits == effect {
			return f.Part
		}
	}
	return value.Elsewhere
}

// IsConstant reports whether a part is that of a facility whose answers never change.
func (l List) IsConstant(part value.World) bool {
	return slices.ContainsFunc(l, func(f *Facility) bool { return f.Part == part && f.Model != nil && f.Model.Constant })
}

// Receiving is PartOf for a receive from a channel.
func (l List) Receiving() value.World {
	if at := slices.IndexFunc(l, func(f *Facility) bool { return f.Receives }); at >= 0 {
		return l[at].Part
	}
	return value.Elsewhere
}

// Lacking returns those that a package's tests cannot supply.
func (l List) Lacking(pkg Package) value.World {
	lacking := l.where(func(f *Facility) bool { return f.Lacks != nil && f.Lacks(pkg) != "" }).parts()
	return lacking | l.where(func(f *Facility) bool { return f.Within != nil && lacking.Has(f.Within.Part) }).parts()
}

// Hint says what would let a package's tests get past an effect, if a facility would.
func (l List) Hint(effect reason.Reason, pkg Package) string {
	for _, f := range l {
		if f.Claims == effect && f.Lacks != nil {
			return f.Lacks(pkg)
		}
	}
	return ""
}

// Repeats returns the most that any asks for, or 0.
func (l List) Repeats() (most int) {
	for _, f := range l {
		most = max(most, f.Repeats)
	}
	return most
}

// Wrapping returns those that have a wrapper.
func (l List) Wrapping() List {
	return l.where(func(f *Facility) bool { return f.SetUp.Wrapper.Ident != "" })
}

// Debug returns the settings of GODEBUG that their wrappers need.
func (l List) Debug() (settings []string) {
	for _, f := range l.where(func(f *Facility) bool { return f.SetUp.Debug.Setting != "" }) {
		settings = append(settings, f.SetUp.Debug.Setting)
	}
	return settings
}

// SetUpByStories returns the part of each that adds to every story, with those of any that lie within it.
func (l List) SetUpByStories() (parts []value.World) {
	for _, f := range l.where(func(f *Facility) bool {
		return f.SetUp.Wrapper.Ident != "" || f.SetUp.Story != nil || f.SetUp.Common != nil || f.SetUp.ByScene
	}) {
		parts = append(parts, f.Part|l.where(func(other *Facility) bool { return other.Within == &f.Sensor && !l.brings(other) }).parts())
	}
	return parts
}

func (l List) brings(other *Facility) bool {
	return slices.ContainsFunc(l, func(f *Facility) bool { return f.Brings == &other.Sensor })
}

// Scenes returns the parts that scenes set up.
func (l List) Scenes() value.World {
	return l.where(func(f *Facility) bool { return f.SetUp.ByScene }).parts()
}

// Supplying returns the part of the facility that has a Param, with those of any that lie within it.
func (l List) Supplying(p *Param) value.World {
	own := l.where(func(f *Facility) bool { return slices.Contains(f.Params, p) }).parts()
	return own | l.where(func(f *Facility) bool { return f.Within != nil && own.Has(f.Within.Part) }).parts()
}

// Param returns the way to make a type's values, or nil.
func (l List) Param(t types.Type) *Param {
	name := input.LibraryName(t)
	for _, f := range l {
		if at := slices.IndexFunc(f.Params, func(p *Param) bool { return p.Type == name }); at >= 0 {
			return f.Params[at]
		}
	}
	return nil
}

// Stubbing returns the facility whose stub can stand behind a type, or nil.
func (l List) Stubbing(t types.Type, find Finder) *Facility {
	if at := slices.IndexFunc(l, func(f *Facility) bool { return f.Stub != nil && f.Stub.Fits(t, find) }); at >= 0 {
		return l[at]
	}
	return nil
}

// IsHandler reports whether a type is a handler for any.
func (l List) IsHandler(t types.Type) bool {
	return slices.ContainsFunc(l, func(f *Facility) bool { return f.Handlers != nil && f.Handlers.Is(t) })
}

// Adapter returns the type that makes a function into a handler of some type, if there is one.
func (l List) Adapter(t types.Type) value.Symbol {
	for _, f := range l {
		if f.Handlers != nil && f.Handlers.Is(t) {
			return f.Handlers.Adapter
		}
	}
	return value.Symbol{}
}

// Dispatches reports whether a method is one by which routers lead to handlers.
func (l List) Dispatches(method *types.Func) bool {
	return slices.ContainsFunc(l, func(f *Facility) bool { return f.Handlers != nil && f.Handlers.Method == method.Name() })
}

// Router returns that method of a type that is a library's router, and nil for any other.
func (l List) Router(t types.Type) *types.Func {
	for _, f := range l {
		if f.Handlers != nil && slices.Contains(f.Handlers.Routers, input.LibraryName(t)) {
			return types.NewMethodSet(t).Lookup(nil, f.Handlers.Method).Obj().(*types.Func)
		}
	}
	return nil
}

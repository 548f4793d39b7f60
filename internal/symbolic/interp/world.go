package interp

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
)

// world is what a story's test supplies.
type world struct {
	// states holds the State of each model that the run has used.
	states map[*facility.Facility]*object
	// modelling is the facility whose model was entered last.
	modelling *facility.Facility
	// trusted is set while the test itself may change package variables.
	trusted bool
}

// supplying returns the standard functions that work only on what a story's test supplies.
func (m *Machine) supplying(_ *ssa.Function, name string) native {
	switch name {
	case "testing.common.Helper", "testing.common.Cleanup", "testing.common.Log", "testing.common.Logf":
		return within(value.Subtest, false, reason.UnknownPackage.Of("testing"), nothing)
	}
	for _, f := range facilities.All {
		if m.prog.Models[f.Model] == nil {
			continue
		}
		if method := f.Model.Calls[name]; method != "" {
			return within(f.Part, f.Model.Constant, f.Effect(), m.modelled(f, method))
		}
		if method := f.Model.Controls[name]; method != "" {
			return within(value.Subtest, false, f.Effect(), m.modelled(f, method))
		}
	}
	return nil
}

// within refuses a call unless the test supplies a part of the world. Code that runs only once
// would keep the answer for later tests, so it may have only one that is constant.
func within(part value.World, isConstant bool, effect reason.Reason, model native) native {
	return func(m *Machine, args []Value) Value {
		if m.Signature == nil || !m.Signature.World.Has(part) || m.once > 0 && !isConstant {
			panic(refusal(effect))
		}
		return model(m, args)
	}
}

// modelled returns a method of a facility's model, bound to the run's state.
func (m *Machine) modelled(f *facility.Facility, name string) native {
	pkg := m.prog.Models[f.Model]
	state := pkg.Type("State").Type()
	method := m.prog.SSA.LookupMethod(types.NewPointer(state), pkg.Pkg, name)
	return func(m *Machine, args []Value) Value {
		if m.states == nil {
			m.states = map[*facility.Facility]*object{}
		}
		if m.modelling = f; m.states[f] == nil {
			m.states[f] = m.allocate(m.typeOf(state).size)
		}
		return m.call(m.function(method), append([]Value{{Ref: m.states[f]}}, args...), nil)
	}
}

// machineCalls are the functions of package machine.
var machineCalls = map[string]native{
	"Refuse":     func(m *Machine, _ []Value) Value { panic(refusal(m.modelling.Effect())) },
	"GiveUp":     func(m *Machine, _ []Value) Value { panic(limit(m.modelling.Model.Limit)) },
	"IsConstant": func(_ *Machine, args []Value) Value { return boolValue(args[0].Sym == nil) },
}

// playerHelper returns what runs in place of a function that a story's player calls, or nil.
func (m *Machine) playerHelper(fn *ssa.Function) native {
	switch name := fn.Name(); {
	case strings.HasSuffix(name, "Mix"):
		// A story's hash of its state only guides the fuzzer, and must add no paths.
		plain := &function{ssa: fn, ready: true}
		(&compiler{m: m, fn: plain}).compile()
		return func(m *Machine, args []Value) Value {
			return m.call(plain, []Value{{Bits: args[0].Bits}, {Bits: args[1].Bits}}, nil)
		}
	case strings.HasSuffix(name, "Tester"):
		size := m.elem(m.typeOf(fn.Signature.Results().At(0).Type())).size
		return func(m *Machine, _ []Value) Value { return Value{Ref: m.allocate(size)} }
	case strings.HasSuffix(name, "Trust"):
		return func(m *Machine, args []Value) Value {
			m.trusted = args[0].Bits != 0
			return Value{}
		}
	case strings.HasSuffix(name, "Natively"), strings.HasSuffix(name, "Spend"):
		return nothing
	}
	return nil
}

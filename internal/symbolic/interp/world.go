package interp

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// stage is the world that a story's test supplies.
type stage struct {
	// elapsed is the time on the fake clock, in nanoseconds since it started.
	elapsed Value
	// environment holds the variables that the test has set, and nil for one that it has unset.
	environment map[string]*Value
	// trusted is set while the test itself may change package variables.
	trusted bool
}

// staging returns the standard functions that work only on what a story's test supplies.
func (m *Machine) staging(fn *ssa.Function, name string) native {
	within := func(part value.World, why reason.Reason, model native) native {
		return func(m *Machine, args []Value) Value {
			if m.Signature == nil || !m.Signature.World.Has(part) || m.once > 0 && part != value.Zone {
				panic(refusal(why))
			}
			return model(m, args)
		}
	}
	switch name {
	case "time.Now", "time.Since", "time.Until":
		return within(value.Clock, reason.Clock, func(m *Machine, args []Value) Value {
			m.start(fn.Pkg)
			return m.call(m.standIn(fn.Name()), append([]Value{m.elapsed, m.global(fn.Pkg.Var("Local")).cells[0]}, args...), nil)
		})
	case "time.Sleep":
		return within(value.Clock, reason.Clock, func(m *Machine, args []Value) Value {
			m.elapsed = m.call(m.standIn("Sleep"), []Value{m.elapsed, args[0]}, nil)
			if m.decide(Branch, m.binary(term.Lt, term.Int64, m.elapsed, Value{})) {
				m.halt(reason.LongSleep)
			}
			return Value{}
		})
	case "time.initLocal":
		// A Location with no zones is UTC.
		return within(value.Zone, reason.TimeZone, nothing)
	case "os.Getenv", "os.LookupEnv", "os.Unsetenv":
		return within(value.Environment, reason.Environment, func(m *Machine, args []Value) Value { return m.useEnvironment(fn.Name(), args[0]) })
	case "testing.T.Setenv":
		return within(value.Staged, reason.Environment, (*Machine).setEnvironment)
	case "testing.common.Helper", "testing.common.Cleanup", "testing.common.Log", "testing.common.Logf":
		return within(value.Staged, reason.UnknownPackage.Of("testing"), nothing)
	}
	return nil
}

func (m *Machine) setEnvironment(args []Value) Value {
	if m.environment == nil {
		m.environment = map[string]*Value{}
	}
	content := args[2]
	m.environment[args[1].string()] = &content
	return Value{}
}

func (m *Machine) useEnvironment(function string, key Value) Value {
	content, known := m.environment[key.string()]
	switch {
	case !known || key.Sym != nil:
		panic(refusal(reason.Environment))
	case function == "Unsetenv":
		m.environment[key.string()] = nil
		return Value{}
	case content == nil && function == "Getenv":
		return Value{}
	case content == nil:
		return tupleOf(Value{}, Value{})
	case function == "Getenv":
		return *content
	}
	return tupleOf(*content, boolValue(true))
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

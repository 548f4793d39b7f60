package compare

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// own returns shared arguments as the version takes them.
func (v *Version) own(args []value.Value) []value.Value {
	return convert(args, v.params, (*input.View).Own)
}

func convert(values []value.Value, views []*input.View, by func(*input.View, value.Value) value.Value) []value.Value {
	converted := make([]value.Value, len(values))
	for i, v := range values {
		converted[i] = by(views[i], v)
	}
	return converted
}

// shared returns the part of an outcome that both versions have.
func (v *Version) shared(o value.Outcome) value.Outcome {
	o.Args, o.Results = convert(o.Args, v.params, (*input.View).Shared), convert(o.Results, v.results, (*input.View).Shared)
	return o
}

// trace interprets a call with shared arguments. The trace has the shared outcome.
func (v *Version) trace(args []value.Value, call interp.Call) *interp.Trace {
	call.Func, call.Signature, call.Args, call.Fuel = v.Func, v.Signature, v.own(args), runFuel*v.Solver.Effort
	trace := v.Machine.Run(call)
	trace.Outcome = v.shared(trace.Outcome)
	return trace
}

// runFuel bounds one interpreted call.
const runFuel = 150_000

func (v *Version) interpreted(args []value.Value) value.Outcome {
	return v.trace(args, interp.Call{}).Outcome
}

func (v *Version) natively(args []value.Value) value.Outcome {
	return v.shared(v.Natively(input.Canonical(v.Signature.Params, v.own(args))).Outcome)
}

// isKnown reports whether an outcome is that of a call which the user allows, seen to its end.
func isKnown(o value.Outcome) bool { return o.End <= value.Faulted && !isExcluded(o) }

func isExcluded(o value.Outcome) bool { return o.End == value.Faulted && o.Message == load.Excluded }

// differ and agree are both false where either outcome is not known.
func (f *Mapping) differ(a, b value.Outcome) bool {
	return isKnown(a) && isKnown(b) && !f.equal(a, b, 0)
}

func (f *Mapping) agree(a, b value.Outcome) bool { return isKnown(a) && isKnown(b) && f.equal(a, b, 0) }

// differPlainly is differ, for a difference that is more than rounding.
func (f *Mapping) differPlainly(a, b value.Outcome) bool {
	return f.differ(a, b) && !f.equal(a, b, 1e-6)
}

// equal takes all run-time panics for one, since their messages are the runtime's.
func (f *Mapping) equal(a, b value.Outcome, tolerance float64) bool {
	if a.End != value.Returned || b.End != value.Returned {
		return a.End == b.End && (a.End == value.Faulted || a.Message == b.Message)
	}
	for i := range f.Signature.Results {
		switch shape, x, y := &f.Signature.Results[i], a.Results[i], b.Results[i]; {
		case shape.Frozen:
		case shape.Kind == value.Error:
			if x.Nil != y.Nil || x.Text != y.Text || !slices.Equal(f.classOf(x), f.classOf(y)) {
				return false
			}
		case shape.Nillable && x.Nil != y.Nil, !equalValues(shape, x, y, tolerance):
			return false
		}
	}
	for i := range f.Signature.Params {
		if shape := &f.Signature.Params[i]; shape.Mutable() && !equalValues(shape, a.Args[i], b.Args[i], tolerance) {
			return false
		}
	}
	return true
}

// equalValues tells a value that could be described from one that could not, whichever comes first.
func equalValues(shape *value.Shape, x, y value.Value, tolerance float64) bool {
	return value.Equal(shape, x, y, tolerance) && value.Equal(shape, y, x, tolerance)
}

// classOf lists the sentinels and types that an error matches, of those that both versions have.
func (f *Mapping) classOf(err value.Value) []string {
	if err.Class == nil {
		return nil
	}
	names := slices.DeleteFunc(slices.Concat(err.Class.Is, err.Class.As), func(name string) bool { return !f.errors[name] })
	slices.Sort(names)
	return names
}

// hasHiddenParts reports whether a call can hand back a slice or a float.
func (f *Mapping) hasHiddenParts() bool {
	hides := func(s value.Shape) bool {
		return s.Has(value.Bytes, value.Slice, value.Float, value.Complex, value.Opaque)
	}
	return slices.ContainsFunc(f.Signature.Results, hides) ||
		slices.ContainsFunc(f.Signature.Params, func(s value.Shape) bool { return s.Mutable() && slices.ContainsFunc(s.Parts, hides) })
}

// isUnexpected reports whether a method is called on nil, where neither version allows for that.
func (f *Mapping) isUnexpected(args []value.Value) bool {
	return f.isMethod && !f.expectsNil && f.Signature.Params[0].Kind == value.Pointer && args[0].Nil
}

// confirm returns the witness of an input, if the compiled versions differ on it.
func (c *comparison) confirm(args []value.Value) *Witness {
	w := &Witness{shared: args}
	var shared [2]value.Outcome
	for side, v := range c.versions() {
		w.Args[side] = input.Canonical(v.Signature.Params, v.own(args))
		w.Outcomes[side] = v.Natively(w.Args[side]).Outcome
		shared[side] = v.shared(w.Outcomes[side])
	}
	switch old, now := shared[impact.Old], shared[impact.New]; {
	case c.Mapping.isUnexpected(args):
	case old.End == value.Hung && isKnown(now), now.End == value.Hung && isKnown(old):
		c.result.Stalled = cmp.Or(c.result.Stalled, w)
	case !c.Mapping.differ(old, now):
	case c.Rejects != nil && c.Rejects(w):
		c.unconfirmed = reason.OtherConstants
	default:
		return w
	}
	return nil
}

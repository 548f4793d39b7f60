package explore

import (
	"context"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Fault is an input that ends in a panic that the user's code did not ask for, or
// that overflows on its way.
type Fault struct {
	Position token.Pos
	Args     []value.Value
	// Overflow is the operation that wrapped round, and nil for a panic.
	Overflow *ssa.BinOp
	// Under is the function whose call came to a panic, which in a story is one of several.
	Under *ssa.Function
}

// Is reports whether two inputs have the same fault.
func (f Fault) Is(other Fault) bool {
	return f.Position == other.Position && f.Overflow == other.Overflow && f.Under == other.Under
}

// Evidence is what a fault can be excused by.
type Evidence struct {
	// Args has its maps in the order of the nodes in Params.
	Args   []value.Value
	Params []*input.Node
	Trace  *interp.Trace
	// Decisions are those that led to the fault.
	Decisions []interp.Decision
}

// addFaults appends a symbolic run's faults at the places that have none yet.
func (s Session) addFaults(faults []Fault, args []value.Value, trace *interp.Trace) []Fault {
	// What follows from an input or a variable that was never set says nothing of the function,
	// unless the number at fault is the caller's.
	if trace.Unbuilt || trace.Unset != "" && trace.Culprits == nil || trace.Outcome.Message == load.Excluded {
		return faults
	}
	add := func(f Fault, decisions []interp.Decision) {
		known := slices.ContainsFunc(faults, f.Is)
		if !known && (s.Excuses == nil || !s.Excuses(Evidence{args, s.Space.Params, trace, decisions})) {
			f.Args = input.Canonical(s.Signature.Params, args)
			faults = append(faults, f)
		}
	}
	if trace.Fault.IsValid() {
		add(Fault{Position: trace.Fault, Under: trace.FaultUnder}, trace.Decisions)
	}
	for _, o := range trace.Overflows {
		if trace.Stop == reason.None && trace.Unset == "" {
			add(Fault{Position: o.Op.Pos(), Overflow: o.Op}, trace.Decisions[:o.After])
		}
	}
	return faults
}

// Faults returns the faults of one input.
func (t Target) Faults(ctx context.Context, args []value.Value) []Fault {
	s := t.NewSession(ctx)
	return s.addFaults(nil, args, s.run(args, interp.Call{Space: s.Space}))
}

package pin

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Witness returns an input as Go source.
func (e *Executor) Witness(args []value.Value) literal.Witness {
	return e.Unit.Witness(&e.Signature, args, 0, e.outcome)
}

// faultWitness is Witness, with no more of a scene than it takes to come to the same fault.
func (e *Executor) faultWitness(args []value.Value, fault value.Outcome) literal.Witness {
	spared := e.sparedOf(e.world()&facilities.All.Scenes(), args, nil, func(without *fuzz.Verdict) bool {
		return without.Outcome.End == fault.End && without.Outcome.Message == fault.Message && without.Outcome.Where == fault.Where
	})
	return e.Unit.Witness(&e.Signature, args, spared, e.outcome)
}

// WhyStopped says why a case did not get to its end.
func (e *Executor) WhyStopped(c *unit.Case) reason.Reason {
	return cmp.Or(e.trace(c.Args).Stop, e.effect, reason.Unsteady)
}

// Outcome says for people how a case ends, or why it has no outcome.
func (e *Executor) Outcome(c *unit.Case) string {
	if c.Outcome.End == value.Stopped {
		return e.WhyStopped(c).Text()
	}
	return e.Unit.Outcome(&e.Signature, c.Args, &c.Outcome)
}

// Call returns a case as a call with its outcome.
func (e *Executor) Call(c *unit.Case) *report.Call {
	return &report.Call{Witness: e.Witness(c.Args), Outcome: e.Outcome(c)}
}

// LastCalled returns the member that an input calls last, or else the first member. Elsewhere says
// that the call is of a function that another unit answers for, and this one only sets things up with.
func (e *Executor) LastCalled(args []value.Value) (member string, elsewhere bool) {
	last, members := e.Unit.LastCalled(&e.Signature, args, e.outcome), e.Unit.Members()
	isLast := func(fn *load.Func) bool { return fn.Is(last) }
	if at := slices.IndexFunc(members, isLast); at >= 0 {
		return members[at].Name, false
	}
	return members[0].Name, slices.ContainsFunc(e.pkg.Funcs, isLast)
}

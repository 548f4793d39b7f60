package pin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// faultKinds gives the kind of a run-time panic, by a part of its message.
var faultKinds = []struct{ part, kind string }{
	{"index out of range", "index"},
	{"slice bounds", "slice"},
	{"cannot convert slice", "slice"},
	{"divide by zero", "division"},
	{"nil pointer", "nil"},
	{"nil map", "map"},
	{"interface conversion", "assertion"},
	{"shift amount", "shift"},
	{"makeslice", "make"},
}

func faultKind(message string) string {
	for _, k := range faultKinds {
		if strings.Contains(message, k.part) {
			return k.kind
		}
	}
	return "panic"
}

// FaultJudge decides which of a function's faults are findings.
type FaultJudge struct {
	*Target
	ctx      context.Context
	executor *Executor
	explorer *Explorer

	// fuzzed are the faults that only the fuzzer found.
	fuzzed []explore.Fault
	// unfollowed are inputs that fault where the interpreter cannot follow.
	unfollowed [][]value.Value
	// hidesFaults says that a fault was excused for resting on a type's own state.
	hidesFaults bool
	methods     typeutil.MethodSetCache
}

func (j *FaultJudge) known() []explore.Fault {
	return slices.Concat(j.explorer.result.Faults, j.fuzzed)
}

// Check explores the function for its faults alone.
func (j *FaultJudge) Check(overflows bool) []Finding {
	j.explorer.symbolic.ForFaults, j.explorer.symbolic.Overflows = true, overflows
	j.explorer.symbolic.ForProof = j.Unit.WhyUnproved(&j.Signature) == reason.None
	if j.explorer.explore(nil); j.Entry.Status == report.Partial {
		j.note(j.executor.fuzz(fuzz.Request{Faults: true, Insists: true, Seeds: j.explorer.seeds(), Hints: j.explorer.Hints(), Size: j.explorer.search.Size}))
	}
	findings, unconfirmed := j.confirmFaults()
	switch variable := cmp.Or(j.explorer.result.Unset, j.explorer.result.Assigned); {
	case j.explorer.result.NeverEnds && len(j.known()) == 0 && j.Signature.World == 0:
		j.Entry.Stop(report.Skipped, j.Entry.Reason)
	case j.hidesFaults:
		j.Entry.Stop(report.Partial, reason.UnreachedFault)
	case j.Entry.Status != report.Complete:
	case unconfirmed:
		j.Entry.Stop(report.Partial, reason.UnconfirmedFault)
	case variable != "":
		j.Entry.Stop(report.Partial, reason.FirstValueOnly.Of(variable))
	}
	return findings
}

// Finding is a fault, with the function under which it is reported.
type Finding struct {
	report.Finding
	Member string
	// Within is the function whose source holds the fault.
	Within string
}

// Unaccepted drops the findings that the configuration accepts.
func (j *FaultJudge) Unaccepted(findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return j.scope.Config.Accepts(j.File.Path, f.Member, f.Kind) })
}

// note adds the faults of inputs that the fuzzer found, at the places that have none.
func (j *FaultJudge) note(inputs [][]value.Value) {
	for _, args := range inputs {
		if j.Signature.World != 0 && j.executor.trace(args).Stop != reason.None {
			j.unfollowed = append(j.unfollowed, args)
		}
		for _, fault := range j.explorer.symbolic.Faults(j.ctx, args) {
			if !slices.ContainsFunc(j.known(), fault.Is) {
				j.fuzzed = append(j.fuzzed, fault)
			}
		}
	}
}

// Findings returns the faults that the compiled code has too, one for each place.
func (j *FaultJudge) Findings() []Finding {
	findings, _ := j.confirmFaults()
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Position == b.Position && a.Kind == b.Kind })
}

// confirmFaults returns a finding for each function that comes to a fault, and whether some
// fault could not be confirmed. At each place, the function that holds it is first.
func (j *FaultJudge) confirmFaults() (findings []Finding, unconfirmed bool) {
	indirect := func(f explore.Fault) int {
		if f.Under != nil && load.NameOf(f.Under) == j.holder(f.Position) {
			return 0
		}
		return 1
	}
	files := j.scope.Prog.Fset
	for _, fault := range slices.SortedStableFunc(slices.Values(j.known()), func(a, b explore.Fault) int {
		x, y := files.PositionFor(a.Position, false), files.PositionFor(b.Position, false)
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset), indirect(a)-indirect(b))
	}) {
		native, ok := j.confirm(fault)
		if unconfirmed = unconfirmed || !ok; !ok || j.endsElsewhere(fault.Args) || j.isInOtherPackage(fault, native) {
			continue
		}
		f := j.describeFault(j.plainest(fault, native))
		if !slices.ContainsFunc(findings, func(known Finding) bool {
			return known.Position == f.Position && known.Kind == f.Kind && known.Member == f.Member
		}) {
			findings = append(findings, f)
		}
	}
	for _, args := range j.unfollowed {
		if f, ok := j.nativeFinding(args); ok && !j.endsElsewhere(args) &&
			!slices.ContainsFunc(findings, func(known Finding) bool { return known.Position == f.Position }) {
			findings = append(findings, f)
		}
	}
	return findings, unconfirmed
}

func (j *FaultJudge) endsElsewhere(args []value.Value) bool {
	_, elsewhere := j.executor.LastCalled(args)
	return elsewhere
}

// isInOtherPackage reports whether a fault came with none of the package's code on the stack,
// as when a story makes an argument by another package's functions.
func (j *FaultJudge) isInOtherPackage(fault explore.Fault, native value.Outcome) bool {
	return j.scope.Prog.IsInPlayers(fault.Position) && !strings.HasPrefix(native.Message, load.Broken)
}

// confirm returns the native outcome of a fault's input, and whether it bears the fault
// out. For an overflow, that is when it is the outcome of the run that overflowed.
func (j *FaultJudge) confirm(fault explore.Fault) (value.Outcome, bool) {
	native := j.executor.outcome(fault.Args)
	trace := j.executor.trace(fault.Args)
	switch {
	case native.End == value.Stopped:
		return native, false
	case native.End != trace.Outcome.End, native.End == value.Returned && j.Signature.Compare(&native, &trace.Outcome) != value.Same:
		if !trace.Guessed && !j.summary.Rounds {
			j.executor.dropped++
		}
		return native, false
	}
	return native, true
}

// plainest returns the smallest input that has the same fault, with its outcome.
func (j *FaultJudge) plainest(fault explore.Fault, native value.Outcome) (explore.Fault, value.Outcome) {
	subject := &faulting{*j.executor.subject, fault}
	subject.Overflows = fault.Overflow != nil
	target := fuzz.Target{Subject: subject, Signature: &j.Signature, Sites: j.pkg.Sites.Sites}
	shrink := func(args []value.Value) []value.Value {
		return target.Shrink(fuzz.ShrinkRequest{Args: args, Goal: fuzz.Goal{Fault: sameFault}})
	}
	args := j.Unit.ShrinkLoops(&j.Signature, shrink(fault.Args), j.executor.outcome, shrink)
	for _, plainer := range j.explorer.symbolic.Faults(j.ctx, args) {
		if plainer.Is(fault) {
			if again, ok := j.confirm(plainer); ok {
				return plainer, again
			}
		}
	}
	return fault, native
}

// faulting is a subject whose only outcome is that it has one particular fault.
type faulting struct {
	interp.Subject
	fault explore.Fault
}

const sameFault = "the same fault"

func (f *faulting) Outcome() value.Outcome {
	trace := f.Last()
	overflows := slices.ContainsFunc(trace.Overflows, func(o interp.Overflow) bool { return o.Op == f.fault.Overflow })
	if trace.Stop == reason.None && (overflows || f.fault.Overflow == nil && trace.Fault == f.fault.Position && trace.FaultUnder == f.fault.Under) {
		return value.Outcome{End: value.Faulted, Message: sameFault}
	}
	return value.Outcome{End: value.Stopped}
}

func (j *FaultJudge) describeFault(fault explore.Fault, native value.Outcome) Finding {
	f := Finding{Within: j.holder(fault.Position)}
	f.Position, f.Witness, f.UnreachedState = j.scope.Position(fault.Position), j.executor.faultWitness(fault.Args, native), j.isUnreached(fault.Args)
	f.Member, _ = j.executor.LastCalled(fault.Args)
	ensures := j.pkg.Ensures
	number, broken := strings.CutPrefix(native.Message, load.Broken)
	switch index, err := strconv.Atoi(number); {
	case fault.Overflow != nil:
		f.Kind, f.Message = report.KindOverflow, fmt.Sprintf("%v overflows %s", fault.Overflow.Op, fault.Overflow.Type().Underlying())
	case broken && err == nil && index < len(ensures):
		f.Kind, f.Position = report.KindEnsure, j.scope.Position(ensures[index].Pos)
		f.Message = "ensure " + ensures[index].Text + " does not hold" + j.unensured(fault.Args)
	default:
		f.Kind, f.Message = faultKind(native.Message), strings.TrimPrefix(native.Message, "runtime error: ")
	}
	return f
}

// unensured says what the function itself gives for an input, as a clause.
func (j *FaultJudge) unensured(args []value.Value) string {
	bare := *j.executor.subject
	bare.Func = j.call.Body
	if trace := bare.Trace(args, border.Mutant{}, false); len(trace.Outcome.Results) > 0 && !trace.Guessed {
		if outcome := j.Unit.Outcome(&j.Signature, args, &trace.Outcome); outcome != "" {
			return ": the call gives " + outcome
		}
	}
	return ""
}

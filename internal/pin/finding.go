package pin

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/explore"
	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/search"
	"github.com/fencepost-go/fencepost/internal/value"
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

// Check explores the function for its faults alone.
func (j *Job) Check(overflows bool) []Finding {
	j.explorer.Overflows = overflows
	if j.Explore(nil); j.Entry.Status == report.Partial {
		j.noteFaults(j.oracle.hunt(search.HuntRequest{Faults: true, Seeds: j.seeds(), Hints: j.hints(), Effort: j.huntEffort()}))
	}
	switch {
	case j.explored.NeverEnds && len(j.explored.Faults) == 0 && j.Signature.World == 0:
		j.Entry.Stop(report.Skipped, j.Entry.Reason)
	case j.hidesFaults:
		j.Entry.Stop(report.Partial, "could panic in a state that its type may never reach")
	}
	return j.Findings()
}

// Finding is a fault, with the function under which it is reported.
type Finding struct {
	report.Finding
	Member string
}

// Unaccepted drops the findings that the configuration accepts.
func (j *Job) Unaccepted(findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return j.shop.Config.Accepts(j.File.Path, f.Member, f.Kind) })
}

// noteFaults adds the faults of inputs that a hunt found, at the places that have none.
func (j *Job) noteFaults(inputs [][]value.Value) {
	for _, args := range inputs {
		if j.Signature.World != 0 && j.oracle.subject.Trace(args, border.Shift{}, false).Stop != "" {
			j.unfollowed = append(j.unfollowed, args)
		}
		for _, fault := range j.explorer.Faults(j.ctx, args) {
			if !slices.ContainsFunc(j.explored.Faults, func(f explore.Fault) bool { return f.Position == fault.Position && f.Overflow == fault.Overflow }) {
				j.explored.Faults = append(j.explored.Faults, fault)
			}
		}
	}
}

// Findings returns the faults that the compiled code has too.
func (j *Job) Findings() (findings []Finding) {
	files := j.shop.Prog.Fset
	for _, fault := range slices.SortedStableFunc(slices.Values(j.explored.Faults), func(a, b explore.Fault) int {
		x, y := files.PositionFor(a.Position, false), files.PositionFor(b.Position, false)
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
	}) {
		if native, ok := j.confirm(fault); ok && !j.endsElsewhere(fault.Args) && !j.isInOtherPackage(fault, native) {
			findings = append(findings, j.describeFault(j.plainest(fault, native)))
		}
	}
	for _, args := range j.unfollowed {
		if f, ok := j.nativeFinding(args); ok && !j.endsElsewhere(args) &&
			!slices.ContainsFunc(findings, func(known Finding) bool { return known.Position == f.Position }) {
			findings = append(findings, f)
		}
	}
	return findings
}

// isInOtherPackage reports whether a fault came with none of the package's code on the stack,
// as when a story makes an argument by another package's functions.
func (j *Job) isInOtherPackage(fault explore.Fault, native value.Outcome) bool {
	return j.shop.Prog.IsInPlayers(fault.Position) && !strings.HasPrefix(native.Message, program.Broken)
}

// confirm returns the native outcome of a fault's input, and whether it bears the fault
// out. For an overflow, that is when it is the outcome of the run that overflowed.
func (j *Job) confirm(fault explore.Fault) (value.Outcome, bool) {
	native := j.oracle.judge(fault.Args, nil).Outcome
	trace := j.oracle.subject.Trace(fault.Args, border.Shift{}, false)
	switch {
	case native.End == value.Stopped:
		return native, false
	case native.End != trace.Outcome.End, native.End == value.Returned && j.Signature.Compare(&native, &trace.Outcome) != value.Same:
		if !trace.Guessed && !j.summary.Rounds {
			j.oracle.dropped++
		}
		return native, false
	}
	return native, true
}

// plainest returns the smallest input that has the same fault, with its outcome.
func (j *Job) plainest(fault explore.Fault, native value.Outcome) (explore.Fault, value.Outcome) {
	subject := &faulting{*j.oracle.subject, fault}
	subject.Overflows = fault.Overflow != nil
	target := search.Target{Subject: subject, Signature: &j.Signature, Sites: j.oracle.sites}
	tidy := func(args []value.Value) []value.Value {
		return target.Tidy(search.TidyRequest{Args: args, Goal: search.Goal{Fault: sameFault}})
	}
	args := tidy(fault.Args)
	if j.Cast != nil {
		args = j.shortened(args, tidy)
	}
	for _, plainer := range j.explorer.Faults(j.ctx, args) {
		if plainer.Position == fault.Position && plainer.Overflow == fault.Overflow {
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
	if trace.Stop == "" && (overflows || f.fault.Overflow == nil && trace.Fault == f.fault.Position) {
		return value.Outcome{End: value.Faulted, Message: sameFault}
	}
	return value.Outcome{End: value.Stopped}
}

func (j *Job) describeFault(fault explore.Fault, native value.Outcome) Finding {
	f := Finding{report.Finding{Position: j.shop.Position(fault.Position), Witness: j.Witness(fault.Args)}, j.MemberFor(nil)}
	if f.UnreachedState = j.isUnreached(fault.Args); j.Cast != nil {
		f.Member = j.LastCalled(fault.Args)
	}
	ensures := j.shop.pkg.Ensures
	number, broken := strings.CutPrefix(native.Message, program.Broken)
	switch index, err := strconv.Atoi(number); {
	case fault.Overflow != nil:
		f.Kind, f.Message = report.KindOverflow, fmt.Sprintf("%v overflows %s", fault.Overflow.Op, fault.Overflow.Type().Underlying())
	case broken && err == nil && index < len(ensures):
		f.Kind, f.Position = report.KindEnsure, j.shop.Position(ensures[index].Pos)
		f.Message = "ensure " + ensures[index].Text + " does not hold" + j.unensured(fault.Args)
	default:
		f.Kind, f.Message = faultKind(native.Message), strings.TrimPrefix(native.Message, "runtime error: ")
	}
	return f
}

// unensured says what the function itself gives for an input, as a clause.
func (j *Job) unensured(args []value.Value) string {
	bare := *j.oracle.subject
	bare.Func = j.call.Body
	if trace := bare.Trace(args, border.Shift{}, false); j.Cast == nil && len(trace.Outcome.Results) > 0 && !trace.Guessed {
		return ": the call gives " + literal.Outcome(j.Object, &j.Signature, args, &trace.Outcome)
	}
	return ""
}

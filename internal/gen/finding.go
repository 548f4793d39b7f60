package gen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/explore"
	"github.com/fencepost-go/fencepost/internal/literal"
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

// confirmFaults reports the run-time panics that the compiled code has too.
func (j *job) confirmFaults() {
	faults := slices.SortedFunc(slices.Values(j.explored.Faults), func(a, b explore.Fault) int {
		return cmp.Or(cmp.Compare(j.shop.prog.Fset.File(a.Position).Name(), j.shop.prog.Fset.File(b.Position).Name()), cmp.Compare(a.Position, b.Position))
	})
	for _, fault := range faults {
		native := j.oracle.judge(fault.Args, nil).Outcome
		if native.End != value.Faulted || j.blamesCaller(fault.Args, native.Message) {
			continue
		}
		plainer := j.oracle.tidy(search.TidyRequest{Args: fault.Args, Goal: search.Goal{Fault: native.Message}})
		if j.oracle.subject.Trace(plainer, border.Shift{}, false).Fault == fault.Position && !j.blamesCaller(plainer, native.Message) {
			if again := j.oracle.judge(plainer, nil).Outcome; again.End == value.Faulted {
				fault.Args, native = plainer, again
			}
		}
		j.report.Findings = append(j.report.Findings, report.Finding{
			Kind: faultKind(native.Message), Position: j.shop.short(j.shop.prog.Position(fault.Position)),
			Message: strings.TrimPrefix(native.Message, "runtime error: "), Witness: literal.Call(j.Object, &j.signature, fault.Args),
		})
	}
}

// blamesCaller reports whether a panic may come from a nil pointer that was passed
// as an argument, which no Go function is expected to survive.
func (j *job) blamesCaller(args []value.Value, message string) bool {
	for i, arg := range args {
		if j.signature.Params[i].Kind == value.Pointer && arg.Nil {
			return faultKind(message) == "nil"
		}
	}
	return false
}

package pin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/explore"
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

// Findings returns the explorer's run-time panics that the compiled code has too.
func (j *Job) Findings() []report.Finding {
	findings := []report.Finding{}
	faults := slices.SortedFunc(slices.Values(j.explored.Faults), func(a, b explore.Fault) int {
		return cmp.Or(cmp.Compare(j.shop.Prog.Fset.File(a.Position).Name(), j.shop.Prog.Fset.File(b.Position).Name()), cmp.Compare(a.Position, b.Position))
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
		findings = append(findings, report.Finding{
			Kind: faultKind(native.Message), Position: j.shop.Position(fault.Position),
			Message: strings.TrimPrefix(native.Message, "runtime error: "), Witness: j.Witness(fault.Args),
		})
	}
	return findings
}

// blamesCaller reports whether a panic may come from a nil pointer that was passed
// as an argument, which no Go function is expected to survive.
func (j *Job) blamesCaller(args []value.Value, message string) bool {
	for i, arg := range args {
		if j.Signature.Params[i].Kind == value.Pointer && arg.Nil {
			return faultKind(message) == "nil"
		}
	}
	return false
}

package gen

import (
	"fmt"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/value"
)

// replayStored runs the rows of the function's present test. It returns those that
// can stay, and whether all of them still hold.
func (j *job) replayStored() (rows []*row, holding bool) {
	test := j.shop.stored[j.Name]
	if test == nil {
		return nil, true
	}
	stored, err := test.Rows(j.Object, &j.signature)
	if err != nil {
		j.shop.Progress.Warn(fmt.Sprintf("%s: the old rows of %s cannot be replayed, so its test is written afresh: %v",
			j.report.Position, j.Name, j.shop.short(err.Error())))
		return nil, true
	}
	seen := map[string]bool{}
	for _, old := range stored {
		r := j.newRow(j.oracle.judge(old.Args, j.shifts))
		holds := r.Outcome.Assertable() && old.Holds(&r.Outcome)
		if !holds {
			j.report.Changes = append(j.report.Changes, report.Change{
				Row: old.Name, Witness: literal.Call(j.Object, &j.signature, old.Args), Old: old.Expected(), New: j.outcomeText(r),
			})
		}
		if key := value.Key(old.Args...); (holds || j.shop.Accept && r.Outcome.Assertable()) && !seen[key] && j.oracle.trusts(&r.Verdict) {
			r.kept, seen[key] = true, true
			rows = append(rows, r)
		}
	}
	if holding = len(j.report.Changes) == 0; !holding && !j.shop.Accept {
		j.report.Rows = len(stored) - len(rows)
	}
	return rows, holding
}

func (j *job) outcomeText(r *row) string {
	if r.Outcome.End == value.Stopped {
		if stop := j.oracle.subject.Trace(r.Args, border.Shift{}, false).Stop; stop != "" {
			return stop
		}
	}
	return literal.Outcome(j.Object, &j.signature, r.Args, &r.Outcome)
}

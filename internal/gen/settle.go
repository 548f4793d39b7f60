package gen

import (
	"cmp"
	"fmt"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/value"
)

// settle decides a function's test.
func (p *plan) settle(t *target, j *pin.Job) {
	var shifts []border.Shift
	for _, site := range t.Sites {
		shifts = append(shifts, site.Shifts...)
	}
	j.Explore(shifts)
	j.Gather()
	result := t.report
	result.Findings = j.Findings()
	rows, obstacle := p.replayStored(j, &result)
	settled := len(result.Changes) == 0 && obstacle == "" || p.Accept
	if settled {
		rows = j.Choose(rows)
		result.Rows = len(rows)
	}
	if j.Err() != nil {
		return
	}
	if result.Dropped = j.Dropped(); !settled && obstacle != "" {
		t.Entry.Stop(report.Partial, "keeps its old test, since a row now "+obstacle+" (--accept replaces it)")
	}
	if result.Rows+len(result.Findings) == 0 {
		t.Entry.Stop(report.Skipped, cmp.Or(t.Entry.Reason, "has no outcome that a row can assert"))
	} else {
		result.SetBorders(j.Borders(rows))
	}
	if t.report, t.settled = result, settled; settled && len(rows) > 0 {
		t.test = t.Test(rows)
	}
}

// replayStored runs the rows of the function's present test, and returns those that
// can stay. The obstacle is what keeps some row from being run, if anything does.
func (p *plan) replayStored(j *pin.Job, result *report.Generated) (rows []*pin.Row, obstacle string) {
	test := p.stored[j.Name]
	if test == nil {
		return nil, ""
	}
	stored, err := test.Rows(j.Object, &j.Signature)
	if err != nil {
		p.Progress.Warn(fmt.Sprintf("%s: the old rows of %s cannot be replayed, so its test is written afresh: %v",
			j.Entry.Position, j.Name, p.Short(err.Error())))
		return nil, ""
	}
	result.Rows = len(stored)
	seen := map[string]bool{}
	for _, old := range stored {
		r := j.Judge(old.Args)
		if r.Outcome.Message == program.Excluded {
			continue
		}
		if r.Outcome.End == value.Stopped {
			obstacle = j.Outcome(r)
			continue
		}
		holds := old.Holds(&r.Outcome)
		if !holds {
			result.Changes = append(result.Changes, report.Change{Row: old.Name, Witness: j.Witness(old.Args), Old: old.Expected(), New: j.Outcome(r)})
		}
		if key := value.Key(old.Args...); (holds || p.Accept) && !seen[key] && j.Trusts(r) {
			rows, seen[key] = append(rows, r), true
		}
	}
	return rows, obstacle
}

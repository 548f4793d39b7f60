package pin

import (
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
)

// Call returns a row as a call with its outcome.
func (j *Job) Call(r *Row) *report.Call {
	if j.Operations != nil {
		// The story's log is no outcome for people.
		return &report.Call{Witness: j.Witness(r.Args)}
	}
	return &report.Call{Witness: j.Witness(r.Args), Outcome: j.Outcome(r)}
}

// Picture returns the maps of a function with some inputs on them, or nil if no page was asked for.
func (j *Job) Picture(inputs [][]value.Value) *report.Picture {
	if !j.shared.Pictures {
		return nil
	}
	picture := &report.Picture{}
	if j.Operations == nil {
		j.Partition(DefaultRounds, func(p *partition.Partition) {
			var points []term.Model
			for _, args := range inputs {
				points = append(points, p.Point(args))
			}
			picture = p.Picture(p.Plan(partition.Options{Strategy: strategy.Lean}, points), points)
		})
	}
	return picture
}

// TestPicture is Picture for the rows of a test, which it also lists. Each function that
// they test gets its own.
func (j *Job) TestPicture(rows []*Row) map[string]*report.Picture {
	var inputs [][]value.Value
	for _, r := range rows {
		inputs = append(inputs, r.Args)
	}
	whole := j.Picture(inputs)
	if whole == nil {
		return nil
	}
	pictures := map[string]*report.Picture{j.Name: whole}
	for _, r := range rows {
		member := j.Member(r)
		if pictures[member] == nil {
			pictures[member] = &report.Picture{}
		}
		pictures[member].Rows = append(pictures[member].Rows, report.Row{Name: r.name, Call: *j.Call(r)})
	}
	return pictures
}

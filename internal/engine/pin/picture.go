package pin

import (
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
)

// Picture returns the maps of a function with some inputs on them, or nil if no page was asked for.
func (x *Explorer) Picture(inputs [][]value.Value) *report.Picture {
	if !x.scope.Pictures {
		return nil
	}
	picture := &report.Picture{}
	if x.Unit.Geometric() {
		x.Partition(DefaultRounds, func(p *partition.Partition) {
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
	whole := j.Explorer.Picture(inputs)
	if whole == nil {
		return nil
	}
	pictures := map[string]*report.Picture{j.Name: whole}
	for _, r := range rows {
		member := j.MemberOf(r)
		if pictures[member] == nil {
			pictures[member] = &report.Picture{}
		}
		pictures[member].Rows = append(pictures[member].Rows, report.Row{Name: r.Name, Call: *j.Executor.Call(r.Case)})
	}
	return pictures
}

package audit

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/command/paths"
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
)

// shiftErrors lays the tests' own calls of a function on its paths. It draws them if a page is
// wanted, and returns the shift error that they leave at each straight border.
func (a *packageAudit) shiftErrors(j *pin.Job, calls [][]value.Value) map[string]*report.ShiftError {
	if len(calls) == 0 {
		j.Entry.Picture = j.Explorer.Picture(nil)
		return nil
	}
	errors := map[string]*report.ShiftError{}
	j.Explorer.Partition(pin.DefaultRounds, func(p *partition.Partition) {
		var points []term.Model
		for _, call := range calls {
			points = append(points, p.Point(call))
		}
		plan := p.Plan(partition.Options{Strategy: strategy.Lean}, points)
		for id, worst := range worstErrors(plan) {
			errors[a.siteNames[id]] = new(paths.DescribeError(worst))
		}
		if a.Pictures {
			j.Entry.Picture = p.Picture(plan, points)
		}
	})
	return errors
}

// worstErrors takes each border's error from the path where it is greatest.
func worstErrors(plan []partition.Tested) map[border.ID]*partition.ShiftError {
	worst := map[border.ID]*partition.ShiftError{}
	for _, path := range plan {
		for _, b := range path.Borders {
			if known := worst[b.Site.ID]; b.Closed && b.Error != nil && (known == nil || b.Error.Volume > known.Volume) {
				worst[b.Site.ID] = b.Error
			}
		}
	}
	return worst
}

// calls returns the arguments that the tests give a function, where those were recorded.
func (a *packageAudit) calls(t *pin.Target) (calls [][]value.Value) {
	for _, call := range a.measured.Calls(t.Name) {
		if args, ok := arguments(t.Signature.Params, call[:]); ok {
			calls = append(calls, args)
		}
	}
	return calls
}

// arguments returns a call as values, unless an integer was too large to be noted exactly.
func arguments(params []value.Shape, call []float64) (args []value.Value, ok bool) {
	for i, shape := range params {
		switch {
		case shape.Kind == value.Float:
			args = append(args, value.OfFloat(call[i]))
		case math.Abs(call[i]) < 1<<53:
			args = append(args, value.Value{Bits: uint64(int64(call[i]))})
		default:
			return nil, false
		}
	}
	return args, true
}

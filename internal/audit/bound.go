package audit

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/partition"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/strategy"
	"github.com/fencepost-go/fencepost/internal/term"
	"github.com/fencepost-go/fencepost/internal/value"
)

// shiftErrors returns the border shift error that the tests' own calls of a function leave
// at each straight border, on the path where it is worst.
func (in *inspection) shiftErrors(j *pin.Job) map[border.ID]*partition.ShiftError {
	worst, calls := map[border.ID]*partition.ShiftError{}, in.calls(j)
	if len(calls) == 0 {
		return nil
	}
	j.Partition(pin.DefaultRounds, func(p *partition.Partition) {
		var points []term.Model
		for _, call := range calls {
			points = append(points, p.Point(call))
		}
		for _, path := range p.Plan(partition.Options{Strategy: strategy.Lean}, points) {
			for _, b := range path.Borders {
				if known := worst[b.Site.ID]; b.Closed && b.Error != nil && (known == nil || b.Error.Volume > known.Volume) {
					worst[b.Site.ID] = b.Error
				}
			}
		}
	})
	return worst
}

// calls returns the arguments that the tests give a function, where those were recorded.
func (in *inspection) calls(j *pin.Job) (calls [][]value.Value) {
	for _, call := range in.measured.Calls(j.Name) {
		if args, ok := arguments(j.Signature.Params, call[:]); ok {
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

package suite

import (
	"context"
	"math"
	"math/big"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
)

const (
	// maxPassed is how many tested operands a border is moved past, each way.
	maxPassed = 4
	// heavyTicks marks a suite that is too long to run often for the sake of slack alone.
	heavyTicks = 1 << 25
	// maxExact is the greatest distance between integers that a float64 tells from
	// the next.
	maxExact = 1<<53 - 1
)

// Slack is how far a comparison's limit can move while the tests pass. The limit
// is the constant operand where there is one, and otherwise y.
//
// It holds for every move within it, not just for those that were run. A run
// shows the nearest operand that the moved border has not passed, and until the
// border gets there each visit is decided as it was in that run.
type Slack struct{ Down, Up Extent }

// Extent is how far a limit can move one way.
type Extent struct {
	Bound Bound
	// By is the size of the move, which may be 0. It is not set if Unbounded.
	By float64
	// Value is what a constant limit has become by then, as a Go number. It is
	// empty if Unbounded, or where neither operand is constant.
	Value string
	// Open says that the limit can come as near to that as one likes, but cannot
	// reach it. It is only ever set for floats.
	Open bool
}

// Bound says what lies past an Extent.
type Bound uint8

// The bounds.
const (
	Exact     Bound = iota // the next move is caught
	AtLeast                // the next move was not judged
	Unbounded              // no move that way is caught
)

// slack returns nil for a site that has none to measure.
func (s *suite) slack(ctx context.Context, p *pool, site *border.Site, smallest map[int32]finding) (*Slack, error) {
	nearest := s.all[site.ID].nearest
	numbers := site.Operands.IsInteger() || site.Operands.IsFloat()
	if site.Form != border.Comparison || !site.Op.Orders() || !numbers || len(nearest) == 0 {
		return nil, nil
	}
	down, err := s.extent(ctx, p, site, -1, smallest)
	if err != nil {
		return nil, err
	}
	up, err := s.extent(ctx, p, site, 1, smallest)
	if site.ConstLeft {
		down, up = up, down
	}
	return &Slack{Down: down, Up: up}, err
}

// extent moves y past one tested operand after another, down (-1) or up (1).
func (s *suite) extent(ctx context.Context, p *pool, site *border.Site, direction int32, smallest map[int32]finding) (Extent, error) {
	var move mapped.Move
	nearest := s.all[site.ID].nearest
	for passed := 0; ; passed++ {
		next, ok := nextOperand(site.Op, move, direction, nearest)
		if !ok {
			return Extent{Bound: Unbounded}, nil
		}
		extent := shortOf(site, direction, next)
		if extent.Bound == AtLeast || passed == maxPassed {
			extent.Bound = AtLeast
			return extent, nil
		}
		move = mapped.Move{By: next.Distance, Tilt: direction, Watched: true}
		// Where the smallest shift passes this operand, it is the same move.
		found, judged := smallest[direction]
		if !judged || !moveOf(site, border.ShiftOf(site.ID, direction)).Flips(site.Op, next.Distance) {
			// Each further move costs a run of all the tests, and one of start-up code cannot share it.
			if s.whole.ticks > heavyTicks && (passed > 0 || s.outside.infects(site, move)) {
				extent.Bound = AtLeast
				return extent, nil
			}
			var err error
			if found, err = s.judge(ctx, p, site, move); err != nil {
				return Extent{}, err
			}
		}
		switch found.Verdict {
		case Caught:
			return extent, nil
		case Unknown:
			extent.Bound = AtLeast
			return extent, nil
		}
		nearest = found.nearest
	}
}

// nextOperand returns the first visit that a moved border would decide the other
// way if it went on. No finite move passes an infinite operand.
func nextOperand(op border.Op, move mapped.Move, direction int32, visits []mapped.Sample) (next mapped.Sample, ok bool) {
	ahead := float64(direction)
	for _, v := range visits {
		if op.Holds(move.Sign(v.Distance)) == op.Holds(ahead) && !isInfinite(v) && (!ok || ahead*v.Distance < ahead*next.Distance) {
			next, ok = v, true
		}
	}
	return next, ok
}

func isInfinite(v mapped.Sample) bool {
	return v.Operands.IsFloat() && (math.IsInf(math.Float64frombits(v.X), 0) || math.IsInf(math.Float64frombits(v.Y), 0))
}

// shortOf returns the greatest move that does not pass a visit.
func shortOf(site *border.Site, direction int32, v mapped.Sample) Extent {
	// On the border, the visit may already be decided as those behind it are.
	open := site.Op.Holds(0) != site.Op.Holds(float64(direction))
	limit, operand := v.Y, v.X
	if site.ConstLeft {
		limit, operand, direction = v.X, v.Y, -direction
	}
	extent := Extent{By: math.Abs(v.Distance)}
	if v.Operands.IsFloat() {
		size := 64
		if v.Operands == border.Float32 {
			size = 32
		}
		extent.Open, extent.Value = open, strconv.FormatFloat(math.Float64frombits(operand), 'g', -1, size)
		if math.IsInf(extent.By, 0) {
			extent.Bound, extent.By = AtLeast, math.MaxFloat64
		}
	} else {
		if extent.By > maxExact {
			extent.Bound, extent.By = AtLeast, maxExact
		} else if open {
			extent.By--
		}
		value := new(big.Int).SetUint64(limit)
		if v.Operands == border.Signed {
			value.SetInt64(int64(limit))
		}
		extent.Value = value.Add(value, big.NewInt(int64(direction)*int64(extent.By))).String()
	}
	if !site.ConstLeft && !site.ConstRight {
		extent.Value = ""
	}
	return extent
}

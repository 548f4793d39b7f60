package mapped

import (
	"math"
	"runtime"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

const (
	// maxCount is where counting stops, so that a hot site only reads its cell.
	maxCount = 1 << 16
	// maxSpins ends the wait for a lock whose process was killed.
	maxSpins = 1 << 20
)

// Move says how a site is mutated in a run.
type Move struct {
	// By is added to y, in the operands' own measure.
	By float64
	// Tilt, -1 or 1, moves it on by less than any real step.
	Tilt int32
	// Flag is that of a mutant which leaves y where it is.
	Flag border.Flags
	// Watched says that the site's visits are recorded. No other site is moved.
	Watched bool
}

// Sign returns a number with the sign of x-y once y is moved.
func (m Move) Sign(distance float64) float64 {
	if distance == m.By {
		return float64(-m.Tilt)
	}
	return distance - m.By
}

// Flips reports whether the move decides a visit the other way.
func (m Move) Flips(op border.Op, distance float64) bool {
	return op.Holds(distance) != op.Holds(m.Sign(distance))
}

// Cell sums up the visits to one site.
type Cell struct {
	// Below, On and Above are the nearest visits on each side of the moved y.
	Below, On, Above Nearest
	// True and False count the visits by how they were decided, up to maxCount.
	True, False atomic.Uint32
	// Infected holds the border.Flags that the site's probes raised.
	Infected atomic.Uint32
	// Changed says that the move changed a visit.
	Changed atomic.Bool
	locked  atomic.Bool
}

// Sample is a visit that compared two operands.
type Sample struct {
	// Distance is x-y before any move. For strings it is border.StringGap.
	Distance float64
	// X and Y are numbers in the form that border.Gap takes.
	X, Y     uint64
	Operands border.Operands
}

// Nearest holds a visit, or none.
type Nearest struct {
	distance, x, y atomic.Uint64
	// operands is border.None before the first visit.
	operands atomic.Uint32
}

// Sample returns the visit, once the run is over.
func (n *Nearest) Sample() (v Sample, ok bool) {
	v = Sample{math.Float64frombits(n.distance.Load()), n.x.Load(), n.y.Load(), border.Operands(n.operands.Load())}
	return v, v.Operands != border.None
}

// yieldsTo reports whether a distance is nearer, on the side that has that sign.
func (n *Nearest) yieldsTo(distance, sign float64) bool {
	if n.operands.Load() == 0 {
		return true
	}
	held := math.Float64frombits(n.distance.Load())
	return sign > 0 && distance < held || sign < 0 && distance > held
}

func (c *Cell) replace(side *Nearest, v Sample, sign float64) {
	for spins := 0; !c.locked.CompareAndSwap(false, true) && spins < maxSpins; spins++ {
		runtime.Gosched()
	}
	if side.yieldsTo(v.Distance, sign) {
		side.distance.Store(math.Float64bits(v.Distance))
		side.x.Store(v.X)
		side.y.Store(v.Y)
		side.operands.Store(uint32(v.Operands))
	}
	c.locked.Store(false)
}

func (c *Cell) count(holds bool) {
	count := &c.False
	if holds {
		count = &c.True
	}
	if count.Load() < maxCount {
		count.Add(1)
	}
}

func cellOf(id border.ID) *Cell {
	if state.Rows == 1 {
		return &state.Cells[id]
	} else if trending {
		return &state.Cells[int64(TrendRow(state.Ticks.Load()))*state.Sites+int64(id)]
	}
	return &state.Cells[state.Current.Load()*state.Sites+int64(id)]
}

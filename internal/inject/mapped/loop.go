package mapped

import (
	"math/bits"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// TrendRows is the number of rows in a run that records its trend.
const TrendRows = 40

// TrendRow returns the row for a tick. Each row takes twice the ticks of the one before.
func TrendRow(ticks int64) int { return min(bits.Len64(uint64(ticks)), TrendRows-1) }

// Loop holds the ticks at which a loop was last begun, and last went round.
type Loop struct{ Begun, Turned atomic.Int64 }

// trending is written only at start-up.
var trending bool

// BeginLoop comes before a loop.
func BeginLoop(pkg border.Key, id int) {
	if trending && pkg == first {
		state.Loops[id].Begun.Store(state.Ticks.Load())
	}
}

// Turn is the tick at the start of a loop's body.
func Turn(pkg border.Key, id int) {
	if pkg == ticking {
		turn(id)
	}
}

func turn(id int) {
	if Round(first); trending {
		state.Loops[id].Turned.Store(state.Ticks.Load())
	}
}

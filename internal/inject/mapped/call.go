package mapped

import (
	"math"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

const (
	// MaxArguments is the most that a function may take, for its calls to be noted.
	MaxArguments = 6
	// maxCalls bounds the distinct calls that are noted of one function.
	maxCalls = 1000
)

// Call is one list of arguments that a function was given.
type Call struct {
	// key is a hash of the rest, and 0 in a free place.
	key atomic.Uint64
	// first is the function's first site plus 1, and is stored last.
	first     atomic.Int64
	arguments [MaxArguments]atomic.Uint64
}

// Truth returns a boolean as an argument of Note.
func Truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Note records the arguments of the function whose first site is given.
func Note(site border.Key, arguments ...float64) {
	first, ok := idOf(site)
	if !ok || state.Calls == nil || state.Nodes[first].calls.Load() > maxCalls {
		return
	}
	key := uint64(first) + 1
	for _, x := range arguments {
		key = (key^key>>31^math.Float64bits(x))*0x9e3779b97f4a7c15 + 1
	}
	for probe := range uint64(maxProbes) {
		call := &state.Calls[(key>>40+probe)%uint64(len(state.Calls))]
		if call.key.CompareAndSwap(0, key|1) {
			for i, x := range arguments {
				call.arguments[i].Store(math.Float64bits(x))
			}
			call.first.Store(int64(first) + 1)
			state.Nodes[first].calls.Add(1)
		}
		if call.key.Load() == key|1 {
			return
		}
	}
	state.Nodes[first].calls.Add(maxCalls + 1)
}

// Noted returns the calls of the function whose first site is given, and whether there was
// room for them all.
func (s *State) Noted(first border.ID) (calls [][MaxArguments]float64, all bool) {
	for i := range s.Calls {
		if call := &s.Calls[i]; call.first.Load() == int64(first)+1 {
			var arguments [MaxArguments]float64
			for at := range arguments {
				arguments[at] = math.Float64frombits(call.arguments[at].Load())
			}
			calls = append(calls, arguments)
		}
	}
	return calls, s.Nodes[first].calls.Load() <= maxCalls
}

package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// instructionsPerStep converts to the steps of a search: calls and loop rounds.
	instructionsPerStep = 10
	// MaxFuel is as long as an interpreted call is worth waiting for.
	MaxFuel = 400_000
	// leastFuel is what a search's short run gets, since calls into other packages burn fuel here too.
	leastFuel = MaxFuel / 10
)

// Subject is a fuzz.Subject that has no side effects, whatever the function does.
type Subject struct {
	Machine   *Machine
	Func      *ssa.Function
	Signature *value.Signature

	// Order and Overflows are those of Call.
	Order     int
	Overflows bool
	// Unordered is set by each run that is, and cleared by none.
	Unordered bool

	last *Trace
	// backwards and ranged are those of OrderMaps.
	backwards, ranged bool
}

// OrderMaps implements fuzz.Orderer. Forwards is the present Order.
func (s *Subject) OrderMaps(direction int) (ranged bool) {
	ranged, s.backwards, s.ranged = s.ranged, direction < 0, false
	return ranged
}

// Trace runs the function concretely.
func (s *Subject) Trace(args []value.Value, mutant border.Mutant, fused bool) *Trace {
	return s.trace(args, mutant, fused, MaxFuel)
}

// TraceLike is Trace, but gives up once the run is far longer than another.
func (s *Subject) TraceLike(other *Trace, args []value.Value, mutant border.Mutant) *Trace {
	return s.trace(args, mutant, false, min(leastFuel+4*other.Steps, MaxFuel))
}

func (s *Subject) trace(args []value.Value, mutant border.Mutant, fused bool, fuel int) *Trace {
	order := s.Order
	if s.backwards {
		order ^= 1
	}
	trace := s.Machine.Run(Call{Func: s.Func, Signature: s.Signature, Args: args, Mutant: mutant, Fuel: fuel, Fused: fused, Order: order, Overflows: s.Overflows})
	s.Unordered, s.ranged = s.Unordered || trace.Unordered, s.ranged || trace.Unordered
	return trace
}

// Run implements fuzz.Subject. A call that outlasts its fuel is Stopped and not
// Hung, since nothing is known of what it would go on to do.
func (s *Subject) Run(args []value.Value, mutant border.Mutant, fuel int) fuzz.Run {
	s.last = s.trace(args, mutant, false, min(max(fuel*instructionsPerStep, leastFuel), MaxFuel))
	if s.last.Outcome.End == value.Hung {
		s.last.Outcome.End = value.Stopped
	}
	end := s.last.Outcome.End
	if end == value.TooLarge {
		end = value.Returned
	}
	return fuzz.Run{End: end, Steps: s.last.Steps / instructionsPerStep, Reached: s.last.Reached}
}

// Last returns the trace of the last Run.
func (s *Subject) Last() *Trace { return s.last }

// Outcome implements fuzz.Subject.
func (s *Subject) Outcome() value.Outcome { return s.last.Outcome }

package fuzz

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// testSteps is more than any machine does before go test gives up.
const testSteps = 1e12

// isEndless reports whether a mutated run that has used up its fuel is getting nowhere. One
// that is merely long would end under go test, and may pass. Two short runs show the trend.
func (t *Target) isEndless(args []value.Value, mutant border.Mutant, plainSteps int) bool {
	fuel := min(8*plainSteps+1<<13, hangFuel(plainSteps)/2)
	short := t.Subject.Run(args, mutant, fuel)
	if short.Blocked {
		return true
	}
	earlier, spins := slices.Clone(short.Reached), false
	for _, now := range t.Subject.Run(args, mutant, 2*fuel).Reached {
		then := findReach(earlier, now.Site)
		switch {
		case then == nil, closesIn(then.Below, now.Below, fuel), closesIn(then.Above, now.Above, fuel):
			return false
		case now.True+now.False > then.True+then.False:
			// It turns on the mutated site, or on a loop's bound that it has never met.
			spins = spins || now.Site == mutant.Site || t.Sites[now.Site].Routine && now.Took(true) != now.Took(false)
		}
	}
	return spins
}

// closesIn reports whether a gap that shrinks so in some steps would be gone in time.
func closesIn(from, to float64, steps int) bool {
	return to < from && to/(from-to)*float64(steps) < testSteps
}

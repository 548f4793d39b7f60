package system

import (
	"math"
	"slices"
)

// maxTrapRounds bounds the search for a set of values that a loop cannot leave.
const maxTrapRounds = 40

// traps reports whether a loop's tables never let go of some values. A body that folds its
// input doubles the pieces in each round, so following them to the limit would never finish.
// It looks for a set of ranges that keeps the gate open and that the body maps into itself.
func traps(step *Step, start Range) bool {
	if !isPlain([]Step{*step}) {
		return false
	}
	// Widening what is new ends the approach to a fixed point, but may spill over the gate.
	for _, widening := range []float64{0.01, 0} {
		sp, held := &spreader{inputs: []float64{0}, fuel: DefaultRounds}, []Outcome{{Output: start}}
		for range maxTrapRounds {
			open, shut := sp.gate(step.Use, held)
			after := slices.DeleteFunc(sp.steps(step.Then, open), func(o Outcome) bool {
				return slices.ContainsFunc(held, func(h Outcome) bool { return h.Output.Low <= o.Output.Low && o.Output.High <= h.Output.High })
			})
			if len(shut) > 0 || sp.problem || sp.strayed {
				break
			} else if len(after) == 0 {
				return true
			}
			for _, o := range after {
				by := widening * max(math.Abs(o.Output.Low), math.Abs(o.Output.High))
				held = append(held, Outcome{Output: Range{o.Output.Low - by, o.Output.High + by}})
			}
			held = joined(held)
		}
	}
	return false
}

// isPlain reports whether some steps depend on the flowing value alone.
func isPlain(steps []Step) bool {
	return !slices.ContainsFunc(steps, func(s Step) bool {
		return len(s.Use.State) > 0 || len(s.Use.From) > 1 || !isPlain(s.Then) || !isPlain(s.Else)
	})
}

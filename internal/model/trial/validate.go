package trial

import (
	"cmp"
	"fmt"
	"math"

	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

// maxChanceFailures bounds the failures that a comparison adds, since it does not aim at them.
const maxChanceFailures = 5

// validate runs the real system beside the tables, on the same inputs.
func (t *trial) validate() error {
	if t.Validate == 0 {
		return nil
	}
	length := 1
	if len(t.State) > 0 {
		length = t.Length
	}
	var sequences [][][]float64
	start := t.random.IntN(1 << 20)
	for n := range t.Validate {
		if n%length == 0 {
			sequences = append(sequences, nil)
		}
		sequences[n/length] = append(sequences[n/length], t.draw(t.Profile, t.shares(start+n)))
	}
	results, err := t.runAll(sequences)
	if err != nil {
		return fmt.Errorf("--validate: %w", err)
	}
	v := &modelreport.Validation{State: t.State}
	for i, calls := range results {
		predicted := t.predict(sequences[i])
		var pairs []modelreport.Pair
		for j, c := range calls {
			pair := modelreport.Pair{Real: c.Call}
			if j < len(predicted) {
				pair.Predicted = &predicted[j]
			}
			pairs = append(pairs, pair)
		}
		if v.Sequences = append(v.Sequences, pairs); len(t.result.Failures) < maxChanceFailures {
			if _, err := t.record(calls, predicted); err != nil {
				return err
			}
		}
	}
	t.result.Validation = measured(v)
	return nil
}

// measured fills in the distances. Each is a mean of absolute differences, as a percentage of
// the mean absolute value: a root-mean-square would be ruled by the slivers beside each jump.
func measured(v *modelreport.Validation) *modelreport.Validation {
	var pairs []modelreport.Pair
	for _, sequence := range v.Sequences {
		for _, pair := range sequence {
			if v.Runs++; pair.Real.Output != nil && pair.Predicted != nil && pair.Predicted.Output != nil {
				pairs = append(pairs, pair)
			}
		}
	}
	v.Compared = len(pairs)
	distance := func(of func(c *modelreport.Call) float64) float64 {
		var apart, size, predicted float64
		for _, pair := range pairs {
			apart += math.Abs(of(&pair.Real) - of(pair.Predicted))
			size, predicted = size+math.Abs(of(&pair.Real)), predicted+math.Abs(of(pair.Predicted))
		}
		if apart == 0 {
			return 0
		}
		return 100 * apart / cmp.Or(size, predicted)
	}
	v.OutputDistance = distance(func(c *modelreport.Call) float64 { return *c.Output })
	v.SecondsDistance = distance(func(c *modelreport.Call) float64 { return c.Seconds })
	var sum, numbers float64
	for i, axis := range v.State {
		if !axis.Tally {
			sum, numbers = sum+distance(func(c *modelreport.Call) float64 { return c.State[i] }), numbers+1
		}
	}
	v.StateDistance = sum / max(1, numbers)
	for _, pair := range pairs {
		v.RealSeconds += pair.Real.Seconds / float64(len(pairs))
		v.PredictedSeconds += pair.Predicted.Seconds / float64(len(pairs))
	}
	return v
}

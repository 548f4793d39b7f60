package trial

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

// slowRepeats is how often a call must be too slow again before that counts, since a busy
// machine can make any one run slow.
const slowRepeats = 2

// call is one call of the real system.
type call struct {
	modelreport.Call
	observed []observation
}

// observation is one run of a real component.
type observation struct {
	use *system.Use
	at  []float64
	component.Result
}

// runReal makes a sequence of calls from reset, up to the first that has no output.
func (t *trial) runReal(sequence [][]float64) (calls []call, err error) {
	var observed []observation
	states := map[*system.Use]component.State{}
	run := t.Start(func(u *system.Use, at, next []float64) (output, seconds float64, err error) {
		code, err := t.Real(u.Component)
		if err != nil {
			return 0, 0, err
		}
		result, err := code.Run(t.ctx, at[:len(u.Inputs)], states[u])
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", u.Name, err)
		}
		t.componentRuns.Add(1)
		if observed = append(observed, observation{u, slices.Clone(at), result}); result.Fault != "" {
			return 0, 0, &system.Problem{Status: model.Failed, Reason: fmt.Sprintf("%s gets %s, and %s", u.Label, model.DescribePoint(u.Axes(), at), result.Fault)}
		}
		states[u] = result.State
		copy(next, result.State.Point(len(next)))
		return result.Output, result.Seconds, nil
	})
	for _, inputs := range sequence {
		observed = nil
		output, err := run.Call(inputs)
		if problem, isProblem := errors.AsType[*system.Problem](err); err != nil && !isProblem {
			return nil, err
		} else if isProblem && problem.Status == model.Endless {
			t.endless.Add(1)
		}
		t.OnRun()
		if calls = append(calls, call{modelreport.NewCall(inputs, output, run.Now, run.Seconds, err), observed}); err != nil {
			break
		}
	}
	return calls, nil
}

// runAll runs sequences side by side.
func (t *trial) runAll(sequences [][][]float64) ([][]call, error) {
	var group errgroup.Group
	group.SetLimit(t.Jobs)
	results := make([][]call, len(sequences))
	for i, sequence := range sequences {
		group.Go(func() (err error) {
			results[i], err = t.runReal(sequence)
			return err
		})
	}
	err := group.Wait()
	for _, calls := range results {
		t.result.RealRuns += len(calls)
	}
	return results, err
}

// predict makes a sequence of calls on the tables, up to the first that has no output.
func (t *trial) predict(sequence [][]float64) (calls []modelreport.Call) {
	run := t.Start(nil)
	for _, inputs := range sequence {
		output, err := run.Call(inputs)
		if calls = append(calls, modelreport.NewCall(inputs, output, run.Now, run.Seconds, err)); err != nil {
			break
		}
	}
	return calls
}

func (t *trial) fails(c modelreport.Call) bool {
	return c.Output == nil || !t.Expect.Holds(c.Inputs, *c.Output, c.Seconds)
}

// confirm runs suspects, records those that fail, and corrects the tables.
func (t *trial) confirm(batch []suspect) error {
	var sequences [][][]float64
	for _, s := range batch {
		sequences, t.tried[s.family] = append(sequences, s.inputs), append(t.tried[s.family], s.inputs)
	}
	results, err := t.runAll(sequences)
	if err != nil {
		return err
	}
	wrong := make([]bool, len(batch))
	for i, s := range batch {
		predicted := t.predict(s.inputs)
		failed, err := t.record(results[i], predicted)
		if err != nil {
			return err
		}
		last := predicted[len(predicted)-1]
		if t.failed[s.family] = failed; last.Output != nil && failed != t.fails(last) {
			wrong[i] = true
			t.result.FalsePredictions++
		}
	}
	for i, calls := range results {
		for _, c := range calls {
			// A long loop would shatter the tables.
			for _, o := range c.observed[:min(len(c.observed), 16)] {
				t.correct(o, wrong[i])
			}
		}
	}
	return nil
}

// record keeps the first failure in a real sequence, if it has one.
func (t *trial) record(calls []call, predicted []modelreport.Call) (failed bool, err error) {
	at := slices.IndexFunc(calls, func(c call) bool { return t.fails(c.Call) })
	if at < 0 {
		return false, nil
	}
	failure := modelreport.Failure{Output: calls[at].Output, Seconds: calls[at].Seconds, Reason: calls[at].Problem}
	for _, c := range calls[:at+1] {
		failure.Inputs = append(failure.Inputs, c.Inputs)
	}
	if at < len(predicted) {
		failure.Predicted = predicted[at].Output
	}
	for i := 0; i < slowRepeats && t.Expect.UsesTime() && failure.Output != nil && t.Expect.Holds(calls[at].Inputs, *failure.Output, 0); i++ {
		again, err := t.runAll([][][]float64{failure.Inputs})
		if err != nil || !t.fails(again[0][len(again[0])-1].Call) {
			return false, err
		}
	}
	if !slices.ContainsFunc(t.result.Failures, func(other modelreport.Failure) bool {
		return slices.EqualFunc(other.Inputs, failure.Inputs, slices.Equal)
	}) {
		t.result.Failures = append(t.result.Failures, failure)
	}
	return true, nil
}

package trial

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/modeltest"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

// rig is a folder of models, with the components that they were measured from.
type rig struct {
	*testing.T
	dir   string
	kind  model.Kind
	parts map[string]modeltest.Func
	runs  atomic.Int64
}

func newRig(t *testing.T, kind model.Kind) *rig {
	return &rig{T: t, dir: t.TempDir(), kind: kind, parts: map[string]modeltest.Func{}}
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) fit(name string, low float64, f modeltest.Func) {
	opts := modeltest.Options(low, 100)
	_, state := f([]float64{low}, nil)
	opts.Kind, opts.Stateful, r.parts[name] = r.kind, state != nil, f
	result, err := modeltest.Fit(r.Context(), f, opts)
	r.check(err)
	r.check(result.Model.Save(filepath.Join(r.dir, name+".json")))
}

func (r *rig) load(text string) *system.System {
	r.Helper()
	text += "\ncomponents:\n"
	for name := range r.parts {
		text += "  " + name + ": " + name + ".json\n"
	}
	path := filepath.Join(r.dir, "system.yaml")
	r.check(os.WriteFile(path, []byte(text), 0o600))
	s, err := system.Load(path)
	r.check(err)
	return s
}

func (r *rig) test(s *system.System, validate int) *modelreport.Test {
	r.Helper()
	r.runs.Store(0)
	result, _, err := Run(r.Context(), s, Options{
		MaxRuns: 300, Validate: validate, Sequences: 100, Length: 30, Seed: 1, Jobs: 2, OnRun: func() {},
		Real: func(c *system.Component) (component.Component, error) {
			r.runs.Add(1)
			return r.parts[c.Name], nil
		},
	})
	if r.check(err); result.ComponentRuns != int(r.runs.Load()) {
		r.Errorf("counted %d runs of components, and made %d", result.ComponentRuns, r.runs.Load())
	}
	return result
}

const twice = "input: {x: [0, 100]}\nsystem: [shape, shape]\nexpect: output < "

func TestTheSpikeIsConfirmed(t *testing.T) {
	for _, kind := range []model.Kind{model.Linear, model.Step} {
		r := newRig(t, kind)
		r.fit("shape", 0, modeltest.Plain(modeltest.Shape))
		result := r.test(r.load(twice+"90"), 0)
		if len(result.Failures) == 0 || result.RealRuns >= 100 {
			t.Errorf("%s: %d failures in %d runs", kind, len(result.Failures), result.RealRuns)
		}
		for _, f := range result.Failures {
			if x := f.Inputs[0][0]; x < 21.91 || x >= 22 || *f.Output != modeltest.Shape(modeltest.Shape(x)) {
				t.Errorf("%s: a false failure: %v gives %v", kind, x, *f.Output)
			}
		}
		if result = r.test(r.load(twice+"110"), 0); result.RealRuns > 0 {
			t.Errorf("%s: %d real runs, where no failure is near", kind, result.RealRuns)
		}
	}
}

func TestAllFiveJumpsAreCalculated(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("shape", 0, modeltest.Plain(modeltest.Shape))
	composed, err := r.load(twice+"90").Compose(t.Context(), system.MaxPieces)
	if r.check(err); !slices.EqualFunc(composed.Borders, modeltest.TwiceJumps, func(b model.Border, want float64) bool { return math.Abs(b.At()-want) < 0.4 }) {
		t.Errorf("got %+v, want jumps near %v", composed.Borders, modeltest.TwiceJumps)
	}
}

// The lines cut off the top of the curve, so the tables predict no failure.
func TestAFailureWithinTheErrorIsFound(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("hill", 0, modeltest.Plain(func(x float64) float64 { return 100 - (x-43.21)*(x-43.21)/50 }))
	s := r.load("input: {x: [0, 100]}\nsystem: [hill]\nexpect: output < 99.99")
	for _, p := range s.Components[0].Pieces {
		if _, high := p.Output.Over(p.Box); high >= 99.99 {
			t.Fatalf("the table itself reaches %v", high)
		}
	}
	if result := r.test(s, 0); len(result.Failures) == 0 {
		t.Errorf("no failure in %d runs", result.RealRuns)
	}
}

// The lines pass above the bottom of the curve, so the tables predict failures that do not happen.
func TestAFalsePredictionCorrectsTheTable(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("bowl", 0, modeltest.Plain(func(x float64) float64 { return x * x }))
	s := r.load("input: {x: [0, 100]}\nsystem: [bowl]\nexpect: output < x*x + 20")
	result := r.test(s, 0)
	if len(result.Failures) > 0 || result.FalsePredictions == 0 || result.Usage.FailureProbability > 0 {
		t.Errorf("failures %v, after %d false predictions; %v of calls are still predicted to fail", result.Failures, result.FalsePredictions, result.Usage.FailureProbability)
	}
	r.check(s.Components[0].Save(s.Components[0].Path))
	if again := r.test(r.load("input: {x: [0, 100]}\nsystem: [bowl]\nexpect: output < x*x + 20"), 0); again.FalsePredictions > 0 {
		t.Errorf("the saved table made %d false predictions", again.FalsePredictions)
	}
}

func TestANarrowBandIsTried(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("third", 0, modeltest.Plain(func(x float64) float64 { return x / 3 }))
	for _, expect := range []string{"output < 7.001 || output > 7.002", "x < 61.5 || x > 61.51 || output > 30"} {
		if result := r.test(r.load("input: {x: [0, 100]}\nsystem: [third]\nexpect: "+expect), 0); len(result.Failures) != 1 {
			t.Errorf("%s: got the failures %v, want one", expect, result.Failures)
		}
	}
}

func TestASystemWithState(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("editor", 0, modeltest.Editor)
	r.fit("front", -100, modeltest.Front)
	r.fit("abs", -100, modeltest.Plain(math.Abs))
	r.fit("compress", -100, modeltest.Plain(func(x float64) float64 { return math.Ceil(max(0, x)/100) * (20 + 0.8*x) }))
	const desk = "input: {x: [-100, 100]}\nsystem: [{if: front, then: [compress, editor], else: [abs]}]\nexpect: "
	result := r.test(r.load(desk+"output <= 100"), 3000)
	if v := result.Validation; v.Compared != 3000 || v.OutputDistance > 2.5 || v.OutputDistance == 0 || v.StateDistance > 0.01 || len(result.Failures) > 0 {
		t.Errorf("distances of %v%% and %v%% in %d calls, and the failures %v", v.OutputDistance, v.StateDistance, v.Compared, result.Failures)
	}
	editor := result.Uses[2]
	isUnreached := func(h float64) bool {
		return slices.ContainsFunc(editor.Unreached, func(box model.Box) bool { return box.Holds([]float64{1, h}) })
	}
	if !isUnreached(0.7) || !isUnreached(-0.7) || isUnreached(1) || isUnreached(-1) || len(result.Uses[0].Unreached) > 0 {
		t.Errorf("the editor did not reach %v, want all but 1 and -1", editor.Unreached)
	}
	if !slices.ContainsFunc(editor.Subdomains, func(h modelreport.Hits) bool { return h.Hot && h.Box[0].Holds(0) }) {
		t.Error("no warning of the subdomain that takes every change of mode")
	}

	// Only the editor's other mode gives 40 for a large input, and that takes one call to enter.
	result = r.test(r.load(desk+"x < 60 || output > 41"), 0)
	if len(result.Failures) == 0 {
		t.Fatal("no failure")
	}
	for _, f := range result.Failures {
		if len(f.Inputs) != 2 || f.Inputs[0][0] < -80 || f.Inputs[0][0] >= -60 || *f.Output != 40 {
			t.Errorf("got %v, want a change of mode and then a large input", f.Inputs)
		}
	}
}

func TestEachUseHasItsOwnState(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("delay", 0, func(inputs, state []float64) (float64, []float64) { return append(state, 0)[0], inputs })
	s := r.load("input: {x: [0, 100]}\nsystem: [delay, delay]")
	run := s.Start(nil)
	for i, want := range []float64{0, 0, 10, 11} {
		if got, err := run.Call([]float64{float64(10 + i)}); err != nil || got != want {
			t.Errorf("call %d: got %v, %v, want %v", i, got, err, want)
		}
	}
	if v := r.test(s, 90).Validation; v.Compared != 90 || v.OutputDistance > 1e-9 {
		t.Errorf("the real system is %v%% away in %d calls", v.OutputDistance, v.Compared)
	}
}

func TestLoopsAndProfiles(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("large", 0, modeltest.Plain(func(x float64) float64 { return max(0, x-10) }))
	r.fit("shrink", 0, modeltest.Plain(func(x float64) float64 { return x / (2 - math.Floor(x/90)) }))
	result := r.test(r.load(`
input: {x: [0, 100]}
system: [{while: large, do: shrink}]
profile: [{x: [0, 10], weight: 2}, {x: [20, 40], weight: 1}, {x: [90, 100], weight: 1}]`), 0)
	if len(result.Failures) != 1 || result.Failures[0].Inputs[0][0] < 90 || result.Failures[0].Output != nil {
		t.Errorf("got %+v, want a loop that does not end from 90 up", result.Failures)
	}
	// Of the calls that end, two in three give 5 after one run, and the rest 7.5 after five.
	if u := result.Usage; math.Abs(u.MeanOutput-17.5/3) > 0.01 || math.Abs(u.MeanSeconds-0.007/3) > 1e-5 || math.Abs(u.FailureProbability-0.25) > 0.001 {
		t.Errorf("predicted %+v", u)
	}
}

// Each round of this loop multiplies the pieces, and no value above 10 ever comes out.
func TestAChaoticLoopIsSeenNotToEnd(t *testing.T) {
	r := newRig(t, model.Linear)
	r.fit("large", 0, modeltest.Plain(func(x float64) float64 { return max(0, x-10) }))
	r.fit("shape", 0, modeltest.Plain(modeltest.Shape))
	result := r.test(r.load("input: {x: [0, 100]}\nsystem: [{while: large, do: shape}]"), 0)
	if len(result.Problems) != 1 || result.Problems[0].Status != model.Endless || len(result.Failures) != 1 {
		t.Errorf("predicted %+v and confirmed %+v, want one loop that does not end", result.Problems, result.Failures)
	}
}

package fit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/fit"
	"github.com/fencepost-go/fencepost/internal/model/modeltest"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

func stateful() fit.Options {
	opts := modeltest.Options(0, 100)
	opts.Stateful = true
	return opts
}

// sequenceError returns the root-mean-square error on fresh sequences, in percent.
func sequenceError(t *testing.T, m *model.Model, f modeltest.Func) float64 {
	t.Helper()
	const sequences, length = 200, 50
	run, random := system.Of(&system.Component{Name: "it", Table: model.NewTable(m)}).Start(nil), rand.New(rand.NewPCG(7, 7))
	var squares, size float64
	for range sequences {
		run.Reset()
		var state []float64
		for range length {
			inputs := []float64{100 * random.Float64()}
			got, err := run.Call(inputs)
			if err != nil {
				t.Fatal(err)
			}
			var want float64
			want, state = f(inputs, state)
			squares, size = squares+(got-want)*(got-want), size+math.Abs(want)
		}
	}
	return 100 * math.Sqrt(squares*sequences*length) / size
}

func TestEditorHasNoImpossibleState(t *testing.T) {
	isPossible := func(h float64) bool { return math.Abs(h) > 0.5 && math.Abs(h) <= 1 }
	for seed := range uint64(3) {
		opts := stateful()
		opts.Seed = seed
		m := fitted(t, modeltest.Func(func(inputs, state []float64) (float64, []float64) {
			if len(state) > 0 && !isPossible(state[0]) {
				t.Errorf("was run from the state %v", state)
			}
			return modeltest.Editor(inputs, state)
		}), opts).Model
		for _, p := range m.Pieces {
			if p.Status != model.Measured {
				continue
			}
			low, high := p.Next[1].Over(p.Box)
			states := []float64{low, high, (low + high) / 2}
			if low, high = m.State[1].Ends(p.Box[2]); !p.Box[1].Holds(0) {
				states = append(states, low, high, (low+high)/2)
			}
			if slices.ContainsFunc(states, func(h float64) bool { return !isPossible(h) }) {
				t.Errorf("%s holds or leads to one of %v", model.DescribeBox(m.Axes(), p.Box), states)
			}
		}
		if got := sequenceError(t, m, modeltest.Editor); got > 2.2 {
			t.Errorf("seed %d: out by %.2f%% on fresh sequences", seed, got)
		}
	}
}

func TestBlindSamplingReportsItsWaste(t *testing.T) {
	opts := stateful()
	opts.Blind, opts.Uniform, opts.Refine = []model.Axis{{Min: -1.2, Max: 1.2}}, 10, false
	result := fitted(t, modeltest.Func(modeltest.Editor), opts)
	if math.Abs(result.Blind.OfRange-58.3) > 1 || math.Abs(result.Blind.OfRuns-58.3) > 4 {
		t.Errorf("got %+v, want 58%%", result.Blind)
	}
	opts.Uniform, opts.Refine = 0, true
	table := model.NewTable(fitted(t, modeltest.Func(modeltest.Editor), opts).Model)
	if got, want := predict(t, table, 70, 1, 0.25), 0.25*modeltest.Shape(70); math.Abs(got-want) > 2 {
		t.Errorf("in a state that was set directly: got %v, want %v", got, want)
	}
}

func TestKindsOfState(t *testing.T) {
	one := func(step func(x, h float64) (output, next float64)) modeltest.Func {
		return func(inputs, state []float64) (float64, []float64) {
			output, next := step(inputs[0], append(state, 0)[0])
			return output, []float64{next}
		}
	}
	for name, c := range map[string]struct {
		f       modeltest.Func
		within  float64
		growing bool
	}{
		"counter": {one(func(x, n float64) (float64, float64) { return n, n + math.Floor(x/51) }), 0, true},
		"sum":     {one(func(x, sum float64) (float64, float64) { return sum, sum + x }), 1e-6, true},
		"average": {one(func(x, h float64) (float64, float64) { return h, 0.8*h + 0.2*x }), 1e-6, false},
		"tank":    {one(func(x, h float64) (float64, float64) { return h, min(100, max(0, h+(x-50)/2)) }), 2, false},
		"lockout": {one(func(x, n float64) (float64, float64) { return x * (1 - math.Floor(n/15)), min(15, n+math.Floor(x/51)) }), 1e-6, false},
		"tenths":  {one(func(x, h float64) (float64, float64) { return x * h, min(0.7, h+0.1*math.Floor(x/51)) }), 1e-6, false},
		// No random sequence here reaches the second mode, which only the fit's own runs find.
		"rare mode": {one(func(x, h float64) (float64, float64) {
			if x == 50 {
				h = 5
			}
			return math.Floor(x/50) + h, h
		}), 1e-6, false},
		"two numbers": {func(inputs, state []float64) (float64, []float64) {
			miss, state := inputs[0]-50, append(state, 0, 0)
			return miss + state[0] + (miss-state[1])/2, []float64{0.9*state[0] + miss/10, miss}
		}, 1e-6, false},
		"stored late": {func(inputs, state []float64) (float64, []float64) {
			if inputs[0] > 90 {
				return 7, []float64{0}
			}
			return float64(1 + len(state)), state
		}, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			result := fitted(t, c.f, stateful())
			if got := sequenceError(t, result.Model, c.f); got > c.within || len(result.Growing) > 0 != c.growing {
				t.Errorf("out by %.2g%%, with %v growing", got, result.Growing)
			}
			if name == "rare mode" && len(result.Model.Reached) != 3 {
				t.Errorf("reached %v, want reset, 0 and 5", result.Model.Reached)
			}
			if name == "tank" && slices.ContainsFunc(result.Model.Borders, func(b model.Border) bool { return b.Kind != model.ZeroEdge }) {
				t.Errorf("a corner was taken for a jump: %+v", result.Model.Borders)
			}
		})
	}
}

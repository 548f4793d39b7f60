package fit_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/fit"
	"github.com/fencepost-go/fencepost/internal/model/modeltest"
)

// fitted also checks that the model can be saved and read again, which proves that its pieces cover it.
func fitted(t *testing.T, c component.Component, opts fit.Options) *fit.Result {
	t.Helper()
	result, err := modeltest.Fit(t.Context(), c, opts)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "model.json")
	if err := result.Model.Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := model.Load(path); err != nil {
		t.Fatal(err)
	}
	if result.Model.Runs > opts.MaxRuns {
		t.Errorf("made %d runs, over the cap of %d", result.Model.Runs, opts.MaxRuns)
	}
	return result
}

func wantBorders(t *testing.T, m *model.Model, want ...float64) {
	t.Helper()
	var got []float64
	for _, b := range m.Borders {
		got = append(got, b.At())
	}
	if !slices.Equal(got, want) {
		t.Errorf("borders at %v, want %v", got, want)
	}
}

func predict(t *testing.T, table *model.Table, at ...float64) float64 {
	t.Helper()
	piece := table.Find(at)
	if piece < 0 || table.Pieces[piece].Status != model.Measured {
		t.Fatalf("no prediction at %v", at)
	}
	return table.Pieces[piece].Output.At(at)
}

func TestShapeIsWithinTolerance(t *testing.T) {
	for _, kind := range []model.Kind{model.Step, model.Linear} {
		for seed := range uint64(10) {
			opts := modeltest.Options(0, 100)
			opts.Kind, opts.Seed = kind, seed
			m := fitted(t, modeltest.Plain(modeltest.Shape), opts).Model
			if worst := slices.Max(modeltest.TrueErrors(m, modeltest.Shape)); worst > 2 || len(m.Pieces) > 70 {
				t.Errorf("%s, seed %d: %d pieces, the worst out by %.2f%%", kind, seed, len(m.Pieces), worst)
			}
			wantBorders(t, m, 22, 56.05)
		}
	}
}

func TestLinesPassThroughTheSidesOfAJump(t *testing.T) {
	m := fitted(t, modeltest.Plain(modeltest.Shape), modeltest.Options(0, 100)).Model
	for _, b := range m.Borders {
		for _, side := range []model.Sample{b.On, b.Off} {
			if got, want := predict(t, model.NewTable(m), side.At...), modeltest.Shape(side.At[0]); math.Abs(got-want) > 1e-9 {
				t.Errorf("at %v: got %v, want %v", side.At, got, want)
			}
		}
	}
}

func TestUniformStepsShowTheirError(t *testing.T) {
	opts := modeltest.Options(0, 100)
	opts.Kind, opts.Uniform, opts.Refine = model.Step, 320, false
	m := fitted(t, modeltest.Plain(modeltest.Shape), opts).Model
	if mean, worst := m.Errors(); len(m.Pieces) != 320 || math.Abs(mean-0.42) > 0.05 || math.Abs(worst-48) > 8 {
		t.Errorf("%d pieces with errors of %.2f%% and %.0f%%, want 320 with 0.42%% and 48%%", len(m.Pieces), mean, worst)
	}
}

func TestACutOnAJumpIsABorder(t *testing.T) {
	opts := modeltest.Options(0, 100)
	opts.Cuts, opts.Refine = map[string][]float64{"x": {56.05, 22, 80}}, false
	m := fitted(t, modeltest.Plain(modeltest.Shape), opts).Model
	if wantBorders(t, m, 22, 56.05); len(m.Pieces) != 4 {
		t.Errorf("%d pieces, want 4", len(m.Pieces))
	}
}

// Each jump is found with its closed side, whatever its place.
func TestRandomJumps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		places, closed, slope := make([]float64, 1+random.IntN(5)), random.IntN(2) == 0, 2*random.Float64()-1
		for i := range places {
			places[i] = float64(2000*i+100+random.IntN(1500)) / 100
		}
		f := func(x float64) (y float64) {
			for i, place := range places {
				if x > place || closed && x == place {
					y += float64(10 - 25*(i%2))
				}
			}
			return 200 + y + slope*x + math.Sin(x/5)
		}
		m := fitted(t, modeltest.Plain(f), modeltest.Options(0, 100)).Model
		wantBorders(t, m, places...)
		for _, place := range places {
			if got := predict(t, model.NewTable(m), place); math.Abs(got-f(place)) > 1e-6 {
				t.Errorf("on the border at %v: got %v, want %v", place, got, f(place))
			}
		}
	}
}

func TestSteepCurvesAndCornersAreNoJumps(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"corner": func(x float64) float64 { return 1 + math.Abs(x-33.3) },
		"ramp":   func(x float64) float64 { return 2 + math.Tanh(20*(x-41)) },
		"root":   math.Sqrt,
		"log":    func(x float64) float64 { return math.Log(x + 1e-5) },
	} {
		t.Run(name, func(t *testing.T) { wantBorders(t, fitted(t, modeltest.Plain(f), modeltest.Options(0, 100)).Model) })
	}
}

func TestAPoleEnds(t *testing.T) {
	if result := fitted(t, modeltest.Plain(func(x float64) float64 { return 1 / (x - 33) }), modeltest.Options(0, 100)); result.Capped {
		t.Error("the runs ran out")
	}
}

func TestFaultsAreMarked(t *testing.T) {
	m := fitted(t, modeltest.Plain(func(x float64) float64 { return math.Sqrt((x - 30) * (x - 40)) }), modeltest.Options(0, 100)).Model
	failed := slices.DeleteFunc(slices.Clone(m.Pieces), func(p model.Piece) bool { return p.Status != model.Failed })
	if len(failed) != 1 || model.DescribeBox(m.Inputs, failed[0].Box) != "30 < x < 40" || !failed[0].Box.Holds(failed[0].Witness) {
		t.Errorf("failed in %+v, want just 30 < x < 40", failed)
	}
}

// noisy fits a function whose random numbers differ each time that an input is run.
func noisy(t *testing.T, f func(x float64, random *rand.Rand) float64) *fit.Result {
	var mu sync.Mutex
	counts := map[float64]uint64{}
	return fitted(t, modeltest.Plain(func(x float64) float64 {
		mu.Lock()
		defer mu.Unlock()
		counts[x]++
		return f(x, rand.New(rand.NewPCG(math.Float64bits(x), counts[x])))
	}), modeltest.Options(0, 100))
}

func TestNoiseIsNotRefined(t *testing.T) {
	m := noisy(t, func(x float64, random *rand.Rand) float64 {
		return 100 + x + 80*math.Floor(x/70) + 8*random.NormFloat64()
	}).Model
	if wantBorders(t, m, 70); m.Runs > 1000 || slices.ContainsFunc(m.Pieces, func(p model.Piece) bool { return p.Noise < 2 || p.Noise > 8 }) {
		t.Errorf("%d runs gave %+v, want few runs and noise of about 4.6%%", m.Runs, m.Pieces)
	}
}

func TestChanceFailuresAreNoRegion(t *testing.T) {
	result := noisy(t, func(x float64, random *rand.Rand) float64 { return x * x / float64(min(1, random.IntN(20))) })
	if wantBorders(t, result.Model); result.Flaky == 0 {
		t.Error("no run was counted as flaky")
	}
}

func TestSeveralInputs(t *testing.T) {
	price := func(kg, zone float64) float64 {
		if kg > 20 && zone >= 3 {
			return 90 + kg
		}
		return 10 + kg*zone/2
	}
	opts := modeltest.Options(0, 30)
	opts.Inputs = append(opts.Inputs, model.Axis{Name: "zone", Min: 1, Max: 6, Integer: true})
	m := fitted(t, modeltest.Func(func(in, _ []float64) (float64, []float64) { return price(in[0], in[1]), nil }), opts).Model
	wantBorders(t, m, 20, 3)
	table := model.NewTable(m)
	for kg := 0.0; kg <= 30; kg += 0.25 {
		for zone := 1.0; zone <= 6; zone++ {
			if got := predict(t, table, kg, zone); math.Abs(got-price(kg, zone)) > 0.08*m.Scale {
				t.Errorf("at %v, %v: got %v, want %v", kg, zone, got, price(kg, zone))
			}
		}
	}
}

func TestASlantedBorderIsSaidToBe(t *testing.T) {
	opts := modeltest.Options(0, 100)
	opts.Inputs = append(opts.Inputs, model.Axis{Name: "y", Max: 100})
	result := fitted(t, modeltest.Func(func(in, _ []float64) (float64, []float64) { return 10 + 40*math.Floor((in[0]+in[1])/110), nil }), opts)
	if mean, _ := result.Model.Errors(); result.Capped || mean > 3 || !slices.ContainsFunc(result.Model.Borders, func(b model.Border) bool { return b.Slanted }) {
		t.Errorf("capped %v, a mean error of %.1f%%, and the borders %+v", result.Capped, mean, result.Model.Borders)
	}
}

// sleeper reports a time that grows with the square of its input, and jumps at 60.
type sleeper struct{}

func (sleeper) seconds(x float64) float64 { return 0.02 + x*x/1e5 + 0.1*math.Floor(x/60) }

func (s sleeper) Run(_ context.Context, inputs []float64, _ component.State) (component.Result, error) {
	return component.Result{Output: 1, Seconds: s.seconds(inputs[0])}, nil
}

func TestTimeAloneDividesACell(t *testing.T) {
	table := model.NewTable(fitted(t, sleeper{}, modeltest.Options(0, 100)).Model)
	for x := 0.5; x < 100; x += 2 {
		at := []float64{x}
		if got, want := table.Pieces[table.Find(at)].Seconds.At(at), (sleeper{}).seconds(x); math.Abs(got-want) > 0.1*want {
			t.Errorf("at %v: %v s, want %v", x, got, want)
		}
	}
}

func TestAnyCapIsKept(t *testing.T) {
	for _, most := range []int{8, 20, 50, 130, 400} {
		opts := modeltest.Options(0, 100)
		opts.MaxRuns = most
		if !fitted(t, modeltest.Plain(modeltest.Shape), opts).Capped {
			t.Errorf("%d runs were not said to be too few", most)
		}
		if opts.Stateful = true; most >= 50 && !fitted(t, modeltest.Func(modeltest.Editor), opts).Capped {
			t.Errorf("with state, %d runs were not said to be too few", most)
		}
	}
}

func TestAnInterruptedFitLosesNoRun(t *testing.T) {
	opts, journal := modeltest.Options(0, 100), filepath.Join(t.TempDir(), "runs")
	opts.Stateful = true
	whole := fitted(t, modeltest.Func(modeltest.Editor), opts).Model
	var made atomic.Int64
	attempt := func(jobs int, stopAt int64) (*fit.Result, error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		runner := component.NewRunner(modeltest.Func(func(inputs, state []float64) (float64, []float64) {
			if made.Add(1) == stopAt {
				cancel()
			}
			return modeltest.Editor(inputs, state)
		}), jobs, func() {})
		if _, err := runner.Resume(journal, "editor", false); err != nil {
			t.Fatal(err)
		}
		result, err := fit.Run(ctx, runner, opts)
		return result, errors.Join(err, runner.Close(true))
	}
	if _, err := attempt(1, 1500); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
	resumed, err := attempt(7, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Only the run that was cut off is made twice.
	if diff := cmp.Diff(whole.Pieces, resumed.Model.Pieces); diff != "" || int(made.Load()) != whole.Runs+1 {
		t.Errorf("%d runs in all, where one fit takes %d\n%s", made.Load(), whole.Runs, diff)
	}
}

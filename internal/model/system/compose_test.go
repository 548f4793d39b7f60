package system

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/model"
)

// maker makes random systems, whose values mostly stay from 0 to 100.
type maker struct {
	*rand.Rand
	*System
	// slanted allows several inputs and state, which give pieces with slanted sides.
	slanted bool
}

func (m maker) formula(axes []model.Axis, box model.Box) model.Formula {
	f := model.Formula{Affine: model.Affine{Constant: 10 + 80*m.Float64()}}
	if m.IntN(4) == 0 {
		return f
	}
	f.Slopes = make([]float64, len(axes))
	for i, axis := range axes {
		if !axis.Tally && m.IntN(4) > 0 {
			f.Slopes[i] = m.Float64() - 0.5
			f.Constant -= f.Slopes[i] * box.Centre()[i]
		}
	}
	if m.IntN(3) == 0 {
		f.Within = &[2]float64{20, 80}
	}
	return f
}

func (m maker) use(gate bool) *Use {
	made := &model.Model{Kind: model.Linear, Inputs: m.Inputs[:1+m.IntN(len(m.Inputs))], Scale: 50}
	if m.slanted && len(m.State) < 4 && m.IntN(3) == 0 {
		made.State = []model.Axis{{Name: model.TallyName, Max: 1, Integer: true, Tally: true}, {Name: "h", Max: 100}}
	}
	axes := made.Axes()
	boxes := []model.Box{model.Spans(axes)}
	for range m.IntN(4) {
		i, axis := m.IntN(len(boxes)), m.IntN(len(axes))
		if in := boxes[i][axis]; !axes[axis].Tally && in.Width() > 10 {
			below, above := boxes[i].Split(axis, math.Round(in.From+in.Width()*(0.2+0.6*m.Float64())))
			boxes = append(slices.Replace(boxes, i, i+1, below), above)
		}
	}
	for _, box := range boxes {
		p := model.Piece{Box: box, Output: new(m.formula(axes, box)), Seconds: new(m.formula(axes, box))}
		if gate && m.IntN(3) > 0 {
			p.Output = &model.Formula{}
		}
		if made.State != nil {
			p.Next = []model.Formula{{Affine: model.Affine{Constant: 1}}, m.formula(axes, box)}
		}
		if m.IntN(40) == 0 {
			p = model.Piece{Box: box, Status: model.Failed, Reason: "prints NaN"}
		}
		made.Pieces = append(made.Pieces, p)
	}
	use, err := m.Add(&Component{Name: fmt.Sprint("c", len(m.Uses)), Table: model.NewTable(made)})
	if err != nil {
		panic(err)
	}
	return use
}

func (m maker) steps(depth int) (steps []Step) {
	for range 1 + m.IntN(2) {
		switch form := Form(m.IntN(4)); {
		case depth > 0 && form == If:
			steps = append(steps, Step{Form: If, Use: m.use(true), Then: m.steps(depth - 1), Else: m.steps(depth - 1)})
		case depth > 0 && form == While:
			steps = append(steps, Step{Form: While, Use: m.use(true), Then: m.steps(depth - 1), Rounds: 3})
		default:
			steps = append(steps, Step{Use: m.use(false)})
		}
	}
	return steps
}

func randomSystem(seed uint64, slanted bool) maker {
	m := maker{rand.New(rand.NewPCG(seed, 0)), &System{Inputs: []model.Axis{{Name: "x", Max: 100}}}, slanted}
	if slanted && m.IntN(2) == 0 {
		m.Inputs = append(m.Inputs, model.Axis{Name: "y", Max: 100, Integer: m.IntN(2) == 0})
	}
	m.Steps = m.steps(2)
	return m
}

func status(err error) model.Status {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status
	}
	return model.Measured
}

func TestComposeAgreesWithEval(t *testing.T) {
	isNear := func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }
	seen, path := map[model.Status]int{}, filepath.Join(t.TempDir(), "system.json")
	for seed := range uint64(300) {
		m := randomSystem(seed, seed%2 == 1)
		composed, err := m.Compose(t.Context(), 400)
		if errors.Is(err, ErrTooLarge) {
			continue
		} else if err == nil {
			err = composed.Save(path)
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		whole, err := Load(path)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		parts, table := m.Start(nil), whole.Start(nil)
		for call := range 200 {
			var inputs []float64
			for _, axis := range m.Inputs {
				// The first component's borders are whole numbers, so half of these may lie on one.
				if x := 100 * m.Float64(); axis.Integer || call%2 == 0 {
					inputs = append(inputs, math.Round(x))
				} else {
					inputs = append(inputs, x)
				}
			}
			want, wantErr := parts.Call(inputs)
			got, gotErr := table.Call(inputs)
			if seen[status(wantErr)]++; status(gotErr) != status(wantErr) ||
				wantErr == nil && !(isNear(got, want) && isNear(table.Seconds, parts.Seconds) && slices.EqualFunc(table.Now, parts.Now, isNear)) {
				t.Fatalf("seed %d, call %d of %v: composed gives %v in %v s and leaves %v (%v); the parts give %v in %v s and leave %v (%v)",
					seed, call, inputs, got, table.Seconds, table.Now, gotErr, want, parts.Seconds, parts.Now, wantErr)
			}
			// The composed model covers only measured states, even of parts that a call does not use.
			if wantErr != nil || call%10 == 9 || !model.Spans(m.State).Holds(parts.Now) {
				parts.Reset()
				table.Reset()
			}
		}
	}
	if seen[model.Measured] < 30_000 || min(seen[model.Failed], seen[model.Outside], seen[model.Endless]) < 100 {
		t.Errorf("too few calls of some kind were compared: %v", seen)
	}
}

// Whatever comes of moving each output by up to its margin must be among the outcomes.
func TestSpreadHoldsEveryDeviation(t *testing.T) {
	const margin = 3
	for seed := range uint64(100) {
		m := randomSystem(seed, false)
		for _, c := range m.Components {
			for i := range c.Pieces {
				c.Pieces[i].Margin = margin
			}
		}
		deviant := m.Start(func(u *Use, at, _ []float64) (output, seconds float64, err error) {
			if piece := u.Find(at); piece >= 0 && u.Pieces[piece].Status == model.Measured {
				return u.Pieces[piece].Output.At(at) + margin*float64(m.IntN(3)-1), 0, nil
			}
			return 0, 0, &Problem{}
		})
		for range 30 {
			inputs := []float64{100 * m.Float64()}
			output, err := deviant.Call(inputs)
			if spread := m.Spread(inputs, nil, 1); err == nil && !slices.ContainsFunc(spread.Outcomes, func(o Outcome) bool {
				return o.Output.Low-1e-9 <= output && output <= o.Output.High+1e-9
			}) {
				t.Fatalf("seed %d: %v can give %v, which is not in %v", seed, inputs, output, spread.Outcomes)
			}
		}
	}
}

package system

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// maxRanges bounds the ranges that are followed at once. Past it, the nearest are joined.
const maxRanges = 16

// Range holds the numbers from Low to High, both included.
type Range struct{ Low, High float64 }

// Outcome is a set of results that a call might have.
type Outcome struct{ Output, Seconds Range }

// Spread is what a call might do, given the errors of the tables.
type Spread struct {
	Outcomes []Outcome
	// Problem says that it might also have no output, and Endless that a loop might be why.
	Problem, Endless bool
}

type spreader struct {
	inputs, state []float64
	times         float64
	// problem says that a value may meet a fault or an endless loop, and strayed that it may have no prediction.
	problem, strayed bool
	endless          bool
	// fuel bounds the rounds of all loops together.
	fuel int
}

// Spread follows a call whose every component may be out by so many times its piece's Margin.
// A value that comes within that of the next component's jump goes both ways. The state is
// taken to be as it was predicted for the start of the call.
func (s *System) Spread(inputs, state []float64, times float64) Spread {
	sp := &spreader{inputs: inputs, state: state, times: times, fuel: 10 * DefaultRounds}
	outcomes := sp.steps(s.Steps, []Outcome{{Output: Range{inputs[0], inputs[0]}}})
	return Spread{outcomes, sp.problem, sp.endless}
}

func (sp *spreader) steps(steps []Step, now []Outcome) []Outcome {
	for i := range steps {
		switch step := &steps[i]; step.Form {
		case Call:
			var after []Outcome
			sp.use(step.Use, now, func(_ Range, o Outcome) { after = append(after, o) })
			now = joined(after)
		case If:
			open, shut := sp.gate(step.Use, now)
			now = joined(append(sp.steps(step.Then, open), sp.steps(step.Else, shut)...))
		case While:
			now = sp.loop(step, now)
		}
	}
	return now
}

func (sp *spreader) loop(step *Step, now []Outcome) (done []Outcome) {
	for round := 0; len(now) > 0; round++ {
		open, shut := sp.gate(step.Use, now)
		if sp.fuel--; len(open) > 0 && (round == step.Rounds || sp.fuel < 0) {
			sp.problem, sp.endless, open = true, true, nil
		}
		done, now = joined(append(done, shut...)), sp.steps(step.Then, open)
	}
	return done
}

func (sp *spreader) gate(u *Use, now []Outcome) (open, shut []Outcome) {
	sp.use(u, now, func(input Range, o Outcome) {
		passed := Outcome{input, o.Seconds}
		if o.Output.Low < -u.zero() || o.Output.High >= u.zero() {
			open = append(open, passed)
		}
		if o.Output.Low < u.zero() && o.Output.High >= -u.zero() {
			shut = append(shut, passed)
		}
	})
	return joined(open), joined(shut)
}

// use visits each piece that some value could meet, with the values that do and what comes of them.
func (sp *spreader) use(u *Use, now []Outcome, visit func(input Range, o Outcome)) {
	flowing := slices.Index(u.From, 0)
	for _, o := range now {
		var reach model.Box
		for _, from := range u.From {
			reach = append(reach, model.Interval{From: sp.inputs[from], To: model.Above(sp.inputs[from])})
		}
		for i := range u.State {
			x := sp.state[u.Offset+i]
			reach = append(reach, model.Interval{From: x, To: model.Above(x)})
		}
		if flowing >= 0 {
			reach[flowing] = model.Interval{From: o.Output.Low, To: model.Above(o.Output.High)}
			sp.strayed = sp.strayed || !u.Range[flowing].Holds(o.Output.Low) || !u.Range[flowing].Holds(o.Output.High)
		}
		u.Each(reach, func(piece int) {
			p, part, input := &u.Pieces[piece], slices.Clone(reach), o.Output
			if flowing >= 0 {
				in := u.Boxes[piece][flowing]
				input = Range{max(input.Low, in.From), min(input.High, model.Below(in.To))}
				part[flowing] = model.Interval{From: input.Low, To: model.Above(input.High)}
			}
			if p.Status != model.Measured {
				sp.problem, sp.strayed = sp.problem || p.Status == model.Failed, true
				return
			}
			low, high := p.Output.Over(part)
			fastest, slowest := p.Seconds.Over(part)
			margin, late := sp.times*p.Margin, sp.times*p.WorstSeconds
			visit(input, Outcome{Range{low - margin, high + margin}, Range{o.Seconds.Low + max(0, fastest-late), o.Seconds.High + slowest + late}})
		})
	}
}

// joined merges outcomes whose outputs overlap, and then the nearest until few are left.
func joined(outcomes []Outcome) (merged []Outcome) {
	slices.SortFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(a.Output.Low, b.Output.Low) })
	hull := func(a, b Range) Range { return Range{min(a.Low, b.Low), max(a.High, b.High)} }
	join := func(a, b Outcome) Outcome { return Outcome{hull(a.Output, b.Output), hull(a.Seconds, b.Seconds)} }
	for _, o := range outcomes {
		if last := len(merged) - 1; last >= 0 && o.Output.Low <= model.Above(merged[last].Output.High) {
			merged[last] = join(merged[last], o)
		} else {
			merged = append(merged, o)
		}
	}
	for len(merged) > maxRanges {
		gap := func(i int) float64 { return merged[i+1].Output.Low - merged[i].Output.High }
		nearest := 0
		for i := range len(merged) - 1 {
			if gap(i) < gap(nearest) {
				nearest = i
			}
		}
		merged = slices.Replace(merged, nearest, nearest+2, join(merged[nearest], merged[nearest+1]))
	}
	return merged
}

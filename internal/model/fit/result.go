package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

// maxSamples bounds the runs that a model keeps for display.
const maxSamples = 2000

func (f *fitter) result() (*Result, error) {
	f.rescale()
	m := &model.Model{
		Version: model.Version, Kind: f.Kind, Inputs: f.Inputs, State: f.stateAxes,
		Scale: model.Rounded(f.scale, 6), Tolerance: f.Tolerance, Timed: f.timed, Borders: f.distinctBorders(),
	}
	m.Runs, _ = f.runner.Runs()
	var all, good []*sample
	for _, c := range f.leaves {
		all, good = append(all, c.samples...), append(good, f.weigh(c, nil).samples...)
	}
	if len(good) == 0 {
		return nil, fmt.Errorf("the component gave no number in %d runs: with %s it %s", m.Runs, model.DescribePoint(f.axes, all[0].at), all[0].Fault)
	}
	byOutput := func(a, b *sample) int { return cmp.Compare(a.Output, b.Output) }
	outputs, usual := [2]float64{slices.MinFunc(good, byOutput).Output, slices.MaxFunc(good, byOutput).Output}, medianTime(good)
	for _, c := range f.leaves {
		m.Pieces = append(m.Pieces, f.piece(c, outputs, usual))
	}
	m.Pieces = append(m.Pieces, f.unmeasured()...)
	model.SortPieces(m.Pieces, len(f.Inputs))
	for i := 0; i < len(all); i += 1 + len(all)/maxSamples {
		m.Samples = append(m.Samples, all[i].data())
	}
	result := &Result{Model: m, Fit: modelreport.Fit{Capped: f.capped, Flaky: f.flaky}}
	for i, t := range f.stats {
		if t.growing[0] || t.growing[1] {
			result.Growing = append(result.Growing, f.stateAxes[i].Name)
		}
	}
	if len(f.stateAxes) > 0 {
		for _, g := range f.groups {
			m.Reached = append(m.Reached, g.box)
		}
	}
	if f.Blind != nil {
		result.Blind = f.waste()
	}
	return result, nil
}

func (f *fitter) piece(c *cell, outputs [2]float64, usualTime float64) model.Piece {
	p := model.Piece{Box: c.box, Weight: model.Rounded(f.weight(c), 6)}
	p.Forced = c.blind && !slices.ContainsFunc(f.groups, func(g group) bool { return g.box.Meets(c.box[len(f.Inputs):]) })
	if failed := slices.DeleteFunc(slices.Clone(c.samples), func(s *sample) bool { return s.Fault == "" }); len(failed) > 0 {
		plainest := slices.MinFunc(failed, func(a, b *sample) int { return len(fmt.Sprint(a.at)) - len(fmt.Sprint(b.at)) })
		if p.Status, p.Reason, p.Witness = model.Failed, plainest.Fault, plainest.at; len(failed) < len(c.samples) {
			p.Reason += fmt.Sprintf(" (in %d of %d runs here)", len(failed), len(c.samples))
		}
		return p
	}
	clock := f.clock()
	percent := func(x, of float64) float64 { return math.Round(1e6*x/of) / 1e4 }
	p.Output, p.Seconds = limited(c, c.formulas[0], outputs, 1e-12*f.scale), limited(c, c.formulas[clock], [2]float64{0, math.MaxFloat64}, 0)
	p.Error, p.Noise = percent(c.fresh[0], f.scale), percent(c.noiseOf(0), f.scale)
	p.Worst, p.WorstSeconds = model.Rounded(c.worst[0], 4), model.Rounded(c.worst[clock], 4)
	if c.worst[0] < 1e-12*f.scale {
		p.Worst = 0
	}
	if !f.timed {
		p.Seconds = &model.Formula{Affine: model.Affine{Constant: usualTime}}
	}
	for axis, bounds := range f.nextBounds(c) {
		p.Next = append(p.Next, *limited(c, c.formulas[1+axis], bounds, 0))
		p.StateError = max(p.StateError, percent(c.fresh[1+axis], f.stats[axis].size))
	}
	return p
}

func limited(c *cell, formula model.Affine, bounds [2]float64, slack float64) *model.Formula {
	if formula.IsConstant() {
		formula.Slopes = nil
	}
	if low, high := formula.Over(c.box); low < bounds[0]-slack || high > bounds[1]+slack {
		return &model.Formula{Affine: formula, Within: &bounds}
	}
	return &model.Formula{Affine: formula}
}

// nextBounds returns the range of the groups that a cell's runs led to. Keeping predictions
// in there stops a small error from inventing a state. A state that really does leave the
// known ones must be seen to, so that has no bounds.
func (f *fitter) nextBounds(c *cell) [][2]float64 {
	open := [2]float64{-math.MaxFloat64, math.MaxFloat64}
	bounds := slices.Repeat([][2]float64{{open[1], open[0]}}, len(f.stateAxes))
	for _, s := range c.samples {
		g := f.groupOf(s.next())
		for i, axis := range f.stateAxes {
			low, high := open[0], open[1]
			if g >= 0 && !c.blind {
				// A whole number's own interval is wide enough for any rounding.
				low, high = f.groups[g].box[i].From, model.Below(f.groups[g].box[i].To)
				if axis.Integer && c.worst[1+i] > 1e-9 {
					low, high = axis.Ends(f.groups[g].box[i])
				}
			}
			if f.stats[i].growing[0] {
				low = open[0]
			}
			if f.stats[i].growing[1] {
				high = open[1]
			}
			bounds[i] = [2]float64{min(bounds[i][0], low), max(bounds[i][1], high)}
		}
	}
	return bounds
}

// unmeasured returns pieces for the states that no cell covers.
func (f *fitter) unmeasured() (pieces []model.Piece) {
	covered, status := f.groups, model.NeverArose
	if f.Blind != nil {
		covered, status = []group{f.groups[0], {box: f.blindBox()}}, model.Outside
	}
	rest := []model.Box{model.Spans(f.stateAxes)}
	for _, g := range covered {
		var smaller []model.Box
		for _, box := range rest {
			smaller = append(smaller, box.Minus(g.box)...)
		}
		rest = smaller
	}
	for _, box := range rest {
		pieces = append(pieces, model.Piece{Box: slices.Concat(model.Spans(f.Inputs), box), Status: status})
	}
	return pieces
}

func (f *fitter) waste() *modelreport.Waste {
	w := &modelreport.Waste{OfRange: 100}
	for _, g := range f.groups {
		w.OfRange -= 100 * f.blindBox().Share(g.box)
	}
	var runs, wasted float64
	for _, c := range f.leaves {
		for _, s := range c.samples {
			if !c.blind {
				break
			}
			if runs++; !slices.ContainsFunc(f.groups, func(g group) bool { return g.box.Holds(s.at[len(f.Inputs):]) }) {
				wasted++
			}
		}
	}
	w.OfRange, w.OfRuns = model.Rounded(max(0, w.OfRange), 4), model.Rounded(100*wasted/runs, 4)
	return w
}

// distinctBorders keeps one border for each place, with the largest jump that was seen there.
func (f *fitter) distinctBorders() []model.Border {
	all := slices.Concat(f.borders, f.jumpsAtCuts())
	// A straight border that holds on only a few lines looks slanted at first.
	borders := slices.DeleteFunc(slices.Clone(all), func(b model.Border) bool {
		return b.Slanted && slices.ContainsFunc(all, func(other model.Border) bool { return !other.Slanted && other.Axis == b.Axis && overlap(b, other) })
	})
	slices.SortStableFunc(borders, func(a, b model.Border) int { return cmp.Or(a.Axis-b.Axis, cmp.Compare(cutOf(a), cutOf(b))) })
	size := func(b model.Border) float64 {
		rank := slices.Index([]model.BorderKind{model.Branch, model.ZeroEdge, model.StateJump, model.OutputJump, model.FaultEdge}, b.Kind)
		return float64(rank) + math.Atan(math.Abs(b.On.Output-b.Off.Output)/f.scale)/2
	}
	var distinct []model.Border
	for _, b := range borders {
		last := len(distinct) - 1
		switch {
		case last < 0 || b.Slanted || distinct[last].Slanted || b.Axis != distinct[last].Axis || !overlap(b, distinct[last]):
			distinct = append(distinct, b)
		case size(b) > size(distinct[last]):
			b.Text, b.Position = cmp.Or(b.Text, distinct[last].Text), cmp.Or(b.Position, distinct[last].Position)
			distinct[last] = b
		}
	}
	return distinct
}

func overlap(a, b model.Border) bool {
	ends := func(b model.Border) (low, high float64) {
		return min(b.At(), b.Off.At[b.Axis]), max(b.At(), b.Off.At[b.Axis])
	}
	aLow, aHigh := ends(a)
	bLow, bHigh := ends(b)
	return aLow < bHigh && bLow < aHigh
}

// jumpsAtCuts finds the jumps that a cut fell on before any search did, as a user's cut may.
func (f *fitter) jumpsAtCuts() (found []model.Border) {
	for i := 1; i < len(f.leaves); i++ {
		a, b := f.leaves[i-1], f.leaves[i]
		free := f.free(a)
		if len(free) != 1 || !slices.Equal(free, f.free(b)) || a.box[free[0]].To != b.box[free[0]].From || a.states[0] != b.states[0] {
			continue
		}
		line := slices.Concat(a.samples, b.samples)
		for _, g := range f.suspects(a, line, free[0]) {
			narrow := g.width() <= 3*resolution*f.width(g.axis) || f.axes[g.axis].Integer && g.width() == 1
			if narrow && a.box.Holds(g.low.at) && b.box.Holds(g.high.at) {
				if g.kind == model.ZeroEdge && g.strength > 1 {
					g.kind = model.OutputJump
				}
				found = append(found, g.border())
			}
		}
	}
	return found
}

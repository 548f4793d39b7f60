package system

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Within returns a round point near the middle of a piece.
func Within(axes []model.Axis, p *model.Piece) []float64 {
	deepest, _ := Inside(p.Box, p.Cuts)
	for _, slack := range []float64{0.2, 1e-3, 1e-6} {
		point := make([]float64, len(axes))
		for i, axis := range axes {
			point[i] = axis.Near(p.Box[i], (deepest[i]-p.Box[i].From)/p.Box[i].Width(), slack)
		}
		if (region{box: p.Box, cuts: p.Cuts}).holds(point) {
			return point
		}
	}
	for i, axis := range axes {
		if axis.Integer {
			deepest[i] = math.Round(deepest[i])
		}
	}
	return deepest
}

// callAt makes one call, from a given state.
func (r *Run) callAt(point []float64) (float64, error) {
	copy(r.Now, point[len(r.Inputs):])
	return r.Call(point[:len(r.Inputs)])
}

// explain gives each piece that has no output an input that shows why. A stretch of such
// pieces along one input becomes one piece.
func (c *composer) explain(m *model.Model) {
	run, kept := c.Start(nil), m.Pieces[:0]
	run.Tracing = true
	var lastUse *Use
	for _, p := range m.Pieces {
		var use *Use
		if p.Status != model.Measured && p.Status != model.NeverArose {
			p.Witness, p.Reason = Within(c.axes, &p), "a value comes within a rounding error of having no prediction"
			_, err := run.callAt(p.Witness)
			if problem, ok := errors.AsType[*Problem](err); ok {
				p.Reason, use = problem.Reason, run.Visits[len(run.Visits)-1].Use
			}
		}
		if last := len(kept) - 1; use != nil && last >= 0 && kept[last].Status == p.Status && (use == lastUse || p.Status == model.Endless) && continues(&kept[last], &p) {
			kept[last].Box = slices.Clone(kept[last].Box)
			kept[last].Box[0].To, kept[last].Weight = p.Box[0].To, kept[last].Weight+p.Weight
			continue
		}
		kept, lastUse = append(kept, p), use
	}
	m.Pieces = kept
}

// continues reports whether one box starts along the first input where another ends.
func continues(a, b *model.Piece) bool {
	return len(a.Cuts)+len(b.Cuts) == 0 && a.Box[0].To == b.Box[0].From && slices.Equal(a.Box[1:], b.Box[1:])
}

// firstEndless tries inputs from reset for a loop that does not end, which is the usual cause
// of too many pieces.
func (c *composer) firstEndless() string {
	const tries = 50
	run := c.Start(nil)
	for i := range tries {
		var inputs []float64
		for _, axis := range c.Inputs {
			inputs = append(inputs, axis.Near(axis.Span(), (float64(i)+0.5)/tries, 0.5/tries))
		}
		run.Reset()
		_, err := run.Call(inputs)
		if problem, ok := errors.AsType[*Problem](err); ok && problem.Status == model.Endless {
			return fmt.Sprintf("; with %s, %v", model.DescribePoint(c.Inputs, inputs), problem)
		}
	}
	return ""
}

// weigh finds the scale of a composed model, and turns its errors into percentages. Weights
// go by the inputs alone, since composition does not know how often a state arises.
func (c *composer) weigh(m *model.Model) {
	inputs := model.Spans(c.Inputs)
	var sum, measured, total float64
	for i := range m.Pieces {
		if p := &m.Pieces[i]; p.Status != model.NeverArose {
			// A slanted side takes about half of a box.
			p.Weight = math.Ldexp(inputs.Share(p.Box[:len(inputs)]), -min(len(p.Cuts), 60))
			if total += p.Weight; p.Status == model.Measured {
				low, high := p.Output.Over(p.Box)
				sum, measured = sum+p.Weight*meanSize(low, high), measured+p.Weight
			}
		}
	}
	if m.Scale = 1; sum > 0 && !math.IsInf(sum, 0) {
		m.Scale = model.Rounded(sum/measured, 6)
	}
	for i := range m.Pieces {
		if p := &m.Pieces[i]; total > 0 {
			p.Error, p.Weight = math.Round(1e6*p.Error/m.Scale)/1e4, p.Weight/total
		}
	}
}

// meanSize returns the mean absolute value along a line.
func meanSize(low, high float64) float64 {
	if low < 0 && high > 0 {
		return (low*low + high*high) / (high - low) / 2
	}
	return math.Abs(low+high) / 2
}

// jumps returns the borders of a composed model along its first input. Two neighbours have one
// between them where a component's border parts their ways, and the outputs differ.
func (s *System) jumps(m *model.Model) (borders []model.Border) {
	axes, below, above := s.Axes(), s.Start(nil), s.Start(nil)
	below.Tracing, above.Tracing = true, true
	seen := map[float64]bool{}
	for i := 1; i < len(m.Pieces); i++ {
		a, b := &m.Pieces[i-1], &m.Pieces[i]
		if !continues(a, b) || a.Status != model.Measured && b.Status != model.Measured {
			continue
		}
		// A step clear of the side, since the flows' sums round differently from a run's.
		at, step := b.Box[0].From, min(1e-7*axes[0].Width(), a.Box[0].Width()/2, b.Box[0].Width()/2)
		if axes[0].Integer {
			step = 0.5
		}
		sides := [2]model.Sample{{At: b.Box.Centre()}, {At: b.Box.Centre()}}
		for side, run := range []*Run{below, above} {
			sample := &sides[side]
			sample.At[0] = at + float64(2*side-1)*step
			var err error
			if sample.Output, err = run.callAt(sample.At); err != nil {
				sample.Output, sample.Fault = 0, err.Error()
			}
		}
		border := model.Border{Kind: model.OutputJump, On: sides[1], Off: sides[0]}
		if a.Status != b.Status {
			border.Kind = model.FaultEdge
		} else if !partsAtBorder(below.Visits, above.Visits) || math.Abs(sides[0].Output-sides[1].Output) <= m.Tolerance/200*m.Scale {
			continue
		}
		if place := model.Rounded(at, 12); !seen[place] {
			border = placed(axes[0], border, at, step)
			for _, sample := range []*model.Sample{&border.On, &border.Off} {
				if p := a; sample.Fault == "" {
					if sample.At[0] >= at {
						p = b
					}
					if p.Status == model.Measured {
						sample.Output = p.Output.At(sample.At)
					}
				}
			}
			seen[place], borders = true, append(borders, border)
		}
	}
	slices.SortStableFunc(borders, func(a, b model.Border) int { return cmp.Compare(a.At(), b.At()) })
	return borders
}

// placed moves a border's ON point on to it, and rounds its OFF point.
func placed(axis model.Axis, b model.Border, at, step float64) model.Border {
	if axis.Integer {
		return b
	}
	if model.Digits(model.Below(at)) < model.Digits(at)-2 {
		b.On, b.Off, at = b.Off, b.On, model.Below(at)
	}
	b.On.At[0], b.Off.At[0] = at, model.Roundest(b.Off.At[0]-step/2, b.Off.At[0]+step/2)
	return b
}

// partsAtBorder reports whether two calls pass on opposite sides of a component's border.
func partsAtBorder(a, b []Visit) bool {
	for i := range min(len(a), len(b)) {
		if a[i].Use != b[i].Use {
			return true
		}
		for _, border := range a[i].Use.Borders {
			middle, gap := (border.At()+border.Off.At[border.Axis])/2, math.Abs(border.At()-border.Off.At[border.Axis])
			x, y := a[i].At[border.Axis], b[i].At[border.Axis]
			if a[i].Piece != b[i].Piece && !border.Slanted && min(x, y) <= middle+gap && middle-gap <= max(x, y) {
				return true
			}
		}
	}
	return len(a) != len(b)
}

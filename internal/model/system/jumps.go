package system

import (
	"cmp"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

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

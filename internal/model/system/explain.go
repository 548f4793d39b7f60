package system

import (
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

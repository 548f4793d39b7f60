package system

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/model"
)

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

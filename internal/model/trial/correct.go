package trial

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// narrowest is the share of its axis below which a piece is not corrected.
const narrowest = 1e-6

// correct makes a table pass through a real run, at no further cost in runs. Wrong says that
// the run was part of a false prediction.
func (t *trial) correct(o observation, wrong bool) {
	c := o.use.Component
	at := c.Find(o.at)
	if at < 0 || o.Fault != "" || c.Pieces[at].Status != model.Measured || c.Pieces[at].Noise > 0 {
		return
	}
	p := c.Pieces[at]
	miss := o.Output - p.Output.At(o.at)
	beyond := math.Abs(miss) > p.Margin+1e-9*c.Scale
	if !beyond && p.Margin < 1e-6*c.Scale {
		return
	}
	if p.Refined = true; beyond {
		p.Margin, p.Worst = caution*math.Abs(miss), max(p.Worst, math.Abs(miss))
	}
	var parts []model.Piece
	if c.Kind == model.Linear && len(o.at) == 1 {
		parts = bend(c.Inputs[0], p, o.at[0], o.Output)
	} else if beyond || wrong && math.Abs(miss) > p.Margin/10 {
		parts = carve(c.Inputs, p, o.at, miss)
	}
	if parts == nil {
		return
	}
	for i := range parts {
		parts[i].Weight = p.Weight * p.Box.Share(parts[i].Box)
	}
	corrected := *c.Model
	corrected.Pieces = slices.Concat(c.Pieces[:at], parts, c.Pieces[at+1:])
	c.Table, t.corrected[c] = model.NewTable(&corrected), true
	t.result.Corrections++
}

// bend makes two lines of one, which meet at a measured point. A line's error falls with the
// square of its width, so to shrink the margins only with the width is cautious.
func bend(axis model.Axis, p model.Piece, x, output float64) (parts []model.Piece) {
	low, high := axis.Ends(p.Box[0])
	cut := x
	if axis.Integer {
		x = math.Round(x)
		cut = x - 0.5
	}
	if min(x-low, high-x) <= max(narrowest*axis.Width(), (high-low)/100) {
		return nil
	}
	below, above := p.Box.Split(0, cut)
	for i, end := range []float64{low, high} {
		part := p
		slope := (p.Output.At([]float64{end}) - output) / (end - x)
		part.Box, part.Margin = []model.Box{below, above}[i], p.Margin*math.Abs(end-x)/(high-low)
		part.Output = &model.Formula{Affine: model.Affine{Constant: output - slope*x, Slopes: []float64{slope}}}
		parts = append(parts, part)
	}
	return parts
}

// carve moves the formula by a miss, in a slice around a point across a piece's widest input.
func carve(inputs []model.Axis, p model.Piece, at []float64, miss float64) (parts []model.Piece) {
	widest := 0
	share := func(i int) float64 { return p.Box[i].Width() / inputs[i].Width() }
	for i := range inputs {
		if share(i) > share(widest) {
			widest = i
		}
	}
	if share(widest) < narrowest {
		return nil
	}
	in, x := p.Box[widest], at[widest]
	slice := model.Interval{From: x - in.Width()/6, To: x + in.Width()/6}
	if inputs[widest].Integer {
		slice = inputs[widest].Around(math.Round(slice.From), math.Round(slice.To))
	}
	near := p
	near.Box = slices.Clone(p.Box)
	near.Box[widest] = model.Interval{From: max(in.From, slice.From), To: min(in.To, slice.To)}
	near.Output = &model.Formula{Affine: p.Output.Plus(1, model.Affine{Constant: miss})}
	parts = append(parts, near)
	for _, box := range p.Box.Minus(near.Box) {
		parts = append(parts, p)
		parts[len(parts)-1].Box = box
	}
	model.SortPieces(parts, len(inputs))
	return parts
}

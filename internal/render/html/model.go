package html

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	plotdraw "gonum.org/v1/plot/vg/draw"

	"github.com/fencepost-go/fencepost/internal/model"
)

const (
	// maxSequences is how many sequences get a chart.
	maxSequences = 3
	// maxTiles is the most pieces that a heat map draws, and tileSlices how many shades a sloping one gets.
	maxTiles, tileSlices = 3000, 4
)

func modelItems(m *model.Model) ([]*item, error) {
	var g gallery
	axes := m.Axes()
	var varying []int
	for i, a := range axes {
		if !a.Tally && i > 0 {
			varying = append(varying, i)
		}
	}
	if len(varying) == 0 {
		g.pieces(m)
	}
	for _, other := range varying {
		g.heat(m, other, "Output", func(p *model.Piece, at []float64) float64 { return p.Output.At(at) })
	}
	g.errors(m)
	for _, other := range varying[:min(len(varying), 1)] {
		g.heat(m, other, "Error in percent", func(p *model.Piece, _ []float64) float64 { return max(p.Error, p.StateError) })
	}
	if len(varying) > 0 {
		g.agreement(m)
	}
	return g.items, g.err
}

func (g *gallery) pieces(m *model.Model) {
	p := newPlot(m.Inputs[0].Name, "output")
	var samples, jumps plotter.XYs
	for _, s := range m.Samples {
		if s.Fault == "" {
			samples = append(samples, plotter.XY{X: s.At[0], Y: s.Output})
		}
	}
	for _, b := range m.Borders {
		if b.Kind == model.OutputJump {
			jumps = append(jumps, plotter.XY{X: b.On.At[0], Y: b.On.Output}, plotter.XY{X: b.Off.At[0], Y: b.Off.Output})
		}
	}
	p.Add(newDots(samples, second, plotdraw.CircleGlyph{}, 1.5), newDots(jumps, alarm, plotdraw.RingGlyph{}, 4))
	for _, piece := range m.Pieces {
		if piece.Output != nil {
			low, high, at := max(piece.Box[0].From, m.Inputs[0].Min), min(piece.Box[0].To, m.Inputs[0].Max), piece.Box.Centre()
			var ends plotter.XYs
			for _, at[0] = range []float64{low, high} {
				ends = append(ends, plotter.XY{X: at[0], Y: piece.Output.At(at)})
			}
			p.Add(newLine(ends, first))
		}
	}
	g.add("Model", "Samples and pieces", "Dots are runs, lines are the fitted pieces, and rings stand on each side of a jump.", p)
}

// heat shades the pieces over the first input and another axis, with any others where most is seen.
func (g *gallery) heat(m *model.Model, other int, what string, height func(*model.Piece, []float64) float64) {
	type tile struct {
		x, y   model.Interval
		height float64
	}
	axes, through := m.Axes(), typical(m)
	var tiles []tile
	low, high := math.Inf(1), math.Inf(-1)
	for i := range m.Pieces {
		piece, at := &m.Pieces[i], slices.Clone(through)
		if at[0], at[other] = piece.Box.Centre()[0], piece.Box.Centre()[other]; piece.Output == nil || !piece.Box.Holds(at) || len(tiles) > maxTiles {
			continue
		}
		for n := range tileSlices {
			x, slice := piece.Box[0], float64(n)
			x.From, x.To = x.From+x.Width()*slice/tileSlices, x.From+x.Width()*(slice+1)/tileSlices
			at[0] = (x.From + x.To) / 2
			t := tile{x, piece.Box[other], height(piece, at)}
			tiles, low, high = append(tiles, t), min(low, t.height), max(high, t.height)
		}
	}
	if len(tiles) == 0 {
		return
	}
	// The scale's lightness rises steadily, so it can be read without colour. Its ends are left
	// unused, since they look like blank paper.
	scale := moreland.Kindlmann()
	scale.SetMin(low - (high-low)/4)
	scale.SetMax(max(high+(high-low)/8, low+1e-9*max(1, math.Abs(low))))
	p, key := newPlot(axes[0].Name, axes[other].Name), newPlot("", "")
	for _, t := range tiles {
		colour, err := scale.At(t.height)
		g.err = errors.Join(g.err, err)
		p.Add(&plotter.Polygon{
			XYs:   []plotter.XYs{{{X: t.x.From, Y: t.y.From}, {X: t.x.To, Y: t.y.From}, {X: t.x.To, Y: t.y.To}, {X: t.x.From, Y: t.y.To}}},
			Color: colour, LineStyle: plotdraw.LineStyle{Color: colour, Width: 0.4},
		})
	}
	key.HideX()
	key.Add(&plotter.ColorBar{ColorMap: scale, Vertical: true, Colors: 64})
	g.add("Model", fmt.Sprintf("%s over %s and %s", what, axes[0].Name, axes[other].Name), "Blank parts never arose, or gave no output.", p, key)
}

// typical returns the middle of the piece that most runs fall in.
func typical(m *model.Model) []float64 {
	best := &m.Pieces[0]
	weight := func(p *model.Piece) float64 {
		// At reset no state is stored, so there is nothing to map.
		if p.Output == nil || len(m.State) > 0 && m.State[0].Tally && p.Box[len(m.Inputs)].Holds(0) {
			return -1
		}
		return p.Weight
	}
	for i := range m.Pieces {
		if weight(&m.Pieces[i]) > weight(best) {
			best = &m.Pieces[i]
		}
	}
	return best.Box.Centre()
}

func (g *gallery) errors(m *model.Model) {
	p := newPlot("subdomain", "error in percent")
	var within, over []plotter.HistogramBin
	for _, piece := range m.Pieces {
		if piece.Output == nil {
			continue
		}
		bin := plotter.HistogramBin{Min: float64(len(within)+len(over)) + 0.6, Weight: max(piece.Error, piece.StateError)}
		if bin.Max = bin.Min + 0.8; len(piece.Box) == 1 {
			p.X.Label.Text, bin.Min, bin.Max = m.Inputs[0].Name, piece.Box[0].From, piece.Box[0].To
		}
		if bin.Weight > m.Tolerance {
			over = append(over, bin)
		} else {
			within = append(within, bin)
		}
	}
	if len(within)+len(over) == 0 {
		return
	}
	p.Add(newBars(within, first), newBars(over, alarm))
	p.Add(newLine(plotter.XYs{{X: p.X.Min, Y: m.Tolerance}, {X: p.X.Max, Y: m.Tolerance}}, ink, 4, 3))
	g.add("Model", "Error by subdomain", fmt.Sprintf("The dashed line is the tolerance of %v%%, which %d are over.", m.Tolerance, len(over)), p)
}

// agreement stands in for the chart of samples where there are too many axes to lay them under the pieces.
func (g *gallery) agreement(m *model.Model) {
	p, table := newPlot("real output", "fitted output"), model.NewTable(m)
	var points plotter.XYs
	for _, s := range m.Samples {
		if at := table.Find(s.At); at >= 0 && s.Fault == "" && m.Pieces[at].Output != nil {
			points = append(points, plotter.XY{X: s.Output, Y: m.Pieces[at].Output.At(s.At)})
		}
	}
	if len(points) > 0 {
		p.Add(newDots(points, second, plotdraw.CircleGlyph{}, 1.5))
		p.Add(newLine(plotter.XYs{{X: p.X.Min, Y: p.X.Min}, {X: p.X.Max, Y: p.X.Max}}, first))
		g.add("Model", "Samples against pieces", "A run that its piece fits exactly lies on the line.", p)
	}
}

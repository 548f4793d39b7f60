package html

import (
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

const (
	// maxSequences is how many sequences get a chart.
	maxSequences = 3
	// maxTiles is the most pieces that a heat map draws, and tileSlices how many shades a sloping one gets.
	maxTiles, tileSlices = 3000, 4
)

// gallery collects the items of a model's page.
type gallery []*item

func (g *gallery) add(group, name, caption string, p *plot) {
	*g = append(*g, &item{Package: group, Name: name, Chart: p.draw(caption)})
}

func modelItems(m *model.Model) (g gallery) {
	var varying []int
	for i, a := range m.Axes() {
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
	if len(varying) > 0 {
		g.heat(m, varying[0], "Error in percent", func(p *model.Piece, _ []float64) float64 { return max(p.Error, p.StateError) })
		g.agreement(m)
	}
	return g
}

func (g *gallery) pieces(m *model.Model) {
	var samples, jumps points
	for _, s := range m.Samples {
		if s.Fault == "" {
			samples = append(samples, point{s.At[0], s.Output})
		}
	}
	for _, b := range m.Borders {
		if b.Kind == model.OutputJump {
			jumps = append(jumps, point{b.On.At[0], b.On.Output}, point{b.Off.At[0], b.Off.Output})
		}
	}
	var lines []points
	for _, piece := range m.Pieces {
		if piece.Output != nil {
			low, high, at := max(piece.Box[0].From, m.Inputs[0].Min), min(piece.Box[0].To, m.Inputs[0].Max), piece.Box.Centre()
			var ends points
			for _, at[0] = range []float64{low, high} {
				ends = append(ends, point{at[0], piece.Output.At(at)})
			}
			lines = append(lines, ends)
		}
	}
	p := newPlot(m.Inputs[0].Name, "output")
	p.add(dots, measured, samples)
	p.add(rings, alarm, jumps)
	p.add(curve, fitted, lines...)
	g.add("Model", "Samples and pieces", "Dots are runs, lines are the fitted pieces, and rings stand on each side of a jump.", p)
}

// heat shades the pieces over the first input and another axis, with any others where most is seen.
func (g *gallery) heat(m *model.Model, other int, what string, height func(*model.Piece, []float64) float64) {
	axes, through := m.Axes(), typical(m)
	p := newPlot(axes[0].Name, axes[other].Name)
	for i := range m.Pieces {
		piece, at := &m.Pieces[i], slices.Clone(through)
		if at[0], at[other] = piece.Box.Centre()[0], piece.Box.Centre()[other]; piece.Output == nil || !piece.Box.Holds(at) || len(p.tiles) > maxTiles {
			continue
		}
		x, y := piece.Box[0], piece.Box[other]
		for n := range tileSlices {
			from, to := x.From+x.Width()*float64(n)/tileSlices, x.From+x.Width()*float64(n+1)/tileSlices
			at[0] = (from + to) / 2
			p.addTile(rectangle(from, to, y.From, y.To), height(piece, at))
		}
	}
	if len(p.tiles) > 0 {
		g.add("Model", fmt.Sprintf("%s over %s and %s", what, axes[0].Name, axes[other].Name), "Blank parts never arose, or gave no output.", p)
	}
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
	p := newCountPlot("subdomain", "error in percent")
	var within, over []points
	for _, piece := range m.Pieces {
		if piece.Output == nil {
			continue
		}
		height := max(piece.Error, piece.StateError)
		bar := numberedBar(len(within)+len(over)+1, height)
		if len(piece.Box) == 1 {
			p.x.Name, p.x.Whole, bar = m.Inputs[0].Name, false, rectangle(piece.Box[0].From, piece.Box[0].To, 0, height)
		}
		if height > m.Tolerance {
			over = append(over, bar)
		} else {
			within = append(within, bar)
		}
	}
	if len(within)+len(over) == 0 {
		return
	}
	p.add(bars, fitted, within...)
	p.add(bars, alarm, over...)
	x, _ := p.axes(0)
	p.add(dashes, ink, points{{x.Low, m.Tolerance}, {x.High, m.Tolerance}})
	g.add("Model", "Error by subdomain", fmt.Sprintf("The dashed line is the tolerance of %v%%, which %d are over.", m.Tolerance, len(over)), p)
}

// agreement stands in for the chart of samples where there are too many axes to lay them under the pieces.
func (g *gallery) agreement(m *model.Model) {
	p, table := newPlot("real output", "fitted output"), model.NewTable(m)
	var runs points
	for _, s := range m.Samples {
		if at := table.Find(s.At); at >= 0 && s.Fault == "" && m.Pieces[at].Output != nil {
			runs = append(runs, point{s.Output, m.Pieces[at].Output.At(s.At)})
		}
	}
	if len(runs) > 0 {
		p.add(dots, measured, runs)
		x, _ := p.axes(0)
		p.add(curve, fitted, points{{x.Low, x.Low}, {x.High, x.High}})
		g.add("Model", "Samples against pieces", "A run that its piece fits exactly lies on the line.", p)
	}
}

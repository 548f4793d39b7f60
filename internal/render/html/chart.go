package html

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/report"
)

const (
	chartWidth, chartHeight = 760.0, 400.0
	// keyWidth is that of the bar which explains a heat map's shades, and levels how many it has.
	keyWidth, levels = 16.0, 64
)

// A form is how a series is drawn, and a colour what it stands for. Each is a class of the style sheet.
type (
	form   string
	colour string
)

const (
	curve, dashes, bars          form   = "curve", "curve dashed", "bars"
	dots, rings, smallRings      form   = "dots", "rings", "rings small"
	ink, fitted, measured, alarm colour = "ink", "fitted", "measured", "bad"
)

// plot is what a chart shows, in the units of its axes.
type plot struct {
	// The axes' ranges are worked out from what is on them.
	x, y   report.MapAxis
	series []series
	tiles  []tile
}

type series struct {
	form   form
	colour colour
	// Each part is one stroke of a curve, one bar, or any number of dots.
	parts report.Shape
}

// tile is a rectangle of a heat map.
type tile struct {
	corners points
	value   float64
}

func newPlot(x, y string) *plot {
	return &plot{x: report.MapAxis{Name: x}, y: report.MapAxis{Name: y}}
}

// newCountPlot returns a plot whose x takes whole numbers.
func newCountPlot(x, y string) *plot {
	p := newPlot(x, y)
	p.x.Whole = true
	return p
}

// add leaves out the points that are not finite.
func (p *plot) add(f form, c colour, parts ...points) {
	for i, part := range parts {
		parts[i] = slices.DeleteFunc(slices.Clone(part), func(at point) bool { return !isFinite(at[0] + at[1]) })
	}
	p.series = append(p.series, series{f, c, parts})
}

func (p *plot) addTile(corners points, value float64) {
	if isFinite(value) {
		p.tiles = append(p.tiles, tile{corners, value})
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func rectangle(left, right, low, high float64) points {
	return points{{left, low}, {right, low}, {right, high}, {left, high}}
}

func numberedBar(number int, height float64) points {
	return rectangle(float64(number)-0.4, float64(number)+0.4, 0, height)
}

// chart is a plot in the coordinates of its SVG.
type chart struct {
	frame
	Caption string
	Shades  []shade
	Layers  []layer
	Key     *chart
}

// shade is the tiles of one level, from 0 to 1.
type shade struct {
	Level float64
	D     string
}

type layer struct {
	Class   string
	D       string
	Circles points
}

func (p *plot) draw(caption string) *chart {
	c := &chart{Caption: caption}
	if len(p.tiles) > 0 {
		c.shade(p)
	} else {
		x, y := p.axes(0.02)
		c.frame = newFrame(chartWidth, chartHeight, x, &y)
	}
	for _, s := range p.series {
		c.Layers = append(c.Layers, c.layer(s))
	}
	return c
}

// axes returns axes that hold all of the plot, and a share more at each end.
func (p *plot) axes(margin float64) (x, y report.MapAxis) {
	var all points
	for _, s := range p.series {
		all = append(all, slices.Concat(s.parts...)...)
	}
	for _, t := range p.tiles {
		all = append(all, t.corners...)
	}
	var xs, ys []float64
	for _, at := range all {
		xs, ys = append(xs, at[0]), append(ys, at[1])
	}
	return spanning(p.x, xs, margin), spanning(p.y, ys, margin)
}

func spanning(a report.MapAxis, values []float64, margin float64) report.MapAxis {
	if len(values) > 0 {
		a.Low, a.High = slices.Min(values), slices.Max(values)
	}
	room := margin * (a.High - a.Low)
	// Ticks could not tell such ends apart.
	if size := math.Abs(a.Low); a.High-a.Low <= 1e-9*size {
		room = max(1, size/100)
	}
	a.Low, a.High = a.Low-room, a.High+room
	return a
}

func (c *chart) layer(s series) layer {
	l := layer{Class: string(s.form) + " " + string(s.colour)}
	switch s.form {
	case dots, rings, smallRings:
		l.Circles = c.screenAll(slices.Concat(s.parts...))
	case bars:
		l.D = c.outline(s.parts)
	case curve, dashes:
		for _, part := range s.parts {
			l.D += pathData(c.screenAll(part))
		}
	}
	return l
}

// shade lays out a heat map, with its key at the right.
func (c *chart) shade(p *plot) {
	var values []float64
	for _, t := range p.tiles {
		values = append(values, t.value)
	}
	scale := spanning(report.MapAxis{}, values, 0)
	c.Key = &chart{frame: newFrame(chartWidth, chartHeight, report.MapAxis{}, &scale)}
	c.Key.Left = c.Key.Right - keyWidth
	c.Key.X.from = c.Key.Left
	x, y := p.axes(0)
	c.frame = newFrame(c.Key.Left-c.Key.Y.labelWidth(), chartHeight, x, &y)
	c.Width = chartWidth

	step := (scale.High - scale.Low) / levels
	var byLevel [levels]report.Shape
	for _, t := range p.tiles {
		level := min(max(int((t.value-scale.Low)/step), 0), levels-1)
		byLevel[level] = append(byLevel[level], t.corners)
	}
	for level, shape := range byLevel {
		share, from := float64(level)/levels, scale.Low+float64(level)*step
		c.Key.Shades = append(c.Key.Shades, shade{share, c.Key.outline(report.Shape{rectangle(0, 1, from, from+step)})})
		if shape != nil {
			c.Shades = append(c.Shades, shade{share, c.outline(shape)})
		}
	}
}

package html

import (
	"bytes"
	"errors"
	"html/template"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	plotdraw "gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chart is SVG from package plot, which escapes the text in it.
type chart struct {
	Title, Caption string
	SVG            template.HTML
}

// These stand for colours of the style sheet, so that charts follow light and dark.
var (
	ink, first, second, alarm = color.RGBA{A: 255}, color.RGBA{B: 1, A: 255}, color.RGBA{B: 2, A: 255}, color.RGBA{B: 3, A: 255}
	themed                    = strings.NewReplacer("#000000", "currentColor", "#000001", "var(--first)", "#000002", "var(--second)", "#000003", "var(--bad)")
	fixedSize                 = regexp.MustCompile(`(?s)^.*?<svg width="[^"]*" height="[^"]*"`)
)

func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor, p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = nil, x, y, true
	return p
}

func render(title, caption string, p *plot.Plot, beside ...*plot.Plot) (chart, error) {
	canvas := vgsvg.New(560, 300)
	whole := plotdraw.New(canvas)
	if len(beside) > 0 {
		beside[0].Draw(plotdraw.Crop(whole, 495, 0, 30, -5))
		whole = plotdraw.Crop(whole, 0, -75, 0, 0)
	}
	p.Draw(plotdraw.Crop(whole, 0, -12, 0, -6))
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	return chart{title, caption, template.HTML(themed.Replace(fixedSize.ReplaceAllString(svg.String(), "<svg")))}, err
}

func finite(points plotter.XYs) plotter.XYs {
	return slices.DeleteFunc(points, func(p plotter.XY) bool { return math.IsNaN(p.X+p.Y) || math.IsInf(p.X+p.Y, 0) })
}

func newLine(points plotter.XYs, colour color.Color, dashes ...vg.Length) *plotter.Line {
	return &plotter.Line{XYs: finite(points), LineStyle: plotdraw.LineStyle{Color: colour, Width: 1.5, Dashes: dashes}}
}

func newDots(points plotter.XYs, colour color.Color, shape plotdraw.GlyphDrawer, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: finite(points), GlyphStyle: plotdraw.GlyphStyle{Color: colour, Shape: shape, Radius: radius}}
}

// newBars returns a bar from 0 for each bin.
func newBars(bins []plotter.HistogramBin, colour color.Color) *plotter.Histogram {
	return &plotter.Histogram{Bins: bins, FillColor: colour, LineStyle: plotdraw.LineStyle{Color: colour, Width: 0.3}}
}

// gallery collects charts, and the first failure to draw one.
type gallery struct {
	items []*item
	err   error
}

func (g *gallery) add(group, name, caption string, p *plot.Plot, beside ...*plot.Plot) {
	c, err := render(name, caption, p, beside...)
	g.items, g.err = append(g.items, &item{Package: group, Name: name, Charts: []chart{c}}), errors.Join(g.err, err)
}

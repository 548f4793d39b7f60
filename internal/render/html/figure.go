package html

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
)

// A map's size and margins, in the units of its view box.
const (
	mapWidth, mapHeight, lineHeight = 640.0, 440.0, 130.0
	pairedWidth, pairedHeight       = 440.0, 360.0
	left, right, top, bottom        = 64.0, 14.0, 12.0, 48.0
	// inset is how far a border is drawn inside its own area, so that both sides show.
	inset = 2.0
	hues  = 7
)

// hue returns the class of a path's colour.
func hue(path int) string { return fmt.Sprint("hue", path%hues) }

// figure is a map, with one panel for each version.
type figure struct {
	Title, Fixed string
	Panels       []panel
	HasBands     bool
}

// panel is a map in the coordinates of its SVG.
type panel struct {
	Caption                  string
	Width, Height            float64
	Left, Right, Top, Bottom float64
	X, Y                     axis
	Areas                    []area
	Lines                    []line
	Bands, Displaced         []string
	Dots                     []dot

	low, high [2]float64
}

type axis struct {
	Name   string
	Middle float64
	Ticks  []tick
}

type tick struct {
	At    float64
	Label string
}

type area struct {
	Path int
	D    string
	// Thin marks a line or a point, which has to be stroked to be seen.
	Thin bool
	X, Y float64
	report.PathText
}

type line struct {
	D, Text string
	Closed  bool
}

type dot struct {
	X, Y float64
	report.Dot
}

func draw(m report.Map, p *report.Picture) figure {
	f := figure{Title: m.X.Name, Fixed: m.Fixed, HasBands: len(m.Bands) > 0}
	if m.Y != nil {
		f.Title += " and " + m.Y.Name
	}
	if m.Old == nil {
		f.Panels = []panel{newPanel(m, m.Layer, p.Paths, "")}
	} else {
		f.Panels = []panel{newPanel(m, *m.Old, p.OldPaths, "Old"), newPanel(m, m.Layer, p.Paths, "New")}
	}
	return f
}

func newPanel(m report.Map, l report.Layer, paths []report.PathText, caption string) panel {
	p := panel{Caption: caption, Width: mapWidth, Height: lineHeight, Left: 2 * right, Top: top, low: [2]float64{m.X.Low, 0}, high: [2]float64{m.X.High, 1}}
	if m.Y != nil {
		p.Height, p.Left, p.low[1], p.high[1] = mapHeight, left, m.Y.Low, m.Y.High
	}
	if caption != "" {
		p.Width, p.Height = pairedWidth, min(p.Height, pairedHeight)
	}
	p.Right, p.Bottom = p.Width-2*right, p.Height-bottom
	if p.X = p.axis(m.X, 0); m.Y != nil {
		p.Y = p.axis(*m.Y, 1)
	}
	for _, a := range l.Areas {
		if a.Path >= 0 && a.Path < len(paths) && len(a.Shape) > 0 {
			at := p.screen(a.Label)
			p.Areas = append(p.Areas, area{a.Path, p.outline(a.Shape), len(a.Shape[0]) < 3, at[0], at[1], paths[a.Path]})
		}
	}
	for _, border := range l.Lines {
		p.Lines = append(p.Lines, line{p.beside(border.Points), border.Text, border.Closed})
	}
	for _, band := range l.Bands {
		p.Bands = append(p.Bands, p.outline(band))
	}
	for _, shape := range m.Displaced {
		p.Displaced = append(p.Displaced, p.outline(shape))
	}
	// An OFF point is drawn first and larger, since it often lies under its ON point.
	for _, kind := range []report.DotKind{report.OffDot, report.OtherDot, report.OnDot} {
		for _, d := range l.Dots {
			if at := p.screen(d.At); d.Kind == kind {
				p.Dots = append(p.Dots, dot{at[0], at[1], d})
			}
		}
	}
	return p
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

func (p *panel) screen(at [2]float64) [2]float64 {
	return [2]float64{
		tenths(p.Left + (p.Right-p.Left)*(at[0]-p.low[0])/(p.high[0]-p.low[0])),
		tenths(p.Bottom - (p.Bottom-p.Top)*(at[1]-p.low[1])/(p.high[1]-p.low[1])),
	}
}

func (p *panel) axis(a report.MapAxis, i int) axis {
	drawn := axis{Name: a.Name, Middle: [2]float64{p.Left + p.Right, p.Top + p.Bottom}[i] / 2}
	if !(a.Low < a.High) {
		return drawn
	}
	step := math.Pow10(int(math.Floor(math.Log10((a.High - a.Low) / 8))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (a.High-a.Low)/step > 8 {
			step *= factor
		}
	}
	if a.Whole {
		step = max(step, 1)
	}
	for n := range 10 {
		var at [2]float64
		if at[i] = (math.Ceil(a.Low/step) + float64(n)) * step; at[i] <= a.High {
			drawn.Ticks = append(drawn.Ticks, tick{p.screen(at)[i], number(at[i])})
		}
	}
	return drawn
}

func number(x float64) string {
	if math.Abs(x) < 1e-12 {
		return "0"
	}
	return strconv.FormatFloat(x, 'g', 10, 64)
}

func pathData(points [][2]float64) string {
	var d strings.Builder
	for i, at := range points {
		fmt.Fprintf(&d, "%c%v %v", "ML"[min(i, 1)], at[0], at[1])
	}
	return d.String()
}

func (p *panel) outline(shape report.Shape) string {
	var d strings.Builder
	for _, ring := range shape {
		points := make([][2]float64, len(ring))
		for i, at := range ring {
			points[i] = p.screen(at)
		}
		d.WriteString(pathData(points) + "Z")
	}
	return d.String()
}

// beside returns a line moved a little to its left.
func (p *panel) beside(points [][2]float64) string {
	moved := make([][2]float64, len(points))
	for i, at := range points {
		from, to := p.screen(points[max(i-1, 0)]), p.screen(points[min(i+1, len(points)-1)])
		moved[i] = p.screen(at)
		if length := math.Hypot(to[0]-from[0], to[1]-from[1]); length > 0 {
			moved[i] = [2]float64{tenths(moved[i][0] + inset*(to[1]-from[1])/length), tenths(moved[i][1] - inset*(to[0]-from[0])/length)}
		}
	}
	return pathData(moved)
}

const slackMiddle, slackReach = 200.0, 150.0

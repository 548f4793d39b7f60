package html

import (
	"fmt"
	"math"

	"github.com/fencepost-go/fencepost/internal/report"
)

// A map's size, in the units of its view box.
const (
	mapWidth, mapHeight, lineHeight = 640.0, 440.0, 130.0
	pairedWidth, pairedHeight       = 440.0, 360.0
	// inset is how far a border is drawn inside its own area, so that both sides show.
	inset = 2.0
	hues  = 7
)

// hue returns the class of a path's colour.
func hue(path int) string { return fmt.Sprint("hue", path%hues) }

// domainMap has one panel for each version.
type domainMap struct {
	Title, Fixed string
	Panels       []panel
	HasBands     bool
}

// panel is a map in the coordinates of its SVG.
type panel struct {
	frame
	Caption          string
	Areas            []area
	Lines            []line
	Bands, Displaced []string
	Dots             []dot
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

func drawMap(m report.Map, p *report.Picture) domainMap {
	f := domainMap{Title: m.X.Name, Fixed: m.Fixed, HasBands: len(m.Bands) > 0}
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
	width, height := mapWidth, lineHeight
	if m.Y != nil {
		height = mapHeight
	}
	if caption != "" {
		width, height = pairedWidth, min(height, pairedHeight)
	}
	p := panel{frame: newFrame(width, height, m.X, m.Y), Caption: caption}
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

// beside returns a line moved a little to its left.
func (p *panel) beside(path points) string {
	moved := make(points, len(path))
	for i, at := range path {
		from, to := p.screen(path[max(i-1, 0)]), p.screen(path[min(i+1, len(path)-1)])
		moved[i] = p.screen(at)
		if length := math.Hypot(to[0]-from[0], to[1]-from[1]); length > 0 {
			moved[i] = point{tenths(moved[i][0] + inset*(to[1]-from[1])/length), tenths(moved[i][1] - inset*(to[0]-from[0])/length)}
		}
	}
	return pathData(moved)
}

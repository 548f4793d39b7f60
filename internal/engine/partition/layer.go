package partition

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// layer draws the paths that cross the section.
func (s *section) layer(m report.Map, plan []Tested, points []term.Model) (l report.Layer) {
	l.Areas = []report.Area{}
	kinds := map[string]report.DotKind{}
	for i, path := range plan {
		for _, b := range path.Borders {
			if !b.Closed {
				continue
			}
			for _, off := range b.Off {
				key := value.Key(s.Args(off)...)
				kinds[key] = cmp.Or(kinds[key], report.OffDot)
			}
			for _, on := range b.On {
				kinds[value.Key(s.Args(on)...)] = report.OnDot
			}
		}
		if !s.shows(path.Path) {
			continue
		}
		r := s.regionOf(path.Path)
		shape := r.shape(m)
		if len(shape) == 0 {
			continue
		}
		l.Areas = append(l.Areas, report.Area{Path: i, Shape: shape, Label: r.label(m, shape)})
		for _, b := range path.Borders {
			for _, line := range r.lines(m, shape, b.cond) {
				l.Lines = append(l.Lines, report.Line{Text: b.Text, Closed: b.Closed, Points: line})
			}
			if band := s.band(m, path.Path, b); len(points) > 0 && len(band) > 0 {
				l.Bands = append(l.Bands, band)
			}
		}
	}
	for _, point := range points {
		// A point from another section would mislead, unless it falls on its own path in this one.
		if place, ok := s.place(point); ok && isWithin(m, place) && s.locate(s.at(place)) == s.locate(point) {
			args := s.Args(point)
			l.Dots = append(l.Dots, report.Dot{At: place, Kind: cmp.Or(kinds[value.Key(args...)], report.OtherDot), Text: literal.Call(s.Object, s.Signature, args).Call})
		}
	}
	return l
}

// band returns the strip, within a closed border's sides, between the nearest points that would notice it move.
func (s *section) band(m report.Map, path *Path, b *Border) report.Shape {
	c, ok := formula.Compares(b.cond)
	if !ok || !b.Closed || b.Error == nil || !s.involves(b.cond) || b.Error.Tight {
		return nil
	}
	r, wall := s.regionOf(&Path{bounds: slices.DeleteFunc(slices.Clone(path.bounds), func(s step) bool { return s.cond == b.cond })}), s.wall(c)
	if b.Error.most != nil {
		r.walls = append(r.walls, wall.Widen(b.Error.most))
	}
	if b.Error.least != nil {
		r.walls = append(r.walls, wall.Widen(b.Error.least).Flip())
	}
	// With no point on this path, the test may well hold the border on another.
	if b.Error.most == nil && b.Error.least == nil {
		return nil
	}
	return r.shape(m)
}

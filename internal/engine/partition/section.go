package partition

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// section is the inputs that differ from a base in only one or two variables.
type section struct {
	*Partition
	axes []*term.Term
	base term.Model
}

// newSection picks, among some points and the examples, the base from which the most paths can be seen.
func (p *Partition) newSection(axes []*term.Term, points []term.Model) *section {
	best, most := &section{p, axes, p.space.Complete(nil)}, 0
	bases := slices.Clone(points[:min(len(points), 16)])
	for _, path := range p.Paths[:min(len(p.Paths), 16)] {
		if !path.OnlyNaN {
			bases = append(bases, path.Example)
		}
	}
	for _, base := range bases {
		s, seen := &section{p, axes, p.space.Complete(base)}, 0
		for _, path := range p.Paths {
			if s.shows(path) {
				seen++
			}
		}
		if seen > most {
			best, most = s, seen
		}
	}
	return best
}

func (s *section) involves(cond *term.Term) bool {
	return slices.ContainsFunc(term.Vars(cond), func(v *term.Term) bool { return slices.Contains(s.axes, v) })
}

// shows reports whether the base meets those of a path's conditions that the axes cannot change.
func (s *section) shows(path *Path) bool {
	return !path.OnlyNaN && s.satisfies(s.base, slices.DeleteFunc(conditions(path.bounds), s.involves))
}

// at returns the input at a place, with integers rounded and kept within their type.
func (s *section) at(place [2]float64) term.Model {
	point := slices.Clone(s.space.Complete(s.base))
	for i, axis := range s.axes {
		if point[axis.Value] = axis.Sort.Round(place[i]); axis.Sort.IsInteger() {
			within := min(max(math.Round(place[i]), axis.Sort.Number(axis.Sort.Min())), axis.Sort.Number(axis.Sort.Max())*(1-1e-15)+0.5)
			point[axis.Value] = term.Cast(term.Convert, term.Float64, axis.Sort, math.Float64bits(within))
		}
	}
	return point
}

func (s *section) place(point term.Model) (place [2]float64, ok bool) {
	place[1] = 0.5
	for i, axis := range s.axes {
		place[i] = axis.Sort.Number(s.space.Complete(point)[axis.Value])
	}
	return place, math.Abs(place[0]) < 1e30 && math.Abs(place[1]) < 1e30
}

// landmarks returns the places that a map should hold: the corners of its areas, the extremes of
// its curves, and an input of each path. Test points count unless they lie far out.
func (s *section) landmarks(points []term.Model) (places [][2]float64) {
	add := func(point term.Model) {
		if place, ok := s.place(point); ok {
			places = append(places, place)
		}
	}
	curves := map[*term.Term]bool{}
	for _, path := range s.Paths {
		if !s.shows(path) {
			continue
		}
		add(path.Example)
		places = append(places, s.regionOf(path).corners()...)
		for at, bound := range path.bounds {
			c, ok := formula.Compares(bound.cond)
			if ok && bound.site != nil && c.IsClosed() && s.involves(bound.cond) && !c.Gap().IsLinear() && !curves[bound.cond] && len(curves) < 4 {
				e := s.newBorderPlan(Options{}, path, at)
				e.search(path.Example)
				for _, on := range e.On {
					add(on)
				}
				curves[bound.cond] = true
			}
		}
	}
	reach := 1.0
	for _, place := range places {
		reach = max(reach, math.Abs(place[0]), math.Abs(place[1]))
	}
	for _, point := range points {
		if place, ok := s.place(point); ok && (len(points) < 4 || max(math.Abs(place[0]), math.Abs(place[1])) < 4*reach) {
			places = append(places, place)
		}
	}
	return places
}

// frame returns an empty map that holds some places, with a margin.
func (s *section) frame(places [][2]float64) (m report.Map) {
	for i, v := range s.axes {
		axis := report.MapAxis{Name: s.printer.Expr(v), Whole: v.Sort.IsInteger()}
		for at, place := range places {
			if at == 0 {
				axis.Low, axis.High = place[i], place[i]
			}
			axis.Low, axis.High = min(axis.Low, place[i]), max(axis.High, place[i])
		}
		margin := max((axis.High-axis.Low)/4, 1, math.Abs(axis.High)/1e9)
		if axis.Whole {
			margin = math.Ceil(margin) + 0.5
		}
		axis.Low, axis.High = axis.Low-margin, axis.High+margin
		if low, high := s.limits(v); low != nil {
			if axis.Low = max(axis.Low, float(low)-0.5); high != nil {
				axis.High = min(axis.High, float(high)+0.5)
			}
		}
		if i == 0 {
			m.X = axis
		} else {
			m.Y = &axis
		}
	}
	m.Fixed = s.fixed()
	return m
}

// fixed gives the base's value of each other input that the paths depend on.
func (s *section) fixed() string {
	var parts []string
	args := s.Args(s.base)
	for _, path := range s.Paths {
		for _, v := range term.Vars(conditions(path.bounds)...) {
			i := s.printer.Param(v)
			part := formula.ParamName(s.Object, i) + " = " + literal.Describe(s.Object.Pkg(), input.Params(s.Object)[i].Type(), &s.Signature.Params[i], args[i])
			if slices.ContainsFunc(s.axes, func(axis *term.Term) bool { return s.printer.Param(axis) == i }) {
				if slices.Contains(s.axes, v) || v.Sort == term.Bool || !s.shows(path) || s.printer.IsElement(v) && !s.space.IsNumber(v) {
					continue
				}
				part = fmt.Sprint(s.printer.Expr(v), " = ", v.Sort.Number(s.space.Complete(s.base)[v.Value]))
			}
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return strings.Join(parts, ", ")
}

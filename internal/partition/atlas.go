package partition

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/formula"
	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/strategy"
	"github.com/fencepost-go/fencepost/internal/term"
	"github.com/fencepost-go/fencepost/internal/value"
)

// maxMapped is how many inputs are offered as axes, those in the most borders first.
const maxMapped = 5

// Picture draws the paths over each pair of inputs, with a plan's borders and some test points.
func (p *Partition) Picture(plan []Tested, points []term.Model) *report.Picture {
	picture := &report.Picture{Paths: p.texts()}
	for _, axes := range pairs(p.mappable()) {
		s := p.newSection(axes, points)
		m := s.frame(s.landmarks(points))
		if m.Layer = s.layer(m, plan, points); len(m.Areas) > 1 {
			p.numberByRow(m.Areas)
			picture.Maps = append(picture.Maps, m)
		}
	}
	return picture
}

// Contrast draws two versions of a function over the same inputs, and shades those whose outcome
// changes. The witnesses are arguments that both take.
func Contrast(old, now *Partition, witnesses [][]value.Value) *report.Picture {
	picture := &report.Picture{Paths: now.texts(), OldPaths: old.texts()}
	var points, oldPoints []term.Model
	for _, args := range witnesses {
		points, oldPoints = append(points, now.Point(args)), append(oldPoints, old.Point(args))
	}
	vars := now.mappable()
	for _, v := range old.mappable() {
		if twin := now.named(old.printer.Expr(v)); twin != nil && !slices.Contains(vars, twin) && len(vars) < maxMapped {
			vars = append(vars, twin)
		}
	}
	for _, path := range now.Paths {
		for _, v := range now.numbers(path) {
			if len(vars) < 2 && !now.printer.IsTime(v) && !slices.Contains(vars, v) && slices.Contains(term.Vars(path.Computation.leaves...), v) {
				vars = append(vars, v)
			}
		}
	}
	for _, axes := range pairs(vars) {
		after := now.newSection(axes, nil)
		if len(points) > 0 {
			after.base = now.space.Complete(points[0])
		}
		before := &section{Partition: old, base: old.Point(now.Args(after.base))}
		for _, axis := range axes {
			before.axes = append(before.axes, old.named(now.printer.Expr(axis)))
		}
		if slices.Contains(before.axes, nil) {
			continue
		}
		m := after.frame(slices.Concat(after.landmarks(points), before.landmarks(oldPoints)))
		m.Layer, m.Old = after.layer(m, now.outline(), points), new(before.layer(m, old.outline(), oldPoints))
		m.Displaced = displaced(m, before, after)
		now.numberByRow(m.Areas)
		old.numberByRow(m.Old.Areas)
		picture.Maps = append(picture.Maps, m)
	}
	slices.SortStableFunc(picture.Maps, func(a, b report.Map) int { return min(len(b.Displaced), 1) - min(len(a.Displaced), 1) })
	return picture
}

// outline returns a plan with borders, and no points.
func (p *Partition) outline() []Tested {
	return p.Plan(Options{Strategy: strategy.Lean, Unmeasured: true}, nil)
}

func (p *Partition) texts() (texts []report.PathText) {
	for _, path := range p.tabulate().rows {
		texts = append(texts, report.PathText{Domain: path.Domain, Computation: path.Computation.Text})
	}
	return texts
}

// numberByRow makes areas refer to the rows of the table, in place of paths.
func (p *Partition) numberByRow(areas []report.Area) {
	for i := range areas {
		areas[i].Path = p.tabulate().rowOf[areas[i].Path]
	}
}

func (p *Partition) named(name string) *term.Term {
	vars := p.space.Terms.Vars()
	if at := slices.IndexFunc(vars, func(v *term.Term) bool { return p.printer.Expr(v) == name }); at >= 0 {
		return vars[at]
	}
	return nil
}

// mappable returns the numbers that the user's comparisons depend on.
func (p *Partition) mappable() (vars []*term.Term) {
	uses := map[*term.Term]int{}
	for _, path := range p.Paths {
		for _, s := range path.bounds {
			if s.site == nil || s.site.Operands == border.Times {
				continue
			}
			for _, v := range term.Vars(s.cond) {
				if uses[v]++; uses[v] == 1 && v.Sort != term.Bool && !p.printer.IsTime(v) {
					vars = append(vars, v)
				}
			}
		}
	}
	isElement := func(v *term.Term) uint64 { return term.Truth(p.printer.IsElement(v)) }
	slices.SortStableFunc(vars, func(a, b *term.Term) int { return cmp.Or(cmp.Compare(isElement(a), isElement(b)), uses[b]-uses[a]) })
	return vars[:min(len(vars), maxMapped)]
}

func pairs(vars []*term.Term) (all [][]*term.Term) {
	if len(vars) == 1 {
		return [][]*term.Term{vars}
	}
	for i, y := range vars {
		for _, x := range vars[:i] {
			all = append(all, slices.SortedFunc(slices.Values([]*term.Term{x, y}), func(a, b *term.Term) int { return cmp.Compare(a.Value, b.Value) }))
		}
	}
	return all
}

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

// displaced returns where two paths overlap and the versions end differently, judged at one
// input of each overlap.
func displaced(m report.Map, before, after *section) (shapes []report.Shape) {
	for _, old := range m.Old.Areas {
		for _, now := range m.Areas {
			was, is := before.Paths[old.Path], after.Paths[now.Path]
			if was.Computation.Same(is.Computation) {
				continue
			}
			r, other := before.regionOf(was), after.regionOf(is)
			r.walls, r.curves = append(r.walls, other.walls...), append(r.curves, other.curves...)
			shape := r.shape(m)
			if len(shape) > 0 && slices.ContainsFunc(append([][2]float64{r.label(m, shape)}, shape[0]...), func(place [2]float64) bool {
				x, y := before.at(place), after.at(place)
				return before.locate(x) == was && after.locate(y) == is && differ(before.outcome(x), after.outcome(y), after.Signature)
			}) {
				shapes = append(shapes, shape)
			}
		}
	}
	return shapes
}

func (p *Partition) outcome(point term.Model) value.Outcome {
	return p.probe.Run(point, interp.Call{}).Outcome
}

func differ(old, now value.Outcome, signature *value.Signature) bool {
	return old.End < value.TooLarge && now.End < value.TooLarge && signature.Compare(&old, &now) != value.Same
}

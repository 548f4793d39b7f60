package partition

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
)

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
		m.Areas, m.Old.Areas = now.numberByRow(m.Areas), old.numberByRow(m.Old.Areas)
		picture.Maps = append(picture.Maps, m)
	}
	slices.SortStableFunc(picture.Maps, func(a, b report.Map) int { return min(len(b.Displaced), 1) - min(len(a.Displaced), 1) })
	return picture
}

// outline returns a plan with borders, and no points.
func (p *Partition) outline() []Tested {
	return p.Plan(Options{Strategy: strategy.Lean, Unmeasured: true}, nil)
}

func (p *Partition) named(name string) *term.Term {
	vars := p.space.Terms.Vars()
	if at := slices.IndexFunc(vars, func(v *term.Term) bool { return p.printer.Expr(v) == name }); at >= 0 {
		return vars[at]
	}
	return nil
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

func differ(old, now value.Outcome, signature *value.Signature) bool {
	return old.End < value.TooLarge && now.End < value.TooLarge && signature.Compare(&old, &now) != value.Same
}

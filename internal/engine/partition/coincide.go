package partition

import (
	"fmt"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// moved returns a point with an amount added to one variable, which for an integer is rounded
// away from 0. It is nil outside the variable's range.
func (p *Partition) moved(point term.Model, v *term.Term, by float64) term.Model {
	if v.Sort.IsInteger() {
		by = math.Copysign(math.Ceil(math.Abs(by)-1e-9), by)
		if to := v.Sort.Number(p.space.Complete(point)[v.Value]) + by; math.Abs(to) < 1<<53 && math.Abs(by) < 1<<52 {
			if bits := v.Sort.Wrap(uint64(int64(to))); v.Sort.Number(bits) == to && p.canBuild(v, bits) {
				return p.with(point, v, bits)
			}
			return nil
		}
	}
	to := decimal(by)
	bits, ok := fromRat(v.Sort, to.Add(to, exactly(v, p.space.Complete(point))))
	if !ok || !p.canBuild(v, bits) {
		return nil
	}
	return p.with(point, v, bits)
}

// across returns the path that a point comes to by rising so far along a normal, on its steepest axis.
func (p *Partition) across(point term.Model, axes []*term.Term, normal []float64, rise float64) *Path {
	steepest := 0
	for i := range axes {
		if math.Abs(normal[i]) > math.Abs(normal[steepest]) {
			steepest = i
		}
	}
	// Moving along one axis can leave by a side, so the whole normal goes first.
	along, squares := point, 0.0
	for _, weight := range normal {
		squares += float64(weight * weight)
	}
	for i := 0; i < len(axes) && along != nil; i++ {
		along = p.moved(along, axes[i], rise*normal[i]/squares)
	}
	own := p.locate(point)
	var found *Path
	for _, to := range []term.Model{along, p.moved(point, axes[steepest], rise/normal[steepest])} {
		if to == nil {
			continue
		}
		if other := p.locate(to); other != nil && other != own && (found == nil || own != nil && found.Computation.Same(own.Computation)) {
			found = other
		}
	}
	return found
}

// agree reports whether another path's computation differs from that of a point's own, yet gives
// the same outcome there.
func (p *Partition) agree(point term.Model, other *Path) bool {
	own := p.locate(point)
	return own != nil && other != nil && !own.Computation.Same(other.Computation) &&
		p.valueAt(own.Computation.differs(p.space.Terms, other.Computation), point) == 0
}

// breakCoincidences looks for coincidental correctness. At each point it tries the computation of every
// path that lies a step away, and where one agrees it adds a point at which they differ.
func (e *borderPlan) breakCoincidences(axes []*term.Term, normal []float64, rise float64) {
	size := 0.0
	for _, weight := range normal {
		size = max(size, math.Abs(weight))
	}
	for side, points := range [][]term.Model{e.On, e.Off} {
		for _, point := range points {
			var neighbours []*Path
			for _, axis := range axes {
				for _, by := range []float64{rise / size, -rise / size} {
					if to := e.moved(point, axis, by); to != nil && !slices.Contains(neighbours, e.locate(to)) {
						neighbours = append(neighbours, e.locate(to))
					}
				}
			}
			for _, other := range neighbours {
				if e.agree(point, other) {
					e.tellApart(point, other, points, axes, rise/size, [][]*term.Term{e.inner, e.outer}[side])
				}
			}
		}
	}
}

// tellApart adds the nearest point that it finds, along the border before away from it, at which a
// neighbour's computation gives another outcome.
func (e *borderPlan) tellApart(point term.Model, other *Path, peers []term.Model, axes []*term.Term, step float64, conds []*term.Term) {
	own := e.locate(point)
	var candidates []term.Model
	for _, v := range term.Vars(slices.Concat(own.Computation.leaves, other.Computation.leaves)...) {
		if !slices.Contains(axes, v) && e.space.IsNumber(v) {
			candidates = append(candidates, e.moved(point, v, 1), e.moved(point, v, -1))
		}
	}
	for _, share := range []float64{0.001, 0.01, 0.1, 0.25, 0.5} {
		for _, peer := range peers {
			between := point
			for i := 0; i < len(axes) && between != nil; i++ {
				span := axes[i].Sort.Number(e.valueAt(axes[i], peer)) - axes[i].Sort.Number(e.valueAt(axes[i], point))
				between = e.moved(between, axes[i], share*span)
			}
			if between != nil && math.Abs(e.gap(between)-e.gap(point)) <= step/2 {
				candidates = append(candidates, between)
			}
		}
	}
	for _, steps := range []float64{1, 2, 4, 16, 128, 1024} {
		for _, axis := range axes {
			candidates = append(candidates, e.moved(point, axis, steps*step), e.moved(point, axis, -steps*step))
		}
	}
	texts := []string{own.Computation.Text, other.Computation.Text}
	e.note(fmt.Sprintf("has a point where %s and %s agree", slices.Min(texts), slices.Max(texts)))
	for _, c := range candidates {
		if c != nil && e.satisfies(c, conds) && e.locate(c) == own && !e.agree(c, other) && e.isSteady(c) {
			if len(e.added(slices.Clip(peers), c)) > len(peers) {
				e.Extra = e.added(e.Extra, c)
			}
			return
		}
	}
}

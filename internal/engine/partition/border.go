package partition

import (
	"math"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// borderPlan is the work on one border.
type borderPlan struct {
	*Partition
	*Border
	opts Options
	path *Path
	step step
	// closed is the side of the comparison that holds the border, and sides are the path's other bounds.
	closed formula.Comparison
	sides  []*term.Term
	// inner and outer are the conditions of ON and of OFF points.
	inner, outer []*term.Term
	// isLate says that the plan's budget is spent.
	isLate bool
}

func (p *Partition) newBorderPlan(opts Options, path *Path, at int) *borderPlan {
	s, b := path.bounds[at], p.space.Terms
	e := &borderPlan{
		Partition: p, opts: opts, path: path, step: s, sides: slices.Delete(conditions(path.bounds), at, at+1),
		Border: &Border{Site: s.site, Text: p.printer.Expr(s.cond), Closed: s.site.Op.Holds(0) == s.holds, cond: s.cond},
		closed: formula.Comparison{Op: s.site.Op, X: s.visit.X, Y: s.visit.Y},
	}
	if !e.closed.IsClosed() {
		e.closed = e.closed.Opposite()
	}
	in, out := s.cond, b.Not(s.cond)
	if !e.Closed {
		in, out = out, in
	}
	limits := p.space.Limits(conditions(path.bounds))
	e.inner, e.outer = slices.Concat(limits, e.sides, []*term.Term{in}), slices.Concat(limits, e.sides, []*term.Term{out})
	return e
}

// borrow gives an open border the points of the closed ones across it, and reports whether it
// could. It cannot where one of those reaches past this path, or lacks a variable that bounds it.
func (e *borderPlan) borrow(closed []*borderPlan) bool {
	twins := slices.DeleteFunc(slices.Clone(closed), func(twin *borderPlan) bool {
		return twin.Site != e.Site || !e.faces(twin.path) || !slices.ContainsFunc(twin.Off, func(off term.Model) bool { return e.locate(off) == e.path })
	})
	for _, twin := range twins {
		known := term.Vars(twin.inner...)
		if slices.ContainsFunc(twin.Off, func(off term.Model) bool { return !e.satisfies(off, e.outer) }) ||
			slices.ContainsFunc(term.Vars(e.inner...), func(v *term.Term) bool { return !slices.Contains(known, v) }) {
			return false
		}
	}
	for _, twin := range twins {
		if len(e.Off) == 0 || e.Error != nil && (twin.Error == nil || twin.Error.Volume > e.Error.Volume) {
			e.Error = twin.Error
		}
		e.On, e.Off, e.Extra = slices.Concat(e.On, twin.On), slices.Concat(e.Off, twin.Off), slices.Concat(e.Extra, twin.Extra)
		for _, note := range twin.Notes {
			e.note(note)
		}
	}
	return len(e.Off) > 0
}

// test gives the border its points, and reports whether it is more than redundant.
func (e *borderPlan) test(given []term.Model) bool {
	bases := e.bases()
	if len(bases) == 0 {
		return false
	}
	chooses := e.opts.Strategy != strategy.Lean && e.opts.Strategy != strategy.Path
	if e.isLate && chooses {
		e.note("comes after the function's budget of points is spent, so it gets one pair")
		e.pair(bases[0])
		return true
	}
	f, isStraight := e.straighten(bases)
	switch {
	case isStraight && len(f.pieces) == 0:
		return false
	case !chooses:
		inside, outside := e.sort(given)
		if e.On, e.Off = e.nearest(inside), e.nearest(outside); isStraight {
			f.measure(inside, outside)
		}
	case isStraight:
		f.choose()
	default:
		e.search(bases[0])
	}
	return true
}

// bases returns inputs of the path from which to approach the border, one for each of
// a few computations across it. The variables that the path leaves free lead there.
func (e *borderPlan) bases() (bases []term.Model) {
	bound, across := term.Vars(conditions(e.path.bounds)...), 0
	for _, other := range e.Paths {
		if !e.faces(other) {
			continue
		}
		if across++; !other.Computation.Same(e.path.Computation) && len(bases) < 8 {
			base := slices.Clone(e.space.Complete(other.Example))
			for _, v := range bound {
				base[v.Value] = e.space.Complete(e.path.Example)[v.Value]
			}
			bases = append(bases, base)
		}
	}
	if len(bases) == 0 && (across == 0 || e.Partial != reason.None) {
		return []term.Model{e.path.Example}
	}
	return bases
}

// faces reports whether a path parts from this one at the border's comparison.
func (e *borderPlan) faces(other *Path) bool {
	at := slices.IndexFunc(e.path.steps, func(s step) bool {
		return s.site == e.Site && s.visit.X == e.step.visit.X && s.visit.Y == e.step.visit.Y
	})
	return !other.OnlyNaN && at < len(other.steps) && other.steps[at].cond == e.space.Terms.Not(e.path.steps[at].cond) &&
		slices.Equal(conditions(other.steps[:at]), conditions(e.path.steps[:at]))
}

// sort returns the points within the sides that are on the closed side of the border, and on the other.
func (e *borderPlan) sort(points []term.Model) (inside, outside []term.Model) {
	for _, point := range points {
		if e.satisfies(point, e.inner) {
			inside = append(inside, point)
		} else if e.satisfies(point, e.outer) {
			outside = append(outside, point)
		}
	}
	return inside, outside
}

// gap returns X-Y at a point.
func (e *borderPlan) gap(point term.Model) float64 {
	x, y := e.closed.X, e.closed.Y
	return x.Sort.Number(e.valueAt(x, point)) - y.Sort.Number(e.valueAt(y, point))
}

// nearest returns the points with the least gap, for each sign of it.
func (e *borderPlan) nearest(points []term.Model) (nearest []term.Model) {
	gaps := make([]float64, len(points))
	for i, point := range points {
		gaps[i] = e.gap(point)
	}
	for i, gap := range gaps {
		if !slices.ContainsFunc(gaps, func(other float64) bool { return other*gap >= 0 && math.Abs(other) < math.Abs(gap) }) {
			nearest = append(nearest, points[i])
		}
	}
	return nearest
}

func (e *borderPlan) note(note string) {
	if note != "" && !slices.Contains(e.Notes, note) {
		e.Notes = append(e.Notes, note)
	}
}

// added returns a list with a point in it.
func (p *Partition) added(points []term.Model, point term.Model) []term.Model {
	point = p.space.Complete(point)
	if slices.ContainsFunc(points, func(known term.Model) bool { return slices.Equal(p.space.Complete(known), point) }) {
		return points
	}
	return append(points, point)
}

// isSuperseded reports whether a later inequality takes from a path all its inputs beside a bound,
// as n != 10 does after n >= 10. The path's border is then the inequality's.
func isSuperseded(bounds []step, at int) bool {
	c, ok := formula.Compares(bounds[at].cond)
	if !ok || !c.Op.Orders() || !c.IsClosed() && !c.X.Sort.IsInteger() {
		return false
	}
	beside := c.Gap()
	if !c.IsClosed() {
		beside = beside.Sub(formula.Polynomial{{Coefficient: big.NewRat(-1, 1)}})
	}
	return slices.ContainsFunc(bounds[at+1:], func(later step) bool {
		other, ok := formula.Compares(later.cond)
		return ok && later.site != nil && other.Op == border.Ne && (len(beside.Sub(other.Gap())) == 0 || len(beside.Sub(other.Mirror().Gap())) == 0)
	})
}

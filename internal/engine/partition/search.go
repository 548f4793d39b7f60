package partition

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// search gives points to a border that has no frame.
func (e *borderPlan) search(base term.Model) {
	axes := term.Vars(e.closed.X, e.closed.Y)
	if e.closed.Op != border.Eq && e.Site.Operands != border.Times && len(axes) <= maxCurvedAxes && !e.closed.Gap().IsLinear() &&
		isSmooth(e.closed.X) && isSmooth(e.closed.Y) {
		(&curve{borderPlan: e, axes: axes, base: e.space.Complete(base)}).trace()
	}
	if len(e.On) == 0 {
		e.pair(base)
	}
	if len(e.On) > 0 && len(axes) > 0 && len(axes) <= maxCurvedAxes && e.Site.Operands != border.Times {
		e.breakCoincidences(axes, []float64{1}, e.stride(axes[0], e.On[0]))
	}
}

// stride returns the distance of an OFF point along one variable.
func (e *borderPlan) stride(v *term.Term, at term.Model) float64 {
	if e.opts.Distance > 0 && v.Sort.IsInteger() {
		return max(1, math.Floor(e.opts.Distance))
	} else if e.opts.Distance > 0 {
		return e.opts.Distance
	}
	return safeStep(v.Sort, math.Abs(v.Sort.Number(e.valueAt(v, at))))
}

// pair asks the solver for whichever of an ON point and the OFF points beside it are missing.
func (e *borderPlan) pair(base term.Model) {
	b, isWhole := e.space.Terms, e.closed.X.Sort.IsInteger()
	find := func(near term.Model, conds []*term.Term, gap int64) term.Model {
		at := append(slices.Clip(conds), e.step.visit.HasGap(b, gap))
		if status, point, _ := e.session.Solve(at, near, explore.Long); status == solve.Sat {
			return e.shrink(point, append(at, e.freeOf(near)...))
		}
		return nil
	}
	outward := []int64{1, -1}
	if e.closed.Op != border.Eq {
		outward = slices.DeleteFunc(outward, func(gap int64) bool { return e.closed.Op.Holds(float64(gap)) })
	}
	if len(e.On) == 0 {
		on := find(base, e.inner, 0)
		if on == nil && isWhole && e.closed.Op != border.Eq {
			on = find(base, e.inner, -outward[0])
		}
		if on == nil {
			e.note("has no ON point that the solver could find")
			return
		}
		e.On = append(e.On, on)
	}
	for i := 0; i < len(outward) && len(e.Off) < len(outward); i++ {
		off := e.beside(e.On[0], float64(outward[i]))
		if off == nil && isWhole {
			off = find(e.On[0], e.outer, outward[i])
		}
		if off != nil {
			e.Off = e.added(e.Off, off)
		}
	}
}

// freeOf returns conditions that keep the variables which the path leaves free as they are at a point.
func (e *borderPlan) freeOf(point term.Model) (conds []*term.Term) {
	b, bound := e.space.Terms, term.Vars(e.inner...)
	for i, v := range b.Vars() {
		if !slices.Contains(bound, v) && v.Sort.Kind != term.KindFloat {
			conds = append(conds, b.Eq(v, b.Const(v.Sort, e.space.Complete(point)[i])))
		}
	}
	return conds
}

// beside returns an OFF point that differs from an ON point in one variable. Beside an equality
// the sign says which way.
func (e *borderPlan) beside(on term.Model, sign float64) term.Model {
	if e.Site.Operands == border.Times {
		return nil
	}
	for _, v := range term.Vars(e.closed.X, e.closed.Y) {
		if v.Sort == term.Bool {
			continue
		}
		// Smaller steps are for a domain that is thinner than the distance.
		for _, by := range []float64{1, -1, 1e-4, -1e-4, 1e-8, -1e-8} {
			if off := e.moved(on, v, by*e.stride(v, on)); off != nil && e.satisfies(off, e.outer) && (e.closed.Op != border.Eq || by*sign > 0) && e.isSteady(off) {
				return off
			}
		}
	}
	return nil
}

// isSmooth reports whether a term has no sawtooth in it, so that bisection can find where it
// crosses a value.
func isSmooth(t *term.Term) bool {
	return !has(t, func(part *term.Term) bool {
		return !slices.Contains([]term.Op{term.Const, term.Var, term.Neg, term.Add, term.Sub, term.Mul, term.Div, term.Convert, term.Apply}, part.Op)
	})
}

package linear

import "slices"

// fractional returns a form that must be whole but is not, or nil. Where
// rounding has not soon led anywhere, it looks for a form that shows why the
// bounds now met have no whole point in common.
func (t *tableau) fractional(stuck bool) form {
	var columns []form
	t.Spend(len(t.vars) / 2)
	for i := range t.vars {
		switch v := &t.vars[i]; {
		case v.kind > wraps || v.value.whole():
		case v.kind == wraps && v.most.sub(v.least).compare(integer(4)) <= 0:
			return v.meaning
		default:
			columns = append(columns, v.meaning)
		}
	}
	if columns == nil {
		return nil
	}
	determined, free := t.latticeBasis(false)
	if stuck {
		determined, _ = t.latticeBasis(true)
	}
	candidates := slices.Concat(determined, free, columns)
	return candidates[slices.IndexFunc(candidates, func(f form) bool { return !t.eval(f).whole() })]
}

// axis is a whole form, with its coefficient in each equation.
type axis struct {
	form  form
	coefs form // by equation, in place of variable
}

// latticeBasis returns forms that are all whole just when the columns of the
// equations are: those that the equations determine, and those they leave free.
// Rounding these solves a*x+b*y == c at once, where rounding x and y in turn
// could take as many rounds as the coefficients are large.
func (t *tableau) latticeBasis(withMetBounds bool) (determined, free []form) {
	axes, equations := t.equations(withMetBounds)
	for e := int32(0); e < equations && !t.Exhausted(); e++ {
		if i := t.isolate(axes, e); i >= 0 {
			determined = append(determined, axes[i].form)
			axes = slices.Delete(axes, i, i+1)
		}
	}
	for _, a := range axes {
		free = append(free, a.form)
	}
	return determined, free
}

// equations lays out whole forms by column, leaving out fixed columns. The
// fixed forms come first, then perhaps those that are at a bound: the narrow
// ones before the rest, since a search along them has an end.
func (t *tableau) equations(withMetBounds bool) (axes []axis, count int32) {
	coefs := make([]form, len(t.vars))
	add := func(wanted func(*variable) bool) {
		for i := range t.vars {
			if v := &t.vars[i]; wanted(v) && t.integral(v.meaning) {
				for _, e := range v.meaning {
					coefs[e.variable] = append(coefs[e.variable], entry{count, e.coef})
				}
				t.Spend(5 * len(v.meaning))
				count++
			}
		}
		t.Spend(10 + 2*len(t.vars))
	}
	add(func(v *variable) bool { return v.kind == slack && v.fixed() })
	if withMetBounds {
		add(func(v *variable) bool { return v.atOneBound() && v.narrow() })
		add(func(v *variable) bool { return v.atOneBound() && !v.narrow() })
	}
	for i := range t.vars {
		if v := &t.vars[i]; coefs[i] != nil && !v.fixed() {
			axes = append(axes, axis{v.meaning, coefs[i]})
		}
	}
	return axes, count
}

func (v *variable) atOneBound() bool { return v.canMove(1) != v.canMove(-1) }

func (v *variable) narrow() bool {
	const width = 1 << 12
	return v.lower.set && v.upper.set && v.upper.at.sub(v.lower.at).compare(integer(width)) < 0
}

// isolate runs Euclid's algorithm on the axes until only one is in an equation,
// and returns its index, or -1 if there is none or the meter runs out.
func (t *tableau) isolate(axes []axis, equation int32) int {
	for !t.Exhausted() {
		pivot, least := -1, number{}
		for i, a := range axes {
			if c := a.coefs.coefficient(equation); c.sign() != 0 && (pivot < 0 || c.abs().compare(least.abs()) < 0) {
				pivot, least = i, c
			}
		}
		t.Spend(2 * len(axes))
		alone := true
		for i := range axes {
			if c := axes[i].coefs.coefficient(equation); i != pivot && c.sign() != 0 {
				ratio := c.div(least)
				times := ratio.round()
				axes[i].coefs = t.plus(axes[i].coefs, times.neg(), axes[pivot].coefs)
				axes[pivot].form = t.plus(axes[pivot].form, times, axes[i].form)
				t.Spend(3 * ratio.cost())
				alone = alone && ratio.whole()
			}
		}
		if alone {
			return pivot
		}
	}
	return -1
}

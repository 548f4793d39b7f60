package linear

import "slices"

// fractional returns a form that must be whole but is not, or nil.
func (t *tableau) fractional() form {
	var first form
	t.Spend(len(t.vars) / 2)
	for i := range t.vars {
		switch v := &t.vars[i]; {
		case v.kind > wraps || v.value.whole():
		case v.kind == wraps && v.most.sub(v.least).compare(integer(4)) <= 0:
			return v.meaning
		case first == nil:
			first = v.meaning
		}
	}
	if first == nil {
		return nil
	}
	for _, f := range t.latticeBasis() {
		if !t.eval(f).whole() {
			return f
		}
	}
	return first
}

// axis is a whole form, with its coefficient in each equation.
type axis struct {
	form  form
	coefs form // by equation, in place of variable
}

// latticeBasis returns forms that are all whole just when the columns of the
// equations are. The equations fix the first ones and leave the rest free, so
// rounding these solves a*x+b*y == c at once, where rounding x and y in turn
// could take as many rounds as the coefficients are large.
func (t *tableau) latticeBasis() []form {
	axes, equations := t.equations()
	var basis []form
	for e := int32(0); e < equations && !t.Exhausted(); e++ {
		if i := t.isolate(axes, e); i >= 0 {
			basis = append(basis, axes[i].form)
			axes = slices.Delete(axes, i, i+1)
		}
	}
	for _, a := range axes {
		basis = append(basis, a.form)
	}
	return basis
}

// equations lays out the fixed whole forms by column, leaving out fixed columns.
func (t *tableau) equations() (axes []axis, count int32) {
	coefs := make([]form, len(t.vars))
	for i := range t.vars {
		if v := &t.vars[i]; v.kind == slack && v.fixed() && t.integral(v.meaning) {
			for _, e := range v.meaning {
				coefs[e.variable] = append(coefs[e.variable], entry{count, e.coef})
			}
			t.Spend(5 * len(v.meaning))
			count++
		}
	}
	for i := range t.vars {
		if v := &t.vars[i]; coefs[i] != nil && !v.fixed() {
			axes = append(axes, axis{v.meaning, coefs[i]})
		}
	}
	t.Spend(10 + 2*len(t.vars))
	return axes, count
}

// isolate runs Euclid's algorithm on the axes until only one is in an equation,
// and returns its index, or -1 if there is none.
func (t *tableau) isolate(axes []axis, equation int32) int {
	for {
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
}

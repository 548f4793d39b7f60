package linear

import "slices"

// form is a sum of multiples of variables, in order, with no zero among the
// coefficients. Forms are never changed in place.
type form []entry

type entry struct {
	variable int32
	coef     number
}

// unit is the variable that is always 1. It carries a form's constant.
const unit = 0

func single(v int32) form { return form{{v, one}} }

func constant(c number) form {
	if c.sign() == 0 {
		return nil
	}
	return form{{unit, c}}
}

func (f form) coefficient(v int32) number {
	for _, e := range f {
		if e.variable == v {
			return e.coef
		}
	}
	return number{}
}

func (f form) equal(g form) bool {
	return slices.EqualFunc(f, g, func(a, b entry) bool { return a.variable == b.variable && a.coef.compare(b.coef) == 0 })
}

// plus returns f + factor*g.
func (t *tableau) plus(f form, factor number, g form) form {
	sum := make(form, 0, len(f)+len(g))
	t.Spend(6 + len(f))
	for _, e := range g {
		for len(f) > 0 && f[0].variable < e.variable {
			sum, f = append(sum, f[0]), f[1:]
		}
		coef := factor.mul(e.coef)
		t.Spend(coef.cost())
		if len(f) > 0 && f[0].variable == e.variable {
			coef, f = coef.add(f[0].coef), f[1:]
			t.Spend(coef.cost())
		}
		if coef.sign() != 0 {
			sum = append(sum, entry{e.variable, coef})
		}
	}
	return append(sum, f...)
}

func (t *tableau) minus(f, g form) form { return t.plus(f, minusOne, g) }

func (t *tableau) times(factor number, f form) form { return t.plus(nil, factor, f) }

// eval returns the present value of f.
func (t *tableau) eval(f form) (sum number) {
	for _, e := range f {
		part := e.coef.mul(t.vars[e.variable].value)
		sum = sum.add(part)
		t.Spend(part.cost() + sum.cost())
	}
	return sum
}

// integral reports whether f takes only whole values.
func (t *tableau) integral(f form) bool {
	return !slices.ContainsFunc(f, func(e entry) bool { return t.vars[e.variable].kind == continuous || !e.coef.whole() })
}

// scaleOf returns what to divide f by so that all its multiples become the same
// form: the greatest common divisor, with the sign of the first coefficient.
func (t *tableau) scaleOf(f form) number {
	if len(f) == 0 {
		return one
	}
	if !t.integral(f) {
		return f[0].coef
	}
	divisor := f[0].coef.abs()
	for _, e := range f[1:] {
		for rest := e.coef.abs(); rest.sign() != 0 && divisor != one; {
			ratio := divisor.div(rest)
			divisor, rest = rest, divisor.sub(rest.mul(ratio.floor()))
			t.Spend(2 * ratio.cost())
		}
	}
	return divisor.mul(integer(int64(f[0].coef.sign())))
}

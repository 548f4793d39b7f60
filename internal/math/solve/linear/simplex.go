package linear

import "github.com/fencepost-go/fencepost/internal/math/solve/query"

// verdict is an answer and, for Unsat, the choices that it rests on.
type verdict struct {
	status query.Status
	why    reasons
}

// violation returns the bound that v breaks, and the direction that mends it.
func (v *variable) violation() (target number, direction int) {
	switch {
	case v.lower.set && v.value.compare(v.lower.at) < 0:
		return v.lower.at, 1
	case v.upper.set && v.value.compare(v.upper.at) > 0:
		return v.upper.at, -1
	}
	return number{}, 0
}

func (v *variable) canMove(direction int) bool {
	if direction > 0 {
		return !v.upper.set || v.value.compare(v.upper.at) < 0
	}
	return !v.lower.set || v.value.compare(v.lower.at) > 0
}

func (v *variable) fixed() bool {
	return v.lower.set && v.upper.set && v.lower.at.compare(v.upper.at) == 0
}

// relax moves the values within all bounds, over the rationals. A variable
// moves only to mend a bound, so most keep the values they started with.
func (t *tableau) relax() verdict {
	t.Spend(2 * len(t.vars))
	for i := range int32(len(t.vars)) {
		v := &t.vars[i]
		if v.lower.set && v.upper.set && v.lower.at.compare(v.upper.at) > 0 {
			return t.certify([]entry{{i, one}, {i, minusOne}})
		}
		if target, direction := v.violation(); direction != 0 && !v.basic {
			t.move(i, target.sub(v.value))
		}
	}
	for pivots := 0; !t.Exhausted(); pivots++ {
		leaving, target, direction := t.firstViolated()
		if direction == 0 {
			return verdict{status: query.Sat}
		}
		v := &t.vars[leaving]
		entering, found := t.entering(v.row, direction, pivots > len(t.vars))
		if !found {
			return t.certify(t.times(integer(int64(direction)), t.minus(v.row, single(leaving))))
		}
		t.move(entering.variable, target.sub(v.value).div(entering.coef))
		t.pivot(leaving, entering)
	}
	return verdict{}
}

func (t *tableau) firstViolated() (i int32, target number, direction int) {
	t.Spend(len(t.vars))
	for i := range t.vars {
		if v := &t.vars[i]; v.basic {
			if target, direction := v.violation(); direction != 0 {
				return int32(i), target, direction
			}
		}
	}
	return 0, number{}, 0
}

// entering picks the variable that mends a row with the least change, and a
// wraparound last. Bland's rule, to take the first, cannot cycle.
func (t *tableau) entering(row form, direction int, bland bool) (best entry, found bool) {
	leverage := func(e entry) number {
		if t.vars[e.variable].kind == wraps {
			return number{}
		}
		return e.coef.abs()
	}
	for _, e := range row {
		t.Spend(e.coef.cost())
		if t.vars[e.variable].canMove(direction*e.coef.sign()) && (!found || !bland && leverage(e).compare(leverage(best)) > 0) {
			best, found = e, true
		}
	}
	return best, found
}

// move changes a variable that is not basic.
func (t *tableau) move(moved int32, by number) {
	t.vars[moved].value = t.vars[moved].value.add(by)
	t.Spend(len(t.vars) + 3*by.cost())
	for i := range t.vars {
		v := &t.vars[i]
		if coef := v.row.coefficient(moved); coef.sign() != 0 {
			v.value = v.value.add(coef.mul(by))
			t.Spend(by.cost() + v.value.cost())
		}
	}
}

func (t *tableau) pivot(leaving int32, entering entry) {
	out, in := &t.vars[leaving], &t.vars[entering.variable]
	// This form is 0, and has the entering variable with the coefficient -1.
	zero := t.times(minusOne.div(entering.coef), t.minus(out.row, single(leaving)))
	out.basic, out.row = false, nil
	for i := range t.vars {
		v := &t.vars[i]
		if coef := v.row.coefficient(entering.variable); coef.sign() != 0 {
			v.row = t.plus(v.row, coef, zero)
		}
	}
	in.basic, in.row = true, t.plus(zero, one, single(entering.variable))
	t.Spend(len(t.vars))
}

// certify checks a Farkas certificate: multiples of variables whose meanings
// cancel, though their bounds keep the sum below 0. It does not read the rows,
// so a fault in pivoting cannot give a false proof.
func (t *tableau) certify(multiples []entry) verdict {
	var (
		sum  form
		most number
		why  reasons
	)
	for _, e := range multiples {
		v := &t.vars[e.variable]
		b := v.upper
		if e.coef.sign() < 0 {
			b = v.lower
		}
		if !b.set {
			return verdict{}
		}
		sum, most, why = t.plus(sum, e.coef, v.meaning), most.add(e.coef.mul(b.at)), why|b.why
		t.Spend(2 * most.cost())
	}
	if len(sum) > 0 || most.sign() >= 0 {
		return verdict{}
	}
	return verdict{query.Unsat, why}
}

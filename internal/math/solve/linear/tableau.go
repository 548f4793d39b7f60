package linear

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
)

// reasons is the set of choices that a fact rests on: bit n for the case split
// at depth n, and bit 0 for any guess.
type reasons uint64

const guess reasons = 1

type bound struct {
	set bool
	at  number
	why reasons
}

type kind uint8

const (
	discrete   kind = iota
	wraps           // an integer that counts wraparounds
	continuous      // a float read as a real
	slack           // stands for a form over the other kinds, which are the columns
)

type variable struct {
	kind         kind
	basic        bool
	value, start number
	lower, upper bound
	least, most  number // what bounds an integer column in every case
	meaning      form   // over columns
	row          form   // over the variables that are not basic, if this one is
}

// tableau holds bounds on linear forms, which can be taken back in reverse order.
type tableau struct {
	*query.Meter
	vars  []variable
	trail []change
}

type change struct {
	variable     int32
	lower, upper bound
}

func newTableau(meter *query.Meter) tableau {
	t := tableau{Meter: meter, vars: make([]variable, 0, 8)}
	t.boundedColumn(discrete, one, one, one)
	return t
}

func (t *tableau) column(k kind, start number) form {
	f := single(int32(len(t.vars)))
	t.vars = append(t.vars, variable{kind: k, value: start, start: start, meaning: f})
	t.Spend(20)
	return f
}

func (t *tableau) boundedColumn(k kind, start, low, high number) form {
	f := t.column(k, start)
	v := &t.vars[f[0].variable]
	v.least, v.most = low, high
	v.lower, v.upper = bound{set: true, at: low}, bound{set: true, at: high}
	return f
}

// variableFor returns the variable that stands for a form over columns.
func (t *tableau) variableFor(f form) int32 {
	t.Spend(len(t.vars) / 2)
	for i := range t.vars {
		if t.vars[i].meaning.equal(f) {
			return int32(i)
		}
	}
	var row form
	for _, e := range f {
		if v := &t.vars[e.variable]; v.basic {
			row = t.plus(row, e.coef, v.row)
		} else {
			row = t.plus(row, e.coef, v.meaning)
		}
	}
	t.vars = append(t.vars, variable{kind: slack, basic: true, value: t.eval(f), meaning: f, row: row})
	t.Spend(20)
	return int32(len(t.vars) - 1)
}

// relation compares a form with a limit. Negating the form negates it.
type relation int

const (
	atMost  relation = -1
	exactly relation = 0
	atLeast relation = 1
)

// require bounds a form over columns by a limit.
func (t *tableau) require(f form, r relation, limit number, why reasons) {
	if len(f) > 0 && f[0].variable == unit {
		limit, f = limit.sub(f[0].coef), f[1:]
	}
	scale := t.scaleOf(f)
	if scale != one {
		f, limit, r = t.times(one.div(scale), f), limit.div(scale), r*relation(scale.sign())
	}
	low, high := limit, limit
	if t.integral(f) {
		low, high = limit.ceil(), limit.floor()
	}
	t.Spend(5 + 2*limit.cost())
	i := t.variableFor(f)
	v := &t.vars[i]
	t.trail = append(t.trail, change{i, v.lower, v.upper})
	if r != atMost && (!v.lower.set || low.compare(v.lower.at) > 0) {
		v.lower = bound{true, low, why}
	}
	if r != atLeast && (!v.upper.set || high.compare(v.upper.at) < 0) {
		v.upper = bound{true, high, why}
	}
}

// define is a require that is never taken back. The form must have a column
// that no other require has named.
func (t *tableau) define(f form, r relation, limit number, why reasons) {
	t.require(f, r, limit, why)
	t.trail = t.trail[:len(t.trail)-1]
}

// snapshot is a state to come back to.
type snapshot struct {
	changes int
	values  []number
}

func (t *tableau) save() snapshot {
	s := snapshot{len(t.trail), make([]number, len(t.vars))}
	for i := range t.vars {
		s.values[i] = t.vars[i].value
	}
	t.Spend(10 + len(t.vars))
	return s
}

// restore also puts the values back, or a failed case would leave them far off.
func (t *tableau) restore(s snapshot) {
	for _, c := range slices.Backward(t.trail[s.changes:]) {
		t.vars[c.variable].lower, t.vars[c.variable].upper = c.lower, c.upper
	}
	t.trail = t.trail[:s.changes]
	for i := range t.vars {
		switch v := &t.vars[i]; {
		case i < len(s.values):
			v.value = s.values[i]
		case v.kind == slack:
			v.value = t.eval(v.meaning)
		default:
			v.value = v.start
		}
	}
	t.Spend(len(t.vars))
}

// extent returns a range that holds a form over integer columns in every case.
func (t *tableau) extent(f form) (low, high number) {
	for _, e := range f {
		v := &t.vars[e.variable]
		least, most := v.least, v.most
		if e.coef.sign() < 0 {
			least, most = most, least
		}
		low, high = low.add(e.coef.mul(least)), high.add(e.coef.mul(most))
		t.Spend(low.cost() + high.cost())
	}
	return low, high
}

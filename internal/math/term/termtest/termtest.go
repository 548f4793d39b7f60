// Package termtest makes seeded random terms and values for property tests.
package termtest

import (
	"math"
	"math/rand/v2"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Maker draws terms over a fixed set of variables. It often reuses a term, as
// programs do, since that is what simplifications and proofs feed on.
type Maker struct {
	*rand.Rand
	Terms *term.Builder
	// Linear leaves out bitwise operations, tables, and products of two unknowns.
	Linear bool
	// Made, if set, is told of each operation asked for and the term it gave.
	Made func(asked term.Term, got *term.Term)

	sorts []term.Sort
	pool  map[term.Sort][]*term.Term
}

// New returns a maker with one variable of each of the sorts, of which at least
// one must be numeric.
func New(seed uint64, sorts ...term.Sort) *Maker {
	m := &Maker{Rand: rand.New(rand.NewPCG(seed, 0)), Terms: term.NewBuilder(), pool: map[term.Sort][]*term.Term{}}
	for _, s := range sorts {
		m.pool[s] = append(m.pool[s], m.Terms.NewVar(s))
		if s != term.Bool {
			m.sorts = append(m.sorts, s)
		}
	}
	return m
}

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Value returns a value in canonical form, more often than not a telling one.
func Value(r *rand.Rand, s term.Sort) uint64 {
	small := r.Int64N(9) - 4
	if s.Kind != term.KindFloat {
		power := uint64(1) << r.IntN(int(s.Bits))
		return s.Wrap(Pick(r, 0, 0, 0, s.Min(), power, r.Uint64(), r.Uint64N(200)) + uint64(small))
	}
	sign := Pick(r, 1.0, -1)
	return s.Round(math.Copysign(Pick(r,
		0, 0, 1, math.Inf(1), math.NaN(), float64(small), float64(small)/2, float64(small)/10, r.Float64()*100,
		math.Ldexp(1, Pick(r, 7, 8, 31, 32, 63, 64))+float64(small)/2,
		Pick(r, math.MaxFloat64, math.MaxFloat32, math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat32),
	), sign))
}

// Model returns a value for each variable.
func (m *Maker) Model() term.Model {
	var model term.Model
	for _, v := range m.Terms.Vars() {
		model = append(model, Value(m.Rand, v.Sort))
	}
	return model
}

// Term returns a term of a sort, with at most depth new levels of operations.
func (m *Maker) Term(s term.Sort, depth int) *term.Term {
	known := m.pool[s]
	switch {
	case s == term.Bool && depth > 0 && (len(known) == 0 || m.IntN(8) > 0):
		return m.keep(m.condition(depth - 1))
	case s != term.Bool && depth > 0 && m.IntN(3) > 0:
		return m.keep(m.number(s, depth-1))
	case len(known) == 0 || m.IntN(4) == 0:
		return m.constant(s)
	}
	return known[m.IntN(1+m.IntN(len(known)))]
}

func (m *Maker) keep(t *term.Term) *term.Term {
	if !t.IsConst() {
		m.pool[t.Sort] = append(m.pool[t.Sort], t)
	}
	return t
}

func (m *Maker) constant(s term.Sort) *term.Term { return m.Terms.Const(s, Value(m.Rand, s)) }

func (m *Maker) made(asked term.Term, got *term.Term) *term.Term {
	if asked.Sort = got.Sort; m.Made != nil {
		m.Made(asked, got)
	}
	return got
}

func (m *Maker) unary(op term.Op, x *term.Term) *term.Term {
	return m.made(term.Term{Op: op, A: x}, m.Terms.Unary(op, x))
}

func (m *Maker) binary(op term.Op, x, y *term.Term) *term.Term {
	return m.made(term.Term{Op: op, A: x, B: y}, m.Terms.Binary(op, x, y))
}

func (m *Maker) choice(s term.Sort, depth int) *term.Term {
	cond, x, y := m.Term(term.Bool, max(1, depth)), m.Term(s, depth), m.Term(s, depth)
	return m.made(term.Term{Op: term.Ite, A: cond, B: x, C: y}, m.Terms.Ite(cond, x, y))
}

func (m *Maker) convert(to term.Sort, x *term.Term) *term.Term {
	if x.Sort == to {
		return x
	}
	return m.made(term.Term{Op: term.Convert, A: x}, m.Terms.Convert(to, x))
}

func (m *Maker) condition(depth int) *term.Term {
	switch kind := m.IntN(12); {
	case kind < 3:
		return m.unary(term.Not, m.Term(term.Bool, depth+1))
	case kind < 5 && depth > 0:
		return m.binary(Pick(m.Rand, term.And, term.Or, term.Or, term.Eq), m.Term(term.Bool, depth), m.Term(term.Bool, depth-m.IntN(2)))
	case kind == 5 && depth > 1:
		return m.choice(term.Bool, depth-1)
	}
	s := Pick(m.Rand, m.sorts...)
	return m.binary(Pick(m.Rand, term.Eq, term.Lt, term.Le), m.Term(s, depth), m.Term(s, depth))
}

func (m *Maker) number(s term.Sort, depth int) *term.Term {
	operand := func() *term.Term { return m.Term(s, depth) }
	switch kind := m.IntN(16); {
	case kind < 2:
		return m.convert(s, m.Term(Pick(m.Rand, m.sorts...), depth))
	case kind < 4:
		return m.choice(s, depth)
	case kind < 5:
		return m.unary(term.Neg, operand())
	case kind < 8:
		return m.binary(Pick(m.Rand, term.Add, term.Sub), operand(), operand())
	case kind < 10:
		return m.binary(Pick(m.Rand, term.Mul, term.Div), operand(), m.factor(s, depth))
	case kind == 10 && !m.Linear:
		values := make([]uint64, m.IntN(12))
		for i := range values {
			values[i] = Value(m.Rand, s)
		}
		index := m.convert(Pick(m.Rand, term.Uint8, term.Int32), m.Term(Pick(m.Rand, m.sorts...), depth))
		return m.made(term.Term{Op: term.Select, A: index, Table: &term.Table{Values: values}}, m.Terms.Select(s, values, index))
	case s.Kind == term.KindFloat:
		return m.float(operand(), depth)
	}
	return m.integer(operand(), depth)
}

func (m *Maker) factor(s term.Sort, depth int) *term.Term {
	if m.Linear || m.IntN(2) == 0 {
		return m.constant(s)
	}
	return m.Term(s, depth)
}

func (m *Maker) integer(x *term.Term, depth int) *term.Term {
	s := x.Sort
	switch kind := m.IntN(8); {
	case kind < 2:
		return m.binary(term.Rem, x, m.factor(s, depth))
	case kind < 4:
		count := m.convert(Pick(m.Rand, term.Uint8, term.Uint64), m.factor(s, depth))
		return m.binary(Pick(m.Rand, term.Shl, term.Shr), x, count)
	case kind < 5:
		return m.unary(term.BitNot, x)
	case m.Linear:
		return m.binary(term.BitAnd, x, m.Terms.Int(s, 1<<m.IntN(int(s.Bits))-1))
	}
	return m.binary(Pick(m.Rand, term.BitAnd, term.BitOr, term.BitXor), x, m.factor(s, depth))
}

func (m *Maker) float(x *term.Term, depth int) *term.Term {
	if m.IntN(5) == 0 {
		bitcast := func(t *term.Term) *term.Term { return m.made(term.Term{Op: term.Bitcast, A: t}, m.Terms.Bitcast(t)) }
		bits := bitcast(x)
		return bitcast(m.binary(Pick(m.Rand, term.BitXor, term.Add), bits, m.constant(bits.Sort)))
	}
	f, _ := term.FuncNamed(Pick(m.Rand, "Abs", "Abs", "Copysign", "Sqrt", "Floor", "Ceil", "Trunc", "Round", "RoundToEven", "Exp", "Hypot", "Mod"))
	asked := term.Term{Op: term.Apply, Value: uint64(f), A: m.convert(term.Float64, x)}
	if f.TakesTwo() {
		asked.B = m.convert(term.Float64, m.Term(x.Sort, depth))
	}
	return m.convert(x.Sort, m.made(asked, m.Terms.Apply(f, asked.A, asked.B)))
}

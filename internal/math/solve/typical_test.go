package solve

import (
	"math"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// scene writes queries in few words.
type scene struct {
	*term.Builder
	near term.Model
}

type terms = []*term.Term

func (s *scene) variable(sort term.Sort, near uint64) *term.Term {
	s.near = append(s.near, near)
	return s.NewVar(sort)
}

func (s *scene) integer(near int64) *term.Term { return s.variable(term.Int64, uint64(near)) }
func (s *scene) real(near float64) *term.Term {
	return s.variable(term.Float64, math.Float64bits(near))
}
func (s *scene) length(near uint64) *term.Term {
	return s.Convert(term.Int64, s.variable(unsigned(48), near))
}
func (s *scene) i(v int64) *term.Term           { return s.Int(term.Int64, v) }
func (s *scene) f(v float64) *term.Term         { return s.Float(term.Float64, v) }
func (s *scene) lt(x, y *term.Term) *term.Term  { return s.Binary(term.Lt, x, y) }
func (s *scene) le(x, y *term.Term) *term.Term  { return s.Binary(term.Le, x, y) }
func (s *scene) ne(x, y *term.Term) *term.Term  { return s.Not(s.Eq(x, y)) }
func (s *scene) add(x, y *term.Term) *term.Term { return s.Binary(term.Add, x, y) }
func (s *scene) sub(x, y *term.Term) *term.Term { return s.Binary(term.Sub, x, y) }
func (s *scene) mul(x, y *term.Term) *term.Term { return s.Binary(term.Mul, x, y) }

// by applies an operation with a constant.
func (s *scene) by(op term.Op, x *term.Term, c int64) *term.Term {
	if op == term.Shl || op == term.Shr {
		return s.Binary(op, x, s.Int(term.Uint64, c))
	}
	return s.Binary(op, x, s.Int(x.Sort, c))
}

func (s *scene) within(x *term.Term, low, high int64) *term.Term {
	return s.And(s.le(s.Int(x.Sort, low), x), s.by(term.Le, x, high))
}

func (s *scene) clamp(below term.Op, x, low, high *term.Term) *term.Term {
	return s.Ite(s.Binary(below, x, low), low, s.Ite(s.lt(high, x), high, x))
}

// digits returns the number that count bytes spell, and that they are digits.
func (s *scene) digits(count int) (number *term.Term, valid terms) {
	number = s.i(0)
	for range count {
		digit := s.by(term.Sub, s.variable(term.Uint8, '1'), '0')
		number, valid = s.add(s.by(term.Mul, number, 10), s.Convert(term.Int64, digit)), append(valid, s.by(term.Le, digit, 9))
	}
	return number, valid
}

func (s *scene) daysBefore(year *term.Term) *term.Term {
	leaps := s.add(s.sub(s.by(term.Div, year, 4), s.by(term.Div, year, 100)), s.by(term.Div, year, 400))
	return s.add(s.by(term.Mul, year, 365), leaps)
}

func (s *scene) rune3() (r *term.Term, valid terms) {
	r = s.Int(term.Int32, 0)
	for _, b := range [][3]int64{{0xe1, 0xef, 0x0f}, {0x80, 0xbf, 0x3f}, {0x80, 0xbf, 0x3f}} {
		v := s.variable(term.Uint8, uint64(b[0]))
		r = s.Binary(term.BitOr, s.by(term.Shl, r, 6), s.Convert(term.Int32, s.by(term.BitAnd, v, b[2])))
		valid = append(valid, s.within(v, b[0], b[1]))
	}
	return r, valid
}

type typical struct {
	name string
	want Status
	// reach, if not 0, is how far any variable may move.
	reach float64
	build func(s *scene) terms
}

var typicals = []typical{
	{"threshold", Sat, 101, func(s *scene) terms { return terms{s.lt(s.i(100), s.integer(0))} }},
	{"empty range", Unsat, 0, func(s *scene) terms { n := s.length(3); return terms{s.by(term.Lt, n, 5), s.lt(s.i(7), n)} }},
	{"two steps", Sat, 102, func(s *scene) terms {
		x, y := s.integer(0), s.integer(1)
		return terms{s.lt(x, y), s.lt(s.i(100), x)}
	}},
	{"cycle", Unsat, 0, func(s *scene) terms {
		x, y, z := s.integer(0), s.integer(1), s.integer(2)
		return terms{s.lt(x, y), s.le(y, z), s.le(z, x)}
	}},
	{"long chain", Sat, 200, func(s *scene) (all terms) {
		last := s.integer(0)
		first := last
		for i := range int64(60) {
			next := s.integer(i + 1)
			all, last = append(all, s.lt(last, next)), next
		}
		return append(all, s.lt(s.i(50), first))
	}},
	{"long loop", Unsat, 0, func(s *scene) (all terms) {
		at, n := s.integer(0), s.length(300)
		for i := range int64(300) {
			all = append(all, s.lt(s.by(term.Add, at, i), n))
		}
		return append(all, s.le(s.i(0), at), s.by(term.Lt, s.sub(n, at), 200))
	}},
	{"slanted border", Sat, 20, func(s *scene) terms {
		return terms{s.by(term.Eq, s.add(s.by(term.Mul, s.integer(0), 3), s.by(term.Mul, s.integer(0), 5)), 101)}
	}},
	{"large coefficients", Sat, 1e6, func(s *scene) terms {
		return terms{s.by(term.Eq, s.add(s.by(term.Mul, s.integer(0), 1000003), s.by(term.Mul, s.integer(0), 777781)), 1)}
	}},
	{"parity", Unsat, 0, func(s *scene) terms {
		return terms{s.by(term.Eq, s.add(s.by(term.Mul, s.integer(0), 6), s.by(term.Mul, s.integer(0), 10)), 7)}
	}},
	{"two equations", Sat, 100, func(s *scene) terms {
		x, y := s.integer(50), s.integer(50)
		return terms{s.by(term.Eq, s.add(x, y), 100), s.by(term.Eq, s.sub(s.by(term.Mul, x, 7), s.by(term.Mul, y, 3)), 10)}
	}},
	{"only by overflow", Sat, 0, func(s *scene) terms {
		x, y := s.integer(0), s.integer(1)
		return terms{s.lt(x, y), s.by(term.Lt, s.sub(y, x), 0)}
	}},
	{"width of a rectangle", Unsat, 0, func(s *scene) terms {
		x, y := s.integer(0), s.integer(1)
		return terms{s.lt(x, y), s.by(term.Eq, s.sub(y, x), 0)}
	}},
	{"moved rectangle", Unsat, 0, func(s *scene) terms {
		x, y, d := s.integer(0), s.integer(1), s.integer(0)
		return terms{s.lt(x, y), s.Eq(s.add(x, d), s.add(y, d))}
	}},
	{"midpoint", Unsat, 0, func(s *scene) terms {
		low, high := s.length(0), s.length(4)
		return terms{s.lt(low, high), s.le(high, s.by(term.Div, s.add(low, high), 2))}
	}},
	{"century", Sat, 100, func(s *scene) terms {
		y := s.integer(2024)
		divides := func(d int64) *term.Term { return s.by(term.Eq, s.by(term.Rem, y, d), 0) }
		return terms{divides(4), divides(100), s.Not(divides(400))}
	}},
	{"no such year", Unsat, 0, func(s *scene) terms {
		y := s.integer(2023)
		return terms{s.ne(s.by(term.Rem, y, 4), s.i(0)), s.by(term.Eq, s.by(term.Rem, y, 100), 0)}
	}},
	{"day number", Sat, 2100, func(s *scene) terms {
		y, d := s.integer(1), s.integer(1)
		return terms{s.within(d, 0, 364), s.by(term.Eq, s.add(s.daysBefore(y), d), 738000)}
	}},
	{"seconds and nanoseconds", Unsat, 0, func(s *scene) terms {
		d := s.integer(1)
		return terms{s.ne(d, s.add(s.by(term.Mul, s.by(term.Div, d, 1e9), 1e9), s.by(term.Rem, d, 1e9)))}
	}},
	{"parsed number", Sat, 9, func(s *scene) terms {
		n, valid := s.digits(10)
		return append(valid, s.by(term.Eq, n, math.MaxInt32))
	}},
	{"longest parsed number", Sat, 9, func(s *scene) terms {
		n, valid := s.digits(19)
		return append(valid, s.by(term.Eq, n, math.MaxInt64))
	}},
	{"decoded rune", Sat, 0, func(s *scene) terms {
		r, valid := s.rune3()
		return append(valid, s.by(term.Eq, r, 0xfffd))
	}},
	{"overlong rune", Unsat, 0, func(s *scene) terms {
		r, valid := s.rune3()
		return append(valid, s.by(term.Lt, r, 0x800))
	}},
	{"lowest bit", Unsat, 0, func(s *scene) terms {
		x := s.variable(term.Uint64, 1)
		lowest := s.Binary(term.BitAnd, x, s.Unary(term.Neg, x))
		return terms{s.ne(s.Binary(term.BitAnd, lowest, s.by(term.Sub, lowest, 1)), s.Int(term.Uint64, 0))}
	}},
	{"carry", Unsat, 0, func(s *scene) terms {
		x, y := s.variable(term.Uint64, 1), s.variable(term.Uint64, 1)
		sum := s.add(x, y)
		carry := s.Binary(term.BitOr, s.Binary(term.BitAnd, x, y), s.Binary(term.BitAnd, s.Binary(term.BitOr, x, y), s.Unary(term.BitNot, sum)))
		return terms{s.ne(s.by(term.Eq, s.by(term.Shr, carry, 63), 1), s.lt(sum, x))}
	}},
	{"table of two bytes", Unsat, 0, func(s *scene) terms {
		values := make([]uint64, 256)
		for i := range values {
			values[i] = uint64(i * i % 61 * 2)
		}
		read := func() *term.Term { return s.Select(term.Uint8, values, s.variable(term.Uint8, 'a')) }
		return terms{s.by(term.Eq, s.Binary(term.BitXor, read(), read()), 7)}
	}},
	{"area", Sat, 1001, func(s *scene) terms {
		w, h := s.integer(2), s.integer(2)
		return terms{s.lt(s.i(1), w), s.lt(s.i(1), h), s.by(term.Eq, s.mul(w, h), 1001)}
	}},
	{"equal arguments", Unsat, 0, func(s *scene) terms {
		x, y, z := s.integer(0), s.integer(0), s.integer(0)
		return terms{s.Eq(x, y), s.ne(s.Binary(term.Div, z, s.mul(x, z)), s.Binary(term.Div, z, s.mul(y, z)))}
	}},
	{"clamp", Unsat, 0, func(s *scene) terms {
		x, low, high := s.integer(0), s.integer(0), s.integer(9)
		return terms{s.le(low, high), s.ne(s.clamp(term.Lt, x, low, high), s.clamp(term.Le, x, low, high))}
	}},
	{"absolute value", Unsat, 0, func(s *scene) terms {
		d := s.sub(s.integer(0), s.integer(0))
		abs := func(op term.Op) *term.Term { return s.Ite(s.by(op, d, 0), s.Unary(term.Neg, d), d) }
		return terms{s.ne(abs(term.Lt), abs(term.Le))}
	}},
	{"float cycle", Unsat, 0, func(s *scene) terms { x, y := s.real(0), s.real(1); return terms{s.lt(x, y), s.lt(y, x)} }},
	{"unordered floats", Sat, 0, func(s *scene) terms {
		x, y := s.real(0), s.real(1)
		return terms{s.Not(s.le(x, y)), s.Not(s.le(y, x))}
	}},
	{"float clamp", Unsat, 0, func(s *scene) terms {
		x, low, high := s.real(0), s.real(0), s.real(9)
		return terms{s.Eq(x, low), s.le(low, high), s.ne(s.clamp(term.Lt, x, low, high), s.clamp(term.Le, x, low, high))}
	}},
	{"float clamp at -0", Sat, 0, func(s *scene) terms {
		x, low, high := s.real(1), s.real(1), s.real(9)
		return terms{s.Eq(x, low), s.le(low, high), s.Not(s.Identical(s.clamp(term.Lt, x, low, high), s.clamp(term.Le, x, low, high)))}
	}},
	{"float clamp at a constant", Unsat, 0, func(s *scene) terms {
		x := s.real(0)
		return terms{s.Not(s.Identical(s.clamp(term.Lt, x, s.f(1), s.f(9)), s.clamp(term.Le, x, s.f(1), s.f(9))))}
	}},
	{"function of a constant", Unsat, 0, func(s *scene) terms {
		x, y := s.real(2.5), s.real(1)
		return terms{s.Eq(x, s.f(2.5)), s.Not(s.Identical(s.mul(x, y), s.mul(s.f(2.5), y)))}
	}},
	{"function of equal floats", Unsat, 0, func(s *scene) terms {
		x, y := s.real(1), s.real(1)
		return terms{s.Eq(x, y), s.lt(s.mul(x, s.f(1.1)), s.mul(y, s.f(1.1)))}
	}},
	{"float system", Sat, 100, func(s *scene) terms {
		x, y := s.real(5), s.real(5)
		sum := s.add(x, y)
		return terms{s.lt(s.f(9.999), sum), s.lt(sum, s.f(10.001)), s.lt(s.f(30), s.sub(s.mul(x, s.f(0.7)), s.mul(y, s.f(0.3))))}
	}},
	{"percentage", Sat, 0, func(s *scene) terms {
		ratio := s.Binary(term.Div, s.Convert(term.Float64, s.integer(1)), s.Convert(term.Float64, s.integer(1)))
		return terms{s.Eq(s.f(99.95), s.mul(ratio, s.f(100)))}
	}},
	{"factors of a prime", Unknown, 0, func(s *scene) terms {
		x, y := s.integer(2), s.integer(2)
		return terms{s.within(x, 2, 1<<31), s.within(y, 2, 1<<31), s.by(term.Eq, s.mul(x, y), 1<<61-1)}
	}},
	{"float identity", Unknown, 0, func(s *scene) terms {
		x, y := s.real(1), s.real(1)
		return terms{s.lt(s.add(x, y), s.add(y, x))}
	}},
}

func (c typical) problem() problem {
	s := &scene{Builder: term.NewBuilder()}
	constraints := c.build(s)
	return problem{terms: s.Builder, constraints: constraints, near: s.near}
}

func TestTypicalQueries(t *testing.T) {
	const maxSteps = 2_000_000
	for _, c := range typicals {
		t.Run(c.name, func(t *testing.T) {
			p := c.problem()
			s := New(p.terms, Options{})
			status, model := s.Solve(t.Context(), p.constraints, p.near)
			if status != c.want || status == Sat && !p.holds(model) || s.Steps() > maxSteps {
				t.Fatalf("got %v at %d in %d steps, want %v", status, model, s.Steps(), c.want)
			}
			for i, v := range p.terms.Vars() {
				if c.reach != 0 && query.Change(v.Sort, p.near[i], model[i]) > c.reach {
					t.Errorf("%v moved from %v to %v", v, v.Sort.Number(p.near[i]), v.Sort.Number(model[i]))
				}
			}
			again := New(p.terms, Options{})
			if _, same := again.Solve(t.Context(), p.constraints, p.near); !slices.Equal(same, model) || again.Steps() != s.Steps() {
				t.Errorf("a second solver found %d in %d steps, the first %d in %d", same, again.Steps(), model, s.Steps())
			}
		})
	}
}

func BenchmarkTypicalQueries(b *testing.B) {
	for _, c := range typicals {
		b.Run(c.name, func(b *testing.B) {
			p := c.problem()
			s := New(p.terms, Options{})
			for b.Loop() {
				clear(s.cache.answers)
				s.Solve(b.Context(), p.constraints, p.near)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(s.Steps()), "ns/step")
		})
	}
}

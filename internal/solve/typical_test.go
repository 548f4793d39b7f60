package solve

import (
	"math"
	"testing"

	"github.com/fencepost-go/fencepost/internal/term"
)

func TestSmoke(t *testing.T) {
	b := term.NewBuilder()
	x, y, f := b.NewVar(term.Int64), b.NewVar(term.Int64), b.NewVar(term.Float64)
	s := New(b, Options{})
	I := func(v int64) *term.Term { return b.Int(term.Int64, v) }
	F := func(v float64) *term.Term { return b.Float(term.Float64, v) }
	for _, cs := range [][]*term.Term{
		{b.Binary(term.Lt, I(100), x)},
		{b.Binary(term.Lt, I(100), x), b.Binary(term.Lt, x, y)},
		{b.Eq(I(101), b.Binary(term.Add, b.Binary(term.Mul, x, I(3)), b.Binary(term.Mul, y, I(5))))},
		{b.Binary(term.Lt, f, F(1)), b.Binary(term.Lt, F(2), f)},
		{b.Eq(F(99.95), b.Binary(term.Mul, b.Apply(term.Abs, b.Binary(term.Div, b.Convert(term.Float64, x), b.Convert(term.Float64, y)), nil), F(100)))},
		{b.Not(b.Eq(f, f))},
	} {
		st, m := s.Solve(t.Context(), cs, term.Model{0, 0, math.Float64bits(0)})
		t.Log(cs, st, m, s.Steps())
	}
}

package term_test

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/math/term/termtest"
)

func TestSimplificationKeepsValues(t *testing.T) {
	int3, uint3 := term.Sort{Kind: term.KindInt, Bits: 3}, term.Sort{Kind: term.KindUint, Bits: 3}
	mixes := [][]term.Sort{
		{int3, int3, term.Bool},
		{uint3, uint3, int3, {Kind: term.KindInt, Bits: 1}, {Kind: term.KindUint, Bits: 1}},
		{term.Uint8, term.Int32, term.Uint32, term.Int64, term.Uint64},
		{term.Int64},
		{term.Float32, term.Float64, term.Int32, term.Bool},
	}
	simplified := 0
	for seed := range uint64(2500) {
		m := termtest.New(seed, mixes[seed%uint64(len(mixes))]...)
		var e term.Evaluator
		m.Made = func(asked term.Term, got *term.Term) {
			if got.Op != asked.Op || got.A != asked.A || got.B != asked.B {
				simplified++
			}
			for range 8 {
				model := m.Model()
				e.Reset(model)
				value := e.Eval(got)
				if want := term.Step(&asked, e.Eval(asked.A), e.Eval(asked.B), e.Eval(asked.C)); value != want {
					t.Fatalf("seed %d: %v became %v, which at %#x is %#x, want %#x", seed, &asked, got, model, value, want)
				}
				if s := got.Sort; s.IsInteger() {
					low, high := term.Bounds(got)
					if value != s.Wrap(value) || term.Binary(term.Le, s, low, value)&term.Binary(term.Le, s, value, high) == 0 {
						t.Fatalf("seed %d: %v at %#x is %#x, outside its sort or [%#x, %#x]", seed, got, model, value, low, high)
					}
				}
			}
		}
		for range 5 {
			m.Term(term.Bool, 4)
		}
	}
	if simplified < 10_000 {
		t.Errorf("only %d terms were simplified", simplified)
	}
}

func TestEqualExpressionsAreOneTerm(t *testing.T) {
	b := term.NewBuilder()
	x, y := b.NewVar(term.Int64), b.NewVar(term.Int64)
	plus := func(v *term.Term, c int64) *term.Term { return b.Binary(term.Add, v, b.Int(term.Int64, c)) }
	for _, pair := range [][2]*term.Term{
		{b.Binary(term.Add, x, y), b.Binary(term.Add, y, x)},
		{b.Binary(term.Le, x, y), b.Not(b.Binary(term.Lt, y, x))},
		{plus(plus(x, 2), -2), x},
		{b.Binary(term.Sub, x, plus(x, -1)), b.Int(term.Int64, 1)},
		{b.Eq(plus(x, 1), b.Int(term.Int64, 5)), b.Eq(x, b.Int(term.Int64, 4))},
		{b.Convert(term.Int64, b.Convert(term.Uint64, x)), x},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%v is not %v", pair[0], pair[1])
		}
	}
}

package formula_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/expr-lang/expr"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

const source = `package p
type Level int
const (Low Level = iota; High)
type Box struct{ Side uint8 }
func F(x, y int, f float64, s string, box *Box, level Level) int { return x + int(level) }`

func newPrinter(t *testing.T) (*formula.Printer, *input.Space) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, fset, types.NewPackage("p", "p"), []*ast.File{file}, 0)
	if err != nil {
		t.Fatal(err)
	}
	number := value.Shape{Kind: value.Int, Bits: 64}
	box := value.Shape{Kind: value.Struct, Len: 1, Parts: []value.Shape{{Kind: value.Uint, Bits: 8}}}
	space := input.NewSpace([]value.Shape{
		number, number, {Kind: value.Float, Bits: 64}, {Kind: value.String}, {Kind: value.Pointer, Parts: []value.Shape{box}}, number,
	})
	return formula.NewPrinter(pkg.Func("F").Object().(*types.Func), pkg.Func("F"), space), space
}

func TestPrinting(t *testing.T) {
	p, space := newPrinter(t)
	b, x, y, f, s, box, level := space.Terms, space.Params[0].Var, space.Params[1].Var, space.Params[2].Var, space.Params[3], space.Params[4], space.Params[5].Var
	n := func(v int64) *term.Term { return b.Int(term.Int64, v) }
	length := b.Convert(term.Int64, s.Var)
	isHi := b.And(b.Eq(length, n(2)), b.And(b.Eq(s.At(0).Var, b.Int(term.Uint8, 'h')), b.Eq(s.At(1).Var, b.Int(term.Uint8, 'i'))))
	for want, cond := range map[string]*term.Term{
		"2*x + 100":       b.Binary(term.Add, n(300), b.Binary(term.Mul, n(2), b.Binary(term.Sub, x, n(100)))),
		"y - x":           b.Binary(term.Add, b.Unary(term.Neg, x), y),
		"-3 * x":          b.Binary(term.Mul, x, n(-3)),
		"x/2 <= 15":       b.Binary(term.Le, b.Binary(term.Div, x, n(2)), n(15)),
		"x == 1":          b.And(b.Binary(term.Lt, n(0), x), b.Binary(term.Le, x, n(1))),
		"x > 0 || y != 2": b.Or(b.Binary(term.Lt, n(0), x), b.Not(b.Eq(y, n(2)))),
		"(f - 1) * 0.2":   b.Binary(term.Mul, b.Binary(term.Sub, f, b.Float(term.Float64, 1)), b.Float(term.Float64, 0.2)),
		"math.IsNaN(f)":   b.Not(b.Eq(f, f)),
		`s == "hi"`:       isHi,
		`s != "hi"`:       b.Not(isHi),
		"s[0] < 'a'":      b.Binary(term.Lt, s.At(0).Var, b.Int(term.Uint8, 'a')),
		"box != nil":      b.Not(box.Nil),
		"box.Side - 1":    b.Binary(term.Sub, box.At(0).At(0).Var, b.Int(term.Uint8, 1)),
		"level == High":   b.Eq(level, n(1)),
		"x + int(level)":  b.Binary(term.Add, x, level),
		"min(x, len(s))":  b.Ite(b.Binary(term.Lt, x, length), x, length),
	} {
		if got := p.Expr(cond); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// Package expr's integers wrap as Go's do, and its +, - and * bind alike.
func TestCollectedSumsKeepTheirValue(t *testing.T) {
	p, space := newPrinter(t)
	b, r := space.Terms, rand.New(rand.NewPCG(1, 1))
	var random func(depth int) *term.Term
	random = func(depth int) *term.Term {
		if depth == 0 {
			return []*term.Term{space.Params[0].Var, space.Params[1].Var, b.Int(term.Int64, r.Int64N(19)-9)}[r.IntN(3)]
		}
		return b.Binary([]term.Op{term.Add, term.Sub, term.Mul}[r.IntN(3)], random(r.IntN(depth)), random(depth-1))
	}
	for range 300 {
		made, x, y := random(4), r.Uint64(), uint64(r.Int64N(100))
		got, err := expr.Eval(p.Expr(made), map[string]int{"x": int(x), "y": int(y)})
		if want := int(term.Eval(made, term.Model{x, y})); err != nil || got != want {
			t.Fatalf("%v was written as %s, which gives %v (%v), not %d", made, p.Expr(made), got, err, want)
		}
	}
}

func TestReduceAsksOnlyAboutCoupledConditions(t *testing.T) {
	_, space := newPrinter(t)
	b, x, y := space.Terms, space.Params[0].Var, space.Params[1].Var
	below := func(v *term.Term, n int64) *term.Term { return b.Binary(term.Lt, v, b.Int(term.Int64, n)) }
	got := formula.Reduce([]*term.Term{below(x, 9), below(y, 1), below(x, 5)}, func(given []*term.Term, cond *term.Term) bool {
		return slices.ContainsFunc(given, func(other *term.Term) bool { return other.B.Value <= cond.B.Value })
	})
	if want := []*term.Term{below(y, 1), below(x, 5)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

package static_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore/exploretest"
	"github.com/fencepost-go/fencepost/internal/symbolic/static"
)

func TestProvesJustThese(t *testing.T) {
	tests := []struct{ source, want string }{
		{`(n, limit int) int { if n > limit { n = limit }; return n }`, "n >= limit"},
		{`(n int) int { if n < 0 { return -n }; return n }`, "n <= 0"},
		{`(flags int) bool { return flags&4 > 0 }`, "flags&4 > 1"},
		{`(a, b string) int { if a == b { return 0 }; work(); if a > b { return 1 }; return -1 }`, "a >= b"},
		{`(a, b []byte, i int) bool { if a[i] != b[i] { return a[i] < b[i] }; return false }`, "a[i] != b[i]+1, a[i] <= b[i]"},
		{`(a, b []byte, i int) bool { if a[i] != b[i] { work(); return a[i] < b[i] }; return false }`, ""},
		{`(a, b, c []byte, i int) bool { if a[i] != b[i] { c[0] = 1; return a[i] < b[i] }; return false }`, ""},
		{`(b box) bool { b.fill(); if b.n == 0 { return true }; work(); return b.n > 0 }`, "b.n >= 0"},
		{`(b box) bool { if b.n == 0 { return true }; b.fill(); return b.n > 0 }`, ""},
		{`(b box) bool { b.keep(); if b.n == 0 { return true }; work(); return b.n > 0 }`, ""},
		{`(b box) bool { defer b.fill(); if b.n == 0 { return true }; work(); return b.n > 0 }`, ""},
		{`(n int) bool { if n == 0 { return true }; for range 3 { n-- }; return n > 0 }`, ""},
		{`(b *box) bool { if b.n > 5 { return false }; n := b.n; b.grow(); return n > 9 }`, "n >= 9, n > 10"},
		{`(b *box) bool { if b.n > 5 { return false }; n, _ := b.n, b.grow(); return n > 9 }`, ""},
		{`(b *box) bool { return b.n < 5 && b.n+b.grow()*0 > 9 }`, ""},
		{`(b *box, n int) { if b.n < n { b.n = n } }`, "b.n <= n"},
		{`(b *box, n int) int { if n > 0 { return n * b.n }; return 0 }`, ""},
		{`(n, d int) int { if n > 0 { return n / d * 0 }; return 0 }`, ""},
		{`(s string, n uint8) string { if int(n) >= len(s) { return s }; return s[:n] }`, "int(n) > len(s)"},
		{`(s []int, n uint8) []int { if int(n) >= len(s) { return s }; return append([]int(nil), s[:n]...) }`, ""},
		{`(t time.Time, days uint64) bool { return 1<<uint(t.Day())&days > 0 }`, "1<<uint(t.Day())&days > 1"},
		{`(j int64) bool { if j&1 != 0 { j++ }; return j > 3 }`, "j&1 != -1, j >= 3"},
		{`(n int32) (i int) { for n >= 4 { n >>= 2; i += 2 }; for n >= 2 { n >>= 1; i++ }; return i }`, "n > 4"},
		{`(n int) int { for n > 0 { n -= n }; return n }`, ""},
		{`(n uint16) bool { return int(n)<<16 >= 0 }`, "int(n)<<16 >= -1"},
		{`(n uint16) bool { return int(n)<<16|0xffff >= 0 }`, "int(n)<<16|0xffff > 0"},
		{`(x, y float64) float64 { if x < y { return y }; return x }`, ""},
		{`[T ~int | ~uint8](x, y T) T { if x < y { return y }; return x }`, "x <= y"},
		{`(n int) bool { if n == 0 { goto b }; a: n++; b: if n > 0 { goto a }; return false }`, ""},
	}
	var source strings.Builder
	source.WriteString(`import "time"
type box struct{ n int }
var kept *box
func (b *box) fill() { b.n /= 2 }
func (b *box) keep() { kept = b }
func (b *box) grow() int { b.n += 9; return 0 }
func work() { kept.n = 0 }
`)
	for i, tt := range tests {
		fmt.Fprintf(&source, "func F%d%s\n", i, tt.source)
	}
	prog, funcs := exploretest.Load(t, source.String())
	index := prog.Packages[0].Sites
	for i, tt := range tests {
		var got []string
		for _, shift := range static.Equivalent(index, prog.SSA.FuncValue(funcs[fmt.Sprint("F", i)].Source.Origin), true) {
			got = append(got, instrument.Describe(&index.Sites[shift.Site], shift))
		}
		if strings.Join(got, ", ") != tt.want {
			t.Errorf("func%s: equivalent %q, want %q", tt.source, got, tt.want)
		}
	}
}

func TestTakesNoConstantFromOneBuild(t *testing.T) {
	prog, funcs := exploretest.Load(t, `
const limit, size = 8, 8
func Constant(n int) int { if n > limit { return size }; return n }
func Variable(n, most int) int { if n > most { return most }; return n }`)
	for name, want := range map[string]int{"Constant": 0, "Variable": 1} {
		if got := static.Equivalent(prog.Packages[0].Sites, funcs[name].Func, false); len(got) != want {
			t.Errorf("%s has %d equivalent shifts, want %d", name, len(got), want)
		}
	}
}

type writer struct{ *rand.Rand }

func (w writer) pick(from ...string) string { return from[w.IntN(len(from))] }

func (w writer) place() string {
	return w.pick("x", "x", "y", "y", "own.a", "own.b", "p.a", "q.a", "q.b", "list[x&1]", "list[1]")
}

func (w writer) operand() string {
	return w.pick(w.place(), w.place(), w.place(), w.place()+w.pick(" + 1", " & 2", " / y", " - y"), w.pick("0", "1"))
}

func (w writer) statement(depth int) string {
	left, right := w.place(), w.operand()
	test := func() string { return left + w.pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + right }
	switch kind := w.IntN(9); {
	case depth == 0 || kind == 0:
		return w.pick(left+" = "+right, left+" = "+right, left+"++", "own.bump()", "q.bump()", "q = p", "r++", "return "+right)
	case kind == 1:
		return fmt.Sprintf("if %s { %s = %s }", test(), left, right)
	case kind == 2:
		return fmt.Sprintf("for range 2 { %s; %s }", w.statement(depth-1), w.statement(depth-1))
	case kind == 3:
		return fmt.Sprintf("if %s { %s } else { %s }", test(), w.statement(depth-1), w.statement(depth-1))
	case kind == 4:
		return fmt.Sprintf("for i := 0; i < 2; i++ { if %s { %s }; %s }", test(), w.pick("continue", "break"), w.statement(depth-1))
	}
	return fmt.Sprintf("if %s { %s; if %s { %s } }", test(), w.statement(0), test(), w.statement(depth-1))
}

func TestAgainstBruteForce(t *testing.T) {
	w, sources := writer{rand.New(rand.NewPCG(5, 6))}, map[string]string{}
	var source strings.Builder
	source.WriteString("type pair struct{ a, b int8 }\nfunc (p *pair) bump() { p.a++ }\nfunc keep(p *pair) *pair { return p }\n")
	for i := range 150 {
		name := fmt.Sprint("F", i)
		sources[name] = fmt.Sprintf(`func %s(x, y, z int8) (r int8) {
own, p, list := pair{x, z}, keep(&pair{z, y}), []int8{y, z}
q := %s
%s
%s
return r + 3*x + 5*y + 7*own.a + 11*own.b + 13*p.a + 17*q.a + 19*q.b + 23*list[0] + 29*list[1]
}
`, name, w.pick("keep(p)", "keep(&own)", "&pair{}"), w.statement(2), w.statement(2))
		source.WriteString(sources[name])
	}
	prog, funcs := exploretest.Load(t, source.String())
	numbers, proved := []int64{-1, 0, 1, 2, 127}, 0
	for name := range sources {
		fn := funcs[name]
		shifts := slices.Concat(static.Equivalent(prog.Packages[0].Sites, fn.Func, true), static.Equivalent(prog.Packages[0].Sites, fn.Func, false))
		proved += len(shifts)
		target := fuzz.Target{Subject: fn.Subject, Signature: fn.Signature, Sites: fn.Sites}
		for i := 0; i < 125 && len(shifts) > 0; i++ {
			args := []value.Value{{Bits: uint64(numbers[i%5])}, {Bits: uint64(numbers[i/5%5])}, {Bits: uint64(numbers[i/25])}}
			for _, c := range target.Judge(args, shifts).Caught {
				site := &fn.Sites[c.Mutant.Site]
				t.Fatalf("%s to %s is caught by %v in\n%s", site.Text, instrument.Describe(site, c.Mutant), args, sources[name])
			}
		}
	}
	if proved < 100 {
		t.Errorf("only %d shifts are proved", proved)
	}
}

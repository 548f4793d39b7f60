package seeds

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

const called = `
type Level int

const Low, High Level = 1, 2

type Span struct {
	From, To int
	Label    *string
}

var week = Span{From: 1, To: 7}

func Parse(text string, in Span) {}
func Sum(level Level, ns ...int) {}
func (s *Span) Has(n int)        {}
func (l Level) Has(n int)        {}

func own(n int) {
	Parse("own", week)
	High.Has(n)
}`

// realCalls returns the lifted calls of a function or method of called, as source.
func realCalls(t *testing.T, name, tests string) (calls []string) {
	t.Helper()
	source := parse(t, called, tests)
	owner, method, isMethod := strings.Cut(name, ".")
	obj := source.Types.Scope().Lookup(owner)
	if isMethod {
		obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, source.Types, method)
	}
	fn := obj.(*types.Func)
	sig := input.SignatureOf(fn, types.SizesFor("gc", "amd64"), input.Usage{})
	for _, call := range Lift(source).Calls(fn, sig.Params) {
		calls = append(calls, literal.Call(fn, &sig, call.Args).Call)
	}
	return calls
}

func TestLift(t *testing.T) {
	const own = `Parse("own", Span{From: 1, To: 7})`
	for name, tt := range map[string]struct {
		fn, tests string
		want      []string
	}{
		"a caller": {"Parse", "", []string{own}},
		"positional rows": {"Parse", `func TestP() {
			rows := []struct{ in string; lo, hi int }{{"1-2", 0, 5}, {"*/" + "3", 1, 1 << 3}}
			for _, r := range rows { if err := Parse(r.in, Span{r.lo, r.hi, nil}); err != nil {} }
		}`, []string{own, `Parse("1-2", Span{To: 5})`, `Parse("*/3", Span{From: 1, To: 8})`}},
		"keyed rows in a map, from outside": {"Parse", `import q "p"
		type row struct{ in string; span q.Span }
		var rows = map[string]row{"a": {in: "x"}, "b": {span: q.Span{To: 3}}}
		func TestP() { for name, r := range rows { t.Run(name, func() { q.Parse(r.in, r.span) }) } }`,
			[]string{own, `Parse("x", Span{})`, `Parse("", Span{To: 3})`}},
		"helpers and assignments": {"Parse", `
		func span() Span { return Span{From: 2, To: now()} }
		func check(text string) { s := span(); s.To = 4; Parse(text, s) }
		func TestP() { texts := []string{"a", "b"}; for i := range texts { check(texts[i]) } }`,
			[]string{own, `Parse("", Span{From: 2, To: 4})`, `Parse("a", Span{From: 2, To: 4})`, `Parse("b", Span{From: 2, To: 4})`}},
		"variadic": {"Sum", `const n = 3
		func ExampleSum() { Sum(High, n, 4); Sum(Low); Sum(Low, []int{5}...); other.Sum(); Sum(f(), g()) }`,
			[]string{"Sum(High, []int{3, 4}...)", "Sum(Low)", "Sum(Low, []int{5}...)"}},
		"a method":        {"Span.Has", `func TestS() { s := Span{To: 9}; s.Has(4) }`, []string{"(&Span{To: 9}).Has(4)"}},
		"an ejected test": {"Sum", `func TestFencepostSum() { Sum(Low, 1) }`, nil},
		"cycles":          {"Sum", "type T *T\nvar a, b = b, a\nfunc f() { f(); Sum(a, T{}) }", nil},
	} {
		got := realCalls(t, tt.fn, tt.tests)
		if diff := cmp.Diff(slices.Sorted(slices.Values(tt.want)), slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestTheFirstCallsAreVaried(t *testing.T) {
	var rows strings.Builder
	for i := range 110 {
		fmt.Fprintf(&rows, `"%d",`, 100+i)
	}
	got := realCalls(t, "Parse", "func TestP() { for _, in := range []string{"+rows.String()+`"1-5/2"} { Parse(in, Span{}) } }`)
	if len(got) != maxInputs || !slices.Contains(got[:3], `Parse("1-5/2", Span{})`) {
		t.Errorf("got %d calls that begin %q, want %d with the odd one among the first", len(got), got[:3], maxInputs)
	}
}

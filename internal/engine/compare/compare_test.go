package compare_test

import (
	"flag"
	"fmt"
	"go/types"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore/exploretest"
)

var pairs = flag.Int("pairs", 40, "how many random pairs of programs to compare")
var seed = flag.Uint64("seed", 1, "the seed of those programs")

// mustLoad returns the functions of a package, with the interpreter standing in for the compiler.
func mustLoad(t *testing.T, source string) (*load.Program, map[string]*compare.Version) {
	t.Helper()
	prog, funcs := exploretest.Load(t, source)
	pkg, versions := prog.Packages[0], map[string]*compare.Version{}
	for name, fn := range funcs {
		versions[name] = &compare.Version{
			Target: fn.Target, Unit: unit.Table(prog, pkg, fn.Source), Object: fn.Source.Object, Body: pkg.Callable(fn.Source, false).Body,
			Natively: func(args []value.Value) fuzz.Verdict {
				return fuzz.Verdict{Outcome: fn.Subject.Trace(args, border.Mutant{}, false).Outcome}
			},
			BorderInputs: func([]*border.Site) [][]value.Value { return nil },
			Hints:        func() fuzz.Hints { return fuzz.Hints{} },
		}
	}
	return prog, versions
}

// compareAll compares the functions of two packages. Natively, where set, stands in for the compiler.
func compareAll(t *testing.T, sources [2]string, natively func([]value.Value) fuzz.Verdict) (map[string]*compare.Result, map[string]compare.Pair) {
	t.Helper()
	_, before := mustLoad(t, sources[0])
	prog, after := mustLoad(t, sources[1])
	results, all := map[string]*compare.Result{}, map[string]compare.Pair{}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		old, now := before[name], after[name]
		if natively != nil {
			old.Natively, now.Natively = natively, natively
		}
		mapping, err := compare.NewMapping([2]*types.Func{old.Object, now.Object}, [2]*ssa.Function{old.Func, now.Func}, [2]*value.Signature{old.Signature, now.Signature}, prog.IsStandard)
		if err != nil {
			t.Fatal(err)
		}
		all[name] = compare.Pair{Old: old, New: now, Mapping: mapping}
		if results[name], err = all[name].Compare(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return results, all
}

// writer writes a program and a variant of it. A choice between two spellings may or may not
// change what it does.
type writer struct {
	*rand.Rand
	variant bool
	// edits counts the choices so far, and edited is the one that the variant takes.
	edits, edited int
}

// randomPairs returns two versions of a package of the functions F0, F1 and so on, and by its
// name both versions of each.
func randomPairs(head string, count int, write func(w *writer, i int) string) (sources [2]string, texts map[string]string) {
	sources, texts = [2]string{head, head}, map[string]string{}
	for i := range count {
		for side := range sources {
			text := write(&writer{Rand: rand.New(rand.NewPCG(*seed, uint64(i))), variant: side == 1}, i)
			sources[side] += text
			texts[fmt.Sprint("F", i)] += text
		}
	}
	return sources, texts
}

func (w *writer) pick(from ...string) string { return from[w.IntN(len(from))] }

func (w *writer) either(plain string, others ...string) string {
	other := w.pick(others...)
	if w.edits++; w.variant && w.edits%5 == w.edited {
		return other
	}
	return plain
}

func (w *writer) operand() string {
	v, n := w.pick("x", "x", "y", "r"), 1+w.IntN(4)
	switch w.IntN(9) {
	case 0:
		return w.either(fmt.Sprintf("%s %% %d", v, 1<<n), fmt.Sprintf("%s & %d", v, 1<<n-1))
	case 1:
		return w.either(fmt.Sprintf("%s / %d", v, 1<<n), fmt.Sprintf("%s >> %d", v, n))
	case 2:
		return w.either(fmt.Sprintf("%s * (y + %d)", v, n), fmt.Sprintf("y*%s + %s*%d", v, v, n), fmt.Sprintf("y*%s + %d", v, n))
	case 3:
		return w.either(fmt.Sprintf("table[%s&3]", v), fmt.Sprintf("table[uint8(%s)%%4]", v), fmt.Sprintf("table[%s%%4]", v))
	case 4:
		return w.either(fmt.Sprintf("%s / (y - %d)", v, n), fmt.Sprintf("-(%s / (%d - y))", v, n))
	}
	return v
}

func (w *writer) condition() string {
	x, limit := w.operand(), w.pick(fmt.Sprint(w.IntN(9)-2), "y", "120")
	if w.IntN(4) == 0 {
		return w.either(x+" == "+limit, "!("+x+" != "+limit+")", x+" >= "+limit)
	}
	return w.either(x+" < "+limit, limit+" > "+x, x+" <= "+limit+"-1", x+" <= "+limit, x+" - "+limit+" < 0")
}

func (w *writer) statement(depth int) string {
	v := w.pick("x", "y", "r")
	switch kind := w.IntN(9); {
	case depth == 0 || kind == 0:
		return w.pick(v+" = ", "r += ", "out = append(out, r); r = ") + w.operand()
	case kind == 1:
		return w.either(fmt.Sprintf("if %s > y { %[1]s = y }", v), fmt.Sprintf("%s = min(%[1]s, y)", v), fmt.Sprintf("if %s >= y { %[1]s = y }", v))
	case kind == 2:
		return fmt.Sprintf("for range %s { %s }", w.either("2", "int8(2)", "3"), w.statement(depth-1))
	case kind == 3:
		a, b := w.condition(), w.condition()
		return fmt.Sprintf("if %s { %s }", w.either(a+" && "+b, b+" && "+a, a), w.statement(depth-1))
	case kind == 4:
		return fmt.Sprintf("if %s { return r, out, %s }", w.condition(), w.either("errLow", "(errLow)", "errHigh", "nil"))
	case kind == 5:
		return fmt.Sprintf(`if %s { return 0, nil, fmt.Errorf("%%d", %s) }`, w.condition(), w.operand())
	}
	return fmt.Sprintf("if %s { %s } else { %s }", w.condition(), w.statement(depth-1), w.statement(depth-1))
}

func TestAgainstBruteForce(t *testing.T) {
	const head = "import (\"errors\"; \"fmt\")\nvar _ = fmt.Sprint\nvar errLow, errHigh = errors.New(\"low\"), errors.New(\"high\")\nvar table = [4]int8{3, -1, 3, 100}\n"
	sources, texts := randomPairs(head, *pairs, func(w *writer, i int) string {
		w.edited = i % 5
		return fmt.Sprintf("//fencepost:assume y >= 0 && y < 8\nfunc F%d(x, y int8) (r int8, out []int8, err error) {\n%s\n%s\nreturn\n}\n", i, w.statement(2), w.statement(1))
	})
	results, all := compareAll(t, sources, nil)
	same, different, counted := 0, 0, 0
	for name, result := range results {
		xs, ys, both := map[int]bool{}, map[int]bool{}, 0
		for i := range 256 * 8 {
			args := []value.Value{{Bits: uint64(i/8 - 128)}, {Bits: uint64(i % 8)}}
			if old, now := all[name].Old.Natively(args).Outcome, all[name].New.Natively(args).Outcome; old.End != now.End || value.Key(old.Results...) != value.Key(now.Results...) {
				xs[i/8], ys[i%8], both = true, true, both+1
			}
		}
		switch {
		case result.Same && both > 0:
			t.Errorf("called the same, but %d inputs differ:\n%s", both, texts[name])
		case len(result.Differences) > 0 != (both > 0):
			t.Errorf("%d differences (%s), where %d inputs differ:\n%s", len(result.Differences), result.Reason.Text(), both, texts[name])
		case result.Same:
			same++
		case both > 0:
			different++
			region := result.Differences[0].Region
			if want := map[string]int{"x": len(xs), "y": len(ys), "x y": both}[strings.Join(region.Over, " ")]; region.Count != "" {
				if counted++; region.Count.String() != strconv.Itoa(want) {
					t.Errorf("%s holds for %s values of %v; want %d in\n%s", region.Condition, region.Count, region.Over, want, texts[name])
				}
			}
		}
	}
	if t.Logf("%d same, %d different, %d counted", same, different, counted); min(same, different, counted) < *pairs/10 || same+different < *pairs*9/10 {
		t.Errorf("of %d pairs, %d are the same, %d differ and %d are counted; want some of each, and few unknown", *pairs, same, different, counted)
	}
}

func TestExplanations(t *testing.T) {
	type explanation struct {
		Kind                      report.ErrorKind
		Testing                   report.PathTesting
		Proved                    bool
		Condition, Size, Distance string
	}
	tests := []struct {
		head, old, now string
		want           explanation
	}{
		{"(n int) int", "if n < 1 || n > 50 { return 0 }; return n", "if n < 1 || n > 50 { return 0 }; return n + 1",
			explanation{report.ComputationError, report.Reliable, true, "n >= 1 && n <= 50", "50", ""}},
		{"(x float64) float64", "return 3 * x", "return x * x",
			explanation{report.ComputationError, report.AlmostReliable, true, "3*x != x*x", "20", ""}},
		{"(n int) int", "if n >= 100 { return 1 }; return 0", "if n > 104 { return 1 }; return 0",
			explanation{report.DomainError, report.Unreliable, true, "n >= 100 && n <= 104", "5", "5"}},
		{"(x, y float64) bool", "return y <= 4", "return y <= 4+x/10",
			explanation{report.DomainError, report.Unreliable, true, "y <= 4 && y > 4+x/10 || y > 4 && y <= 4+x/10", "10", "1"}},
		{"(x, y float64) int", "if x >= 0 && y <= 4 { return 1 }; return 0", "if x >= 0 && y <= 4+0.25*x { return 1 }; return 0",
			explanation{report.DomainError, report.Unreliable, true, "y <= 4+0.25*x && y > 4", "12.5", "2.5"}},
		{"(n int) int", "return n * 2", "if n == 7 { return 0 }; return n * 2",
			explanation{report.SubcaseError, report.Unreliable, true, "n == 7", "1", ""}},
		{"(n int) int", "if n == 7 { return 0 }; return n * 2", "return n * 2",
			explanation{report.SubcaseError, report.Reliable, true, "n == 7", "1", ""}},
	}
	var sources [2]string
	for i, test := range tests {
		for side, body := range []string{test.old, test.now} {
			if strings.Contains(test.head, "x") {
				sources[side] += "//fencepost:assume x >= -10 && x <= 10" + map[bool]string{true: " && y >= 0 && y <= 10"}[strings.Contains(test.head, "y")] + "\n"
			}
			sources[side] += fmt.Sprintf("func F%d%s { %s }\n", i, test.head, body)
		}
	}
	results, _ := compareAll(t, sources, nil)
	for i, test := range tests {
		differences := results[fmt.Sprint("F", i)].Differences
		if len(differences) != 1 {
			t.Errorf("%s: %d differences; want 1", test.now, len(differences))
			continue
		}
		d := differences[0]
		got := explanation{d.Kind, d.Testing, d.Proved, d.Region.Condition, d.Region.Count.String(), ""}
		if d.Region.Volume != nil {
			got.Size = d.Region.Volume.String()
		}
		if d.Region.Distance != nil {
			got.Distance = d.Region.Distance.String()
		}
		if got != test.want {
			t.Errorf("%s:\n got %+v\nwant %+v", test.now, got, test.want)
		}
	}
}

func TestConditions(t *testing.T) {
	tests := []struct{ source, old, now, want string }{
		{"func F0(v any) bool { n, ok := v.(int64); return ok && n %s 3 }", ">", ">=", "v.(type) == int64 && v.(int64) == 3"},
		{"func F1(v any) bool { p, ok := v.(*T); return ok && p.N %s 3 }", ">", ">=", "v.(type) == *T && v.(*T).N == 3"},
		{"func F2(err error) int { if err == ErrGone { return %s }; return 0 }", "1", "2", "err == ErrGone"},
		{"//fencepost:assume n < 0 || n > 10\nfunc F3(n int) bool { return n %s 20 }", ">", ">=", "n == 20"},
		{"func F4(a, b time.Time) bool { return b.Sub(a) %s time.Minute }", ">", ">=", ""},
	}
	const head = "import (\"errors\"; \"time\")\ntype T struct{ N int }\nvar ErrGone = errors.New(\"gone\")\n"
	sources := [2]string{head, head}
	for _, test := range tests {
		sources[0] += fmt.Sprintf(test.source+"\n", test.old)
		sources[1] += fmt.Sprintf(test.source+"\n", test.now)
	}
	results, _ := compareAll(t, sources, nil)
	for i, test := range tests {
		differences := results[fmt.Sprint("F", i)].Differences
		if len(differences) != 1 {
			t.Errorf("%s: %d differences; want 1", test.source, len(differences))
		} else if got := differences[0].Region; got.Condition != test.want || test.want == "" && got.Distance != nil {
			t.Errorf("%s: got %+v; want the condition %q", test.source, got, test.want)
		}
	}
}

func TestDistances(t *testing.T) {
	tests := []struct{ head, old, now, want string }{
		// What follows the border differs too, as the new version faults.
		{"(s []int) int", "n := len(s); x := make([]int, 8); if n+1 > 8 { x = make([]int, n+1) }; x = x[:n+1]; for i := 1; i < len(x); i++ { x[i] = i }; return x[n]",
			"n := len(s); x := make([]int, 8); if n > 8 { x = make([]int, n+1) }; x = x[:n+1]; for i := 1; i < len(x); i++ { x[i] = i }; return x[n]", "1"},
		// An earlier condition is rewritten, and goes the same way.
		{"(a, b int) int", "if a > 5 { a = 0 }; if b > 10 { return 1 }; return 0", "if a > 6 { a = 0 }; if b > 20 { return 1 }; return 0", "10"},
		{"(n int) int", "if n > 10 { return 1 }; return 0", "if n <= 13 { return 0 }; return 1", "3"},
		{"(n int) bool", "return n > 10", "if n > 12 { return true }; return false", "2"},
		{"(n int) int", "if n == 10 { return 1 }; return 0", "if n == 14 { return 1 }; return 0", "4"},
		{"(n int) int", "if n >= 10 { return 1 }; return 0", "if n == 10 { return 1 }; return 0", ""},
	}
	var sources [2]string
	for i, test := range tests {
		sources[0] += fmt.Sprintf("func F%d%s { %s }\n", i, test.head, test.old)
		sources[1] += fmt.Sprintf("func F%d%s { %s }\n", i, test.head, test.now)
	}
	results, _ := compareAll(t, sources, nil)
	for i, test := range tests {
		differences, got := results[fmt.Sprint("F", i)].Differences, ""
		if len(differences) == 1 && differences[0].Region.Distance != nil {
			got = differences[0].Region.Distance.String()
		}
		if len(differences) != 1 || got != test.want {
			t.Errorf("%s: %d differences, at the distance %q; want 1, at %q", test.now, len(differences), got, test.want)
		}
	}
}

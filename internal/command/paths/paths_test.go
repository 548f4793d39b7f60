package paths_test

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/command/paths"
	"github.com/fencepost-go/fencepost/internal/command/paths/testdata/tables"
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/scope/scopetest"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/report"
)

func open(t *testing.T, pkg string) (explain func(strategy.Name) map[string]report.Explained) {
	s := scopetest.Open(t, "testdata/"+pkg)
	return func(name strategy.Name) map[string]report.Explained {
		result, err := paths.Run(t.Context(), s, paths.Options{Options: partition.Options{Strategy: name, Distance: 1}, Rounds: 3})
		if err != nil {
			t.Fatal(err)
		}
		byName := map[string]report.Explained{}
		for _, f := range result.Functions {
			byName[f.Name] = f
		}
		return byName
	}
}

// Exactly one row of a table holds for each input, and it gives what the compiled code does.
func TestTablesAgreeWithTheCode(t *testing.T) {
	explained, r := open(t, "tables")(strategy.Path), rand.New(rand.NewPCG(1, 1))
	for name, native := range map[string]func(a, b int) int{
		"Bands": tables.Bands, "Clamped": tables.Clamped, "Repeated": tables.Repeated, "Counted": tables.Counted, "Drained": tables.Drained, "Graded": tables.Graded,
		"Narrow": tables.Narrow, "Assumed": tables.Assumed,
	} {
		for range 150 {
			a, b := r.IntN(70)-15, r.IntN(50)-15
			pkg := types.NewPackage("p", "p")
			pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, "a", types.Typ[types.Int], constant.MakeInt64(int64(a))))
			pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, "b", types.Typ[types.Int], constant.MakeInt64(int64(b))))
			eval := func(text string) string {
				result, err := types.Eval(token.NewFileSet(), pkg, token.NoPos, text)
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				return result.Value.String()
			}
			var got []string
			for _, path := range explained[name].Paths {
				// Constants are evaluated without regard to the order of &&.
				if !slices.ContainsFunc(strings.Split(path.Domain, " && "), func(cond string) bool { return eval(cond) != "true" }) {
					got = append(got, eval(path.Computation))
				}
			}
			if want := []string{fmt.Sprint(native(a, b))}; !slices.Equal(got, want) {
				t.Fatalf("%s(%d, %d) = %v, but the table gives %v: %+v", name, a, b, want, got, explained[name])
			}
		}
	}
	if slices.ContainsFunc(explained["Assumed"].Paths, func(path report.ExplainedPath) bool { return strings.Contains(path.Computation, "panics") }) {
		t.Errorf("Assumed has a path that its directive rules out: %+v", explained["Assumed"].Paths)
	}
	if counted := explained["Counted"].Paths; len(counted) != 2 || !counted[0].Folded && !counted[1].Folded {
		t.Errorf("Counted has the paths %+v, want one for no rounds and one for any more", counted)
	}
}

func describe(f report.Explained, b report.PathBorder) string {
	var text strings.Builder
	for _, points := range [][]report.Point{b.On, b.Off, b.Extra} {
		var each []string
		for _, point := range points {
			var values []string
			for _, name := range f.Parameters {
				values = append(values, string(point[name]))
			}
			each = append(each, strings.Join(values, ","))
		}
		slices.Sort(each)
		text.WriteString(strings.Join(each, " ") + " | ")
	}
	if b.Volume != nil && b.Exact {
		text.WriteString(b.Volume.String())
	}
	return text.String()
}

func TestKnownBorders(t *testing.T) {
	explain := open(t, "regions")
	by := map[strategy.Name]map[string]report.Explained{}
	for _, tt := range []struct {
		strategy           strategy.Name
		name, border, want string
	}{
		{strategy.Nx1, "Square", "v <= 4", "0,4 10,4 | 5,5 |  | 10"},
		{strategy.VxV, "Square", "v <= 4", "0,4 10,4 | 0,5 10,5 |  | 10"},
		{strategy.Nx1, "Widening", "v <= 4", "0,4 10,4 | 5,5 |  | 16.66666667"},
		{strategy.VxV, "Widening", "v <= 4", "0,4 10,4 | -2,5 12,5 |  | 12"},
		{strategy.Nx1, "Gaping", "v <= 4", "0,4 10,4 | 5,5 |  | infinite"},
		{strategy.NxN, "Gaping", "v <= 4", "0,4 10,4 | -6,5 16,5 |  | 16"},
		{strategy.Nx1, "Narrowing", "v <= 4", "0,4 10,4 | 5,5 |  | 8"},
		{strategy.Nx1, "Block", "w <= 10", "0,0,10 0,10,10 10,0,10 | 5,5,11 |  | infinite"},
		{strategy.NxN, "Block", "w <= 10", "0,0,10 0,10,10 10,0,10 | 0,0,11 0,10,11 10,0,11 |  | 100"},
		{strategy.VxV, "Block", "w <= 10", "0,0,10 0,10,10 10,0,10 10,10,10 | 0,0,11 0,10,11 10,0,11 10,10,11 |  | 100"},
		{strategy.VxV, "Chamfered", "w <= 5", "0,0,5 0,6,5 5,6,5 8,0,5 8,3,5 | 0,0,6 0,6,6 5,6,6 8,0,6 8,3,6 |  | 43.5"},
		{strategy.VxV, "HalfOpen", "v >= 0", "0,0 9,0 | 0,-1 9,-1 |  | 9"},
		{strategy.VxV, "HalfOpen", "v < 4", "0,4 9,4 | 0,3 9,3 |  | 9"},
		{strategy.VxV, "Even", "2*u+4*v <= 15", "1,3 7,0 | 0,4 8,0 |  | 3.75"},
		{strategy.VxV, "Odd", "v == 2*u+1", "0,1 5,11 | 0,0 0,2 5,10 5,12 |  | "},
		{strategy.VxV, "Corner", "v <= 3", "4,3 8,3 | 4,4 8,4 |  | 4"},
		{strategy.VxV, "Round", "u*u+v*v <= 25", "-4.330127,-2.5 -5,0 0,-5 0,5 5,0 | -5.330127,-2.5 -6,0 0,-6 0,6 6,0 |  | "},
		{strategy.VxV, "Kink", "u <= 100", "100 | 101 | 99 | 1"},
	} {
		if by[tt.strategy] == nil {
			by[tt.strategy] = explain(tt.strategy)
		}
		f, got := by[tt.strategy][tt.name], "no such border"
		for _, b := range f.Paths[slices.IndexFunc(f.Paths, func(p report.ExplainedPath) bool { return p.Computation != "false" })].Borders {
			if b.Text == tt.border {
				got = describe(f, b)
			}
		}
		if got != tt.want {
			t.Errorf("%s of %s in %s:\n got %s\nwant %s", tt.strategy, tt.border, tt.name, got, tt.want)
		}
	}
	if got, want := by[strategy.VxV]["Sum"].Paths[0].Domain, "u <= 0.1 && v <= 0.2 && u+v <= 0.3"; got != want {
		t.Errorf("the first path of Sum is %s, want %s", got, want)
	}
}

func TestTablesReadAsTheSource(t *testing.T) {
	explained := open(t, "typed")(strategy.Path)
	for name, want := range map[string][]string{
		"Product": {"int64(a)*int64(b) <= 100 -> false", "int64(a)*int64(b) > 100 -> true"},
		"Mixed":   {"int64(a) <= b -> uint(a)", "int64(a) > b -> uint(int64(a) + b)"},
		"Price":   {"n <= 3 -> Cents(n)", "n > 3 -> c * Cents(n)"},
		"Backoff": {"d.Seconds() <= 1.5 -> time.Second*time.Duration(n) + 2*d", "d.Seconds() > 1.5 -> d / time.Hour"},
		"Expired": {"now.Sub(issued) <= 15*time.Minute -> false", "now.Sub(issued) > 15*time.Minute -> true"},
		"Left": {
			"uses <= 3 && !end.IsZero() && !now.Add(grace).Before(end) -> 0", "uses <= 3 && !end.IsZero() && now.Add(grace).Before(end) -> end.Sub(now)",
			"uses <= 3 && end.IsZero() -> time.Hour", "uses > 3 -> -time.Second",
		},
		"Settle": {"err != nil -> 1", "err == nil && v != nil -> 3", "err == nil && v == nil -> 2"},
		"Unwrap": {"err != nil -> nil", "err == nil -> v"},
		"Width":  {"!ok /* v.(int) */ || n <= 3 -> 0", "ok /* v.(int) */ && n > 3 -> 1"},
		"Late":   {"!t.After(cut) /* in every round */ -> count", "t.After(cut) /* in some round */ -> count"},
	} {
		var got []string
		for _, path := range explained[name].Paths {
			got = append(got, path.Domain+" -> "+path.Computation)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestPinnedBordersDoNotSlide(t *testing.T) {
	explained := open(t, "stages")(strategy.Lean)
	for name, want := range map[string]string{
		"Warm":  "n < 10: 10 | 9 |  | 1",
		"Cool":  "n <= 10: 10 | 11 |  | 1",
		"Raise": "n <= 10: 10 | 12 |  | 2 is pinned, since the shift to n <= 11 alters no outcome",
	} {
		var got []string
		for _, path := range explained[name].Paths {
			for _, b := range path.Borders {
				if b.Volume != nil && (b.Closed || name != "Raise") {
					got = append(got, strings.TrimSpace(b.Text+": "+describe(explained[name], b)+" "+strings.Join(b.Notes, " ")))
				}
			}
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

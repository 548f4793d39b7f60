package instrument

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func source(t *testing.T, text string) Source {
	t.Helper()
	src := Source{
		Fset: token.NewFileSet(), Content: [][]byte{[]byte(text)},
		Info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}},
	}
	syntax, err := parser.ParseFile(src.Fset, "p.go", text, 0)
	must(t, err)
	src.Files = []*ast.File{syntax}
	src.Pkg, err = (&types.Config{Importer: importer.Default()}).Check("p", src.Fset, src.Files, src.Info)
	must(t, err)
	return src
}

// describe gives a site's text and shifts, such as "n < 3 -1 +1".
func describe(site border.Site) string {
	words := []string{site.Text}
	for _, shift := range site.Shifts() {
		words = append(words, fmt.Sprintf("%+d", shift.By))
	}
	if site.Routine {
		words = append(words, "routine")
	}
	return strings.Join(words, " ")
}

func TestFind(t *testing.T) {
	const header = `package p; import ("cmp"; "math"; "time"); var _, _ = cmp.Less[int], math.Pi; var t time.Time; ` +
		"func F[T ~int, I ~int8 | uint64, O ~int | ~string, C comparable](i I, o O, c C, n, m int, u uint8, f float64, s string, ok bool, p *int, v any, g T) {"
	for body, want := range map[string][]string{
		"_ = n < 3":                             {"n < 3 -1 +1"},
		"_ = u == 0 || 255 != u":                {"u == 0 +1", "255 != u +1"},
		"_ = u > 0 && u < 255":                  {"u > 0 -1 +1", "u < 255 -1 +1"},
		"_ = u >= 0 && int8(n) >= -128":         {"u >= 0 +1", "int8(n) >= -128 +1"},
		"_ = f < 1 || f <= 2 || f == 3":         {"f < 1 +1", "f <= 2 -1", "f == 3"},
		`_ = s > "a" || s == "b"`:               {`s > "a" -1`, `s == "b"`},
		"_ = 1 < 2; _ = p == nil":               nil,
		"if !(ok && p != nil) || v == 1 {}":     {"ok", "p != nil", "v == 1"},
		"if g < 3 {}":                           {"g < 3 -1 +1"},
		"_ = min(g, 1)":                         {"min(g, 1) -1 +1"},
		"_ = i == 0 || 127 > i":                 {"i == 0 +1", "127 > i -1 +1"},
		"_ = o <= o || o == o":                  {"o <= o -1", "o == o"},
		"if c == c {}":                          {"c == c"},
		"switch n { case 1, m: }":               {"n == 1 -1 +1", "n == m -1 +1"},
		"switch { case ok: case n > m: }":       {"ok", "n > m -1 +1"},
		"switch v { case 1: }":                  nil,
		"switch n { case min(m, 2): }":          {"n == min(m, 2) -1 +1", "min(m, 2) -1 +1"},
		"_, _ = max(f, 1), max(n, m, 1)":        {"max(f, 1) -1"},
		"_, _ = math.Min(f, 1), math.Max(1, 2)": {"math.Min(f, 1) +1"},
		"_ = n >\n m+\r\n1":                     {"n > m + 1 -1 +1"},

		"_ = n/10 + n%m + 100/n + n/1 + n/-1":       {"n/10 -1 +1", "n%m -1 +1 routine"},
		"_ = (n%2) == 0 || n%3 < m":                 {"(n%2) == 0 -1 +1", "n%2 routine", "n%3 < m -1 +1", "n%3 -1 +1"},
		"switch n % 3 { case 1: }":                  {"n % 3 routine", "n % 3 == 1 -1 +1"},
		"n /= 2; f /= 2; u = 1 << n / 2":            {"n /= 2 -1 +1"},
		"_ = int(f) + int(math.Round(f)) + int(u)":  {"int(f) +1", "math.Round(f) +1"},
		"_ = math.Floor(2.5); defer math.Ceil(f)":   nil,
		"if t.Before(t) || !t.Equal(t) {}":          {"t.Before(t) -1 +1", "t.Equal(t) -1 +1"},
		"_ = t.Compare(t) < 0 || cmp.Less(f, 1)":    {"t.Compare(t) < 0 -1 +1", "cmp.Less(f, 1) +1"},
		"_ = cmp.Compare(s, s) + cmp.Compare(u, 0)": {"cmp.Compare(s, s) -1 +1", "cmp.Compare(u, 0) +1"},
		"_ = cmp.Compare(o, o)":                     {"cmp.Compare(o, o)"},
		"_ = 1 == cmp.Compare(s, s)":                {"1 == cmp.Compare(s, s) -1"},

		"_ = len(s) == 0 || 1 <= len(s)":       {"len(s) == 0 -1 +1 routine", "1 <= len(s) -1 +1 routine"},
		"_ = len(s) > 1":                       {"len(s) > 1 -1 +1"},
		"for i := 0; i < n && m < 5; i++ {}":   {"i < n -1 +1 routine", "m < 5 -1 +1"},
		"for n < 100 { n += m }":               {"n < 100 -1 +1"},
		"for n < len(s) { n += m }":            {"n < len(s) -1 +1 routine"},
		"for i := n; i >= 0; i-- { _ = i > 2}": {"i >= 0 -1 +1 routine", "i > 2 -1 +1"},
	} {
		var got []string
		for _, site := range Find(source(t, header+body+"}")).Sites {
			got = append(got, describe(site))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", body, diff)
		}
	}
}

func TestSitesSayWhereTheyAre(t *testing.T) {
	const text = "package p\n\ntype T[E any] struct{ n uint }\n\nvar n = 1\nvar big = 9 < n\n\n" +
		"func (t *T[E]) M() func() bool {\n//line other.go:90\n\treturn func() bool { return t.n >= 2 }\n}\n"
	shiftsAndRemovals := func(id border.ID) []border.Mutant {
		return []border.Mutant{border.ShiftOf(id, -1), border.ShiftOf(id, 1), {Site: id, Operator: border.Removal, By: -1}, {Site: id, Operator: border.Removal, By: 1}}
	}
	want := []border.Site{{
		Op: border.Lt, Operands: border.Signed, Text: "9 < n", Left: "9", Right: "n", ConstLeft: true,
		File: "p.go", Line: 6, Column: 11, Mutants: shiftsAndRemovals(0),
	}, {
		ID: 1, Op: border.Ge, Operands: border.Unsigned, Text: "t.n >= 2", Left: "t.n", Right: "2", ConstRight: true,
		Func: "T.M", File: "p.go", Line: 10, Column: 30, Mutants: shiftsAndRemovals(1),
	}}
	for _, saved := range []string{text, asOnWindows(text)} {
		if diff := cmp.Diff(want, Find(source(t, saved)).Sites); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

func asOnWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

func TestEveryBorderHasAnInstruction(t *testing.T) {
	src := source(t, tricky)
	index := Find(src)
	pkg, _, err := ssautil.BuildPackage(&types.Config{Importer: importer.Default()}, src.Fset, types.NewPackage("p", ""), src.Files, 0)
	must(t, err)
	seen := map[border.ID]bool{}
	for fn := range ssautil.AllFunctions(pkg.Prog) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				site, ok := index.At(instr.Pos())
				if !ok {
					continue
				}
				switch instr := instr.(type) {
				case *ssa.BinOp:
					seen[site.ID] = seen[site.ID] || instr.Op.String() == site.Op.String() || instr.Op == token.QUO || instr.Op == token.REM
				case *ssa.Call, *ssa.Convert:
					seen[site.ID] = seen[site.ID] || site.Form != border.Comparison && site.Form != border.Case
				}
			}
		}
	}
	for _, site := range index.Sites {
		if site.IsBorder() && !seen[site.ID] {
			t.Errorf("line %d: no instruction leads to %s", site.Line, site.Text)
		}
	}
}

package flow

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

// build returns the function F of a package that imports nothing.
func build(t *testing.T, source string) *ssa.Function {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p; "+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, fset, types.NewPackage("p", "p"), []*ast.File{file}, ssa.InstantiateGenerics)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Func("F")
}

// built is a program of such packages.
type built struct{}

func (built) IsStandard(*types.Package) bool { return false }
func (built) Build(*types.Package)           {}

func sortedText(items []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(items))), " ")
}

// Only the first line of each source is as it was, and a limit that another bears on is starred.
func TestLimits(t *testing.T) {
	for source, want := range map[string]string{
		"func F(s string) bool { return len(s) > 40 }":                                                 "41",
		"func F(s string) bool { return len(s) >= 40 }":                                                "40",
		"func F(s string) bool { return 40 < len(s) }":                                                 "41",
		"func F(n int) bool { return n > 40 }":                                                         "",
		"func F(s string) int { return len(s) % 100 }":                                                 "100",
		"func F(s string) int { return len(s) & 63 }":                                                  "64",
		"func F(s string) int { return len(s) >> 5 }":                                                  "32",
		"func F(s string) uint32 { return 1 << len(s) }":                                               "32",
		"func F(s string) string { return s[:30] }":                                                    "30",
		"func F(s string) int { return min(len(s), 70) }":                                              "70",
		"func F(s string) uint8 { return uint8(len(s)) }":                                              "256(uint8)",
		"func F(s []int) (n int8) { for range s { n++ }; return n }":                                   "128(int8)",
		"func F(s []int) (a [20]int) { for i, x := range s { a[i] = x }; return a }":                   "20",
		"func F(s []int) int { return copy(make([]int, 50), s) }":                                      "50",
		"var most = 90; func F(s string) bool { return len(s) == most }":                               "90",
		"func F(s string) bool { return over(len(s), 25) }; func over(a, b int) bool { return a > b }": "26",
		"type T struct{ most int }; func F(s string) bool { return (&T{60}).is(s) }; " +
			"func (t *T) is(s string) bool { return len(s) == t.most }": "60",
		"func F(s string) bool { return len(s) == 33 || len(s) == most() }\nfunc most() int { return 80 }": "33 80*",
		"func F(s string) bool { return size(s) == 33 }\nfunc size(s string) int { return len(s) + 1 }":    "33*",
	} {
		var got []string
		fn := build(t, source)
		for _, limit := range Limits(built{}, fn, func(pos token.Pos) bool { return fn.Prog.Fset.Position(pos).Line > 1 }) {
			text := fmt.Sprint(limit.Size)
			if limit.Type != "" {
				text += "(" + limit.Type + ")"
			}
			if limit.Changed {
				text += "*"
			}
			if limit.Size > 0 {
				got = append(got, text)
			}
		}
		if sortedText(got) != want {
			t.Errorf("%s\ngot %q, want %q", source, sortedText(got), want)
		}
	}
}

func TestCapacities(t *testing.T) {
	const head = "type T struct{ xs []int }; func F() []int { return make([]int, 0, 4) }; func (t *T) Add() { t.xs = append(t.xs, 1) }; "
	for source, want := range map[string]string{
		"": "",
		"func (t *T) Room() int { return cap(t.xs) }":                                 "T.xs",
		"func (t *T) Grow() { t.xs = t.xs[:len(t.xs)+1] }":                            "T.xs",
		"func (t *T) Pop() { t.xs = t.xs[:len(t.xs)-1] }":                             "",
		"func (t *T) Cut(n int) { t.xs = t.xs[:n] }":                                  "T.xs",
		"func (t *T) Cut(n int) { if n <= len(t.xs) { t.xs = t.xs[:n] } }":            "",
		"func (t *T) With() *T { return &T{append(t.xs, 2)} }":                        "T.xs",
		"func (t *T) All() []int { return t.xs }":                                     "T.xs",
		"func (t *T) First() *int { return &t.xs[0] }":                                "T.xs",
		"func (t *T) All() []int { return append([]int(nil), t.xs...) }":              "",
		"func G() int { return len(F()) }":                                            "",
		"func G() int { return cap(F()) }":                                            "result",
		"func G() int { s := F(); u := append(s, 1); _ = append(s, 2); return u[0] }": "result",
	} {
		var got []string
		for name, matters := range Capacities(built{}, build(t, head+source)) {
			if matters {
				got = append(got, cmp.Or(name, "result"))
			}
		}
		if sortedText(got) != want {
			t.Errorf("%s\ngot %q, want %q", source, sortedText(got), want)
		}
	}
}

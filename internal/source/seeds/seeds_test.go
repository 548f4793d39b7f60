package seeds

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
)

// parse returns a package of one file, with one of tests.
func parse(t *testing.T, code, tests string) Source {
	t.Helper()
	fset := token.NewFileSet()
	parse := func(source string) []*ast.File {
		file, err := parser.ParseFile(fset, "", "package p\n"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		return []*ast.File{file}
	}
	files := parse(code)
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	pkg, err := new(types.Config).Check("p", fset, files, info)
	if err != nil {
		t.Fatal(err)
	}
	return Source{Fset: fset, Types: pkg, Files: files, Info: info, Tests: parse(tests)}
}

// collect returns the hints for the first declaration of a package.
func collect(t *testing.T, code, tests string) fuzz.Hints {
	t.Helper()
	s := parse(t, code, tests)
	return Collect(s.Files, s.Info, []*ast.FuncDecl{s.Files[0].Decls[0].(*ast.FuncDecl)}, s.Tests)
}

func TestNearestComeFirst(t *testing.T) {
	got := collect(t, `
func F(n uint64, s string, c complex128) bool {
	return units[s] > 0 || n == limit*2 || n == 1<<64-1 || s == "own" || s == "" || c == 1.5+2i
}

const limit = 1 << 5

var (
	units  = map[string]int{"kg": grams}
	grams  = 1000
	unread = "unread"
)`, `
import "testing"

func TestOther(t *testing.T) { _ = "other" }

var rows = []struct{ in string "tag" }{{"row"}}

func TestF(t *testing.T) {
	F(-7, "own", -0.25)
	t.Errorf("message", 99)
	_, _ = rows, 'x'
}`)
	want := fuzz.Hints{
		Ints:    []int64{0, 64, -1, 1000, -7, 'x'},
		Floats:  []float64{1.5, 2, -0.25},
		Strings: []string{"own", "kg", "row", "other"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestLargeTableLeavesRoomForTheTests(t *testing.T) {
	var table strings.Builder
	for i := range 5000 {
		fmt.Fprint(&table, i, ",")
	}
	got := collect(t, "func F(i int) int { return table[i] }\nvar table = []int{"+table.String()+"}", "var _ = F(4999)").Ints
	if len(got) != perSource+1 || got[perSource-1] < 4900 || got[perSource] != 4999 {
		t.Errorf("got %v, want a sample of the whole table and then 4999", got)
	}
}

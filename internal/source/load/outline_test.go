package load

import (
	"fmt"
	"go/constant"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
	"golang.org/x/tools/txtar"
)

const outlined = `
-- go.mod --
module m
go 1.21
require dep v0.0.0
replace dep => ./dep
-- m.go --
package m

import ("dep"; "m/hard")

func F() int { return hard.First + hard.Largest(1, 2) + len(dep.Keyed) }
-- hard/a.go --
package hard

import (
	"fmt"
	. "strings"
)

// The order is b, second, third, First, and only the bodies show it.
var First, b = viaMethod(), 2
var late = unset + 1
var second, third = pair()
var unset int
var _, found = map[string]int{"}": '{'}["\"{"]
var sized = [...]string{5: "x", ` + "`}\\`" + `}
var closures = func() (all []func() int) {
	for i := 0; i < len(sized); i++ { all = append(all, func() int { return i }) }
	return all
}()

type point struct /* { */ {
	x, y int
}
type (
	other point
	alias = other
)

const size = len([...]int{1, 2, 3}) / 1 // }

func viaMethod() int           { return point{1, size}.sum() }
func (p point) sum() (n int)   { defer func() { n += third }(); return p.x + p.y }
func (*other) String() string  { return Repeat("}", b) }
func pair() (int, int)         { return b, 3 }
func shape(struct{ a int }) interface{ M() } { type local struct{ alias }; fmt.Println(&local{}); return nil }
func init()                    { unset = 1 }
func _()                       {}
-- hard/b.go --
//go:build go1.22

package hard

var fresh = func() (all []func() int) {
	for i := range 3 { all = append(all, func() int { return i }) }
	return all
}()

type box[T any] struct{ v T }

func (b box[T]) get() T { type local struct{ v T }; return local{b.v}.v }
func Largest[T int | string](a, b T) T { if a < b && unset == 0 { return box[T]{b}.get() }; return a }
func init() { _ = Largest("a", "b") }
-- dep/go.mod --
module dep
go 1.21
`

func loadOutlined(t *testing.T, tables string, works func(string) bool) *Program {
	t.Helper()
	dir := t.TempDir()
	archive := txtar.Parse([]byte(outlined + "-- dep/dep.go --\npackage dep\n" + tables))
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	prog, err := Packages(t.Context(), Config{Dir: dir, Patterns: []string{"./..."}, Works: works, StandIns: "package standin", Bare: true})
	if err != nil {
		t.Fatal(err)
	}
	return prog
}

// listing returns the SSA of a package, by function.
func listing(prog *Program, path string) map[string]string {
	prog.Build(prog.SSA.ImportedPackage("m").Pkg)
	pkg, all := prog.SSA.ImportedPackage(path).Pkg, map[string]string{}
	prog.Build(pkg)
	for fn := range ssautil.AllFunctions(prog.SSA) {
		if Owner(fn) != pkg {
			continue
		}
		var text strings.Builder
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if v, ok := instr.(ssa.Value); ok {
					fmt.Fprint(&text, v.Name(), " ", v.Type(), " = ")
				}
				fmt.Fprintln(&text, instr, filepath.Base(prog.Position(instr.Pos())))
			}
		}
		all[fn.String()+" "+fn.Synthetic] = text.String()
	}
	return all
}

func TestOutlineGivesTheSameSSA(t *testing.T) {
	const tables = "var Keyed []int"
	want := listing(loadOutlined(t, tables, nil), "m/hard")
	prog := loadOutlined(t, tables, func(path string) bool { return path == "m" })
	if len(prog.Packages) != 1 || len(want) < 15 {
		t.Fatalf("%d packages are whole, and one has %q", len(prog.Packages), slices.Sorted(maps.Keys(want)))
	}
	if diff := cmp.Diff(want, listing(prog, "m/hard")); diff != "" {
		t.Errorf("-whole +outline:\n%s", diff)
	}
}

func TestTablesAreData(t *testing.T) {
	ones := strings.Repeat("1, // '}', x\n", minTable)
	prog := loadOutlined(t, fmt.Sprintf(`type pair struct{ a, b int8 }
		const seven = 7
		var Keyed = [...]uint16{%[1]s 0x1000 - 96: 9, 2000: 3}
		var Pairs = []pair{%[2]s pair{2, -3}}
		var Named = [...]int{%[1]s seven}
		var Typed [1025]int = [...]int{%[1]s 6}
		var Long = pair{1, /* %[2]s */ 8}
		var Fields = struct{ a, b int }{b: 5}
		var Boxed = []any{%[1]s 4}
		var Computed = []int{%[1]s len(Boxed)}`, ones, strings.Repeat("{1, 1},", minTable)), nil)
	pkg := prog.SSA.ImportedPackage("dep").Pkg
	for name, want := range map[string]string{
		"Keyed": "[4001]uint16 4001 9", "Pairs": "[]dep.pair 1025 -3", "Named": "[1025]int 1025 7",
		"Typed": "[1025]int 1025 6", "Long": "dep.pair 2 8",
		"Fields": "struct{a int; b int} 2 5", "Boxed": "[]any", "Computed": "[]int",
	} {
		v := pkg.Scope().Lookup(name)
		got := v.Type().String()
		if data, isData := prog.DataOf(v); isData {
			got += fmt.Sprint(" ", len(data.Parts), " ", lastOf(data))
		}
		if got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if init := listing(prog, "dep")["dep.init package initializer"]; strings.Contains(init, "Keyed") || strings.Count(init, "make any") != minTable+1 {
		t.Errorf("the initialiser must set all of Boxed and none of Keyed:\n%.500s", init)
	}
}

func lastOf(data Data) constant.Value {
	for data.Parts != nil {
		data = data.Parts[len(data.Parts)-1]
	}
	return data.Constant
}

package instrument

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/testdir"
)

const (
	module = "example.com/m"
	root   = module + "/_fencepost"
)

var (
	//go:embed testdata/tricky.go
	tricky string
	//go:embed testdata/compare.go
	compareProgram string
)

// unformatted is more of package tricky, kept from gofmt.
const unformatted = `
func Layout(a,b int)any{if(a)>(b){return(a)<3};switch(a){case(1):return 1}
	return a <= // the limit
		b- /* less */ 2
}

func Broken(a,b int)any{t:=time.Unix(0,int64(a));return(t).
	After(time.Unix(0,int64(b)),
	)||cmp.
	Less(a/
	2,b)}
`

// movable are the functions that mutants call, whose borders can be moved.
const movable = `
func movedDivision[T ~int | ~int8 | ~uint8](a, b T, by int) (quotient, remainder T) {
	if b == 1 || b+1 == 0 && b < 0 { return a / b, 0 }
	quotient = T((int(a) - by) / int(b))
	return quotient, a - quotient*b
}
func movedQuotient[T ~int | ~int8 | ~uint8](a, b T, by int) T { q, _ := movedDivision(a, b, by); return q }
func movedRemainder[T ~int | ~int8 | ~uint8](a, b T, by int) T { _, r := movedDivision(a, b, by); return r }
func movedRounding[T ~float32 | ~float64](round func(float64) float64, x T) T {
	for _, beside := range []float64{float64(x) - 1e-9, float64(x) + 1e-9} {
		if round(beside) != round(float64(x)) { return T(round(beside)) }
	}
	return x
}
func overlooking(from, to time.Time, by int) time.Duration {
	_, before := from.Zone()
	_, after := to.Zone()
	return time.Duration(max((after-before)*by, 0)*by) * time.Second
}
func movedClock(t time.Time, by int) time.Time {
	y, m, d := t.Date()
	if midnight := time.Date(y, m, d, 0, 0, 0, 0, t.Location()); overlooking(midnight, t, by) != 0 { return midnight.Add(time.Duration(t.Hour()) * time.Hour) }
	return t
}
func movedMidnight(t time.Time, by int) time.Time {
	if before := t.AddDate(0, 0, -1); overlooking(before, t, by) != 0 { return before.Add(24 * time.Hour) }
	return t
}
func movedFrom(t time.Time, _, _, days, by int) time.Time {
	if overlooking(t, t.AddDate(0, 0, days), by) != 0 { return t.Add(time.Duration(days) * 24 * time.Hour) }
	return t.AddDate(0, 0, days)
}
func movedRead(t time.Time, by int) time.Time { return t.Add(-overlooking(t.Add(-24*time.Hour), t, by)) }
func movedTie(sign, by int) int { if sign == 0 { return -by }; return sign }
func movedMin[T ~int | ~int8](x, y, by T) T { if x < y+by { return x }; return y }
func movedMax[T ~int | ~int8](x, y, by T) T { if x > y+by { return x }; return y }
`

// edited returns the text that a person would write for a mutant: its own edit, if it has one.
func edited(index *Index, d *located, m border.Mutant) string {
	if edit, ok := index.Edit(m); ok {
		return edit.Text
	}
	f, site, by := d.file, &d.Site, m.By
	switch {
	case m.Operator == ClockChange:
		return editedCalendar(f, d.node.(*ast.CallExpr), by)
	case site.Form.Rounds():
		return editedRounding(f, d, by)
	case site.Form == border.Call || site.Form == border.ThreeWay:
		return editedCall(f, d, by)
	case site.Form == border.Case:
		return fmt.Sprintf("(%s)%+d", site.Right, by)
	case (site.Form == border.Min || site.Form == border.Max) && site.Operands.IsFloat():
		return site.Text
	case site.Form == border.Min:
		return fmt.Sprintf("movedMin(%s, %s, %d)", site.Left, site.Right, by)
	}
	return fmt.Sprintf("movedMax(%s, %s, %d)", site.Left, site.Right, by)
}

func editedRounding(f *file, d *located, by int32) string {
	site := &d.Site
	if call, ok := d.node.(*ast.CallExpr); ok {
		round := cmp.Or(f.callee(call), "math.Trunc")
		return fmt.Sprintf("%s(movedRounding(%s, %s))", f.text(call.Fun), round, site.Left)
	}
	name := map[border.Form]string{border.Quotient: "movedQuotient", border.Remainder: "movedRemainder"}[site.Form]
	text := fmt.Sprintf("%s(%s, %s, %d)", name, site.Left, site.Right, by)
	if _, assigns := d.node.(*ast.AssignStmt); assigns {
		return site.Left + " = " + text
	}
	return text
}

func editedCalendar(f *file, call *ast.CallExpr, by int32) string {
	method := call.Fun.(*ast.SelectorExpr)
	switch step := f.calendarStep(call); step {
	case "From":
		return fmt.Sprintf("movedFrom(%s, 0, 0, %s, %d)", f.text(method.X), f.text(call.Args[2]), by)
	case "Read":
		return fmt.Sprintf("movedRead(%s, %d).%s()", f.text(method.X), by, method.Sel.Name)
	default:
		return fmt.Sprintf("moved%s(%s, %d)", step, f.text(call), by)
	}
}

func editedCall(f *file, d *located, by int32) string {
	site, call := &d.Site, d.node.(*ast.CallExpr)
	switch fun := f.text(call.Fun); {
	case site.Operands == border.Times:
		return fmt.Sprintf("%s((%s).Add(%d))", fun, site.Right, by)
	case site.Operands.IsInteger():
		return fmt.Sprintf("%s(%s, (%s)%+d)", fun, site.Left, site.Right, by)
	case fun == "cmp.Less":
		return fmt.Sprintf("!cmp.Less(%s, %s)", site.Right, site.Left)
	}
	return fmt.Sprintf("movedTie(%s, %d)", f.text(call), by)
}

// negation is an operator as the simplest are: with sites of its own, and the common probe.
var negation = &operator{
	name: "negation",
	find: func(f *finder, n ast.Node, _ []ast.Node) {
		if s, ok := n.(*ast.IfStmt); ok && f.constant(s.Cond) == nil {
			f.mutate(s.Cond, 0)
		}
	},
	rewrite: func(r *rewriter, site *located, mutants []border.Mutant) {
		r.wrap(site.node, r.code("$.Mutated(%s, %d) != $.Bool(", r.at(site), mutants[0].Flag), ")")
	},
	edit: func(f *file, site *located, _ border.Mutant) string { return "!(" + f.source(site.node) + ")" },
}

// findTricky finds the sites of package tricky, with one more operator than the list has.
func findTricky(t *testing.T) (index *Index, text string) {
	t.Helper()
	listed := operators
	operators = append(slices.Clip(listed), negation)
	t.Cleanup(func() { operators = listed })
	text = asOnWindows(tricky + unformatted)
	return Find(source(t, text)), text
}

// The rewritten package must equal the original, and under each mutant must equal the original
// as edited, in results and in the order of side effects. Where that differs, the run must be infected.
func TestRewriteAgainstTextualMutants(t *testing.T) {
	index, text := findTricky(t)
	f := index.files[0]
	var mutants strings.Builder
	var pairs []string
	pair := func(name, plain, probed string, m border.Mutant) {
		pairs = append(pairs, fmt.Sprintf("{%q, %#v, plain.%s, probed.%s},\n", name, m, plain, probed))
	}
	tried := map[border.Operator]bool{}
	for _, decl := range f.syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || !fn.Name.IsExported() {
			continue
		}
		pair(fn.Name.Name, fn.Name.Name, fn.Name.Name, border.Mutant{})
		for _, d := range index.located {
			if d.Func != fn.Name.Name {
				continue
			}
			before := text[f.tokens.Offset(fn.Name.End()):f.tokens.Offset(d.node.Pos())]
			after := text[f.tokens.Offset(d.node.End()):f.tokens.Offset(fn.End())]
			for _, m := range d.Mutants {
				name, edit := fmt.Sprint("Mutant", len(pairs)), edited(index, d, m)
				fmt.Fprintf(&mutants, "func %s%s %s%s\n", name, before, edit, after)
				pair(fn.Name.Name+" with "+edit, name, fn.Name.Name, m)
				tried[m.Operator] = true
			}
		}
	}
	if len(tried) != len(operators) {
		t.Errorf("package tricky has mutants only of %v", tried)
	}
	rewritten := index.Rewrite(root, nil)["p.go"]
	if got, want := bytes.Count(rewritten, []byte("\n")), strings.Count(text, "\n"); got != want {
		t.Errorf("the rewritten file has %d lines, want %d", got, want)
	}
	numbering, sites := Join(index)
	got := goRun(t, map[string]string{
		"plain/p.go":  text + movable + mutants.String(),
		"probed/p.go": string(rewritten),
		"main.go":     fmt.Sprintf("%s\nvar numbering, sites = %#v, %#v\nvar pairs = []pair{%s}\n", compareProgram, numbering, sites, strings.Join(pairs, "")),
	})
	if want := fmt.Sprint(len(pairs), " compared"); got != want {
		t.Errorf("got:\n%s\nwant only %q", got, want)
	}
}

const (
	counted = `package counted

func Count(b []byte, s string) (n int) {
	for i := 0; i < len(b); i++ {
		if string(b[i:])+"." < s && i%2 == 0 {
			n++
		}
	}
	return n
}`
	countingProgram = `package main

import (
	"example.com/m/counted"
	"example.com/m/tricky"
	"testing"
)

func main() {
	print(tricky.Layout(2, 1).(bool), " ", testing.AllocsPerRun(1, func() { counted.Count([]byte("abc"), "b") }) == 0)
}`
)

// Of two packages with probes, a state hears only of its own, and no probe allocates.
func TestMappedStateWithTwoPackages(t *testing.T) {
	other, text := findTricky(t)
	rewritten := other.RewriteTests(root, nil).Files["p.go"]
	if got, want := bytes.Count(rewritten, []byte("\n")), strings.Count(text, "\n"); got != want {
		t.Errorf("the rewritten file has %d lines, want %d", got, want)
	}
	src := source(t, counted)
	src.Pkg = types.NewPackage("counted", "counted")
	index := Find(src)
	layout := mapped.Layout{Sites: int64(len(index.Sites)), Rows: 1}
	memory := make([]byte, layout.Size())
	state := layout.View(memory)
	state.Layout, state.First = layout, index.First
	for id := range state.Moves {
		state.Moves[id].Watched = true
	}
	name := filepath.Join(t.TempDir(), "state")
	must(t, os.WriteFile(name, memory, 0o600))
	t.Setenv(mapped.Variable, name)
	files := map[string]string{"tricky/p.go": string(rewritten), "counted/p.go": string(index.RewriteTests(root, nil).Files["p.go"]), "main.go": countingProgram}
	if got := goRun(t, files); got != "true true" {
		t.Errorf("got %s, want the result and no allocation", got)
	}
	memory, err := os.ReadFile(name)
	must(t, err)
	got := map[string]uint32{}
	for id, site := range index.Sites {
		cell := &layout.View(memory).Cells[id]
		got[site.Text] = cell.True.Load() + cell.False.Load()
	}
	// Count is called twice.
	want := map[string]uint32{"i < len(b)": 8, `string(b[i:])+"." < s && i%2 == 0`: 0, `string(b[i:])+"." < s`: 6, "i%2 == 0": 2, "i%2": 2}
	if !maps.Equal(got, want) {
		t.Errorf("got the visits %v, want %v", got, want)
	}
}

// goRun runs a module that holds the files and the injected packages.
func goRun(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := testdir.Make("instrument")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	all, _, err := inject.Overlay("", module)
	must(t, err)
	all["go.mod"] = []byte("module " + module + "\n\ngo 1.22\n")
	for name, content := range files {
		all[name] = []byte(content)
	}
	for name, content := range all {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestFileWithNoCodeIsLeftAlone(t *testing.T) {
	if got := Find(source(t, "package p\n\nconst small = 1 < 2\n")).Rewrite(root, nil); len(got) > 0 {
		t.Errorf("got %s", got)
	}
}

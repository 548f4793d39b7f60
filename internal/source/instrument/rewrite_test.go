package instrument

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject"
	"github.com/fencepost-go/fencepost/internal/inject/border"
)

const module = "github.com/fencepost-go/fencepost"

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
func movedTie(sign, by int) int { if sign == 0 { return -by }; return sign }
func movedMin[T ~int | ~int8](x, y, by T) T { if x < y+by { return x }; return y }
func movedMax[T ~int | ~int8](x, y, by T) T { if x > y+by { return x }; return y }
`

// edited returns the text that a person would write for a shifted decision.
func edited(f *file, d decision, by int32) string {
	site := &d.site
	switch {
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
	case site.Form == border.Max:
		return fmt.Sprintf("movedMax(%s, %s, %d)", site.Left, site.Right, by)
	case !site.Operands.IsInteger():
		toggled := map[border.Op]string{border.Lt: "<=", border.Le: "<", border.Gt: ">=", border.Ge: ">"}
		return site.Left + toggled[site.Op] + site.Right
	case by < 0:
		return fmt.Sprintf("(%s)+1 %s %s", site.Left, site.Op, site.Right)
	default:
		return fmt.Sprintf("%s %s (%s)+1", site.Left, site.Op, site.Right)
	}
}

func editedRounding(f *file, d decision, by int32) string {
	site := &d.site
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

func editedCall(f *file, d decision, by int32) string {
	site, call := &d.site, d.node.(*ast.CallExpr)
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

// The rewritten package must equal the original, and under each shift must
// equal the original as edited, in results and in the order of side effects.
func TestRewriteAgainstTextualMutants(t *testing.T) {
	text := asOnWindows(tricky + unformatted)
	index := Find(source(t, text))
	f := index.files[0]
	var mutants strings.Builder
	var pairs []string
	pair := func(name, plain, probed string, shift border.Shift) {
		pairs = append(pairs, fmt.Sprintf("{%q, %#v, plain.%s, probed.%s},\n", name, shift, plain, probed))
	}
	for _, decl := range f.syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || !fn.Name.IsExported() {
			continue
		}
		pair(fn.Name.Name, fn.Name.Name, fn.Name.Name, border.Shift{})
		for _, d := range f.decisions {
			if d.site.Func != fn.Name.Name {
				continue
			}
			before := text[f.tokens.Offset(fn.Name.End()):f.tokens.Offset(d.node.Pos())]
			after := text[f.tokens.Offset(d.node.End()):f.tokens.Offset(fn.End())]
			for _, shift := range d.site.Shifts {
				name, edit := fmt.Sprint("Mutant", len(pairs)), edited(f, d, shift.By)
				fmt.Fprintf(&mutants, "func %s%s %s%s\n", name, before, edit, after)
				pair(fn.Name.Name+" with "+edit, name, fn.Name.Name, shift)
			}
		}
	}
	rewritten := index.Rewrite(module+"/internal/inject/probe", nil)["p.go"]
	if got, want := bytes.Count(rewritten, []byte("\n")), strings.Count(text, "\n"); got != want {
		t.Errorf("the rewritten file has %d lines, want %d", got, want)
	}
	got := goRun(t, map[string]string{
		"plain/p.go":  text + movable + mutants.String(),
		"probed/p.go": string(rewritten),
		"main.go":     fmt.Sprintf("%s\nconst sites = %d\nvar pairs = []pair{%s}\n", compareProgram, len(index.Sites), strings.Join(pairs, "")),
	})
	if want := fmt.Sprint(len(pairs), " compared"); got != want || mutants.Len() == 0 {
		t.Errorf("got:\n%s\nwant only %q, with mutants among them", got, want)
	}
}

func TestGaugedPackageCompiles(t *testing.T) {
	text := asOnWindows(tricky + unformatted)
	gauged := Find(source(t, text)).Gauge(module+"/internal/inject/gauge", nil).Files["p.go"]
	if got, want := bytes.Count(gauged, []byte("\n")), strings.Count(text, "\n"); got != want {
		t.Errorf("the rewritten file has %d lines, want %d", got, want)
	}
	const main = "package main; import p \"" + module + "/gauged\"; func main() { print(p.Layout(2, 1).(bool)) }"
	if got := goRun(t, map[string]string{"gauged/p.go": string(gauged), "main.go": main}); got != "true" {
		t.Errorf("got %s", got)
	}
}

// goRun runs a module that holds the files and the portable packages.
func goRun(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "internal", "inject"), inject.Source))
	files["go.mod"] = "module " + module + "\n\ngo 1.22\n"
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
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
	if got := Find(source(t, "package p\n\nconst small = 1 < 2\n")).Rewrite("probe", nil); len(got) > 0 {
		t.Errorf("got %s", got)
	}
}

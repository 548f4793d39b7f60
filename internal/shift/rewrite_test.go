package shift

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal"
	"github.com/fencepost-go/fencepost/internal/border"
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
`

// extremes are min and max with a border that can be moved.
const extremes = `
func movedMin[T ~int | ~int8](x, y, by T) T { if x < y+by { return x }; return y }
func movedMax[T ~int | ~int8](x, y, by T) T { if x > y+by { return x }; return y }
`

// edited returns the text that a person would write for a shifted decision.
func edited(site *border.Site, by int32) string {
	switch {
	case site.Form == border.Case:
		return fmt.Sprintf("(%s)%+d", site.Right, by)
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
			before := text[f.tokens.Offset(fn.Name.End()):f.tokens.Offset(d.expr.Pos())]
			after := text[f.tokens.Offset(d.expr.End()):f.tokens.Offset(fn.End())]
			for _, shift := range d.site.Shifts {
				name, edit := fmt.Sprint("Mutant", len(pairs)), edited(&d.site, shift.By)
				fmt.Fprintf(&mutants, "func %s%s %s%s\n", name, before, edit, after)
				pair(fn.Name.Name+" with "+edit, name, fn.Name.Name, shift)
			}
		}
	}
	rewritten := index.Rewrite(module + "/internal/shift/probe")["p.go"]
	if got, want := bytes.Count(rewritten, []byte("\n")), strings.Count(text, "\n"); got != want {
		t.Errorf("the rewritten file has %d lines, want %d", got, want)
	}
	got := goRun(t, map[string]string{
		"plain/p.go":  text + extremes + mutants.String(),
		"probed/p.go": string(rewritten),
		"main.go":     fmt.Sprintf("%s\nconst sites = %d\nvar pairs = []pair{%s}\n", compareProgram, len(index.Sites), strings.Join(pairs, "")),
	})
	if want := fmt.Sprint(len(pairs), " compared"); got != want || mutants.Len() == 0 {
		t.Errorf("got:\n%s\nwant only %q, with mutants among them", got, want)
	}
}

func TestGaugedPackageCompiles(t *testing.T) {
	text := asOnWindows(tricky + unformatted)
	gauged := Find(source(t, text)).Gauge(module+"/internal/shift/gauge", nil).Files["p.go"]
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
	must(t, os.CopyFS(filepath.Join(dir, "internal"), internal.Portable))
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
	if got := Find(source(t, "package p\n\nconst small = 1 < 2\n")).Rewrite("probe"); len(got) > 0 {
		t.Errorf("got %s", got)
	}
}

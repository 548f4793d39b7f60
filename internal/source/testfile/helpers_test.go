package testfile

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v, want one with %q", err, part)
	}
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "p"+suffix)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// specOf returns a spec, with no tests yet, for a package of one file.
func specOf(t *testing.T, name, source string) Spec {
	t.Helper()
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, source, parser.ParseComments)
	must(t, err)
	checked, err := (&types.Config{Importer: importer.Default()}).Check("example.com/p", fset, []*ast.File{syntax}, nil)
	must(t, err)
	return Spec{
		Package: &load.Package{Name: "p", Types: checked, GoVersion: "1.22"},
		Source:  &load.File{Path: name, Syntax: syntax},
	}
}

// testOf returns a test, with no rows yet, of Func or Type.Method.
func testOf(pkg *types.Package, name string) *Test {
	outer, method, isMethod := strings.Cut(name, ".")
	obj := pkg.Scope().Lookup(outer)
	if isMethod {
		obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg, method)
	}
	fn := obj.(*types.Func)
	return &Test{Name: name, Func: fn, Layout: Table{}, Signature: new(input.SignatureOf(fn, anySizes, input.Usage{}))}
}

// argsOf reads a list of arguments from Go source.
func argsOf(t *testing.T, test *Test, list string) (args []value.Value) {
	t.Helper()
	fset := token.NewFileSet()
	call, err := parser.ParseExprFrom(fset, "", "f("+list+")", 0)
	must(t, err)
	p := literal.NewParser(fset, test.Func.Pkg(), map[string]string{"math": "math", "time": "time", "other": "example.com/old/errors.v2"})
	for i, param := range input.Params(test.Func) {
		arg, err := p.Value(call.(*ast.CallExpr).Args[i], param.Type(), &test.Signature.Params[i])
		must(t, err)
		args = append(args, arg)
	}
	return args
}

// returning adds a row that changes no argument.
func returning(test *Test, args []value.Value, results ...value.Value) *Test {
	name := strconv.Itoa(len(test.Rows))
	test.Rows = append(test.Rows, Row{Name: name, Args: args, Want: value.Outcome{Results: results, Args: args}})
	return test
}

func rendered(t *testing.T, spec Spec, tests ...Entry) string {
	t.Helper()
	spec.Tests = tests
	content, err := Render(spec)
	must(t, err)
	return string(content)
}

func stored(t *testing.T, content string) []Stored {
	t.Helper()
	file, err := Read(save(t, content))
	must(t, err)
	return file.Tests
}

func number(n uint64) value.Value { return value.Value{Bits: n} }

package diff

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

// A witness must compile as a variable's value in both versions, and there be what it says.
func TestWitnessOfAConstant(t *testing.T) {
	check := func(source string) *types.Package {
		t.Helper()
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "p.go", "package p; type Level int8; "+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(source, ": ", err)
		}
		return pkg
	}
	lookup := func(source, name string) *types.Const { return check(source).Scope().Lookup(name).(*types.Const) }
	for _, versions := range [][2]string{
		{"1", "2"}, {`"a"`, `"b\n"`}, {"true", "false"}, {"'a'", "'b'"}, {"0.5", "0.25"}, {"Level(1)", "Level(2)"}, {"1i", "2i"},
		{"1 << 70", "1 << 71"}, {"1", "1 << 70"}, {"1e400", "2e400"}, {"1.0 / 3", "1.0/3 + 1e-40"}, {"1i", "1i + 1e-400"},
	} {
		expr, values := showConstant(lookup("const C = "+versions[0], "C"), lookup("const C = "+versions[1], "C"))
		var got [2]constant.Value
		for side, version := range versions {
			source := "const C = " + version + "; var _ = " + expr + "; const got, said = " + expr + ", " + values[side]
			if got[side] = lookup(source, "got").Val(); !equal(got[side], lookup(source, "said").Val()) {
				t.Errorf("with %s, %s is %s and not %s", version, expr, got[side], values[side])
			}
		}
		if equal(got[0], got[1]) {
			t.Errorf("%s does not tell %q apart", expr, versions)
		}
	}
}

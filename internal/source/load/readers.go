package load

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A reader is a harness that returns an exported variable, or calls the function that it
// holds. Two versions of a variable are then compared as two of a function are.
const readerFile, readerStem = "fencepost_readers_test.go", "Reader"

// Reads reports whether a function is the reader of a variable. It sees the value that start-up
// leaves there, whatever could change that later.
func Reads(fn *ssa.Function, g *ssa.Global) bool {
	return fn != nil && fn.Pkg == g.Pkg && IsHarness(fn) && strings.HasSuffix(fn.Name(), readerStem+g.Name())
}

// addReaders adds one to a package's Funcs for each exported variable whose type it can name.
func (c *checker) addReaders(ctx context.Context, u *pending, pkg *Package) {
	if c.comparison == nil || c.comparison.Reference != "" {
		return
	}
	var (
		funcs   []*Func
		names   []*ast.Ident
		readers strings.Builder
	)
	scope := literal.NewScope(pkg.Types, nil)
	for _, file := range pkg.Files {
		for _, name := range exportedVariables(file.Syntax) {
			v := pkg.Info.Defs[name].(*types.Var)
			trial := literal.NewScope(pkg.Types, nil)
			if writeReader(trial, "", v); trial.Err() == nil {
				readers.WriteString(writeReader(scope, pkg.Hooks, v))
				funcs, names = append(funcs, &Func{Name: v.Name(), File: file, Variable: v}), append(names, name)
			}
		}
	}
	if len(funcs) == 0 {
		return
	}
	head := []string{"package " + pkg.Name}
	for _, spec := range scope.Imports() {
		head = append(head, fmt.Sprintf("import %s %q", spec.Alias, spec.Path))
	}
	source := strings.Join(append(head, readers.String()), "\n")
	path := filepath.Join(pkg.Dir, readerFile)
	syntax, err := parser.ParseFile(c.fset, path, source, parser.SkipObjectResolution)
	if err != nil || c.checkMore(ctx, u, []*ast.File{syntax}) != nil {
		return // A variable without a reader is reported as unknown.
	}
	for i, decl := range syntax.Decls[len(syntax.Decls)-len(funcs):] {
		placed := *decl.(*ast.FuncDecl)
		funcs[i].Origin = pkg.Info.Defs[placed.Name].(*types.Func)
		placed.Name, funcs[i].Decl, funcs[i].Object = names[i], &placed, funcs[i].Origin
	}
	extended := Overlay{path: []byte(source)}
	maps.Copy(extended, c.overlay)
	pkg.Funcs, c.overlay = append(pkg.Funcs, funcs...), extended
}

func exportedVariables(file *ast.File) (names []*ast.Ident) {
	for _, spec := range variablesOf(file) {
		for _, name := range spec.Names {
			if name.IsExported() {
				names = append(names, name)
			}
		}
	}
	return names
}

func writeReader(scope *literal.Scope, prefix string, v *types.Var) string {
	sig, isFunc := v.Type().Underlying().(*types.Signature)
	if !isFunc {
		return fmt.Sprintf("func %s() %s { return %s }\n", prefix+readerStem+v.Name(), scope.Type(v.Type()), v.Name())
	}
	var params, args, results []string
	for i := range sig.Params().Len() {
		param := sig.Params().At(i)
		name, typ, spread := param.Name(), scope.Type(param.Type()), ""
		if name == "" || name == "_" || name == v.Name() {
			name = fmt.Sprint("arg", i)
		}
		if sig.Variadic() && i == sig.Params().Len()-1 {
			typ, spread = "..."+strings.TrimPrefix(typ, "[]"), "..."
		}
		params, args = append(params, name+" "+typ), append(args, name+spread)
	}
	for _, t := range input.Types(sig.Results()) {
		results = append(results, scope.Type(t))
	}
	call := v.Name() + "(" + strings.Join(args, ", ") + ")"
	if len(results) > 0 {
		call = "return " + call
	}
	return fmt.Sprintf("func %s(%s) (%s) { %s }\n", prefix+readerStem+v.Name(), strings.Join(params, ", "), strings.Join(results, ", "), call)
}

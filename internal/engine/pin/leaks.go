package pin

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// leftChanged returns the package variables that a test of the user's sets and does not put back,
// where go test runs it before a generated one. That is by file name, and external tests come last.
func leftChanged(pkg *load.Package) map[string]bool {
	names := map[string]bool{}
	for _, path := range pkg.TestFiles {
		if testfile.IsGenerated(path) || !slices.ContainsFunc(pkg.Files, func(f *load.File) bool { return path < testfile.PathFor(f.Path) }) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name != pkg.Name {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && strings.HasPrefix(fn.Name.Name, "Test") {
				for _, name := range leaks(pkg, fn) {
					names[name] = true
				}
			}
		}
	}
	return names
}

// leaks takes a variable that is set in a second place to be put back there, and so it does all
// of them where a test defers a helper of its own.
func leaks(pkg *load.Package, test *ast.FuncDecl) (names []string) {
	writes := writesIn(test)
	for node := range ast.Preorder(test) {
		var late ast.Node
		switch node := node.(type) {
		case *ast.DeferStmt:
			late = node.Call.Fun
		case *ast.CallExpr:
			if called := types.ExprString(node.Fun); strings.HasSuffix(called, ".Cleanup") && len(node.Args) == 1 {
				late = node.Args[0]
			} else if at := slices.IndexFunc(pkg.Funcs, func(fn *load.Func) bool { return fn.Name == called }); at >= 0 && isSetter(called) {
				for name, count := range writesIn(pkg.Funcs[at].Decl) {
					writes[name] += min(count, 1)
				}
			}
		}
		switch late.(type) {
		case *ast.Ident, *ast.CallExpr:
			return nil
		}
	}
	for name, count := range writes {
		if _, isVariable := pkg.Types.Scope().Lookup(name).(*types.Var); isVariable && count == 1 {
			names = append(names, name)
		}
	}
	return names
}

func isSetter(name string) bool {
	return slices.ContainsFunc([]string{"set", "reset"}, func(verb string) bool { return strings.HasPrefix(strings.ToLower(name), verb) })
}

// writesIn counts the places where a function sets each name that it does not declare, or a part of it.
func writesIn(fn *ast.FuncDecl) map[string]int {
	writes := map[string]int{}
	var locals []*ast.Ident
	note := func(declares bool, targets ...ast.Expr) {
		for _, target := range slices.DeleteFunc(slices.Clone(targets), func(e ast.Expr) bool { return e == nil }) {
			for part := range ast.Preorder(target) {
				if root, ok := part.(*ast.Ident); ok {
					if writes[root.Name]++; declares {
						locals = append(locals, root)
					}
					break
				}
			}
		}
	}
	for node := range ast.Preorder(fn) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			note(node.Tok == token.DEFINE, node.Lhs...)
		case *ast.RangeStmt:
			note(node.Tok == token.DEFINE, node.Key, node.Value)
		case *ast.IncDecStmt:
			note(false, node.X)
		case *ast.CallExpr:
			if types.ExprString(node.Fun) == "delete" && len(node.Args) == 2 {
				note(false, node.Args[0])
			}
		case *ast.ValueSpec:
			locals = append(locals, node.Names...)
		case *ast.Field:
			locals = append(locals, node.Names...)
		}
	}
	for _, local := range locals {
		delete(writes, local.Name)
	}
	return writes
}

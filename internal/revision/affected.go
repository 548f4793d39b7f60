package revision

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/program"
)

// Affected returns the functions that have changed since a revision, and those that name,
// however indirectly, a declaration of the loaded packages that has.
func Affected(ctx context.Context, prog *program.Program, base string) (map[*ast.FuncDecl]bool, error) {
	known, affected := Histories{}, map[ast.Node]bool{}
	users, declares := map[types.Object][]ast.Node{}, map[ast.Node][]types.Object{}
	var queue []ast.Node
	for _, pkg := range prog.Packages {
		changes, err := known.ChangesIn(ctx, pkg, base)
		if err != nil {
			return nil, err
		}
		for _, file := range pkg.Files {
			for _, decl := range declarations(file.Syntax) {
				if changes.alter(prog.Fset, file.Path, decl) {
					queue = append(queue, decl)
				}
				for node := range ast.Preorder(decl) {
					if name, ok := node.(*ast.Ident); ok && pkg.Info != nil && pkg.Info.Defs[name] != nil {
						declares[decl] = append(declares[decl], pkg.Info.Defs[name])
					} else if ok && pkg.Info != nil {
						used := origin(pkg.Info.Uses[name])
						users[used] = append(users[used], decl)
					}
				}
			}
		}
	}
	funcs := map[*ast.FuncDecl]bool{}
	for at := 0; at < len(queue); at++ {
		if decl := queue[at]; !affected[decl] {
			for _, obj := range declares[decl] {
				queue = append(queue, users[obj]...)
			}
			fn, _ := decl.(*ast.FuncDecl)
			affected[decl], funcs[fn] = true, true
		}
	}
	return funcs, nil
}

func origin(obj types.Object) types.Object {
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin()
	}
	return obj
}

// declarations takes groups apart, but for constants that count on from one another.
func declarations(file *ast.File) (nodes []ast.Node) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
			constant, ok := spec.(*ast.ValueSpec)
			return ok && group.Tok == token.CONST && constant.Values == nil
		}) {
			nodes = append(nodes, decl)
			continue
		}
		for _, spec := range group.Specs {
			nodes = append(nodes, spec)
		}
	}
	return nodes
}

// alter reports whether a declaration, or a directive above it, has gained or lost a line.
func (c Changes) alter(fset *token.FileSet, path string, decl ast.Node) bool {
	start := decl.Pos()
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
		start = fn.Doc.Pos()
	}
	first, last := fset.PositionFor(start, false).Line, fset.PositionFor(decl.End(), false).Line
	changed, existed := c[path]
	return !existed || slices.ContainsFunc(changed, func(s span) bool {
		return max(s.first, first) <= min(s.last, last) || s.last < s.first && first <= s.first && s.first < last
	})
}

package pin

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Upset returns the reason for a case that the user's tests could make fail, or "". The native run
// cannot tell, since it has none of those tests.
func (e *Executor) Upset(c *unit.Case) reason.Reason {
	if len(e.setAtStart) == 0 || !e.trace(c.Args).Stop.Is(reason.SetByTests) {
		return reason.None
	}
	return reason.SetByTests
}

// setsFirst reports whether a case itself sets a variable that the user's tests do.
func (e *Executor) setsFirst(c *unit.Case) bool {
	return slices.ContainsFunc(e.Witness(c.Args).Setup, func(statement string) bool {
		name, _, assigns := strings.Cut(statement, " = ")
		return assigns && e.setAtStart[name]
	})
}

// setByTests returns the names that the user's tests assign to as they start, by themselves or
// through the functions that they call. A row that depended on one would fail beside those tests.
// The tests are not type-checked, so a call stands for every function or method of its name.
func setByTests(pkg *load.Package, tests []*ast.File) map[string]bool {
	funcs := map[string][]ast.Node{}
	var queue []ast.Node
	for _, fn := range pkg.Funcs {
		funcs[fn.Decl.Name.Name] = append(funcs[fn.Decl.Name.Name], fn.Decl)
	}
	for _, file := range tests {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); !ok || fn.Recv == nil && slices.Contains([]string{"TestMain", "init"}, fn.Name.Name) {
				queue = append(queue, decl)
			} else {
				funcs[fn.Name.Name] = append(funcs[fn.Name.Name], fn)
			}
		}
	}
	names := leftChanged(pkg)
	note := func(targets ...ast.Expr) {
		for _, target := range targets {
			for part := range ast.Preorder(target) {
				if name, ok := part.(*ast.Ident); ok && (pkg.Info.Uses[name] == nil || isPackageLevel(pkg, name)) {
					names[name.Name] = true
				}
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		_, isVariable := queue[0].(*ast.GenDecl)
		ast.Inspect(queue[0], func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncLit:
				// One in a variable, as in a table of cases, is not run at the start.
				return !isVariable
			case *ast.AssignStmt:
				if node.Tok != token.DEFINE {
					note(node.Lhs...)
				}
			case *ast.IncDecStmt:
				note(node.X)
			case *ast.CallExpr:
				called := node.Fun
				if selector, ok := called.(*ast.SelectorExpr); ok {
					called = selector.Sel
				}
				if name, ok := called.(*ast.Ident); ok {
					queue = append(queue, funcs[name.Name]...)
					delete(funcs, name.Name)
				}
			}
			return true
		})
	}
	return names
}

func isPackageLevel(pkg *load.Package, name *ast.Ident) bool {
	object := pkg.Info.Uses[name]
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

package seeds

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
)

// reporters are the methods of testing.T whose strings are not inputs.
var reporters = []string{"Error", "Errorf", "Fatal", "Fatalf", "Log", "Logf", "Skip", "Skipf"}

// tests adds the literals of test files: first those of the functions that
// mention one under test, with the tables that they name, and then the rest.
// There are no types to go by, so all is matched by name.
func (c *collector) tests(files []*ast.File) {
	tables := map[string]*ast.ValueSpec{}
	for _, file := range files {
		for spec := range variables(file) {
			for _, name := range spec.Names {
				tables[name.Name] = spec
			}
		}
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			names := mentions(decl)
			if !slices.ContainsFunc(names, func(name string) bool { return c.names[name] }) {
				continue
			}
			c.literals(decl)
			for _, name := range names {
				if table, ok := tables[name]; ok {
					delete(tables, name)
					c.literals(table)
				}
			}
		}
	}
	for _, file := range files {
		c.literals(file)
	}
}

func mentions(root ast.Node) []string {
	var names []string
	for node := range ast.Preorder(root) {
		if name, ok := node.(*ast.Ident); ok {
			names = append(names, name.Name)
		}
	}
	return names
}

func (c *collector) literals(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case *ast.CallExpr:
			method, ok := node.Fun.(*ast.SelectorExpr)
			return !ok || !slices.Contains(reporters, method.Sel.Name)
		case *ast.UnaryExpr:
			if number, ok := node.X.(*ast.BasicLit); ok && node.Op == token.SUB && number.Kind != token.STRING {
				c.add(constant.UnaryOp(token.SUB, constant.MakeFromLiteral(number.Value, number.Kind, 0), 0))
				return false
			}
		case *ast.BasicLit:
			c.add(constant.MakeFromLiteral(node.Value, node.Kind, 0))
		}
		return true
	})
}

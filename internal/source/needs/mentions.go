package needs

import (
	"go/ast"
	"maps"
	"slices"
)

// initName is that of the functions which no code can name, though tests may declare their own.
const initName = "init"

// mentioned returns some names with all that their declarations mention in turn, in the package and
// in its tests. A method counts once its type does, and a variable brings what assigns to it.
func (r *Reader) mentioned(start map[string]bool, tests []*ast.File) map[string]bool {
	declarations := map[string][]ast.Node{}
	declare := func(name *ast.Ident, node ast.Node) { declarations[name.Name] = append(declarations[name.Name], node) }
	for _, file := range slices.Concat(r.Files, tests) {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				declare(ownerOf(node), node)
			case *ast.TypeSpec:
				declare(node.Name, node)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					declare(name, node)
				}
			}
			return false
		})
	}
	delete(declarations, initName)
	for v, setters := range r.setters {
		for _, setter := range setters {
			declarations[v.Name()] = append(declarations[v.Name()], setter)
		}
	}
	names := maps.Clone(start)
	for queue := slices.Collect(maps.Keys(start)); len(queue) > 0; queue = queue[1:] {
		for _, declaration := range declarations[queue[0]] {
			for node := range ast.Preorder(declaration) {
				if name, ok := node.(*ast.Ident); ok && !names[name.Name] {
					names[name.Name], queue = true, append(queue, name.Name)
				}
			}
		}
	}
	return names
}

// ownerOf returns the name of a method's type, or else the function's own.
func ownerOf(fn *ast.FuncDecl) *ast.Ident {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		for node := range ast.Preorder(fn.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name
			}
		}
	}
	return fn.Name
}

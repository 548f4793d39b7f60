package needs

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// Serves notes that the code gives a function a route.
func (s Scan) Serves(fn *types.Func, route string) { s.Key(library.Served, fn.FullName()+"\n"+route) }

// findRoutes returns the first route that the home package gives each function, by its full name.
func (r *Reader) findRoutes() map[string]string {
	routes := map[string]string{}
	for _, file := range r.Files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || r.Info.Defs[fn.Name] == nil {
				continue
			}
			for _, served := range r.factsOf(r.Info.Defs[fn.Name]).Names(library.Served) {
				if name, route, _ := strings.Cut(served, "\n"); routes[name] == "" {
					routes[name] = route
				}
			}
		}
	}
	return routes
}

package literal

import (
	"go/types"
	"path"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Imports imports a package into a file, by its name if it can, and returns the name that it got.
type Imports func(path, name string) string

// Qualifier names packages as a file inside home does.
func (imports Imports) Qualifier(home *types.Package) types.Qualifier {
	return func(pkg *types.Package) string {
		if pkg == home {
			return ""
		}
		return imports(pkg.Path(), pkg.Name())
	}
}

// Symbol names a member of a package that is called as its folder is.
func (imports Imports) Symbol(symbol value.Symbol) string {
	return imports(symbol.Package, path.Base(symbol.Package)) + "." + symbol.Ident
}

// Expand replaces each {{path}} in some source by the name of such a package.
func (imports Imports) Expand(source string) string {
	for {
		_, rest, found := strings.Cut(source, "{{")
		if !found {
			return source
		}
		importPath, _, _ := strings.Cut(rest, "}}")
		source = strings.ReplaceAll(source, "{{"+importPath+"}}", imports(importPath, path.Base(importPath)))
	}
}

package floor

import (
	"go/types"
	"path/filepath"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Packages lists the variables of a package and of all that it imports, but
// for the standard library's. The native run watches them, for the writes that no walk sees.
func Packages(prog *load.Program, home *types.Package) (all []Package) {
	seen := map[*types.Package]bool{}
	var visit func(*types.Package)
	visit = func(pkg *types.Package) {
		if seen[pkg] || prog.IsStandard(pkg) || !prog.HasSource(pkg) {
			return
		}
		seen[pkg] = true
		found := Package{Path: pkg.Path(), Name: pkg.Name()}
		for _, name := range pkg.Scope().Names() {
			if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && !prog.IsInTests(v.Pos()) {
				found.Dir, found.Variables = filepath.Dir(prog.Fset.File(v.Pos()).Name()), append(found.Variables, name)
			}
		}
		if found.Variables != nil {
			all = append(all, found)
		}
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
	}
	visit(home)
	return all
}

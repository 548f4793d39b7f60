package load

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Comparison says how to load one of two versions that are to be compared.
type Comparison struct {
	Overlay Overlay
	// Unshared holds, by folder, the names that the versions do not have in common.
	// Stories leave them out, so that one story can be played on both.
	Unshared map[string][]string
	// Reference names a function to load, even from a test file.
	Reference string
	// NoHelpers leaves out the user's set-up and providers, which may not fit this version.
	NoHelpers bool
}

func (cfg Config) overlay() Overlay {
	if cfg.Comparison == nil {
		return nil
	}
	return cfg.Comparison.Overlay
}

func (c *Comparison) reference() string {
	if c == nil {
		return ""
	}
	return c.Reference
}

// DeclaredName returns the name of a function as Func or Type.Method.
func DeclaredName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	return firstIdent(decl.Recv.List[0].Type) + "." + decl.Name.Name
}

func (c *Comparison) isDeclaredIn(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && DeclaredName(fn) == c.reference()
	})
}

func (c *checker) findReference(u *pending, pkg *Package) {
	if c.comparison.reference() == "" {
		return
	}
	all := &Package{Info: pkg.Info, Funcs: slices.Clone(pkg.Funcs)}
	for _, file := range u.helpers {
		all.addFuncs(&File{Path: c.fset.File(file.Pos()).Name(), Syntax: file})
	}
	for _, fn := range all.Funcs {
		if fn.Name == c.comparison.Reference {
			pkg.Reference = fn
		}
	}
}

// adjust makes a planner give the same stories in both versions, whatever the order of the source.
func (c *Comparison) adjust(planner *story.Planner, pkg *Package) {
	if c == nil {
		return
	}
	ignores := planner.Ignores
	planner.Exact, planner.Unshared = true, c.Unshared[pkg.Dir]
	planner.Ignores = func(fn *types.Func) bool {
		return ignores(fn) || fn.Pkg() == pkg.Types && slices.Contains(c.Unshared[pkg.Dir], nameOf(fn))
	}
	slices.SortFunc(planner.Funcs, func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) })
}

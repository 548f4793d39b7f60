package load

import (
	"context"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// describeAll returns the packages that the user named, with all but their SSA.
func (c *checker) describeAll(ctx context.Context, roots []*packages.Package, chosen map[string][]string, bare bool) (described []*Package, err error) {
	var atFault []BrokenPackage
	for _, root := range roots {
		u := c.pending[root.PkgPath]
		if u.described, err = c.describe(u, chosen); err == nil && !bare {
			err = c.complete(ctx, u, u.described)
		}
		if described = append(described, u.described); err != nil {
			atFault = append(atFault, BrokenPackage{Path: root.PkgPath, Dir: root.Dir, Reason: reason.Unloadable, Message: err.Error()})
		}
	}
	if err := brokenError(c.named, atFault); err != nil {
		return nil, err
	}
	// One go command lists what all the players import. Any fault in that comes up again for each.
	var imports []string
	for _, pkg := range described {
		imports = append(imports, pkg.players.imports()...)
	}
	_ = c.importLate(ctx, imports)
	for _, pkg := range described {
		c.addPlayers(ctx, c.pending[pkg.Path], pkg)
		if !bare && !pkg.Cgo {
			c.addReaders(ctx, c.pending[pkg.Path], pkg)
		}
	}
	return described, ctx.Err()
}

// complete adds what depends on the package's functions being known.
func (c *checker) complete(ctx context.Context, u *pending, pkg *Package) (err error) {
	if err := pkg.readDirectives(c.fset); err != nil {
		return err
	}
	if pkg.Cgo {
		pkg.Sites, err = c.cgoSites(u)
		return err
	}
	in := sync.OnceValue(func() *instantiator { return c.newInstantiator(u, pkg) })
	for _, fn := range pkg.Funcs {
		if fn.Object == nil {
			if in().instantiate(fn); fn.Object != nil && c.comparison != nil {
				fn.Instances = in().otherInstances(fn)
			}
		}
	}
	providers, err := c.addHelpers(ctx, u, pkg)
	if err != nil {
		return err
	}
	c.findReference(u, pkg)
	planner := c.newPlanner(u, pkg)
	planner.Providers, planner.Instance = providers, func(method *types.Func) *types.Func { return in().method(method) }
	pkg.findStories(planner)
	pkg.Hooks = pkg.Sites.FreeName(input.HarnessStem)
	if err := c.addHarnesses(u, pkg, pkg.Hooks); err != nil {
		return err
	}
	c.writePlayers(pkg)
	return nil
}

func (c *checker) describe(u *pending, chosen map[string][]string) (*Package, error) {
	meta := u.meta
	pkg := &Package{
		Path: meta.PkgPath, Name: meta.Name, Dir: meta.Dir, Cgo: u.info == nil,
		ModulePath: meta.Module.Path, ModuleDir: meta.Module.Dir, GoVersion: meta.Module.GoVersion,
		wording: c.wording(u), outside: map[types.Object]bool{}, setUp: map[types.Object]bool{},
	}
	for range packages.Postorder([]*packages.Package{meta}) {
		pkg.Weight++
	}
	if !pkg.Cgo {
		pkg.Types, pkg.Info = u.types, u.info
		pkg.prepareSeeds(c.fset)
		pkg.Sites = instrument.Find(u.source(c.fset, u.types, u.info))
	}
	for i, syntax := range u.syntax() {
		path := meta.GoFiles[i]
		file := &File{Path: path, Syntax: syntax, Named: slices.Contains(chosen[pkg.Dir], path)}
		file.Chosen = file.Named || chosen[pkg.Dir] == nil
		pkg.Files = append(pkg.Files, file)
		pkg.addFuncs(file)
		pkg.addTypes(file)
	}
	entries, err := os.ReadDir(pkg.Dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") && !entry.IsDir() {
			pkg.TestFiles = append(pkg.TestFiles, filepath.Join(pkg.Dir, entry.Name()))
		}
	}
	return pkg, err
}

func (pkg *Package) addFuncs(file *File) {
	for _, decl := range file.Syntax.Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok || decl.Body == nil {
			continue
		}
		fn := &Func{Name: decl.Name.Name, File: file, Decl: decl}
		if fn.Name == "_" || decl.Recv == nil && (fn.Name == "init" || fn.Name == "main" && pkg.Name == "main") {
			continue
		}
		if !pkg.Cgo {
			if fn.Origin = pkg.Info.Defs[decl.Name].(*types.Func); len(typeParams(fn.Origin)) == 0 {
				fn.Object = fn.Origin
			}
			fn.Name = nameOf(fn.Origin)
		} else if decl.Recv != nil {
			fn.Name = firstIdent(decl.Recv.List[0].Type) + "." + fn.Name
		}
		pkg.Funcs = append(pkg.Funcs, fn)
	}
}

func firstIdent(expr ast.Expr) string {
	for node := range ast.Preorder(expr) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.Name
		}
	}
	return ""
}

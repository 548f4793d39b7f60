package impact

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// BrokenBesides returns the folders of the packages that have changed and do not build, though the
// change reaches no name there. An import that is not used is enough for that.
func (p *Plan) BrokenBesides(ctx context.Context, cfg load.Config) (dirs []string, err error) {
	cfg.Patterns, cfg.Bare = nil, true
	for pkg := range packages.Postorder(p.roots) {
		if isOwn(pkg) && len(pkg.GoFiles) > 0 && len(p.folder(pkg.Dir).sources()) > 0 && !slices.Contains(p.New, pkg.Dir) {
			cfg.Patterns = append(cfg.Patterns, pkg.Dir)
		}
	}
	if len(cfg.Patterns) == 0 {
		return nil, nil
	}
	_, err = load.Packages(ctx, cfg)
	broken, isBroken := errors.AsType[*load.BrokenError](err)
	if !isBroken {
		return nil, err
	}
	for _, pkg := range broken.Packages {
		if slices.Contains(cfg.Patterns, pkg.Dir) {
			dirs = append(dirs, pkg.Dir)
		}
	}
	return dirs, nil
}

// LeaveOut takes some broken packages out of the plan, with all that import them. It returns
// those of the importers that the user has named, and that were not among them.
func (p *Plan) LeaveOut(known []load.BrokenPackage) (importers []load.BrokenPackage) {
	broken, isOut := load.Spread(p.roots, known), map[string]bool{}
	for _, pkg := range broken {
		isOut[pkg.Dir] = true
	}
	for _, root := range p.roots {
		pkg, isBroken := broken[root.PkgPath]
		if isBroken && p.Named[root.Dir] && !slices.Contains(known, pkg) {
			importers = append(importers, pkg)
		}
	}
	for pkg := range packages.Postorder(p.roots) {
		if _, isBroken := broken[pkg.PkgPath]; isBroken {
			delete(p.Named, pkg.Dir)
			p.noteUnseen(pkg)
		}
	}
	p.New = slices.DeleteFunc(p.New, func(dir string) bool { return isOut[dir] })
	p.Old = slices.DeleteFunc(p.Old, func(dir string) bool { return isOut[dir] })
	p.oldPackages = slices.DeleteFunc(p.oldPackages, func(pkg *packages.Package) bool { return isOut[pkg.Dir] })
	p.Restarted = slices.DeleteFunc(p.Restarted, func(pkg *packages.Package) bool { return isOut[pkg.Dir] })
	return importers
}

// noteUnseen marks all that a broken package imports. Where its imports may not have been read,
// that is everything.
func (p *Plan) noteUnseen(broken *packages.Package) {
	from := []*packages.Package{broken}
	if len(broken.Errors) > 0 {
		from = p.roots
	}
	for pkg := range packages.Postorder(from) {
		p.unseen[pkg.Dir] = cmp.Or(p.unseen[pkg.Dir], broken.PkgPath)
	}
}

// UnseenUsers returns why not all that depends on a declaration is known, if it is not.
func (c *Change) UnseenUsers(key Key) reason.Reason {
	if importer := c.plan.unseen[key.Dir]; importer != "" {
		return reason.UnseenImporter.Of(importer)
	}
	return c.unseen(key)
}

// unseen returns why a proof about a declaration is not to be trusted, if it rests on there being
// no importer that does some things, and an importer could not be read. Those are to set one of
// its variables, to implement one of its interfaces, and to depend on the capacity of a slice.
func (c *Change) unseen(key Key) reason.Reason {
	if len(c.plan.unseen) == 0 {
		return reason.None
	}
	if importer := c.plan.unseen[key.Dir]; importer != "" && mayShareSlice(c.versions[New].decls[key].object(key)) {
		return reason.UnseenImporter.Of(importer)
	}
	var open []Key
	c.uses.visit(func(used Key) bool {
		if owner, _ := used.owner(); c.plan.unseen[used.Dir] != "" && isOpen(c.versions[New].decls[owner].object(owner)) {
			open = append(open, used)
		}
		return true
	}, key)
	if len(open) == 0 {
		return reason.None
	}
	return reason.UnseenImporter.Of(c.plan.unseen[slices.MinFunc(open, compareKeys).Dir])
}

// isOpen reports whether another package can change what something stands for. By convention none
// sets an error.
func isOpen(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Var:
		return ast.IsExported(obj.Name()) && !types.Identical(obj.Type(), types.Universe.Lookup("error").Type())
	case *types.TypeName:
		return types.IsInterface(obj.Type())
	}
	return false
}

// mayShareSlice reports whether a function can leave a slice with its caller.
func mayShareSlice(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	if !ok {
		return false
	}
	seen, signature := map[types.Type]bool{}, fn.Signature()
	for param := range signature.Params().Variables() {
		t := param.Type()
		if slice, ok := t.Underlying().(*types.Slice); ok {
			t = slice.Elem()
		}
		if holdsSlice(t, seen) {
			return true
		}
	}
	return signature.Recv() != nil && holdsSlice(signature.Recv().Type(), seen) || holdsSlice(signature.Results(), seen)
}

func holdsSlice(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	holds := func(v *types.Var) bool { return holdsSlice(v.Type(), seen) }
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return true
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(u.Variables()), holds)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), holds)
	case container:
		return holdsSlice(u.Elem(), seen)
	}
	return false
}

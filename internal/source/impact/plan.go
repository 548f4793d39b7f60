package impact

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Plan says what to load of each version.
type Plan struct {
	// Overlay makes the tree seem as the old version was.
	Overlay load.Overlay
	// Old and New are the folders of the packages that the change may reach.
	Old, New []string
	// Named holds the folders of the packages that the user asked about. The others are
	// loaded because those import them. Smallest is the one with the fewest imports.
	Named    map[string]bool
	Smallest string
	// Removed are the named packages that only the old version has.
	Removed []*packages.Package
	// Restarted are those that import other start-up code than they did. It could set any
	// variable that they reach, in a package that neither has changed nor imports it.
	Restarted []*packages.Package
	// Unshared holds, by folder, the names that were added, removed or given another signature.
	Unshared map[string][]string

	// Build holds the changes to modules, settings, and files that are not compiled as Go.
	Build []BuildChange

	env *goenv.Env
	// roots are the named packages, and oldPackages those in the folders of Old.
	roots, oldPackages []*packages.Package
	// dirs gives the folders of the roots, and of the user's packages that they import, by import path.
	dirs    map[string]string
	folders map[string]*folder
	// doubts gives a reason for each change whose effect no proof can rule out.
	doubts map[Key]reason.Reason
	// sensitive holds, by import path, the changed settings that reach a library.
	sensitive map[string][]godebug
	// vendored holds the old versions of the modules that unvendor has replaced.
	vendored map[string]string
	// unseen gives, by folder, a package that cannot be loaded and that may import the one there.
	unseen map[string]string
}

// folder is what has changed for the package in one.
type folder struct {
	// changed holds the files that differ.
	changed []string
	// reached holds the names that the change may reach.
	reached nameSet
	// These say that an embedded file has changed, or assembly or C, or a setting that bears on it.
	embedded, foreign, sensitive bool
	// These say that its blank imports have changed, or its init functions.
	newImports, newInit bool
	// renamed says that its package clause has changed, so its importers may no longer build.
	renamed bool
	// doubts holds those of the plan's that reach all of it.
	doubts []Key
}

func (p *Plan) folder(dir string) *folder {
	if p.folders[dir] == nil {
		p.folders[dir] = &folder{}
	}
	return p.folders[dir]
}

// sources returns the Go files that differ.
func (f *folder) sources() []string {
	return slices.DeleteFunc(slices.Clone(f.changed), func(path string) bool { return !isSource(path) })
}

// NewPlan compares the packages that a configuration names with a base.
func NewPlan(ctx context.Context, cfg load.Config, base Base) (*Plan, error) {
	roots, err := load.ListRoots(ctx, cfg)
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Named: map[string]bool{}, Unshared: map[string][]string{}, roots: roots, dirs: map[string]string{}, folders: map[string]*folder{},
		doubts: map[Key]reason.Reason{}, sensitive: map[string][]godebug{}, vendored: map[string]string{}, unseen: map[string]string{},
	}
	for _, root := range roots {
		p.Named[root.Dir] = true
	}
	p.Smallest = slices.MinFunc(roots, func(a, b *packages.Package) int { return len(a.Imports) - len(b.Imports) }).Dir
	if p.env, err = goenv.Read(ctx, cfg.Dir); err != nil {
		return nil, err
	}
	overlay, submodules, err := base.overlay(ctx, cfg.Dir, roots)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", base, err)
	}
	p.Overlay = overlay
	for _, path := range slices.Sorted(maps.Keys(overlay)) {
		folder := p.folder(filepath.Dir(path))
		folder.changed = append(folder.changed, path)
	}
	p.noteSubmodules(submodules)
	p.noteSettings()
	p.noteForeign()
	if err := p.listOld(ctx, cfg); err != nil {
		return nil, fmt.Errorf("%s: the base does not load: %w", base, err)
	}
	if !slices.ContainsFunc(p.New, func(dir string) bool { return p.Named[dir] }) {
		p.New, p.Old = nil, nil
	}
	return p, nil
}

func isOwn(pkg *packages.Package) bool { return pkg.Module != nil && pkg.Module.Main }

// listOld completes the plan. It lists all the old packages only if they may be others, and
// otherwise just those that the change may reach.
func (p *Plan) listOld(ctx context.Context, cfg load.Config) (err error) {
	for dir := p.roots[0].Module.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if err := p.unvendor(dir); err != nil {
			return err
		}
	}
	var before []*packages.Package
	if cfg.Comparison = (&load.Comparison{Overlay: p.Overlay}); p.mayHaveOtherPackages() {
		if before, err = load.List(ctx, cfg); err != nil {
			return err
		}
	}
	p.narrow(before)
	p.findRestarted()
	p.noteModules(before)
	if narrowed := cfg; len(p.New) > 0 {
		narrowed.Patterns = p.New
		if p.oldPackages, err = load.List(ctx, narrowed); err != nil {
			return err
		}
	}
	for _, pkg := range p.oldPackages {
		if len(pkg.GoFiles) > 0 {
			p.Old = append(p.Old, pkg.Dir)
		}
	}
	p.noteLeftOut(cfg, append(before, p.oldPackages...))
	return nil
}

func (p *Plan) mayHaveOtherPackages() bool {
	known := map[string]bool{}
	for pkg := range packages.Postorder(p.roots) {
		known[pkg.Dir] = true
	}
	for path, content := range p.Overlay {
		if isModuleFile(path) || content != nil && isSource(path) && !known[filepath.Dir(path)] {
			return true
		}
	}
	return false
}

// narrow finds the packages to load. Before holds the old ones, if they may be others.
func (p *Plan) narrow(before []*packages.Package) {
	was := map[string]*packages.Package{}
	for pkg := range packages.Postorder(before) {
		was[pkg.PkgPath] = pkg
	}
	for _, pkg := range before {
		if len(pkg.GoFiles) > 0 && !p.Named[pkg.Dir] {
			p.Removed = append(p.Removed, pkg)
		}
	}
	for pkg := range packages.Postorder(p.roots) {
		if pkg.Module == nil {
			continue
		}
		imported := map[string]nameSet{}
		for path, other := range pkg.Imports {
			if exported := p.folder(other.Dir).reached.exported(); len(exported) > 0 {
				imported[path] = exported
			}
		}
		folder, old := p.folder(pkg.Dir), was[pkg.PkgPath]
		folder.embedded = p.changesEmbedded(pkg)
		whole := folder.sensitive || folder.embedded || folder.foreign || len(folder.doubts) > 0 ||
			old != nil && old.Module != nil && sharesLoopVariables(old.Module.GoVersion) != sharesLoopVariables(pkg.Module.GoVersion)
		whole = whole || old != nil && losesImport(pkg, old)
		if pkg.Module.Main {
			p.dirs[pkg.PkgPath], folder.reached = pkg.Dir, p.reachedNames(pkg, imported)
		} else {
			// The source of another module is not followed.
			whole = whole || len(folder.changed)+len(imported) > 0 || old != nil && old.Dir != pkg.Dir
		}
		for _, other := range pkg.Imports {
			whole = whole || p.folder(other.Dir).renamed
		}
		if whole {
			folder.reached = nameSet{everything: true}
		}
		if pkg.Module.Main && len(folder.reached) > 0 {
			p.New = append(p.New, pkg.Dir)
		}
	}
}

// losesImport reports whether a package imports another that had source, and now has none.
func losesImport(pkg, old *packages.Package) bool {
	for path, imported := range pkg.Imports {
		if was := old.Imports[path]; was != nil && len(was.GoFiles) > 0 && len(imported.GoFiles) == 0 {
			return true
		}
	}
	return false
}

func (p *Plan) findRestarted() {
	restarted := map[*packages.Package]bool{}
	for pkg := range packages.Postorder(p.roots) {
		restarted[pkg] = p.folder(pkg.Dir).newImports
		for _, imported := range pkg.Imports {
			restarted[pkg] = restarted[pkg] || restarted[imported] || p.folder(imported.Dir).newInit
		}
	}
	p.Restarted = slices.DeleteFunc(slices.Clone(p.roots), func(pkg *packages.Package) bool { return !restarted[pkg] })
}

func (p *Plan) changesEmbedded(pkg *packages.Package) bool {
	for path := range p.Overlay {
		if slices.Contains(pkg.EmbedFiles, path) || !isSource(path) && !isModuleFile(path) && (isBesideEmbedded(pkg, path) || isBelowEmbedded(pkg, path)) && !exists(path) {
			return true
		}
	}
	return false
}

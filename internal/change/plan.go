// Package change works out what a change to a module can reach, and takes it apart.
//
// It does so twice. [NewPlan] goes by names alone, and reads only the changed packages
// and those that import a changed name, so that the rest of a large module is never
// compiled. [Analyse] then has the types of what is left, and follows each declaration to
// those that it uses, in either version. A declaration has changed if its tokens have, so
// comments, layout and moves between files reach nothing.
//
// A [Hunk] is a run of changed lines within one declaration. [Change.Alone] makes the
// version that has that hunk and no other.
package change

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/program"
)

// Base says where the old version is: at a git revision, or in a folder.
type Base struct{ Revision, Dir string }

// String returns the flag that names the base.
func (b Base) String() string {
	if b.Dir != "" {
		return "--base-dir " + b.Dir
	}
	return "--base " + b.Revision
}

// Plan says what to load of each version.
type Plan struct {
	// Overlay makes the tree seem as the old version was.
	Overlay program.Overlay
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

	// replaced holds the import paths of packages that have changed and whose source is not
	// followed, and embedding the folders of those with a changed embedded file.
	replaced, embedding map[string]bool
	// newImports and newInit hold the folders whose blank imports, or init functions, have changed.
	newImports, newInit map[string]bool
}

// NewPlan compares the packages that a configuration names with a base.
func NewPlan(ctx context.Context, cfg program.Config, base Base) (*Plan, error) {
	roots, err := List(ctx, cfg)
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Named: map[string]bool{}, Unshared: map[string][]string{}, replaced: map[string]bool{}, embedding: map[string]bool{},
		newImports: map[string]bool{}, newInit: map[string]bool{},
	}
	for _, root := range roots {
		p.Named[root.Dir] = true
	}
	p.Smallest = slices.MinFunc(roots, func(a, b *packages.Package) int { return len(a.Imports) - len(b.Imports) }).Dir
	if p.Overlay, err = base.overlay(ctx, cfg.Dir, roots); err != nil {
		return nil, fmt.Errorf("%s: %w", base, err)
	}
	cfg.Comparison = &program.Comparison{Overlay: p.Overlay}
	var before []*packages.Package
	if p.reshapes(roots) {
		if before, err = program.List(ctx, cfg); err != nil {
			return nil, fmt.Errorf("%s: the base does not load: %w", base, err)
		}
	}
	p.narrow(roots, before)
	if len(p.New) == 0 {
		return p, nil
	}
	cfg.Patterns = p.New
	if before, err = program.List(ctx, cfg); err != nil {
		return nil, fmt.Errorf("%s: the base does not load: %w", base, err)
	}
	for _, pkg := range before {
		if len(pkg.GoFiles) > 0 {
			p.Old = append(p.Old, pkg.Dir)
		}
	}
	return p, nil
}

// List returns the packages that a configuration names, all of which are in the module.
func List(ctx context.Context, cfg program.Config) ([]*packages.Package, error) {
	roots, err := program.List(ctx, cfg)
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		switch {
		case len(root.GoFiles) == 0 && len(root.Errors) > 0:
			return nil, errors.New(strings.TrimSpace(root.Errors[0].Msg))
		case root.Module == nil || !root.Module.Main:
			return nil, fmt.Errorf("package %s is not in the module here: run fencepost inside the module that holds it", root.PkgPath)
		}
	}
	if roots = slices.DeleteFunc(roots, func(root *packages.Package) bool { return len(root.GoFiles) == 0 }); len(roots) == 0 {
		return nil, fmt.Errorf("no Go packages match %s", strings.Join(cfg.Patterns, " "))
	}
	return roots, nil
}

// reshapes reports whether the old version may have other packages or modules than the new.
func (p *Plan) reshapes(roots []*packages.Package) bool {
	known := map[string]bool{}
	for pkg := range packages.Postorder(roots) {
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
func (p *Plan) narrow(roots, before []*packages.Package) {
	was := map[string]*packages.Package{}
	for pkg := range packages.Postorder(before) {
		was[pkg.PkgPath] = pkg
	}
	for _, pkg := range before {
		if len(pkg.GoFiles) > 0 && !p.Named[pkg.Dir] {
			p.Removed = append(p.Removed, pkg)
		}
	}
	changedIn := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(p.Overlay)) {
		changedIn[filepath.Dir(path)] = append(changedIn[filepath.Dir(path)], path)
	}
	tainted := map[*packages.Package]taint{}
	for pkg := range packages.Postorder(roots) {
		if pkg.Module == nil {
			continue
		}
		inherited := map[string]taint{}
		for path, imported := range pkg.Imports {
			if exported := tainted[imported].exported(); len(exported) > 0 {
				inherited[path] = exported
			}
		}
		changed, old := changedIn[pkg.Dir], was[pkg.PkgPath]
		p.embedding[pkg.Dir] = p.changesEmbedded(pkg)
		if !pkg.Module.Main {
			if len(changed)+len(inherited) > 0 || p.embedding[pkg.Dir] || old != nil && old.Dir != pkg.Dir {
				tainted[pkg], p.replaced[pkg.PkgPath] = taint{everything: true}, true
			}
			continue
		}
		whole := p.embedding[pkg.Dir] || slices.ContainsFunc(changed, isForeignSource) ||
			old != nil && old.Module != nil && sharesLoopVariables(old.Module.GoVersion) != sharesLoopVariables(pkg.Module.GoVersion)
		if tainted[pkg] = p.spread(pkg, slices.DeleteFunc(changed, func(path string) bool { return !isSource(path) }), inherited); whole {
			tainted[pkg] = taint{everything: true}
		}
		if len(tainted[pkg]) > 0 {
			p.New = append(p.New, pkg.Dir)
		}
	}
	p.findRestarted(roots)
	if !slices.ContainsFunc(p.New, func(dir string) bool { return p.Named[dir] }) {
		p.New = nil
	}
}

func (p *Plan) findRestarted(roots []*packages.Package) {
	restarted := map[*packages.Package]bool{}
	for pkg := range packages.Postorder(roots) {
		restarted[pkg] = p.newImports[pkg.Dir]
		for _, imported := range pkg.Imports {
			restarted[pkg] = restarted[pkg] || restarted[imported] || p.newInit[imported.Dir]
		}
	}
	p.Restarted = slices.DeleteFunc(slices.Clone(roots), func(pkg *packages.Package) bool { return !restarted[pkg] })
}

func (p *Plan) changesEmbedded(pkg *packages.Package) bool {
	for path := range p.Overlay {
		if slices.Contains(pkg.EmbedFiles, path) || !isSource(path) && !isModuleFile(path) && isBesideEmbedded(pkg, path) && !exists(path) {
			return true
		}
	}
	return false
}

// sharesLoopVariables reports whether a language version has one variable for all rounds of a loop.
func sharesLoopVariables(goVersion string) bool { return version.Compare("go"+goVersion, "go1.22") < 0 }

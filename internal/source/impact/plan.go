// Package impact works out what a change to a module can reach, and takes it apart.
//
// It does so twice. [NewPlan] goes by names alone, and reads only the changed packages
// and those that import a changed name, so that the rest of a large module is never
// compiled. [Analyse] then has the types of what is left, and follows each declaration to
// those that it uses, in either version. A declaration has changed if its tokens have, so
// comments, layout and moves between files reach nothing.
//
// What is no declaration has a [BuildChange]: a module, a line of go.mod, or a file that this
// build leaves out. Some of what a proof of equal outcomes cannot see is judged here too:
// [Change.Handed] compares the types that a function hands out, [Change.Bounds] names the
// builds for which a proof holds, and [Change.Doubt] says where none does. [Since] gives the
// other commands the same reach from the new version alone.
//
// A [Hunk] is a run of changed lines within one declaration. [Change.Alone] makes the
// version that has that hunk and no other.
package impact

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

	"github.com/fencepost-go/fencepost/internal/source/git"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/load"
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

	env   *goenv.Env
	roots []*packages.Package
	// changedIn holds the files that differ, by folder.
	changedIn map[string][]string
	// tainted holds the names that the change may reach, by folder.
	tainted map[string]taint
	// rewritten holds the declarations whose source differs, and respelt those that both versions have.
	rewritten, respelt map[Key]bool
	// redefined holds the constants, variables and types among those that may mean something else
	// to code that has not changed.
	redefined map[Key]bool
	// replaced holds the import paths of packages that have changed and whose source is not
	// followed. Embedding holds the folders of those with a changed embedded file, foreign with
	// changed assembly or C, and whole with any other change that no name leads to.
	replaced, embedding, foreign, whole map[string]bool
	// newImports and newInit hold the folders whose blank imports, or init functions, have changed.
	newImports, newInit map[string]bool
	// doubts gives a reason for each change whose effect no proof can rule out. Doubted holds, by
	// folder, those that reach all of a package, and sensitive, by import path, the changed
	// settings that reach a library.
	doubts    map[Key]string
	doubted   map[string][]Key
	sensitive map[string][]godebug
	// vendored holds the old versions of the modules that unvendor has replaced.
	vendored map[string]string
}

// NewPlan compares the packages that a configuration names with a base.
func NewPlan(ctx context.Context, cfg load.Config, base Base) (*Plan, error) {
	p, before, err := survey(ctx, cfg, base)
	if err != nil {
		return nil, err
	}
	if len(p.New) > 0 {
		narrowed := cfg
		narrowed.Patterns, narrowed.Comparison = p.New, &load.Comparison{Overlay: p.Overlay}
		reached, err := load.List(ctx, narrowed)
		if err != nil {
			return nil, fmt.Errorf("%s: the base does not load: %w", base, err)
		}
		for _, pkg := range reached {
			if len(pkg.GoFiles) > 0 {
				p.Old = append(p.Old, pkg.Dir)
			}
		}
		before = append(before, reached...)
	}
	p.noteLeftOut(cfg, p.roots, before)
	if !slices.ContainsFunc(p.New, func(dir string) bool { return p.Named[dir] }) {
		p.New, p.Old = nil, nil
	}
	return p, nil
}

// survey finds what the change may reach. It also returns the old packages, if they may be others.
func survey(ctx context.Context, cfg load.Config, base Base) (p *Plan, before []*packages.Package, err error) {
	roots, err := List(ctx, cfg)
	if err != nil {
		return nil, nil, err
	}
	p = &Plan{
		Named: map[string]bool{}, Unshared: map[string][]string{}, roots: roots, changedIn: map[string][]string{}, tainted: map[string]taint{},
		rewritten: map[Key]bool{}, respelt: map[Key]bool{}, redefined: map[Key]bool{},
		replaced: map[string]bool{}, embedding: map[string]bool{}, foreign: map[string]bool{}, whole: map[string]bool{},
		newImports: map[string]bool{}, newInit: map[string]bool{},
		doubts: map[Key]string{}, doubted: map[string][]Key{}, sensitive: map[string][]godebug{}, vendored: map[string]string{},
	}
	for _, root := range roots {
		p.Named[root.Dir] = true
	}
	p.Smallest = slices.MinFunc(roots, func(a, b *packages.Package) int { return len(a.Imports) - len(b.Imports) }).Dir
	if p.env, err = goenv.Read(ctx, cfg.Dir); err != nil {
		return nil, nil, err
	}
	var submodules []git.Submodule
	if p.Overlay, submodules, err = base.overlay(ctx, cfg.Dir, roots); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", base, err)
	}
	for _, path := range slices.Sorted(maps.Keys(p.Overlay)) {
		p.changedIn[filepath.Dir(path)] = append(p.changedIn[filepath.Dir(path)], path)
	}
	p.noteSubmodules(roots, submodules)
	p.noteSettings(roots)
	p.findForeign(roots)
	for dir := roots[0].Module.Dir; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		err = p.unvendor(dir)
	}
	if cfg.Comparison = (&load.Comparison{Overlay: p.Overlay}); err == nil && p.reshapes(roots) {
		before, err = load.List(ctx, cfg)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: the base does not load: %w", base, err)
	}
	p.narrow(roots, before)
	p.noteModules(roots, before)
	return p, before, nil
}

// List returns the packages that a configuration names, all of which are in the module.
func List(ctx context.Context, cfg load.Config) ([]*packages.Package, error) {
	roots, err := load.List(ctx, cfg)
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
	for pkg := range packages.Postorder(roots) {
		if pkg.Module == nil {
			continue
		}
		inherited := map[string]taint{}
		for path, imported := range pkg.Imports {
			if exported := p.tainted[imported.Dir].exported(); len(exported) > 0 {
				inherited[path] = exported
			}
		}
		changed, old := slices.Clone(p.changedIn[pkg.Dir]), was[pkg.PkgPath]
		p.embedding[pkg.Dir] = p.changesEmbedded(pkg)
		whole := p.whole[pkg.Dir] || p.embedding[pkg.Dir] || p.foreign[pkg.Dir] || len(p.doubted[pkg.Dir]) > 0 ||
			old != nil && old.Module != nil && sharesLoopVariables(old.Module.GoVersion) != sharesLoopVariables(pkg.Module.GoVersion)
		if !pkg.Module.Main {
			if len(changed)+len(inherited) > 0 || whole || old != nil && old.Dir != pkg.Dir {
				p.tainted[pkg.Dir], p.replaced[pkg.PkgPath] = taint{everything: true}, true
			}
			continue
		}
		if p.tainted[pkg.Dir] = p.spread(pkg, slices.DeleteFunc(changed, func(path string) bool { return !isSource(path) }), inherited); whole {
			p.tainted[pkg.Dir] = taint{everything: true}
		}
		if len(p.tainted[pkg.Dir]) > 0 {
			p.New = append(p.New, pkg.Dir)
		}
	}
	p.findRestarted(roots)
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
		if slices.Contains(pkg.EmbedFiles, path) || !isSource(path) && !isModuleFile(path) && (isBesideEmbedded(pkg, path) || isBelowEmbedded(pkg, path)) && !exists(path) {
			return true
		}
	}
	return false
}

// sharesLoopVariables reports whether a language version has one variable for all rounds of a loop.
func sharesLoopVariables(goVersion string) bool { return version.Compare("go"+goVersion, "go1.22") < 0 }

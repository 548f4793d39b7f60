package load

import (
	"context"
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// Config says what to load.
type Config struct {
	// Dir is where the go command runs. Empty means the current folder.
	Dir string
	// Patterns are go patterns or .go files.
	Patterns []string
	Tags     string
	// StandIns is the source of Program.StandIns, one file with no imports.
	StandIns string
	// Scratch is a folder that the caller removes, whatever is left in it.
	Scratch string
	// Works, which may be nil, picks the Packages by import path. The others that the patterns name
	// only supply type arguments, and cost no more than dependencies.
	Works func(path string) bool
	// Uses holds, by import path, the Package.Uses of importers that the patterns leave out.
	Uses map[string][]Use
	// Compiles is the caller's word that the packages do, with all that they import. Only those that
	// are read from export data are then compiled.
	Compiles bool
	// Asked, which may be nil, matches the only functions that are needed.
	Asked *regexp.Regexp
	// AsUsed gives generic functions the type arguments of their callers, before those of their tests.
	AsUsed bool
	// Comparison is nil unless the packages are to be compared with another version.
	Comparison *Comparison
	// Bare is for code that is only to be read. It leaves out directives, helpers, stories and harnesses.
	Bare bool

	// overlayFile tells the go command of the comparison's overlay.
	overlayFile string
	env         *goenv.Env
}

// Packages loads the packages that the patterns name. Where they do not compile,
// the error is a [*BrokenError], which holds the compiler's message.
func Packages(ctx context.Context, cfg Config) (*Program, error) {
	patterns, chosen, err := resolveFiles(cfg.Dir, cfg.Patterns)
	if err != nil {
		return nil, err
	}
	if cfg.env, err = goenv.Read(ctx, cfg.Dir); err != nil {
		return nil, err
	}
	if err := compareToolchains(cfg.env.Version, runtime.Version()); err != nil {
		return nil, err
	}
	if cfg.overlayFile, err = cfg.overlay().write(cfg.Scratch); err != nil {
		return nil, err
	}
	roots, spare, err := list(ctx, cfg, patterns)
	if err != nil {
		return nil, err
	}
	c := newChecker(slices.Concat(roots, spare))
	c.list = func(paths []string) ([]*packages.Package, error) { return packages.Load(cfg.request(ctx), paths...) }
	c.asUsed = cfg.AsUsed
	c.tags, c.asked, c.comparison, c.overlay = cfg.Tags, cfg.Asked, cfg.Comparison, cfg.overlay()
	c.env, c.sizes = cfg.env, types.SizesFor("gc", cfg.env.Arch)
	c.named, c.uses = roots, cfg.Uses
	if cfg.Works != nil {
		roots = slices.DeleteFunc(slices.Clone(roots), func(pkg *packages.Package) bool { return !cfg.Works(pkg.PkgPath) })
	}
	if err := c.checkAll(ctx, c.plan(c.named, roots)); err != nil {
		return nil, err
	}
	if c.pending["io"] != nil {
		if err := c.importLate(ctx, streamPackages); err != nil {
			return nil, err
		}
	}
	p := &Program{
		Fset: c.fset, Sizes: c.sizes, checker: c, variant: newVariant(c), sourced: map[*types.Package]*pending{},
		SSA: ssa.NewProgram(c.fset, ssa.InstantiateGenerics|ssa.BareInits),
	}
	if p.Packages, err = c.describeAll(ctx, roots, chosen, cfg.Bare); err != nil {
		return nil, err
	}
	c.memo = nil
	p.Overlay = c.overlay
	standIns, err := c.checkBuiltIn("fencepost/standin", cfg.StandIns, nil)
	if err != nil {
		return nil, err
	}
	p.StandIns = p.create(standIns)
	if err := c.addModels(p); err != nil {
		return nil, err
	}
	for _, u := range c.order {
		p.create(u)
	}
	for _, pkg := range c.known {
		if p.SSA.Package(pkg) == nil {
			p.SSA.CreatePackage(pkg, nil, nil, true)
		}
	}
	for _, pkg := range p.Packages {
		if pkg.prog = p; !pkg.Cgo {
			pkg.SSA = p.SSA.Package(pkg.Types)
		}
	}
	return p, nil
}

// resolveFiles replaces each .go file by its folder, since a file seldom
// compiles without the rest of its package.
func resolveFiles(dir string, args []string) (patterns []string, chosen map[string][]string, err error) {
	chosen = map[string][]string{}
	for _, arg := range args {
		path := arg
		if !filepath.IsAbs(path) {
			if path, err = filepath.Abs(filepath.Join(dir, arg)); err != nil {
				return nil, nil, err
			}
		}
		info, err := os.Stat(path)
		switch {
		case !strings.HasSuffix(arg, ".go") || err == nil && info.IsDir():
			patterns = append(patterns, arg)
		case err != nil:
			return nil, nil, fmt.Errorf("%s: no such file", arg)
		case strings.HasSuffix(arg, "_test.go"):
			return nil, nil, fmt.Errorf("%s is a test file: name the file that it tests", arg)
		default:
			patterns = append(patterns, filepath.Dir(path))
			chosen[filepath.Dir(path)] = append(chosen[filepath.Dir(path)], path)
		}
	}
	return patterns, chosen, nil
}

// streamPackages hold the readers and writers that a test passes for those of package io.
var streamPackages = []string{"bytes", "strings"}

// sparePackages are listed along with the user's, to save asking the go command again.
var sparePackages = append([]string{"testing"}, streamPackages...)

func (cfg Config) request(ctx context.Context) *packages.Config {
	request := &packages.Config{
		Context: ctx, Dir: cfg.Dir,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports |
			packages.NeedDeps | packages.NeedExportFile | packages.NeedModule,
	}
	// Each of these sets a build tag that the native build would not have.
	request.BuildFlags = []string{"-race=false", "-msan=false", "-asan=false"}
	if cfg.Tags != "" {
		request.BuildFlags = append(request.BuildFlags, "-tags="+cfg.Tags)
	}
	if cfg.overlayFile != "" {
		request.BuildFlags = append(request.BuildFlags, "-overlay="+cfg.overlayFile)
		request.BuildFlags = append(request.BuildFlags, goenv.OverlayFlags(cfg.overlay())...)
	}
	request.Env = cfg.env.Environ(cfg.Scratch)
	return request
}

func list(ctx context.Context, cfg Config, patterns []string) (roots, spare []*packages.Package, err error) {
	request := cfg.request(ctx)
	if cfg.Compiles {
		request.Mode &^= packages.NeedExportFile
	}
	all := slices.Concat(patterns, sparePackages)
	roots, err = packages.Load(request, all...)
	if err != nil {
		return nil, nil, err
	}
	if hidden := generatedBesideErrors(roots); len(hidden) > 0 && cfg.overlayFile == "" {
		overlay := filepath.Join(cfg.Scratch, "hidden.json")
		content, _ := json.Marshal(struct{ Replace map[string]string }{hidden}) // Strings always encode.
		if err := os.WriteFile(overlay, content, 0o600); err != nil {
			return nil, nil, err
		}
		request.BuildFlags = append(request.BuildFlags, "-overlay="+overlay)
		if roots, err = packages.Load(request, all...); err != nil {
			return nil, nil, err
		}
	}
	if err := checkPatterns(roots); err != nil {
		return nil, nil, err
	}
	if cfg.Compiles {
		if err := addExportFiles(request, roots); err != nil {
			return nil, nil, err
		}
	}
	spare = slices.DeleteFunc(slices.Clone(roots), func(pkg *packages.Package) bool { return !slices.Contains(sparePackages, pkg.PkgPath) })
	roots = slices.DeleteFunc(roots, func(pkg *packages.Package) bool {
		return !hasSource(pkg) || slices.Contains(spare, pkg) && !slices.Contains(patterns, pkg.PkgPath)
	})
	if err := cfg.checkRoots(roots); err != nil {
		return nil, nil, err
	}
	slices.SortFunc(roots, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	atFault := Faults(slices.Concat(roots, spare))
	for i, pkg := range atFault {
		atFault[i].Message = cfg.overlay().unmask(cfg.overlayFile, pkg.Message)
	}
	return roots, spare, brokenError(roots, atFault)
}

// generatedBesideErrors returns an overlay that hides the generated tests of each
// package with an error. The go command reads the head of every test file, so a
// stale one could otherwise block the run that would replace it.
func generatedBesideErrors(roots []*packages.Package) map[string]string {
	hidden := map[string]string{}
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) == 0 {
			continue
		}
		entries, _ := os.ReadDir(pkg.Dir) // The package's own error says more.
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), GeneratedSuffix) {
				hidden[filepath.Join(pkg.Dir, entry.Name())] = ""
			}
		}
	}
	return hidden
}

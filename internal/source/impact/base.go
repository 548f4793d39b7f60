package impact

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/git"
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

// overlay leaves the tests as they are today, since they only help to make inputs.
func (b Base) overlay(ctx context.Context, dir string, roots []*packages.Package) (load.Overlay, []git.Submodule, error) {
	embedsFrom, embedders := map[string]bool{}, []*packages.Package(nil)
	for pkg := range packages.Postorder(roots) {
		if len(pkg.EmbedPatterns) > 0 {
			embedders = append(embedders, pkg)
		}
		for _, path := range pkg.EmbedFiles {
			embedsFrom[filepath.Dir(path)] = true
		}
	}
	isCode := func(path string) bool {
		isEmbeddable := embedsFrom[filepath.Dir(path)] || slices.ContainsFunc(embedders, func(pkg *packages.Package) bool { return isBelowEmbedded(pkg, path) })
		return isSource(path) || isForeignSource(path) || isEmbeddable && !isModuleFile(path) && filepath.Ext(path) != ".go"
	}
	if b.Dir == "" {
		overlay, submodules, err := git.At(ctx, dir, b.Revision, func(path string) bool { return isCode(path) || isModuleFile(path) })
		keepModule(overlay, roots[0].Module.Dir)
		return overlay, submodules, err
	}
	there := b.Dir
	if !filepath.IsAbs(there) {
		there = filepath.Join(dir, there)
	}
	if info, err := os.Stat(there); err != nil || !info.IsDir() {
		return nil, nil, errors.New("no such folder")
	}
	here, there, err := align(dir, there, roots)
	if err != nil {
		return nil, nil, err
	}
	isModule := exists(filepath.Join(here, "go.mod")) && exists(filepath.Join(there, "go.mod"))
	// A lone folder says nothing of the packages below its counterpart, unless it has some too.
	deep := isModule || len(roots) > 1 || here != roots[0].Dir || hasSourceBelow(there)
	overlay, err := git.InFolder(here, there, deep, func(path string) bool { return isCode(path) || isModule && isModuleFile(path) })
	return overlay, nil, err
}

// keepModule leaves today's go.mod in place where the old version had none.
func keepModule(overlay load.Overlay, moduleDir string) {
	if content, covered := overlay[filepath.Join(moduleDir, "go.mod")]; covered && content == nil {
		delete(overlay, filepath.Join(moduleDir, "go.mod"))
		delete(overlay, filepath.Join(moduleDir, "go.sum"))
	}
}

func hasSourceBelow(dir string) bool {
	below, _ := fs.Glob(os.DirFS(dir), "*/*.go") // The pattern is well formed.
	return len(below) > 0
}

// align returns the folder here that a base folder stands for: the one from which the most
// named packages are found there under their own names. Where the two lie alike within
// two modules, it returns those, since the packages' imports may differ too.
func align(dir, there string, roots []*packages.Package) (string, string, error) {
	module, here, best := roots[0].Module.Dir, "", 0
	candidates := []string{dir}
	for at := roots[0].Dir; len(at) >= len(module) && !slices.Contains(candidates[1:], at); at = filepath.Dir(at) {
		candidates = append(candidates, at)
	}
	for _, candidate := range candidates {
		found := 0
		for _, root := range roots {
			if below, err := filepath.Rel(candidate, root.Dir); err == nil && filepath.IsLocal(below) && holdsPackage(filepath.Join(there, below), root.Name) {
				found++
			}
		}
		if found > best {
			here, best = candidate, found
		}
	}
	if best == 0 {
		return "", "", fmt.Errorf("the folder does not hold package %s", roots[0].Name)
	}
	if below, err := filepath.Rel(module, here); err == nil && filepath.IsLocal(below) {
		if other, ok := strings.CutSuffix(there, string(filepath.Separator)+below); ok && exists(filepath.Join(other, "go.mod")) && !exists(filepath.Join(there, "go.mod")) {
			return module, other, nil
		}
	}
	return here, there, nil
}

func holdsPackage(dir, name string) bool {
	entries, _ := os.ReadDir(dir) // A folder that is missing holds nothing.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !isSource(entry.Name()) {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly)
		// The compiler has more to say of a file that cannot be parsed.
		return err != nil || file.Name.Name == name
	})
}

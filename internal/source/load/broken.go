package load

import (
	"cmp"
	"context"
	"errors"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// BrokenPackage is a package that cannot be loaded.
type BrokenPackage struct {
	Path, Dir string
	Reason    reason.Reason
	// Cause is the import path of the package at fault, where that is another. Otherwise Message
	// is what the compiler said.
	Cause, Message string
}

// BrokenError says that some packages cannot be loaded, though the others might be.
type BrokenError struct {
	// Packages holds those at fault, and those that were asked for and import one, by import path.
	Packages []BrokenPackage
	// rest holds the folders of the others that were asked for.
	rest []string
}

func (e *BrokenError) Error() string {
	var messages []string
	for _, pkg := range e.Packages {
		if pkg.Message != "" && !slices.Contains(messages, pkg.Message) {
			messages = append(messages, pkg.Message)
		}
	}
	return strings.Join(messages, "\n")
}

// Sound is Packages for those that can be loaded, which may be none. It tells of the others as
// soon as it knows of them. What it loads is just what it would if only those had been named.
func Sound(ctx context.Context, cfg Config, tell func([]BrokenPackage)) (*Program, error) {
	var all []BrokenPackage
	for {
		prog, err := Packages(ctx, cfg)
		broken, isBroken := errors.AsType[*BrokenError](err)
		switch {
		case err == nil:
			prog.Broken = all
			return prog, nil
		case !isBroken || ctx.Err() != nil:
			return nil, err
		}
		tell(broken.Packages)
		if all = append(all, broken.Packages...); len(broken.rest) == 0 {
			return &Program{Broken: all}, nil
		}
		_, chosen, err := resolveFiles(cfg.Dir, cfg.Patterns)
		if err != nil {
			return nil, err
		}
		cfg.Patterns = nil
		for _, dir := range broken.rest {
			cfg.Patterns = slices.Concat(cfg.Patterns, []string{dir}, chosen[dir])
		}
	}
}

// brokenError returns nil if none of some roots is at fault, or imports a package that is.
func brokenError(roots []*packages.Package, atFault []BrokenPackage) error {
	broken, isListed, e := Spread(roots, atFault), map[string]bool{}, &BrokenError{}
	for _, root := range roots {
		if pkg, isBroken := broken[root.PkgPath]; isBroken {
			isListed[pkg.Path], isListed[cmp.Or(pkg.Cause, pkg.Path)] = true, true
		} else {
			e.rest = append(e.rest, root.Dir)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(isListed)) {
		e.Packages = append(e.Packages, broken[path])
	}
	if len(e.Packages) == 0 {
		return nil
	}
	return e
}

// Faults returns the packages that the go command has refused, among some and all that they import.
// An import that has no source is the fault of whoever imports it.
func Faults(roots []*packages.Package) (atFault []BrokenPackage) {
	for pkg := range packages.Postorder(roots) {
		if !hasSource(pkg) {
			continue
		}
		messages := messagesOf(pkg)
		for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
			if imported := pkg.Imports[path]; !hasSource(imported) {
				messages = append(messages, messagesOf(imported)...)
			}
		}
		if len(messages) > 0 {
			atFault = append(atFault, BrokenPackage{Path: pkg.PkgPath, Dir: pkg.Dir, Reason: reason.Unbuilt, Message: strings.Join(messages, "\n")})
		}
	}
	return atFault
}

func messagesOf(pkg *packages.Package) (messages []string) {
	for _, problem := range pkg.Errors {
		message := strings.TrimSpace(strings.TrimPrefix(problem.Error(), "-: "))
		if message = strings.TrimPrefix(message, "# "+pkg.PkgPath+"\n"); !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return messages
}

// Spread returns, by import path, some broken packages and all that import one, among the roots and
// what those import.
func Spread(roots []*packages.Package, known []BrokenPackage) map[string]BrokenPackage {
	broken := map[string]BrokenPackage{}
	if len(known) == 0 {
		return broken
	}
	importers := map[string][]*packages.Package{}
	for pkg := range packages.Postorder(roots) {
		for _, path := range importsOf(pkg) {
			importers[path] = append(importers[path], pkg)
		}
	}
	queue := slices.SortedFunc(slices.Values(known), func(a, b BrokenPackage) int { return strings.Compare(a.Path, b.Path) })
	for _, pkg := range queue {
		broken[pkg.Path] = pkg
	}
	for ; len(queue) > 0; queue = queue[1:] {
		why, cause := queue[0].Reason, queue[0].Cause
		if cause == "" {
			why, cause = reason.ImportsBroken.Of(queue[0].Path).Because(why), queue[0].Path
		}
		for _, pkg := range importers[queue[0].Path] {
			if _, isKnown := broken[pkg.PkgPath]; !isKnown {
				broken[pkg.PkgPath] = BrokenPackage{Path: pkg.PkgPath, Dir: pkg.Dir, Reason: why, Cause: cause}
				queue = append(queue, broken[pkg.PkgPath])
			}
		}
	}
	return broken
}

// importsOf also reads the files of the user's packages, since a listing drops an import that
// closes a cycle.
func importsOf(pkg *packages.Package) (paths []string) {
	for _, imported := range pkg.Imports {
		paths = append(paths, imported.PkgPath)
	}
	for i := 0; pkg.Module != nil && pkg.Module.Main && i < len(pkg.GoFiles); i++ {
		file, _ := parser.ParseFile(token.NewFileSet(), pkg.GoFiles[i], nil, parser.ImportsOnly) // The go command reports that.
		for j := 0; file != nil && j < len(file.Imports); j++ {
			if path, err := strconv.Unquote(file.Imports[j].Path.Value); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// checkPatterns returns what the go command has said of each pattern that names no source. A folder
// with only tests is no mistake, whatever is wrong with those.
func checkPatterns(roots []*packages.Package) error {
	var messages []string
	for _, root := range roots {
		if len(root.GoFiles) == 0 && !hasOnlyTests(root.Dir) {
			messages = append(messages, messagesOf(root)...)
		}
	}
	if len(messages) > 0 {
		return errors.New(strings.Join(messages, "\n"))
	}
	return nil
}

// hasSource is false for a folder with only tests, though a listing counts any file that an error names.
func hasSource(pkg *packages.Package) bool {
	return len(pkg.GoFiles) > 0 && (len(pkg.Errors) == 0 || !hasOnlyTests(pkg.Dir))
}

func hasOnlyTests(dir string) (has bool) {
	entries, _ := os.ReadDir(dir) // The go command reports that.
	for _, entry := range entries {
		if isTest := strings.HasSuffix(entry.Name(), "_test.go"); filepath.Ext(entry.Name()) == ".go" {
			if has = isTest; !isTest {
				return false
			}
		}
	}
	return has
}

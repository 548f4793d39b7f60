package config

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// checkFit refuses the patterns and names that fit nothing, since a misspelt one would turn a
// gate green. It goes by the whole module and by every build of it, so that one file serves
// all packages, shards and systems.
func (c *Config) checkFit() error {
	if len(c.include)+len(c.exclude)+len(c.accepted) == 0 {
		return nil
	}
	paths, sources := c.contents()
	var problems []error
	for _, p := range c.include {
		if len(c.fitting(p, sources)) == 0 {
			problems = append(problems, mistakeAt(p.line, "include: %q fits no Go source in the module", p.glob))
		}
	}
	for _, p := range c.exclude {
		if !slices.ContainsFunc(paths, func(path string) bool { return c.matches(p.glob, path) }) {
			problems = append(problems, mistakeAt(p.line, "exclude: %q fits nothing in the module", p.glob))
		}
	}
	declared := map[string][]string{}
	for _, a := range c.accepted {
		problems = append(problems, c.checkAcceptance(a, sources, declared))
	}
	return errors.Join(problems...)
}

// checkAcceptance notes in declared the functions of each file that it reads.
func (c *Config) checkAcceptance(a acceptance, sources []string, declared map[string][]string) error {
	where := "the module"
	if a.file != "" {
		if sources, where = c.fitting(pattern{glob: a.file}, sources), a.file; len(sources) == 0 {
			return mistakeAt(a.line, "accept: the file %q fits no Go source in the module", a.file)
		}
	}
	names := map[string]bool{}
	for _, path := range sources {
		if _, known := declared[path]; !known {
			declared[path] = functionsIn(path)
		}
		for _, name := range declared[path] {
			names[name] = true
		}
		if names[a.function] {
			return nil
		}
	}
	hint := ""
	if near := nearest(a.function, slices.Sorted(maps.Keys(names))); near != "" {
		hint = ": did you mean " + near + "?"
	}
	return mistakeAt(a.line, "accept: %s has no function %s%s", where, a.function, hint)
}

func (c *Config) fitting(p pattern, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !c.matches(p.glob, path) })
}

// contents lists the module's files and folders, and those of the files that a package could hold.
func (c *Config) contents() (paths, sources []string) {
	// The separator makes the walk follow a root that is a link.
	root := c.root + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return nil //nolint:nilerr // A folder that cannot be read holds nothing to work on.
		}
		if paths = append(paths, path); entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && !entry.IsDir() {
			sources = append(sources, path)
		}
		return nil
	})
	return paths, slices.DeleteFunc(sources, func(path string) bool {
		for dir := filepath.Dir(path); len(dir) > len(c.root); dir = filepath.Dir(dir) {
			if dir == filepath.Join(c.root, "vendor") || exists(filepath.Join(dir, "go.mod")) {
				return true
			}
		}
		return false
	})
}

func functionsIn(path string) (names []string) {
	// Loading reports a file that does not parse, and what does parse of it is enough here.
	file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if file == nil {
		return nil
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			names = append(names, load.DeclaredName(fn))
		}
	}
	return names
}

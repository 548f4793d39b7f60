package batch

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// listing is the packages that the user named, before any is compiled.
type listing struct {
	opts  scope.Options
	roots []*packages.Package
	// files holds the patterns that name files, by folder.
	files map[string][]string
	// below holds the roots that each one imports, however indirectly. Users holds those that import
	// it directly, if it has generic code, since they supply type arguments.
	below, users map[*packages.Package][]*packages.Package
	// suspect holds, by import path, those that the listing finds fault with, and their importers.
	suspect map[string]load.BrokenPackage
	// sound holds the roots that the cache shows to load, if what they import does.
	sound map[*packages.Package]bool
	// cache is nil where nothing is cached.
	cache *resultCache
}

// list returns nil if a pattern is amiss, and leaves it to a full load to say what.
func list(ctx context.Context, opts scope.Options) *listing {
	scratch, err := goenv.MakeScratch(ctx, opts.Dir)
	if err != nil {
		return nil
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	roots, err := load.ListRoots(ctx, load.Config{Dir: opts.Dir, Patterns: opts.Patterns, Tags: opts.Tags, Scratch: scratch})
	if err != nil {
		return nil
	}
	slices.SortFunc(roots, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	type relation = map[*packages.Package][]*packages.Package
	l := &listing{opts: opts, roots: roots, files: map[string][]string{}, below: relation{}, users: relation{}}
	l.suspect, l.sound = load.Spread(roots, load.Faults(roots)), map[*packages.Package]bool{}
	for _, pattern := range opts.Patterns {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(opts.Dir, pattern)
		}
		if strings.HasSuffix(pattern, ".go") && !slices.ContainsFunc(roots, func(pkg *packages.Package) bool { return pkg.Dir == pattern }) {
			l.files[filepath.Dir(pattern)] = append(l.files[filepath.Dir(pattern)], pattern)
		}
	}
	l.relate()
	return l
}

func (l *listing) relate() {
	isRoot := map[*packages.Package]bool{}
	for _, root := range l.roots {
		isRoot[root] = true
	}
	for _, root := range l.roots {
		for _, pkg := range cache.Closure(root) {
			if isRoot[pkg] && pkg != root {
				l.below[root] = append(l.below[root], pkg)
			}
		}
		for _, pkg := range root.Imports {
			l.users[pkg] = append(l.users[pkg], root)
		}
	}
	var parsing sync.WaitGroup
	isGeneric := make([]bool, len(l.roots))
	for i, root := range l.roots {
		parsing.Go(func() { isGeneric[i] = l.users[root] != nil && slices.ContainsFunc(root.GoFiles, declaresGeneric) })
	}
	parsing.Wait()
	maps.DeleteFunc(l.users, func(pkg *packages.Package, _ []*packages.Package) bool {
		return !isRoot[pkg] || !isGeneric[slices.Index(l.roots, pkg)]
	})
}

// companions returns the other roots whose being loaded bears on one's result. Those that it
// imports may fail to load, and have changes for --base to follow.
func (l *listing) companions(root *packages.Package) []*packages.Package {
	return slices.Concat(l.below[root], l.users[root])
}

func declaresGeneric(path string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return true
	}
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		if group, ok := decl.(*ast.GenDecl); ok {
			return slices.ContainsFunc(group.Specs, func(spec ast.Spec) bool {
				declared, ok := spec.(*ast.TypeSpec)
				return ok && declared.TypeParams != nil
			})
		}
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Type.TypeParams != nil
	})
}

// mine returns the roots in this run's shard.
func (l *listing) mine() []*packages.Package {
	return slices.DeleteFunc(slices.Clone(l.roots), func(pkg *packages.Package) bool { return !l.opts.InShard(pkg.PkgPath) })
}

// telling returns the listing, with other places for what its loads have to say.
func (l *listing) telling(progress scope.Progress, omit func([]report.NotDone)) *listing {
	other := *l
	other.opts.Progress, other.opts.Omit = progress, omit
	return &other
}

// quiet is for a load that comes before another, which will say whatever is amiss.
func (l *listing) quiet() *listing {
	return l.telling(silence{l.opts.Progress}, func([]report.NotDone) {})
}

type silence struct{ scope.Progress }

func (silence) Warn(string) {}

// open loads some of the roots, to be worked on, and their companions.
func (l *listing) open(ctx context.Context, wanted []*packages.Package) (*scope.Scope, error) {
	l.vouchForHelped(ctx, wanted)
	opts, loaded, isWanted := l.opts, map[string]*packages.Package{}, map[string]bool{}
	for _, root := range wanted {
		loaded[root.PkgPath], isWanted[root.PkgPath] = root, true
		for _, companion := range l.companions(root) {
			if !l.sound[companion] {
				loaded[companion.PkgPath] = companion
			}
		}
	}
	opts.Uses = l.cache.recallUses(wanted, l.users, loaded)
	opts.Works = func(path string) bool { return isWanted[path] || !l.sound[loaded[path]] }
	if len(loaded) < len(l.roots) {
		opts.Patterns = nil
		for _, path := range slices.Sorted(maps.Keys(loaded)) {
			opts.Patterns = slices.Concat(opts.Patterns, []string{loaded[path].Dir}, l.files[loaded[path].Dir])
		}
	}
	s, err := scope.Open(ctx, opts)
	if err == nil {
		s.Packages = slices.DeleteFunc(s.Packages, func(pkg *load.Package) bool { return !isWanted[pkg.Path] })
	}
	return s, err
}

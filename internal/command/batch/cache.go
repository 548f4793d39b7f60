package batch

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// resultCache is the cache, as one run uses it.
type resultCache struct {
	*listing
	entries *cache.Store
	sources *cache.Sources
	// run covers what every package's result depends on.
	run cache.Key
	// before holds each package's inputs as they were before it was loaded.
	before map[string]inputs
	// tests holds what the test binary is made of, for each package whose test code runs.
	tests map[string][]*packages.Package
	// helped holds the roots that may have a set-up or a provider.
	helped map[*packages.Package]bool

	grown     atomic.Bool
	complaint sync.Once
}

// inputs is all that a package's result depends on. Its generated tests are kept apart,
// since the run itself may change them.
type inputs struct {
	pkg             *packages.Package
	rest, generated cache.Key
}

func (in inputs) key() cache.Key { return cache.KeyOf("result", in.rest, in.generated) }

// openCache returns nil where nothing can be cached.
func openCache(l *listing, env cache.Environment, settings cache.Settings, flags string) *resultCache {
	if l == nil || env.Key.IsZero() {
		return nil
	}
	entries, err := cache.Open(settings)
	if err != nil {
		l.opts.Progress.Warn("going on without a cache: " + err.Error())
		return nil
	}
	parts := []cache.Key{env.Key}
	if z3 := l.opts.Solver.Z3; z3 != "" {
		parts = append(parts, cache.FileKey(z3))
	}
	run := cache.KeyOf(fmt.Sprintf("%q %q %#v", l.opts.Dir, flags, l.opts.Config), parts...)
	return &resultCache{
		listing: l, entries: entries, sources: cache.NewSources(env), run: run,
		before: map[string]inputs{}, tests: map[string][]*packages.Package{}, helped: map[*packages.Package]bool{},
	}
}

func (c *resultCache) read(sources *cache.Sources, pkg *packages.Package) inputs {
	isOwnTest := func(name string) bool { return strings.HasSuffix(name, "_test.go") && !testfile.IsGenerated(name) }
	parts := []cache.Key{c.run, sources.Folder(pkg.Dir, isOwnTest)}
	if tests, doRun := c.tests[pkg.PkgPath]; doRun {
		parts = append(parts, sources.Tests(tests))
	}
	for _, root := range append([]*packages.Package{pkg}, c.companions[pkg]...) {
		parts = append(parts, cache.KeyOf(fmt.Sprintf("%q", c.files[root.Dir]), sources.Package(root)))
		if root != pkg && c.helped[root] {
			parts = append(parts, sources.Folder(root.Dir, isOwnTest), sources.Tests(c.tests[root.PkgPath]))
		}
	}
	return inputs{pkg, cache.KeyOf("inputs", parts...), sources.Folder(pkg.Dir, testfile.IsGenerated)}
}

// lookUp returns a package's entry, or nil.
func lookUp[T any](c *resultCache, pkg *packages.Package) *entry[T] {
	if c == nil {
		return nil
	}
	c.before[pkg.PkgPath] = c.read(c.sources, pkg)
	key := c.before[pkg.PkgPath].key()
	if _, isSuspect := c.suspect[pkg.PkgPath]; isSuspect || key.IsZero() {
		return nil
	}
	e := cache.Get[entry[T]](c.entries, key)
	if e != nil && e.Read != nil && c.sources.Reads(e.Read.Set) != e.Read.Key {
		return nil
	}
	return e
}

// store saves a package's entry, unless an input was edited while it was being made.
// Written says that it is for the generated tests that this run has just written.
func store[T any](c *resultCache, path string, e *entry[T], written bool) {
	if c == nil {
		return
	}
	before, sources := c.before[path], c.sources.Afresh()
	if (sources.Folder(before.pkg.Dir, testfile.IsGenerated) != before.generated) != written {
		return
	}
	now := c.read(sources, before.pkg)
	if now.key().IsZero() || now.rest != before.rest {
		return
	}
	c.grown.Store(true)
	if err := cache.Put(c.entries, now.key(), e); err != nil {
		c.complaint.Do(func() { c.opts.Progress.Warn("cannot write to the cache: " + err.Error()) })
	}
}

func (c *resultCache) close() {
	if c != nil && c.grown.Load() {
		c.entries.Trim()
	}
}

// prepare lists the packages and opens the cache, where a shard or the cache calls for that.
func prepare(ctx context.Context, opts scope.Options, settings cache.Settings, flags string) (l *listing, c *resultCache) {
	// With a base, the result also depends on git's history.
	isCached := settings.Dir != "" && opts.Base == ""
	var env cache.Environment
	var both sync.WaitGroup
	if isCached {
		both.Go(func() { env = cache.ReadEnvironment(ctx, opts.Dir) })
	}
	if isCached || opts.Shards > 1 {
		l = list(ctx, opts)
	}
	both.Wait()
	return l, openCache(l, env, settings, flags)
}

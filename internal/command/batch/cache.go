package batch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/reach"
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

	// outlines is for runs that miss an entry.
	outlines func() *cache.Outlines

	mu sync.Mutex
	// stored holds the entries of this run that can be precedents.
	stored    []storedEntry
	grown     atomic.Bool
	complaint sync.Once
}

// inputs is all that a package's result depends on. Its generated tests are kept apart,
// since the run itself may change them.
type inputs struct {
	pkg             *packages.Package
	rest, generated cache.Key
	// own is the rest without the source of other packages, and setting that without its own either.
	own, setting cache.Key
}

type storedEntry struct {
	inputs
	ran *reach.Set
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
	c := &resultCache{
		listing: l, entries: entries, sources: cache.NewSources(env), run: run,
		before: map[string]inputs{}, tests: map[string][]*packages.Package{}, helped: map[*packages.Package]bool{},
	}
	l.cache, c.outlines = c, sync.OnceValue(func() *cache.Outlines { return cache.NewOutlines(c.sources, l.roots) })
	return c
}

// ownTests digests the user's tests of a root, and all that they import if they run.
func (c *resultCache) ownTests(sources *cache.Sources, root *packages.Package) cache.Key {
	key := sources.Folder(root.Dir, isOwnTest)
	if tests, doRun := c.tests[root.PkgPath]; doRun {
		return cache.KeyOf("tests", key, sources.Tests(tests))
	}
	return key
}

func isOwnTest(name string) bool {
	return strings.HasSuffix(name, "_test.go") && !testfile.IsGenerated(name)
}

func (c *resultCache) read(sources *cache.Sources, pkg *packages.Package) inputs {
	setting := []cache.Key{c.run, sources.Folder(pkg.Dir, isOwnTest)}
	names, source := c.files[pkg.Dir], []cache.Key{sources.Package(pkg)}
	for _, root := range c.companions(pkg) {
		names, source = append(append(slices.Clip(names), root.PkgPath), c.files[root.Dir]...), append(source, sources.Package(root))
		if c.helped[root] {
			setting, source = append(setting, sources.Folder(root.Dir, isOwnTest)), append(source, c.ownTests(sources, root))
		}
	}
	in := inputs{pkg: pkg, setting: cache.KeyOf(strings.Join(names, "\x00"), setting...), generated: sources.Folder(pkg.Dir, testfile.IsGenerated)}
	in.own = cache.KeyOf("own", in.setting, sources.Alone(pkg), c.ownTests(sources, pkg))
	in.rest = cache.KeyOf("inputs", append(source, in.own)...)
	return in
}

// isKeyed reports whether a package that has been looked up can have an entry.
func (c *resultCache) isKeyed(pkg *packages.Package) bool {
	_, isSuspect := c.suspect[pkg.PkgPath]
	return !isSuspect && !c.before[pkg.PkgPath].key().IsZero()
}

// lookUp returns a package's entry, or nil.
func lookUp[T any](c *resultCache, pkg *packages.Package) *entry[T] {
	if c == nil {
		return nil
	}
	if c.before[pkg.PkgPath] = c.read(c.sources, pkg); !c.isKeyed(pkg) {
		return nil
	}
	e := cache.Get[entry[T]](c.entries, c.before[pkg.PkgPath].key())
	if e != nil && !c.sources.Holds(e.Read) {
		return nil
	}
	return e
}

// store saves a package's entry, and reports whether it has. It does not if an input was edited
// while that was being made. Written says that it is for the generated tests that this run has just written.
func store[T any](c *resultCache, path string, e *entry[T], written bool) bool {
	if c == nil {
		return false
	}
	before, sources := c.before[path], c.sources.Afresh()
	if (sources.Folder(before.pkg.Dir, testfile.IsGenerated) != before.generated) != written {
		return false
	}
	now := c.read(sources, before.pkg)
	if now.key().IsZero() || now.rest != before.rest {
		return false
	}
	c.complain(cache.Put(c.entries, now.key(), e))
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.Ran != nil {
		c.stored = append(c.stored, storedEntry{now, e.Ran})
	}
	return true
}

// complain takes the outcome of a write.
func (c *resultCache) complain(err error) {
	if c.grown.Store(true); err != nil {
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

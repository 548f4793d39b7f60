package batch

import (
	"context"
	"errors"
	"fmt"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// watch learns what the work on one package depends on, besides its source.
type watch struct {
	*resultCache
	prog        *load.Program
	pkg         *load.Package
	isTransient func() bool
	reads       *reads.Log
	// ran and parts are nil where only the whole result can be kept, for exactly this source.
	ran   *reach.Log
	parts *cache.Parts
	// testParts holds the runs of the user's tests, for a task that makes any.
	testParts *cache.Parts
}

// watch returns the context for that work. The watch is nil if its result cannot be cached.
func (c *resultCache) watch(ctx context.Context, s *scope.Scope, pkg *load.Package, runsTests bool) (context.Context, *watch) {
	if c == nil || c.before[pkg.Path].key().IsZero() {
		return ctx, nil
	}
	w, in := &watch{resultCache: c, prog: s.Prog, pkg: pkg}, c.before[pkg.Path]
	ctx, w.isTransient = transient.Watch(ctx)
	// A search runs the user's test code only for a set-up or a provider, which may call anything.
	if ctx, w.reads = reads.Watch(ctx, s.Scratch); !c.helped[in.pkg] && !c.outlines().Package(in.pkg).IsZero() {
		ctx, w.ran = reach.Watch(ctx)
		ctx, w.parts = cache.WithParts(ctx, c.entries, c.outlines(), in.pkg, in.setting)
	}
	if runsTests {
		ctx, w.testParts = cache.WithTestParts(ctx, c.entries, c.sources, c.tests[pkg.Path], c.run)
	}
	return ctx, w
}

// counts says how much of the work the cache has spared.
func (w *watch) counts(runsTests bool) (lines []string) {
	add := func(what string, parts *cache.Parts) {
		if parts == nil {
			return
		}
		if found, asked := parts.Count(); found > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s found in the cache: %d of %d", w.pkg.Path, what, found, asked))
		}
	}
	if runsTests {
		add("runs of the tests", w.testParts)
		add("searches", w.parts)
	} else {
		add("tests", w.parts)
	}
	return lines
}

// storeParts stores what was kept for single functions and runs.
func (w *watch) storeParts(read *cache.Observed) {
	for _, parts := range []*cache.Parts{w.parts, w.testParts} {
		if parts != nil {
			w.complain(parts.Store(read))
		}
	}
}

// whatWasRead returns what the package's runs read, or why that is not known.
func (w *watch) whatWasRead() (*cache.Observed, error) {
	seen, tests := &cache.Observed{Set: w.reads.Set()}, w.tests[w.pkg.Path]
	seen.Environment = seen.Environment || w.sources.UsesCgo(tests)
	seen.Key = w.sources.Afresh().Reads(seen.Set)
	// Without tests only initialisers can read, and many of those fit a library to the machine.
	switch lost := w.reads.Err(); {
	case lost == nil, tests == nil && errors.Is(lost, reads.ErrMachine):
	case tests == nil && errors.Is(lost, reads.ErrUnobserved):
		if reader := reach.ReadsAtStart(w.prog, w.pkg.Types); reader != nil {
			return nil, fmt.Errorf("%s may read files as it starts, and %w", reader.Path(), lost)
		}
		seen.Environment = true
		seen.Key = w.sources.Afresh().Reads(seen.Set)
	default:
		return nil, lost
	}
	if seen.Key.IsZero() {
		return nil, errors.New("a run opens a file that cannot be read")
	}
	return seen, nil
}

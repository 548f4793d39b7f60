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
}

// watch returns the context for that work. The watch is nil if its result cannot be cached.
func (c *resultCache) watch(ctx context.Context, s *scope.Scope, pkg *load.Package) (context.Context, *watch) {
	if c == nil || c.before[pkg.Path].key().IsZero() {
		return ctx, nil
	}
	w, in := &watch{resultCache: c, prog: s.Prog, pkg: pkg}, c.before[pkg.Path]
	ctx, w.isTransient = transient.Watch(ctx)
	if ctx, w.reads = reads.Watch(ctx, s.Scratch); !c.outlineOf(in.pkg).IsZero() {
		ctx, w.ran = reach.Watch(ctx)
		ctx, w.parts = cache.WithParts(ctx, c.entries, c.outlines(), in.pkg, in.setting)
	}
	return ctx, w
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

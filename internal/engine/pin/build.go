package pin

import (
	"context"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Build keeps one version of a package ready, so that its functions can be run beside those
// of another version. It has one native build, however often they are used.
type Build struct {
	shared  *packageState
	targets []*Target
}

// NewBuild starts the native build of some runnable targets. It must be closed.
func NewBuild(ctx context.Context, s *scope.Scope, pkg *load.Package, targets []*Target) *Build {
	all := make([]int, len(targets))
	for i := range all {
		all[i] = i
	}
	b := &Build{shared: newPackageState(ctx, s, pkg, targets, all), targets: targets}
	for _, other := range s.Prog.Packages {
		// Another package's importers may not be loaded, but they cannot reach these.
		if other != pkg && slices.Contains(pkg.Types.Imports(), other.Types) {
			maps.Copy(b.shared.constants, effect.Constants(other))
		}
	}
	go func() { _, _ = b.shared.binary() }()
	return b
}

// Close waits for the native build.
func (b *Build) Close() { _, _ = b.shared.binary() }

// Use gives work a job for one of the targets. The entry says what went wrong, if anything did.
func (b *Build) Use(ctx context.Context, t *Target, work func(*Job)) report.Entry {
	own := *t
	b.shared.run(ctx, &own, slices.Index(b.targets, t), func(j *Job) {
		work(j)
		own.Entry = t.Entry
		j.Executor.fail(j.ctx.Err())
	})
	return own.Entry
}

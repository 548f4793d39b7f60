package pin

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// Bench keeps one version of a package ready, so that its functions can be run beside those
// of another version. It has one native build, however often they are used.
type Bench struct {
	shared  *packageState
	targets []*Target
}

// NewBench starts the native build of some runnable targets. It must be closed.
func NewBench(ctx context.Context, s *scope.Scope, pkg *load.Package, targets []*Target) *Bench {
	all := make([]int, len(targets))
	for i := range all {
		all[i] = i
	}
	b := &Bench{shared: newPackageState(ctx, s, pkg, targets, all), targets: targets}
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
func (b *Bench) Close() { _, _ = b.shared.binary() }

// Use gives work a job for one of the targets. The entry says what went wrong, if anything did.
func (b *Bench) Use(ctx context.Context, t *Target, work func(*Job)) report.Entry {
	own := *t
	b.shared.run(ctx, &own, slices.Index(b.targets, t), func(j *Job) {
		work(j)
		if own.Entry = t.Entry; j.executor.err == nil {
			j.executor.err = j.ctx.Err()
		}
	})
	return own.Entry
}

// Context ends when the job's time is up.
func (j *Job) Context() context.Context { return j.ctx }

// Interpreted returns the means to interpret the function.
func (j *Job) Interpreted() explore.Target { return j.explorer }

// Hints returns the constants that a search should try first.
func (j *Job) Hints() fuzz.Hints { return j.hints() }

// Natively runs an input under the compiler. The outcome is Stopped where that is not safe,
// or where the outcome could differ from one run to the next.
func (j *Job) Natively(args []value.Value) fuzz.Verdict {
	trace := j.executor.subject.Trace(args, border.Shift{}, false)
	if trace.Unsteady && (j.executor.world() == 0 || slices.Contains(unfenceable, trace.Stop)) {
		return fuzz.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
	}
	return j.executor.judge(args, nil)
}

// Leads returns inputs that lie on the borders of some sites, or take either side of them.
func (j *Job) Leads(sites []*border.Site) [][]value.Value {
	j.Sites = sites
	j.Explore(ShiftsOf(sites))
	return j.fuzz(true)
}

// Borrow gives the target the parameters and results of another version's. Its interfaces may
// then hold types whose effects were not surveyed, so it runs natively only where the
// interpreter finds none.
func (t *Target) Borrow(from *Target) {
	t.Signature.Params, t.Signature.Results, t.Signature.Choices = from.Signature.Params, from.Signature.Results, from.Signature.Choices
	t.summary.Effect, t.summary.Unfenced = cmp.Or(t.summary.Effect, "calls a method of an argument"), t.summary.Unfenced|value.Elsewhere
}

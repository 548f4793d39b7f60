package scope

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// Cutoff is the moment at which a run gives up its searches. It comes before the end of the
// run's context, which leaves time to verify and report what has been found.
type Cutoff struct {
	passed context.Context
	pass   context.CancelFunc

	mu         sync.Mutex
	why        reason.Reason
	unfinished map[string]bool
}

type cutoffKey struct{}

// WithCutoff returns a context for a run, and its cutoff.
func WithCutoff(ctx context.Context) (context.Context, *Cutoff) {
	c := &Cutoff{unfinished: map[string]bool{}}
	c.passed, c.pass = context.WithCancel(context.WithoutCancel(ctx))
	return context.WithValue(ctx, cutoffKey{}, c), c
}

// CutoffOf returns the cutoff of a run, or else one that never comes.
func CutoffOf(ctx context.Context) *Cutoff {
	c, ok := ctx.Value(cutoffKey{}).(*Cutoff)
	if !ok {
		_, c = WithCutoff(ctx)
	}
	return c
}

// Cut ends the searches.
func (c *Cutoff) Cut(why reason.Reason) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.why = why
	c.pass()
}

// Why says why the searches were ended, or returns reason.None.
func (c *Cutoff) Why() reason.Reason {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.why
}

// Unfinished returns the import paths of the packages in which some work was given up.
func (c *Cutoff) Unfinished() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.unfinished))
}

// UntilCutoff returns a context for searches. What they find counts only if GivesUp then says no.
func UntilCutoff(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(CutoffOf(ctx).passed, cancel)
	return ctx, func() { stop(); cancel() }
}

// GivesUp reports whether the cutoff has passed, and why. If so the package is listed as
// unfinished, and its result is not cached.
func GivesUp(ctx context.Context, pkgPath string) (why reason.Reason, yes bool) {
	c := CutoffOf(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if yes = c.why != reason.None; yes {
		c.unfinished[pkgPath] = true
		transient.Note(ctx)
	}
	return c.why, yes
}

// Package transient notices work that a clock or a failure has cut short.
//
// The engine carries on past such things, and its result is still sound, but another run
// might find more. A context carries the news, from however deep, to whoever would
// otherwise keep that result.
package transient

import (
	"context"
	"sync/atomic"
)

type key struct{}

// Watch returns a context, and a function that reports whether Note was called with it.
func Watch(ctx context.Context) (_ context.Context, happened func() bool) {
	noted := new(atomic.Bool)
	return context.WithValue(ctx, key{}, noted), noted.Load
}

// Note says that the work of a context may come out otherwise next time.
func Note(ctx context.Context) {
	if noted, ok := ctx.Value(key{}).(*atomic.Bool); ok {
		noted.Store(true)
	}
}

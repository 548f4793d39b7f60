package scope

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// maxOpen bounds the packages that are begun and not done, beyond those that have a turn.
	maxOpen = 20
	// maxDelay is how long a build may wait for company.
	maxDelay = 5 * time.Second
)

// turns lets a few packages work at a time, the earliest first. One that needs a build gives up
// its turn, and the build is put off until there is nothing else to do. By then others are
// waiting too, and they are built together.
type turns struct {
	mu      sync.Mutex
	changed sync.Cond
	// free counts the turns that nobody has. It is negative while overdue builds are made.
	free int
	// unbegun counts the packages still to come, and room how many of them may begin now. That
	// grows as packages are done, so that the first results come soon.
	unbegun, room, growth int
	// fresh counts the packages that have not yet needed a build.
	fresh int
	// ready holds those that want a turn, and waiting those whose builds do, oldest first.
	ready, waiting []*worker
}

// worker is a package that has been begun.
type worker struct {
	*turns
	index            int
	hasTurn, isFresh bool
}

type workerKey struct{}

func newTurns(count, packages int) *turns {
	t := &turns{free: count, unbegun: packages, room: count, growth: maxOpen}
	t.changed.L = &t.mu
	return t
}

// await waits, with the lock held, until a condition holds or the context ends.
func (t *turns) await(ctx context.Context, holds func() bool) {
	t.changed.Broadcast()
	defer t.changed.Broadcast()
	defer context.AfterFunc(ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.changed.Broadcast()
	})()
	for ctx.Err() == nil && !holds() {
		t.changed.Wait()
	}
}

func (t *turns) isSpare() bool { return t.free > 0 && len(t.ready) == 0 }

// begin waits until the next package may begin.
func (t *turns) begin(ctx context.Context, index int) *worker {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.await(ctx, func() bool { return t.isSpare() && t.room > 0 })
	t.free, t.unbegun, t.room, t.fresh = t.free-1, t.unbegun-1, t.room-1, t.fresh+1
	return &worker{turns: t, index: index, hasTurn: true, isFresh: true}
}

func (w *worker) take() {
	if !w.hasTurn {
		w.free, w.hasTurn = w.free-1, true
	}
}

func (w *worker) release() {
	if w.hasTurn {
		w.free, w.hasTurn = w.free+1, false
	}
	if w.isFresh {
		w.fresh, w.isFresh = w.fresh-1, false
	}
}

func (w *worker) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
	grown := min(w.growth, 2)
	w.room, w.growth = w.room+1+grown, w.growth-grown
	w.changed.Broadcast()
}

// delayBuild returns when the package's build is due, or the context ends.
func (w *worker) delayBuild(ctx context.Context) {
	limited, cancel := context.WithTimeout(ctx, maxDelay)
	defer cancel()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
	w.waiting = append(w.waiting, w)
	w.await(limited, func() bool {
		return w.isSpare() && min(w.room, w.unbegun) == 0 && w.fresh == 0 && slices.Index(w.waiting, w) <= 0
	})
	if w.waiting = slices.DeleteFunc(w.waiting, func(other *worker) bool { return other == w }); ctx.Err() == nil {
		w.take()
	}
}

// AwaitTurn is for a package that has had a build made, and has much to do with it.
func AwaitTurn(ctx context.Context) {
	w, ok := ctx.Value(workerKey{}).(*worker)
	if !ok {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
	w.ready = append(w.ready, w)
	w.await(ctx, func() bool {
		return w.free > 0 && !slices.ContainsFunc(w.ready, func(other *worker) bool { return other.index < w.index })
	})
	w.ready = slices.DeleteFunc(w.ready, func(other *worker) bool { return other == w })
	w.take()
}

package scope

import (
	"context"
	"slices"
	"sync"
)

// maxOpen bounds the packages that are begun and not done. It lets one group begin as another ends.
const maxOpen = 2 * maxGroup

// turns lets a few packages work at a time, the earliest first. One that waits for the build of
// its group gives up its turn.
type turns struct {
	mu      sync.Mutex
	changed sync.Cond
	// free counts the turns that nobody has, and open the packages that are begun and not done.
	free, open int
	// fresh holds the members of the latest group that are not done, until it has had a build.
	fresh map[*worker]bool
	// ready holds those that want a turn.
	ready []*worker
}

// worker is a package that has been begun.
type worker struct {
	*turns
	index   int
	hasTurn bool
}

type workerKey struct{}

func newTurns(count int) *turns {
	t := &turns{free: count, fresh: map[*worker]bool{}}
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

// begin waits until the next package may begin. The first of a group also waits for the last
// group's build, or two go commands would compile the same imports.
func (t *turns) begin(ctx context.Context, index int, isFirst bool) *worker {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.await(ctx, func() bool {
		return t.free > 0 && len(t.ready) == 0 && t.open < maxOpen && (!isFirst || len(t.fresh) == 0)
	})
	w := &worker{turns: t, index: index, hasTurn: true}
	t.free, t.open, t.fresh[w] = t.free-1, t.open+1, true
	return w
}

func (w *worker) release() {
	if w.hasTurn {
		w.free, w.hasTurn = w.free+1, false
	}
}

func (w *worker) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
	delete(w.fresh, w)
	w.open--
	w.changed.Broadcast()
}

// Yield implements runner.Turn.
func (w *worker) Yield() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release()
	w.changed.Broadcast()
}

// Await implements runner.Turn.
func (w *worker) Await(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.release(); w.fresh[w] {
		clear(w.fresh)
	}
	w.ready = append(w.ready, w)
	w.await(ctx, func() bool {
		return w.free > 0 && !slices.ContainsFunc(w.ready, func(other *worker) bool { return other.index < w.index })
	})
	w.ready = slices.DeleteFunc(w.ready, func(other *worker) bool { return other == w })
	w.free, w.hasTurn = w.free-1, true
}

// AwaitTurn is for a package that has had a build made, and has much to do with it.
func AwaitTurn(ctx context.Context) {
	if w, ok := ctx.Value(workerKey{}).(*worker); ok {
		w.Await(ctx)
	}
}

package mapped

import (
	"sync/atomic"
	"time"
)

// Span is the run of one top-level test, example or fuzz target.
type Span struct {
	// Ticks and Nanoseconds are what passed between its start and its end.
	Ticks, Nanoseconds atomic.Int64
	// Begun and Ended count its runs.
	Begun, Ended atomic.Int32
	// Overlapped says that another test began or ended within it, so that visits
	// may have been put down to the wrong one.
	Overlapped atomic.Bool
	// Failed is never set for an example, which is judged after its end.
	Failed atomic.Bool
}

// Ran begins a function. It reads first, so that a hot one does not write.
//
//go:norace
func Ran(mark int) {
	if !state.Ran[mark] {
		state.Ran[mark] = true
	}
}

// T is a *testing.T or a *testing.F.
type T interface {
	Name() string
	Cleanup(func())
	Failed() bool
}

// Test begins the function of the test with that number and name. Its span
// takes in its subtests. Where another test calls it, it is part of that one.
func Test(number int64, name string, t T) {
	if !leads || t.Name() != name {
		return
	}
	end := Begin(number)
	t.Cleanup(func() {
		if t.Failed() {
			state.Spans[number-1].Failed.Store(true)
		}
		end()
	})
}

// Begin starts a span, and returns what ends it.
func Begin(number int64) (end func()) {
	if !leads {
		return func() {}
	}
	span := &state.Spans[number-1]
	if other := state.Current.Swap(number); other != 0 {
		state.Spans[other-1].Overlapped.Store(true)
	}
	span.Begun.Add(1)
	ticks, start := state.Ticks.Load(), time.Now()
	return func() {
		if other := state.Current.Swap(0); other != number {
			span.Overlapped.Store(true)
			if other != 0 {
				state.Spans[other-1].Overlapped.Store(true)
			}
		}
		span.Ticks.Add(state.Ticks.Load() - ticks)
		span.Nanoseconds.Add(int64(time.Since(start)))
		span.Ended.Add(1)
		checkMemory()
	}
}

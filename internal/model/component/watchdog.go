package component

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// With no limit from the user, a run may take slowFactor times the slowest that ended, and
// at least one of these. A component that hangs on part of its range does so many times,
// so only the first hang gets the full benefit of the doubt.
const (
	beforeAnyEnd  = 30 * time.Second
	beforeAnyHang = 5 * time.Second
	afterHang     = time.Second
	slowFactor    = 20
	// maxBlindHangs is how many runs may hang before any has ended.
	maxBlindHangs = 6
)

var errHung = errors.New("the run passed its time limit")

// watchdog decides when a run has hung.
type watchdog struct {
	mu      sync.Mutex
	slowest time.Duration
	hangs   int
}

// limit returns a context that ends with errHung. Its deadline moves as other runs end.
func (w *watchdog) limit(ctx context.Context, fixed time.Duration) (limited context.Context, stop func()) {
	if fixed > 0 {
		return context.WithTimeoutCause(ctx, fixed, errHung)
	}
	limited, cancel := context.WithCancelCause(ctx)
	began := time.Now()
	var watch func()
	watch = func() {
		if time.Since(began) >= w.allowed() {
			cancel(errHung)
		} else if limited.Err() == nil {
			time.AfterFunc(afterHang/4, watch)
		}
	}
	timer := time.AfterFunc(afterHang, watch)
	return limited, func() {
		timer.Stop()
		cancel(nil)
	}
}

func (w *watchdog) allowed() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.slowest == 0:
		return beforeAnyEnd
	case w.hangs == 0:
		return max(beforeAnyHang, slowFactor*w.slowest)
	}
	return max(afterHang, slowFactor*w.slowest)
}

func (w *watchdog) ended(took time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.slowest = max(w.slowest, took, 1)
}

// hung counts a hang, and gives up on a component that may only be slow.
func (w *watchdog) hung(fixed time.Duration) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hangs++; fixed == 0 && w.slowest == 0 && w.hangs >= maxBlindHangs {
		return fmt.Errorf("none of the first %d runs ended within %v: say how long one may take with --timeout", w.hangs, beforeAnyEnd)
	}
	return nil
}

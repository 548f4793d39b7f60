package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/native/orphan"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// grace is how long work has to report after a signal, and then again to return.
const grace = 500 * time.Millisecond

// limit is what may end a run before its work is done.
type limit struct {
	// signalled ends on a signal.
	signalled context.Context
	// budget is 0 for none, and reserve is the part of it in which nothing more is searched.
	budget, reserve time.Duration
}

// run does work within the limit, and reports whether it returned without an error.
//
// Work is stopped in three steps. Its searches are cut off, so that it reports what they found.
// Then its context ends. Then it is left behind, since some steps, such as type-checking, take
// no notice of a context.
func (l limit) run(ctx context.Context, work func(context.Context) error) (returned bool, err error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	var outcome error
	done := make(chan struct{})
	go func() {
		defer close(done)
		outcome = work(ctx)
	}()
	var spent <-chan time.Time
	if l.budget > 0 {
		spent = time.After(l.budget - l.reserve)
	}
	why := reason.Interrupted
	select {
	case <-done:
		if l.signalled.Err() == nil {
			return outcome == nil, outcome
		}
	case <-l.signalled.Done():
	case <-spent:
		why = reason.OutOfBudget
		defer time.AfterFunc(l.reserve, cancel).Stop()
	}
	defer goenv.RemoveScratch()
	defer orphan.Adopt()()
	cutoff, left := scope.CutoffOf(ctx), make(chan struct{})
	cutoff.Cut(why)
	defer context.AfterFunc(l.signalled, func() {
		cutoff.Cut(reason.Interrupted)
		time.AfterFunc(grace, cancel)
	})()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { close(left) }) })()
	select {
	case <-done:
		// An error may be no more than the way in which the work was stopped.
		if ctx.Err() == nil && l.signalled.Err() == nil {
			err = outcome
		}
		return outcome == nil, err
	case <-left:
		return false, nil
	}
}

// reserve returns how much of a budget a command needs after its searches. Gen has tests to verify.
func reserve(budget time.Duration, blank report.Analysis) time.Duration {
	if _, isGen := blank.(*report.Gen); isGen {
		return min(budget/4, 10*time.Second)
	}
	return min(budget/10, grace)
}

// survivePipes makes a write to a closed pipe fail, where it would kill the process in mid-run.
func survivePipes() (restore func()) {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	return func() { signal.Stop(broken) }
}

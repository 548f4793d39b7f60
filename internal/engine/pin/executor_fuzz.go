package pin

import (
	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// interpreterSlowdown is roughly how much slower than native code a search is.
	interpreterSlowdown = 12
	maxSearches         = 4
	// scheduledEffort makes up for a story with goroutines needing more steps to show what it has done.
	scheduledEffort = 3
)

// searchesNatively is false where the order of a map would make the search differ
// from run to run, unless a story leaves no other way.
func (e *Executor) searchesNatively() bool {
	return (e.isPure() || e.isFenced()) && (!e.effects.Unordered || e.limited && e.world() != 0)
}

func (e *Executor) fuzz(request fuzz.Request) (found [][]value.Value) {
	defer debuglog.Phase(e.ctx, "fuzz")()
	if !e.ready() {
		return nil
	}
	if request.Effort = e.scope.Solver.Effort; e.Signature.Scheduled {
		request.Effort *= scheduledEffort
	}
	if e.searchesNatively() && (!e.coarse || e.limited) {
		var survived bool
		if found, survived = e.fuzzNatively(request); e.isPure() || survived && !e.coarse {
			return found
		}
	}
	defer debuglog.Phase(e.ctx, "fuzz in the interpreter")()
	request.Slowdown = max(request.Slowdown, 1) * interpreterSlowdown
	return append(found, e.interpreted().Holding(e.held).Fuzz(request)...)
}

// fuzzNatively tries again after a crash, for less long and by other chances.
func (e *Executor) fuzzNatively(request fuzz.Request) (found [][]value.Value, survived bool) {
	for ; request.Attempt < maxSearches; request.Attempt++ {
		found, err := e.fenced().Fuzz(e.ctx, request)
		if e.notice(); err == nil {
			return found, true
		}
		request.Slowdown = 2 * max(request.Slowdown, 1)
	}
	return nil, false
}

// shrink returns a plainer input for the goal, or else the one that it was given.
func (e *Executor) shrink(request fuzz.ShrinkRequest) []value.Value {
	defer debuglog.Phase(e.ctx, "shrink")()
	if !e.ready() {
		return request.Args
	}
	if !e.searchesNatively() || !e.isPure() && !e.passesFences(request.Args) {
		// Much of a shrinker's work is its own, which is no slower there.
		target := e.interpreted()
		if request.Slowdown = interpreterSlowdown / 3; e.needsProbes(request.Goal) {
			target.Subject, request.Slowdown = &screened{executor: e}, screenedSlowdown
		}
		return target.Holding(e.held).Shrink(request)
	}
	shrunk, err := e.fenced().Shrink(e.ctx, request)
	if err != nil {
		return request.Args
	}
	return shrunk
}

package pin

import (
	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// interpreterSlowdown is roughly how much slower than native code a search is.
	interpreterSlowdown = 30
	maxSearches         = 4
)

// searchesNatively is false where the order of a map would make the search differ
// from run to run, unless a story leaves no other way.
func (o *executor) searchesNatively() bool {
	return (o.isPure() || o.isFenced()) && (!o.summary.Unordered || o.limited && o.world() != 0)
}

// fuzz searches by trial.
func (o *executor) fuzz(request fuzz.Request) (found [][]value.Value) {
	defer debuglog.Phase(o.ctx, "fuzz")()
	if !o.ready() {
		return nil
	}
	if o.searchesNatively() && (!o.coarse || o.limited) {
		var survived bool
		if found, survived = o.fuzzNatively(request); o.isPure() || survived && !o.coarse {
			return found
		}
	}
	defer debuglog.Phase(o.ctx, "fuzz in the interpreter")()
	request.Slowdown = max(request.Slowdown, 1) * interpreterSlowdown
	return append(found, o.interpreted().Fuzz(request)...)
}

// fuzzNatively tries again after a crash, for less long and by other chances.
func (o *executor) fuzzNatively(request fuzz.Request) (found [][]value.Value, survived bool) {
	for ; request.Attempt < maxSearches; request.Attempt++ {
		found, err := o.fenced().Fuzz(o.ctx, request)
		if o.notice(); err == nil {
			return found, true
		}
		request.Slowdown = 2 * max(request.Slowdown, 1)
	}
	return nil, false
}

// shrink returns a plainer input for the goal, or else the one that it was given.
func (o *executor) shrink(request fuzz.ShrinkRequest) []value.Value {
	defer debuglog.Phase(o.ctx, "shrink")()
	if !o.ready() {
		return request.Args
	}
	if !o.searchesNatively() || !o.isPure() && !o.passesFences(request.Args) {
		return o.interpreted().Shrink(request)
	}
	shrunk, err := o.fenced().Shrink(o.ctx, request)
	if err != nil {
		return request.Args
	}
	return shrunk
}

package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

func (e *Executor) isPure() bool { return e.effects.Effect == reason.None }

func (e *Executor) world() value.World { return e.subject.Signature.World }

// isFenced reports whether fences keep a native run from every side effect.
func (e *Executor) isFenced() bool { return !e.isPure() && e.effects.Unfenced&^e.world() == 0 }

// fenced returns the session, with its fences up if the function needs them.
func (e *Executor) fenced() *runner.Session {
	if e.session.Open = e.world(); e.isPure() {
		e.session.Open = value.Anywhere
	}
	return e.session
}

// learn takes in what exploring the function showed.
func (e *Executor) learn(explored *explore.Result) {
	// No fence stands before a write that only the interpreter sees.
	if explored.SharesState && e.world() == 0 {
		e.effects.Effect, e.effects.Unfenced = reason.SharedState, value.Elsewhere
	}
	e.limited = explored.Limited || e.world() != 0 && explored.Stop != reason.None
	if e.effects.Unordered && e.world() != 0 {
		// A long loop is no reason to risk a search that the order of a map could sway.
		e.limited = explored.Blocked
	}
	e.coarse = e.isFenced() && slices.ContainsFunc(explored.Inputs, func(args []value.Value) bool { return !e.passesFences(args) })
}

func (e *Executor) passesFences(args []value.Value) bool {
	if !e.ready() {
		return false
	}
	verdict, err := e.fenced().Judge(e.ctx, args, nil, 0)
	e.err = err
	return verdict.Outcome.End != value.Stopped
}

// spared returns the facilities with a set-up in each story that a case has no use for: with their
// fences closed, it still comes to its end, and so does the run of each mutant that it catches. A scene
// gives other names then, which no outcome may show.
func (e *Executor) spared(c *unit.Case) value.World {
	var withScene *fuzz.Verdict
	mutants := mutantsOf(c.Caught)
	return e.sparedOf(e.world(), c.Args, mutants, func(without *fuzz.Verdict) bool {
		if without.Outcome.End != value.Returned || len(without.Caught) != len(mutants) || without.Strays {
			return false
		}
		if !e.world().Has(facilities.All.Scenes()) {
			return true
		}
		if withScene == nil {
			withScene = new(e.screen(c.Args, mutants))
		}
		isSame := func(a, b value.Outcome) bool { return a.End == b.End && e.Signature.Compare(&a, &b) == value.Same }
		return isSame(withScene.Outcome, without.Outcome) &&
			slices.EqualFunc(withScene.Caught, without.Caught, func(a, b fuzz.Catch) bool { return a.How == b.How && isSame(a.Outcome, b.Outcome) })
	})
}

// sparedOf returns those among some facilities without which an input still serves.
func (e *Executor) sparedOf(world value.World, args []value.Value, mutants []border.Mutant, serves func(without *fuzz.Verdict) bool) (spared value.World) {
	for _, parts := range facilities.All.In(world).SetUpByStories() {
		if spared.Has(parts) || !e.isPure() && !e.isFenced() || e.effects.Unfenced&parts != 0 || !e.ready() {
			continue
		}
		e.session.Open = e.world() &^ (spared | parts)
		without, err := e.session.Screen(e.ctx, args, mutants)
		if e.fail(err); err == nil && serves(&without) {
			spared |= parts
		}
	}
	return spared
}

// isHarmless reports whether a native run is sure to do what an interpreted one did.
func isHarmless(trace *interp.Trace) bool { return trace.Stop == reason.None && !trace.Guessed }

// harmlessMutants returns the mutants under which an input can be run natively, and
// whether it can be at all.
func (e *Executor) harmlessMutants(args []value.Value, mutants []border.Mutant) ([]border.Mutant, bool) {
	mutants = slices.Clone(mutants)
	for range e.orders {
		trace := e.subject.Trace(args, border.Mutant{}, false)
		if !isHarmless(trace) {
			return nil, false
		}
		plain := fuzz.Verdict{Reached: trace.Reached}
		mutants = slices.DeleteFunc(mutants, func(mutant border.Mutant) bool {
			reach := plain.Reach(mutant.Site)
			if reach == nil {
				return true
			}
			_, infects := reach.Infects(&e.pkg.Sites.Sites[mutant.Site], mutant)
			return !infects || !isHarmless(e.subject.TraceLike(trace, args, mutant))
		})
	}
	return mutants, true
}

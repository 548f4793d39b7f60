package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

func (o *executor) isPure() bool { return o.summary.Effect == "" }

func (o *executor) world() value.World { return o.subject.Signature.World }

// isFenced reports whether fences keep a native run from every side effect.
func (o *executor) isFenced() bool { return !o.isPure() && o.summary.Unfenced&^o.world() == 0 }

// fenced returns the session, with its fences up if the function needs them.
func (o *executor) fenced() *runner.Session {
	if o.session.Open = o.world(); o.isPure() {
		o.session.Open = value.Anywhere
	}
	return o.session
}

// learn takes in what exploring the function showed.
func (o *executor) learn(explored *explore.Result) {
	// No fence stands before a write that only the interpreter sees.
	if explored.SharesState && o.world() == 0 {
		o.summary.Effect, o.summary.Unfenced = effect.SharedState, value.Elsewhere
	}
	o.limited = explored.Limited || o.world() != 0 && explored.Stop != ""
	o.coarse = o.isFenced() && slices.ContainsFunc(explored.Inputs, func(args []value.Value) bool { return !o.passesFences(args) })
}

func (o *executor) passesFences(args []value.Value) bool {
	if !o.ready() {
		return false
	}
	verdict, err := o.fenced().Judge(o.ctx, args, nil, 0)
	o.err = err
	return verdict.Outcome.End != value.Stopped
}

// isHarmless reports whether a native run is sure to do what an interpreted one did.
func isHarmless(trace *interp.Trace) bool { return trace.Stop == "" && !trace.Guessed }

// harmlessShifts returns the shifts under which an input can be run natively, and
// whether it can be at all.
func (o *executor) harmlessShifts(args []value.Value, shifts []border.Shift) ([]border.Shift, bool) {
	shifts = slices.Clone(shifts)
	for range o.orders {
		trace := o.subject.Trace(args, border.Shift{}, false)
		if !isHarmless(trace) {
			return nil, false
		}
		plain := fuzz.Verdict{Reached: trace.Reached}
		shifts = slices.DeleteFunc(shifts, func(shift border.Shift) bool {
			reach := plain.Reach(shift.Site)
			if reach == nil {
				return true
			}
			_, flipped := reach.Flipped(&o.sites[shift.Site], shift.By)
			return !flipped || !isHarmless(o.subject.Trace(args, shift, false))
		})
	}
	return shifts, true
}

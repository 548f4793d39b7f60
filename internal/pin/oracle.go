package pin

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/effect"
	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/replay"
	"github.com/fencepost-go/fencepost/internal/search"
	"github.com/fencepost-go/fencepost/internal/value"
)

const (
	// interpreterSlowdown is roughly how much slower than native code a search is.
	interpreterSlowdown = 30
	// A call is repeated to see that its outcome is steady. Two entries of a map
	// swap places in one iteration of eight, so that takes many more repeats.
	repeats, unorderedRepeats = 1, 200
)

// oracle runs one function, and lets no side effect happen. A function that could
// have one runs natively only where the interpreter has just seen that it does not.
type oracle struct {
	ctx     context.Context
	summary effect.Summary
	sites   []border.Site
	subject *interp.Subject
	// open waits for the native build, so it is put off until the first native run.
	open    func() (*replay.Session, error)
	session *replay.Session
	// dropped counts the inputs on which the two disagreed.
	dropped int
	// err is the first failure, after which nothing runs.
	err error
}

// ready reports whether the session can be used.
func (o *oracle) ready() bool {
	if o.session == nil && o.err == nil {
		o.session, o.err = o.open()
	}
	return o.err == nil
}

func (o *oracle) close() {
	if o.session != nil {
		o.session.Close()
	}
}

func (o *oracle) isPure() bool { return o.summary.Effect == "" }

// searchesNatively is false where the order of a map would make the search differ
// from run to run.
func (o *oracle) searchesNatively() bool { return o.isPure() && !o.summary.Unordered }

func (o *oracle) interpreted() *search.Target {
	return &search.Target{Subject: o.subject, Signature: o.subject.Signature, Sites: o.sites}
}

// isHarmless reports whether a native run is sure to do what an interpreted one did.
func isHarmless(trace *interp.Trace) bool { return trace.Stop == "" && !trace.Guessed }

// judge runs an input natively, plain and under the shifts.
func (o *oracle) judge(args []value.Value, shifts []border.Shift) search.Verdict {
	stopped := search.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
	if !o.ready() {
		return stopped
	}
	shifts, safe := o.harmlessShifts(args, shifts)
	if !safe {
		return stopped
	}
	count := repeats
	if o.summary.Unordered {
		count = unorderedRepeats
	}
	foreseen, steady := o.inEveryOrder(args, shifts)
	if !steady {
		return stopped
	}
	verdict, err := o.session.Judge(o.ctx, args, shifts, count)
	if o.err = err; err != nil {
		return stopped
	}
	if foreseen != nil {
		if o.subject.Trace(args, border.Shift{}, false).Unordered {
			// What the native run met on its way is one draw of many.
			verdict.Reached = foreseen.Reached
		}
		verdict.Caught = slices.DeleteFunc(foreseen.Caught, func(c search.Catch) bool { return verdict.Catch(c.Shift) == nil })
	}
	// A test makes no assumptions, so it would not notice a shift that breaks one.
	verdict.Caught = slices.DeleteFunc(verdict.Caught, func(c search.Catch) bool { return c.Outcome.Message == program.Excluded })
	return verdict
}

// orders yields while the subject takes each order of maps that matters to it.
func (o *oracle) orders(yield func(int) bool) {
	defer func() { o.subject.Order = 0 }()
	for order := range interp.Orders {
		if o.subject.Order = order; !yield(order) || !o.summary.Unordered {
			return
		}
	}
}

// harmlessShifts returns the shifts under which an input can be run natively, and
// whether it can be at all.
func (o *oracle) harmlessShifts(args []value.Value, shifts []border.Shift) ([]border.Shift, bool) {
	if o.isPure() {
		return shifts, true
	}
	shifts = slices.Clone(shifts)
	for range o.orders {
		trace := o.subject.Trace(args, border.Shift{}, false)
		if !isHarmless(trace) {
			return nil, false
		}
		plain := search.Verdict{Reached: trace.Reached}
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

// inEveryOrder returns the interpreter's verdict on a function that iterates over
// maps, with only the catches that hold in every order, and whether the outcome
// does. The verdict is nil for other functions, and where the interpreter cannot tell.
func (o *oracle) inEveryOrder(args []value.Value, shifts []border.Shift) (first *search.Verdict, steady bool) {
	if !o.summary.Unordered {
		return nil, true
	}
	for order := range o.orders {
		switch v := o.interpreted().Judge(args, shifts); {
		case v.Outcome.End == value.Stopped:
			return nil, true
		case order == 0:
			first = &v
		case o.subject.Signature.Compare(&first.Outcome, &v.Outcome) != value.Same:
			return nil, false
		default:
			first.Caught = slices.DeleteFunc(first.Caught, func(c search.Catch) bool { return v.Catch(c.Shift) == nil })
		}
	}
	return first, true
}

// trusts reports whether a native outcome can be asserted on every machine.
func (o *oracle) trusts(v *search.Verdict) bool {
	agrees := func(trace *interp.Trace) bool {
		return trace.Stop != "" || trace.Guessed || o.subject.Signature.Compare(&v.Outcome, &trace.Outcome) == value.Same
	}
	trace := o.subject.Trace(v.Args, border.Shift{}, false)
	switch {
	case trace.Unsteady, trace.Fault.IsValid() && v.Outcome.End == value.Panicked:
		return false
	case !agrees(trace):
		// A processor that fuses is expected to differ where rounding matters.
		if !o.summary.Rounds || !agrees(o.subject.Trace(v.Args, border.Shift{}, true)) {
			o.dropped++
		}
		return false
	}
	return !o.summary.Rounds || agrees(o.subject.Trace(v.Args, border.Shift{}, true))
}

// hunt searches by trial. An input that kills the native process ends only the hunt.
func (o *oracle) hunt(request search.HuntRequest) [][]value.Value {
	if !o.ready() {
		return nil
	}
	if !o.searchesNatively() {
		request.Slowdown = max(request.Slowdown, 1) * interpreterSlowdown
		return o.interpreted().Hunt(request)
	}
	found, _ := o.session.Hunt(o.ctx, request)
	return found
}

// tidy returns a plainer input for the goal, or else the one that it was given.
func (o *oracle) tidy(request search.TidyRequest) []value.Value {
	if !o.ready() {
		return request.Args
	}
	if !o.searchesNatively() {
		return o.interpreted().Tidy(request)
	}
	tidied, err := o.session.Tidy(o.ctx, request)
	if err != nil {
		return request.Args
	}
	return tidied
}

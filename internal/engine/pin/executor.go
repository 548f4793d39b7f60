package pin

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// A call is repeated to see that its outcome is steady. Two entries of a map
	// swap places in one iteration of eight, so that takes many more repeats.
	// A story with a clock may select at random between channels.
	repeats, stagedRepeats, unorderedRepeats = 1, 24, 200
)

// executor runs one function, and lets no side effect happen. A function that could
// have one runs natively behind fences, or where the interpreter has just seen that it
// does not.
type executor struct {
	ctx     context.Context
	summary effect.Summary
	sites   []border.Site
	subject *interp.Subject
	// open waits for the native build, so it is put off until the first native run.
	open    func() (*runner.Session, error)
	session *runner.Session
	// coarse says that fences stop runs which the interpreter finds harmless, and limited
	// that the interpreter cannot follow some runs.
	coarse, limited bool
	// dropped counts the inputs on which the two disagreed.
	dropped int
	// effect is a side effect that a native run had, and onEffect hears when it is set.
	effect   string
	onEffect func()
	// err is the first failure, after which nothing runs.
	err error
}

// ready reports whether the session can be used.
func (o *executor) ready() bool {
	if o.session == nil && o.err == nil {
		defer debuglog.Phase(o.ctx, "wait for the build")()
		o.session, o.err = o.open()
	}
	return o.err == nil
}

func (o *executor) close() {
	if o.session != nil {
		o.session.Close()
	}
}

func (o *executor) interpreted() *fuzz.Target {
	return &fuzz.Target{Subject: o.subject, Signature: o.subject.Signature, Sites: o.sites}
}

// judge runs an input natively, plain and under the shifts.
func (o *executor) judge(args []value.Value, shifts []border.Shift) fuzz.Verdict {
	defer debuglog.Phase(o.ctx, "judge")()
	verdict := fuzz.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
	if !o.ready() {
		return verdict
	}
	fencedFirst := o.isPure() || o.isFenced() && !o.coarse
	if o.fenced(); fencedFirst {
		if verdict = o.run(args, shifts); o.isPure() || verdict.Outcome.End != value.Stopped {
			return verdict
		}
	}
	if harmless, safe := o.harmlessShifts(args, shifts); safe {
		o.session.Open = value.Anywhere
		return o.run(args, harmless)
	} else if o.isFenced() && !fencedFirst {
		return o.run(args, shifts)
	}
	return verdict
}

// run is judge, with the fences as they stand.
func (o *executor) run(args []value.Value, shifts []border.Shift) fuzz.Verdict {
	stopped := fuzz.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
	if o.err != nil {
		return stopped
	}
	count := repeats
	if o.world().Has(value.Clock) {
		count = stagedRepeats
	}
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
	o.notice()
	if foreseen != nil {
		if o.subject.Trace(args, border.Shift{}, false).Unordered {
			// What the native run met on its way is one draw of many.
			verdict.Reached = foreseen.Reached
		}
		verdict.Caught = slices.DeleteFunc(foreseen.Caught, func(c fuzz.Catch) bool { return verdict.Catch(c.Shift) == nil })
	}
	// A test makes no assumptions, so it would not notice a shift that breaks one.
	verdict.Caught = slices.DeleteFunc(verdict.Caught, func(c fuzz.Catch) bool { return c.Outcome.Message == load.Excluded })
	return verdict
}

// orders yields while the subject takes each order of maps that matters to it.
func (o *executor) orders(yield func(int) bool) {
	defer func() { o.subject.Order = 0 }()
	for order := range interp.Orders {
		if o.subject.Order = order; !yield(order) || !o.summary.Unordered {
			return
		}
	}
}

// inEveryOrder returns the interpreter's verdict on a function that iterates over
// maps, with only the catches that hold in every order, and whether the outcome
// does. The verdict is nil for other functions, and where the interpreter cannot tell.
func (o *executor) inEveryOrder(args []value.Value, shifts []border.Shift) (first *fuzz.Verdict, steady bool) {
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
			first.Caught = slices.DeleteFunc(first.Caught, func(c fuzz.Catch) bool { return v.Catch(c.Shift) == nil })
		}
	}
	return first, true
}

// unfenceable are the reasons to distrust a story that a native run may not notice. For any
// other, a fence or the repeats have the last word.
var unfenceable = []string{effect.SharedState, library.TimeZone}

// trusts reports whether a native outcome can be asserted on every machine.
func (o *executor) trusts(v *fuzz.Verdict) bool {
	agrees := func(trace *interp.Trace) bool {
		return trace.Stop != "" || trace.Guessed || o.subject.Signature.Compare(&v.Outcome, &trace.Outcome) == value.Same
	}
	trace := o.subject.Trace(v.Args, border.Shift{}, false)
	switch {
	case trace.Unsteady && (o.world() == 0 || slices.Contains(unfenceable, trace.Stop)), trace.Fault.IsValid() && v.Outcome.End == value.Panicked:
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

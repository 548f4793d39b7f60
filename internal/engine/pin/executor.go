package pin

import (
	"cmp"
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// A call is repeated to see that its outcome is steady. Two entries of a map
	// swap places in one iteration of eight, so that takes many more repeats.
	repeats, unorderedRepeats = 1, 200
)

// Executor runs one function, and lets no side effect happen. A function that could
// have one runs natively behind fences, or where the interpreter has just seen that it
// does not.
type Executor struct {
	*Target
	ctx context.Context
	// effects begins as the target's summary, and takes in what exploring shows.
	effects effect.Summary
	// setAtStart holds the names that the user's tests assign to before any test runs.
	setAtStart map[string]bool
	subject    *interp.Subject
	// open waits for the native build, so it is put off until the first native run.
	open    func() (*runner.Session, error)
	session *runner.Session
	// coarse says that fences stop runs which the interpreter finds harmless, and limited
	// that the interpreter cannot follow some runs.
	coarse, limited bool
	// dropped counts the inputs on which the two disagreed.
	dropped int
	// effect is a side effect that a native run had.
	effect reason.Reason
	// err is the first failure, after which nothing runs.
	err error
}

// fail keeps the first of some failures, unless there has been one.
func (e *Executor) fail(errs ...error) { e.err = cmp.Or(e.err, cmp.Or(errs...)) }

// Dropped counts the inputs on which the interpreter and the compiler disagreed.
func (e *Executor) Dropped() int { return e.dropped }

// trace interprets an input, with no mutant.
func (e *Executor) trace(args []value.Value) *interp.Trace {
	return e.subject.Trace(args, border.Mutant{}, false)
}

// outcome runs an input natively, where that is safe.
func (e *Executor) outcome(args []value.Value) value.Outcome { return e.judge(args, nil).Outcome }

// ready reports whether the session can be used.
func (e *Executor) ready() bool {
	if e.session == nil && e.err == nil {
		defer debuglog.Phase(e.ctx, "wait for the build")()
		e.session, e.err = e.open()
	}
	return e.err == nil
}

func (e *Executor) close() {
	if e.session != nil {
		e.session.Close()
	}
}

func (e *Executor) interpreted() *fuzz.Target {
	return &fuzz.Target{Subject: e.subject, Signature: e.subject.Signature, Sites: e.pkg.Sites.Sites}
}

// judge runs an input natively, plain and under the mutants.
func (e *Executor) judge(args []value.Value, mutants []border.Mutant) fuzz.Verdict {
	defer debuglog.Phase(e.ctx, "judge")()
	verdict := fuzz.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
	if !e.ready() {
		return verdict
	}
	fencedFirst := e.isPure() || e.isFenced() && !e.coarse
	if e.fenced(); fencedFirst {
		if verdict = e.run(args, mutants); e.isPure() || verdict.Outcome.End != value.Stopped {
			return verdict
		}
	}
	if harmless, safe := e.harmlessMutants(args, mutants); safe {
		e.session.Open = value.Anywhere
		return e.run(args, harmless)
	} else if e.isFenced() && !fencedFirst {
		return e.run(args, mutants)
	}
	return verdict
}

// run is judge, with the fences as they stand.
func (e *Executor) run(args []value.Value, mutants []border.Mutant) fuzz.Verdict {
	stopped := fuzz.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
	if e.err != nil {
		return stopped
	}
	count := max(repeats, facilities.All.In(e.world()).Repeats())
	if e.effects.Unordered {
		count = unorderedRepeats
	}
	foreseen, steady := e.inEveryOrder(args, mutants)
	if !steady {
		return stopped
	}
	verdict, err := e.session.Judge(e.ctx, args, mutants, count)
	if e.err = err; err != nil {
		return stopped
	}
	e.notice()
	if foreseen != nil {
		if e.trace(args).Unordered {
			// What the native run met on its way is one draw of many.
			verdict.Reached = foreseen.Reached
		}
		verdict.Caught = slices.DeleteFunc(foreseen.Caught, func(c fuzz.Catch) bool { return verdict.Catch(c.Mutant) == nil })
	}
	// A test makes no assumptions, so it would not notice a mutant that breaks one.
	verdict.Caught = slices.DeleteFunc(verdict.Caught, func(c fuzz.Catch) bool { return c.Outcome.Message == load.Excluded })
	return verdict
}

// orders yields while the subject takes each order of maps that matters to it.
func (e *Executor) orders(yield func(int) bool) {
	defer func() { e.subject.Order = 0 }()
	for order := range interp.Orders {
		if e.subject.Order = order; !yield(order) || !e.effects.Unordered {
			return
		}
	}
}

// inEveryOrder returns the interpreter's verdict on a function that iterates over
// maps, with only the catches that hold in every order, and whether the outcome
// does. The verdict is nil for other functions, and where the interpreter cannot tell.
func (e *Executor) inEveryOrder(args []value.Value, mutants []border.Mutant) (first *fuzz.Verdict, steady bool) {
	if !e.effects.Unordered {
		return nil, true
	}
	for order := range e.orders {
		switch v := e.interpreted().Judge(args, mutants); {
		case v.Outcome.End == value.Stopped:
			return nil, true
		case order == 0:
			first = &v
		case e.subject.Signature.Compare(&first.Outcome, &v.Outcome) != value.Same:
			return nil, false
		default:
			first.Caught = slices.DeleteFunc(first.Caught, func(c fuzz.Catch) bool { return v.Catch(c.Mutant) == nil })
		}
	}
	return first, true
}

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
	repeats, unorderedRepeats = 1, 100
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
	// traced is the latest trace of an input as it is, and tracedKey that input's key.
	traced    *interp.Trace
	tracedKey string
	// judged holds the verdicts that try has had, by the key of their input.
	judged map[string]judgement
	// err is the first failure, after which nothing runs.
	err error
}

// fail keeps the first of some failures, unless there has been one.
func (e *Executor) fail(errs ...error) { e.err = cmp.Or(e.err, cmp.Or(errs...)) }

// Dropped counts the inputs on which the interpreter and the compiler disagreed.
func (e *Executor) Dropped() int { return e.dropped }

// trace interprets an input, with no mutant. Several checks in a row often ask for the same one.
func (e *Executor) trace(args []value.Value) *interp.Trace {
	if key := value.Key(args...); e.traced == nil || key != e.tracedKey {
		e.traced, e.tracedKey = e.subject.Trace(args, border.Mutant{}, false), key
	}
	return e.traced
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
	return e.safely(args, mutants, e.runThoroughly)
}

// screen is a cheap judge. It does not see whether the outcome is steady, nor whether a
// mutated run is truly endless, so it may promise more than judge finds.
func (e *Executor) screen(args []value.Value, mutants []border.Mutant) fuzz.Verdict {
	defer debuglog.Phase(e.ctx, "screen")()
	return e.safely(args, mutants, e.runOnce)
}

// safely sets the fences for a native run, and leaves out the mutants that could have an effect.
func (e *Executor) safely(args []value.Value, mutants []border.Mutant, native func([]value.Value, []border.Mutant) (fuzz.Verdict, error)) fuzz.Verdict {
	run := func(mutants []border.Mutant) fuzz.Verdict {
		if e.err != nil {
			return runner.Stopped(args)
		}
		verdict, err := native(args, mutants)
		if e.err = err; err != nil {
			return runner.Stopped(args)
		}
		e.notice()
		// A test makes no assumptions, so it would not notice a mutant that breaks one.
		verdict.Caught = slices.DeleteFunc(verdict.Caught, func(c fuzz.Catch) bool { return c.Outcome.Message == load.Excluded })
		return verdict
	}
	verdict := runner.Stopped(args)
	if !e.ready() {
		return verdict
	}
	fencedFirst := e.isPure() || e.isFenced() && !e.coarse
	if e.fenced(); fencedFirst {
		if verdict = run(mutants); e.isPure() || verdict.Outcome.End != value.Stopped {
			return verdict
		}
	}
	if harmless, safe := e.harmlessMutants(args, mutants); safe {
		e.session.Open = value.Anywhere
		return run(harmless)
	} else if e.isFenced() && !fencedFirst {
		return run(mutants)
	}
	return verdict
}

// runOnce is screen, with the fences as they stand.
func (e *Executor) runOnce(args []value.Value, mutants []border.Mutant) (fuzz.Verdict, error) {
	verdict, err := e.session.Screen(e.ctx, args, mutants)
	if e.effects.Unordered && verdict.Outcome.Assertable() {
		e.steadyVisits(&verdict)
	}
	return verdict, err
}

// runThoroughly is judge, with the fences as they stand.
func (e *Executor) runThoroughly(args []value.Value, mutants []border.Mutant) (fuzz.Verdict, error) {
	count := max(repeats, facilities.All.In(e.world()).Repeats())
	if e.effects.Unordered && (e.trace(args).Unordered || !isHarmless(e.trace(args))) {
		count = max(count, unorderedRepeats)
	}
	verdict, err := e.session.Judge(e.ctx, args, mutants, count)
	if err != nil || !e.effects.Unordered || verdict.Outcome.End == value.Stopped {
		return verdict, err
	}
	foreseen, steady := e.inEveryOrder(args, verdict.Caught)
	if !steady {
		return runner.Stopped(args), nil
	}
	if foreseen != nil {
		e.steadyVisits(&verdict)
		verdict.Caught = slices.DeleteFunc(verdict.Caught, func(c fuzz.Catch) bool { return foreseen.Catch(c.Mutant) == nil && !e.isOnlyNative(args, c.Mutant) })
		for i, c := range verdict.Caught {
			verdict.Caught[i] = *cmp.Or(foreseen.Catch(c.Mutant), &c)
		}
	}
	return verdict, nil
}

// isOnlyNative reports whether a mutant takes a story where the interpreter cannot follow. Its catch
// then counts as that of any such story does, or no call could go that kept the interpreter out.
func (e *Executor) isOnlyNative(args []value.Value, mutant border.Mutant) bool {
	return e.limited && e.world() != 0 && e.subject.TraceLike(e.trace(args), args, mutant).Outcome.End == value.Stopped
}

func mutantsOf(catches []fuzz.Catch) (mutants []border.Mutant) {
	for _, c := range catches {
		mutants = append(mutants, c.Mutant)
	}
	return mutants
}

// steadyVisits takes the interpreter's visits where those of the native run are one draw of many.
func (e *Executor) steadyVisits(verdict *fuzz.Verdict) {
	if trace := e.trace(verdict.Args); trace.Unordered && trace.Stop == reason.None {
		verdict.Reached = trace.Reached
	}
}

// orders yields while the subject takes each order of maps. One is enough if no run in it meets a map.
func (e *Executor) orders(yield func(int) bool) {
	defer func() { e.subject.Order = 0 }()
	e.subject.Unordered = false
	for order := range interp.Orders {
		if e.subject.Order = order; !yield(order) || !e.effects.Unordered || !e.subject.Unordered {
			return
		}
	}
}

// inEveryOrder returns the interpreter's verdict on a function that iterates over
// maps, with only the catches that hold in every order, and whether the outcome
// does. The catches are those of a native run. The verdict is nil where the interpreter cannot tell.
func (e *Executor) inEveryOrder(args []value.Value, catches []fuzz.Catch) (first *fuzz.Verdict, steady bool) {
	// The orders are chosen here, so it need not try their opposites.
	target := e.interpreted()
	target.Subject = struct{ fuzz.Subject }{target.Subject}
	for order := range e.orders {
		switch v := rejudge(target, args, catches); {
		case v.Outcome.End == value.Stopped:
			return nil, true
		case order == 0:
			first = &v
		case e.subject.Signature.Compare(&first.Outcome, &v.Outcome) != value.Same:
			return nil, false
		default:
			first.Caught = slices.DeleteFunc(first.Caught, func(c fuzz.Catch) bool { return v.Catch(c.Mutant) == nil })
		}
		catches = first.Caught
	}
	return first, true
}

// rejudge runs an input under the mutants of some catches. One that has been seen to be endless need
// only be seen to be long, which takes a small part of the time.
func rejudge(target *fuzz.Target, args []value.Value, catches []fuzz.Catch) fuzz.Verdict {
	var ending, endless []border.Mutant
	for _, c := range catches {
		if c.How == value.ByHang {
			endless = append(endless, c.Mutant)
		} else {
			ending = append(ending, c.Mutant)
		}
	}
	v := target.Judge(args, ending)
	if len(endless) > 0 {
		v.Caught = append(v.Caught, target.Screen(args, endless).Caught...)
	}
	return v
}

package pin

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Natively runs an input under the compiler. The outcome is Stopped where that is not safe,
// or where the outcome could differ from one run to the next.
func (e *Executor) Natively(args []value.Value) fuzz.Verdict {
	if e.isUnsteady(e.trace(args)) {
		return runner.Stopped(args)
	}
	return e.judge(args, nil)
}

// judgement is a verdict under some mutants.
type judgement struct {
	mutants []border.Mutant
	verdict fuzz.Verdict
}

// try runs an input under some mutants, unless that has been done.
func (e *Executor) try(args []value.Value, mutants []border.Mutant) *unit.Case {
	key := value.Key(args...)
	known, ok := e.judged[key]
	if !ok || !slices.Equal(known.mutants, mutants) {
		known = judgement{mutants, e.judge(args, mutants)}
		e.judged[key] = known
	}
	return e.caseOf(known.verdict)
}

// caseOf keeps the catches that a portable test would have.
func (e *Executor) caseOf(verdict fuzz.Verdict) *unit.Case {
	c := &unit.Case{Verdict: verdict}
	if c.Outcome.Assertable() {
		e.portability.Restrict(c)
	}
	return c
}

// Trusts reports whether a case's outcome can be asserted on every machine.
func (e *Executor) Trusts(c *unit.Case) bool {
	return c.Outcome.Assertable() && e.confirms(&c.Verdict) && e.isPortable(c) && (e.Upset(c) == reason.None || e.setsFirst(c))
}

// Expect returns a case that expects some outcome, which may be another version's, and tells it from
// some rivals. Where no portable test could, it says why.
func (e *Executor) Expect(args []value.Value, want value.Outcome, rivals []value.Outcome) (c *unit.Case, unportable reason.Reason) {
	today := e.judge(args, nil)
	c = &unit.Case{Verdict: fuzz.Verdict{Args: args, Outcome: want, Elsewhere: today.Elsewhere, Strays: today.Strays}}
	for _, rival := range rivals {
		if how := e.Signature.Compare(&want, &rival); how != value.Same {
			c.Caught = append(c.Caught, fuzz.Catch{How: how, Outcome: rival})
		}
	}
	caught := len(c.Caught)
	if e.portability.Restrict(c); !e.isPortable(c) || len(c.Caught) < caught {
		return nil, cmp.Or(c.Unportable, e.portability.Latest, reason.LibraryWording)
	}
	for _, caught := range c.Caught {
		c.Rivals = append(c.Rivals, caught.Outcome)
	}
	return c, reason.None
}

// isPortable also gives a case that is its width.
func (e *Executor) isPortable(c *unit.Case) bool {
	if !e.portability.Admits(c, func() reason.Reason { return e.trace(c.Args).Stop }) {
		return false
	}
	c.Width = e.guessWidth(c.Args)
	return true
}

// unfenceable are the reasons to distrust a story that a native run may not notice. For any
// other, a fence or the repeats have the last word.
var unfenceable = []reason.Reason{reason.SharedState, reason.TimeZone}

// isUnsteady reports whether an interpreted run showed that its outcome could differ from one run to the next.
func (e *Executor) isUnsteady(trace *interp.Trace) bool {
	return trace.Unsteady && (e.world() == 0 || trace.Stop.Is(unfenceable...))
}

// restsOnStartOrder reports whether an outcome shows the order in which an initialiser took a map.
// No repeat in one process could tell.
func (e *Executor) restsOnStartOrder(args []value.Value, trace *interp.Trace) bool {
	return trace.UnorderedStart && slices.ContainsFunc(e.subject.Machine.Restarted(), func(m *interp.Machine) bool {
		other := interp.Subject{Machine: m, Func: e.subject.Func, Signature: e.subject.Signature}
		return e.subject.Signature.Compare(&trace.Outcome, &other.Trace(args, border.Mutant{}, false).Outcome) != value.Same
	})
}

// confirms reports whether the interpreter bears out a native outcome.
func (e *Executor) confirms(v *fuzz.Verdict) bool {
	agrees := func(trace *interp.Trace) bool {
		return trace.Stop != reason.None || trace.Guessed || e.subject.Signature.Compare(&v.Outcome, &trace.Outcome) == value.Same
	}
	trace := e.trace(v.Args)
	switch {
	case e.isUnsteady(trace), e.restsOnStartOrder(v.Args, trace), trace.Fault.IsValid() && v.Outcome.End == value.Panicked:
		return false
	case !agrees(trace):
		// A processor that fuses is expected to differ where rounding matters.
		if !e.effects.Rounds || !agrees(e.subject.Trace(v.Args, border.Mutant{}, true)) {
			e.dropped++
		}
		return false
	}
	return !e.effects.Rounds || agrees(e.subject.Trace(v.Args, border.Mutant{}, true))
}

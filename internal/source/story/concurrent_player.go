package story

import (
	"fmt"
	"slices"
)

// SchedulerHooks is the end of the name of a variable that the native build sets, with these fields in turn.
const SchedulerHooks = "Scheduler"

// concurrentHelpers take the precautions. Where the interpreter can follow a story it has no goroutines,
// and so needs none of those that it passes over.
var concurrentHelpers = fmt.Sprintf(`
var $`+SchedulerHooks+` struct {
	Wait, Yield func()
	Started     func() bool
	Self        func() uint64
}

// $Ended is when the test has made its last check.
var $Ended {{time}}.Time

func $StartedNatively() bool { return $Scheduler.Started() }

func $BeginNatively() { $Ended = {{time}}.Time{} }

func $EndNatively() { $Ended = {{time}}.Now() }

// To the race detector, what others do during a sleep is not over until a wait says so.
func $WaitNatively(omits, wait uint8, slept bool) {
	switch {
	case omits&wait == 0:
		$Scheduler.Wait()
	case slept && $Scheduler.Started():
		$Refusing()
	default:
		$Scheduler.Yield()
	}
}

func $StopNatively(omits uint8, stopped bool, stop func()) {
	if omits&%[1]d == 0 && !stopped && $Scheduler.Started() {
		defer func() {
			if !stopped {
				_ = recover()
				$Refusing()
			}
		}()
		stop()
		stopped = true
	}
}

// $CallerNatively notes who calls a stub. One that is called on a timer after the checks would race with them.
func $CallerNatively(caller *uint64) {
	if $Scheduler.Self == nil {
		return
	}
	if self := $Scheduler.Self(); *caller == 0 {
		*caller = self
	} else if *caller != self {
		*caller = 1<<64 - 1
	}
	if !$Ended.IsZero() && {{time}}.Now().After($Ended) {
		$Refusing()
	}
}

func $LockedNatively(omits uint8, caller uint64) {
	if omits&%[2]d != 0 && caller == 1<<64-1 {
		$Refusing()
	}
}
`, stopping, locking)

func (w *playerWriter) omits() string { return w.in(w.omitted) }

func (w *playerWriter) beginConcurrency() {
	if !w.isConcurrent() {
		return
	}
	w.line("%sBeginNatively()\n%[1]sstopped := make([]bool, len(%[1]ssteps))\n_ = %[1]sstopped", w.Common)
	if slices.ContainsFunc(w.ops, func(o *op) bool { return o.cancels }) {
		w.line("%s, %s := %s\ndefer %[2]s()", w.local(contextName), w.local(cancelName), w.Imports.Expand(newContext))
	}
}

const newContext = "{{context}}.WithCancel({{context}}.Background())"

// beforeTurn skips a step that would touch a variable which a goroutine may be using.
func (w *playerWriter) beforeTurn(o *op) {
	switch {
	case !w.isConcurrent():
	case o.form == reading, o.form == assigning, o.form == configuring:
		w.line("if %sStartedNatively() {\nbreak\n}", w.Common)
	case w.isStopper(o):
		w.line("%sstopped[%s] = true", w.Common, w.local("picked", 0))
	}
}

func (w *playerWriter) shareContext(p param, arg string) {
	if w.isConcurrent() && p.isContext() {
		w.line("if %s&%d == 0 {\n%s = %s\n}", w.omits(), cancelling, arg, w.local(contextName))
	}
}

func (w *playerWriter) wait(o *op, when precaution) {
	if w.precautions(o)&when != 0 {
		w.line("%sWaitNatively(%s, %d, %t)", w.Common, w.omits(), when, o.sleeps())
	}
}

// afterTurn follows all else that a step does.
func (w *playerWriter) afterTurn(o *op) {
	at := w.local("at")
	if stopper := w.stopperOf(o); stopper != nil {
		kind := stopper.params[0].kind
		args := []string{w.variable(kind, at, stopper.params[0].typ), w.Imports.Expand("{{context}}.Background()")}
		w.line("if %s, %somits := %[1]s, %[3]s; %s[%[1]s] {", at, w.Common, w.omits(), w.local("has", kind))
		w.line("defer func() {\n%sStopNatively(%[1]somits, %[1]sstopped[%s], func() { %s })\n}()\n}", w.Common, at, w.expression(stopper, args[:len(stopper.params)]))
	}
	if w.guardedStub(o) != nil {
		w.line("if %s != 0 {\n%s.%s = %s\n}", w.in(w.slow), w.local("result", 0), stubDelay, w.Imports.Expand(slowCall))
	}
	w.wait(o, waiting)
}

// endConcurrency comes before the calls of the stubs are logged.
func (w *playerWriter) endConcurrency() {
	if !w.isConcurrent() {
		return
	}
	for _, o := range w.ops {
		if w.guardedStub(o) != nil {
			omits := fmt.Sprintf("%ssteps[%[1]sat].In%d", w.Common, w.omitted)
			w.line("for %[1]sat, %[1]sstub := range %[2]s {\nif %[1]sstub != nil {", w.Common, w.local("held", o.results[0].kind))
			w.hash("int64(len(" + w.local("stub") + ".calls))")
			w.line("%sLockedNatively(%s, %[1]sstub.lastCaller)", w.Common, omits)
			w.line("if len(%[1]sstub.calls) > 1 && %s&%d == 0 {\n%s.Strings(%[1]sstub.calls)\n}\n}\n}", w.Common, omits, sorting, w.Imports("sort", "sort"))
		}
	}
	w.line("%sEndNatively()", w.Common)
}

package agent

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/protocol"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Floor holds what package floor adds to the standard library.
type Floor struct {
	Refuses   *func(call string, fd uintptr) bool
	Once      *func() func()
	Computes  *func(products float64)
	Variables map[string]any
	// Unwatched lists, as path.Name or path.*, the types whose values change inside as they are
	// used, and act the same for it.
	Unwatched string
}

// watcher refuses system calls, and notices changes to package variables.
type watcher struct {
	Floor
	variables *variables
	// free are the agent's own descriptors, and the standard ones.
	free []uintptr
	// refused is the first call that was refused since the request began, on any goroutine,
	// and refusedInRun the first on a run's own.
	refused, refusedInRun atomic.Pointer[string]
}

func newWatcher(floor Floor, in, out uintptr) *watcher {
	w := &watcher{Floor: floor, variables: saveVariables(floor.Variables)}
	w.free = []uintptr{in, out, uintptr(syscall.Stdin), uintptr(syscall.Stdout), uintptr(syscall.Stderr)}
	*floor.Refuses, *floor.Computes = w.refuses, monitor.Compute
	return w
}

// refuses fails a call and does not panic, so that no lock stays held in the library.
func (w *watcher) refuses(call string, fd uintptr) bool {
	if slices.Contains(w.free, fd) || monitor.Trusted() {
		return false
	}
	stack := callers()
	if isExcused(stack) {
		return false
	}
	first := call
	if w.refused.CompareAndSwap(nil, &first); slices.ContainsFunc(stack, func(name string) bool { return strings.HasSuffix(name, "/agent.protect") }) {
		w.refusedInRun.CompareAndSwap(nil, &first)
	}
	monitor.Refused()
	return true
}

// callers names the functions on the stack, from the guard outwards.
func callers() (names []string) {
	var stack [128]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		names = append(names, frame.Function)
	}
	return names
}

// isExcused reports whether a call is made to load a time zone, or by the test that stages a story.
func isExcused(stack []string) bool {
	for _, name := range stack {
		in := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		if in("time.") || in("testing.") {
			return true
		} else if !in("syscall.") && !in("os.") && !in("internal/") {
			break
		}
	}
	return slices.Contains(stack, "testing.(*common).runCleanup")
}

func (w *watcher) reset() {
	w.refused.Store(nil)
	w.refusedInRun.Store(nil)
}

// fuzzed returns the effect that some run of the fuzzer was kept from, if any.
func (w *watcher) fuzzed() protocol.Effect {
	if call := w.refusedInRun.Load(); call != nil {
		return protocol.Effect{Call: *call}
	}
	return protocol.Effect{}
}

// effect returns what the runs since a time have done, if anything.
func (w *watcher) effect(since time.Time) protocol.Effect {
	// A logger may leave its writing to a goroutine.
	runtime.Gosched()
	if call := w.refused.Load(); call != nil {
		return protocol.Effect{Call: *call}
	}
	return protocol.Effect{Variable: w.variables.changed(time.Since(since))}
}

// plainRun is a subject whose first run has no outcome if it has an effect.
type plainRun struct {
	fuzz.Subject
	watcher *watcher
	began   time.Time
	// runs counts the outcomes, and effect is the first one's.
	runs   int
	effect protocol.Effect
}

// Outcome implements fuzz.Subject.
func (p *plainRun) Outcome() value.Outcome {
	outcome := p.Subject.Outcome()
	if p.runs++; p.runs > 1 {
		return outcome
	}
	if s, ok := p.Subject.(*subject); ok {
		// The repeats and the other zones need not try each schedule again.
		s.plain = 0
	}
	p.watcher.variables.trust(false)
	monitor.OnTrust = nil
	if p.effect = p.watcher.effect(p.began); p.effect != (protocol.Effect{}) {
		return value.Outcome{End: value.Stopped}
	}
	return outcome
}

// judge is the function judge, with what the runs did besides.
func (w *watcher) judge(target fuzz.Target, request *protocol.JudgeRequest) protocol.Reply {
	plain := &plainRun{Subject: target.Subject, watcher: w, began: time.Now()}
	target.Subject, monitor.OnTrust, *w.Once = plain, w.variables.trust, w.variables.once
	defer func() { monitor.OnTrust, *w.Once = nil, nil }()
	reply := protocol.Reply{Verdict: judge(&target, request), Effect: plain.effect}
	reply.Spoiled = plain.effect != protocol.Effect{} || plain.runs > 1 && w.effect(plain.began) != protocol.Effect{}
	return reply
}

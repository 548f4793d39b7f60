package agent

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/inject/protocol"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// subject is a fuzz.Subject that calls a real function.
type subject struct {
	call      func([]reflect.Value) []reflect.Value
	pkg       *Package
	signature *value.Signature
	errors    classifier
	// exits says that the user's code has been seen to call runtime.Goexit.
	exits bool
	// constructs says that making the arguments runs the user's code, and shows that reading a result does.
	constructs, shows bool

	// runs counts those begun, for another goroutine to watch.
	runs atomic.Int64
	// allocated is what the process had allocated when heavyAllocation last looked.
	allocated uint64
	// outside is the first path of the code's own by which a plain run has left its folder.
	outside string

	scheduling
	memos *memos

	// The rest is the last run. The variables in args are filled anew for each.
	given    []value.Value
	mutant   border.Mutant
	args     []reflect.Value
	results  []reflect.Value
	end      value.End
	panicked any
	// stack is where it panicked, and dir the package's folder.
	stack []uintptr
	dir   string
}

func newSubject(pkg Package, hello *protocol.Hello) *subject {
	fn := reflect.ValueOf(pkg.Funcs[hello.Func])
	s := &subject{call: fn.Call, pkg: &pkg, signature: &hello.Signature, dir: hello.Dir, errors: newClassifier(pkg, &hello.Signature)}
	s.memos = takeMemos(pkg.Floor.Variables, hello.Signature.Memos)
	s.constructs = hello.Signature.Constructs()
	s.shows = slices.ContainsFunc(hello.Signature.Results, func(result value.Shape) bool { return result.Form == value.AsText })
	if fn.Type().IsVariadic() {
		s.call = fn.CallSlice
	}
	for i := 0; i < fn.Type().NumIn(); i++ {
		s.args = append(s.args, reflect.New(fn.Type().In(i)).Elem())
	}
	return s
}

// Run implements fuzz.Subject.
func (s *subject) Run(args []value.Value, mutant border.Mutant, fuel int) fuzz.Run {
	s.memos.beforeRun()
	if s.given = args; !s.constructs {
		s.fill()
	}
	// A test would call the constructors and String under the mutant too.
	if s.constructs || s.shows {
		s.mutant = mutant
	}
	s.runs.Add(1)
	if monitor.Start(mutant, fuel); s.signature.Scheduled {
		s.scheduling.mutant, s.fuel, s.direction = mutant, fuel, monitor.MapOrder()
		run := s.runScheduled(0)
		run.Reruns, s.reruns = s.reruns, 0
		return run
	}
	filled, collected := false, true
	try := s.try
	if s.signature.World.Has(value.Subtest) {
		try = s.tryInSubtest
	}
	s.end, s.panicked = try(func() {
		if s.constructs {
			s.fill()
		}
		filled = true
		s.results = s.call(s.args)
		for i := 0; i < len(s.results) && collected; i++ {
			if s.signature.Results[i].Form == value.AsCollected {
				s.results[i], collected = collect(s.results[i])
			}
		}
	})
	report := monitor.Stop()
	if report.Hung && !report.Fenced {
		s.end = value.Hung
	} else if report.Fenced || !filled || !collected {
		s.end = value.Stopped
	}
	strays := s.noteDisk(mutant) || report.Fenced
	return fuzz.Run{End: s.end, Steps: report.Steps, Reached: report.Reached, Allocated: s.heavyAllocation(), Missing: report.Missing, Strays: strays}
}

func (s *subject) fill() {
	for i, arg := range s.args {
		s.pkg.fill(arg, &s.signature.Params[i], &s.given[i])
	}
}

// try runs the user's code, and says how it ended.
func (s *subject) try(f func()) (value.End, any) {
	if s.exits {
		return protectApart(f)
	}
	return protect(f)
}

func protectApart(f func()) (end value.End, panicked any) {
	if !finishes(func() { end, panicked = protect(f) }) {
		return value.Stopped, nil
	}
	return end, panicked
}

func protect(f func()) (end value.End, panicked any) {
	defer func() {
		panicked = recover()
		if _, ok := panicked.(runtime.Error); ok {
			end = value.Faulted
		}
	}()
	// In an old module, panic(nil) is recovered as nil.
	end = value.Panicked
	f()
	return value.Returned, nil
}

// Outcome implements fuzz.Subject.
func (s *subject) Outcome() value.Outcome {
	if s.signature.Scheduled {
		return s.steadyOutcome()
	}
	return s.lastOutcome()
}

// lastOutcome reads that of the last run. Reading an error, a text or a panic's value runs
// more of the user's code, and where that does not return, the call is Stopped.
func (s *subject) lastOutcome() value.Outcome {
	if s.end == value.Hung || s.end == value.Stopped {
		return value.Outcome{End: s.end}
	}
	var outcome value.Outcome
	monitor.StartUnrecorded(s.mutant, fuzz.RowFuel)
	end, _ := s.try(func() { outcome = s.read() })
	if report := monitor.Stop(); report.Hung || report.Fenced || end != value.Returned {
		return value.Outcome{End: value.Stopped}
	}
	return outcome
}

func (s *subject) read() value.Outcome {
	r := reader{room: value.MaxSize, pkg: s.pkg, errors: &s.errors}
	outcome := value.Outcome{End: s.end}
	if s.end == value.Returned {
		outcome.Args = make([]value.Value, len(s.args))
		for i, arg := range s.args {
			if shape := &s.signature.Params[i]; shape.Mutable() {
				outcome.Args[i] = r.argument(arg, shape, &s.given[i], s.signature.Tolerance)
			}
		}
		outcome.Results = make([]value.Value, len(s.results))
		for i, result := range s.results {
			if shape := &s.signature.Results[i]; shape.Form != value.AsText {
				outcome.Results[i] = r.read(result, shape)
			}
		}
		for i, result := range s.results {
			if s.signature.Results[i].Form == value.AsText && !s.signature.Fails(outcome.Results) {
				outcome.Results[i].Text = r.text(textOf(result))
				if shape := &s.signature.Results[i]; shape.Detail != "" {
					outcome.Results[i].Bits = uint64(result.Field(shape.Len).Int())
				}
			}
		}
	} else {
		outcome.Message, outcome.Where = r.text(fmt.Sprint(s.panicked)), s.where()
	}
	if r.room < 0 || r.cut {
		return value.Outcome{End: value.TooLarge}
	}
	return outcome
}

package agent

import (
	"runtime"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/protocol"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Scheduler is what package floor adds to the runtime. It runs one goroutine of a bubble at a time, so
// the recorder needs no lock, and a run under one schedule is always the same.
type Scheduler struct {
	// Begin takes over the next bubble, for up to so many turns. Panicked hears of a panic that would end the process.
	Begin func(schedule, turns int, panicked func(any))
	// Yield lets others run, if the schedule says so. The first to call it is taken for the story.
	Yield func()
	// Started reports whether the story has started a goroutine, and Self numbers the one that asks.
	Started func() bool
	Self    func() uint64
	// End says how the bubble went. Chose says that another schedule could differ, and stuck that it
	// ran out of turns or waited for what synctest cannot see.
	End func() (turns int, chose, deadlocked, leaked, stuck bool)
}

// stepsPerTurn is the price of changing goroutines.
const stepsPerTurn = 12

// schedules counts the further ones under which an outcome must be the same: that of a plain run, and
// then both that and a mutated run's, where the two differ.
type schedules struct{ plain, caught int }

// A search tries few, and what it finds is then judged under many.
var (
	whileFuzzing   = schedules{0, 3}
	whileShrinking = schedules{3, 3}
	whileJudging   = schedules{49, 17}
)

func schedulesFor(request *protocol.Request) schedules {
	switch {
	case request.Fuzz != nil:
		return whileFuzzing
	case request.Judge != nil && !request.Judge.Screen:
		return whileJudging
	}
	return whileShrinking
}

// scheduling is the state of a subject whose stories may start goroutines.
type scheduling struct {
	schedules
	// The last run's own: chose says that its schedule may have mattered.
	mutant         border.Mutant
	fuel           int
	direction      int
	chose, started bool
	// latest is the outcome of the latest plain run, and tried how many further schedules it has had.
	latest value.Outcome
	tried  int
	// reruns counts the runs that no search has yet been charged for.
	reruns int
	// leaks and joins count the plain runs that left a goroutine behind, and those whose goroutines all ended.
	leaks, joins int
}

// runScheduled plays the arguments under one schedule. A test that deadlocks, leaks or crashes fails,
// so under a mutant those are outcomes. Otherwise the story may be to blame, and they are none.
func (s *subject) runScheduled(schedule int) fuzz.Run {
	var crash any
	var crashStack []uintptr
	scheduler, isPlain := &s.pkg.Scheduler, s.scheduling.mutant == border.Mutant{}
	scheduler.Begin(schedule, 20+s.fuel/stepsPerTurn, func(panicked any) {
		crash, crashStack = panicked, make([]uintptr, 64)
		crashStack = crashStack[:runtime.Callers(0, crashStack)]
	})
	monitor.OnYield = scheduler.Yield
	s.end, s.panicked = s.tryInSubtest(func() {
		scheduler.Yield()
		s.results = s.call(s.args)
	})
	monitor.OnYield = nil
	turns, chose, deadlocked, leaked, stuck := scheduler.End()
	report := monitor.Stop()
	s.chose, s.started = chose, scheduler.Started()
	_, isFault := crash.(runtime.Error)
	run := fuzz.Run{Steps: report.Steps + turns*stepsPerTurn, Reached: report.Reached}
	switch {
	case report.Fenced, stuck, report.Hung && s.started:
		s.end = value.Stopped
	case report.Hung:
		s.end = value.Hung
	case s.end == value.Faulted && !deadlocked:
	case crashStack != nil && (!isPlain || isFault && !report.StoodIn):
		s.end, s.panicked, s.stack = value.Faulted, crash, crashStack
	case (deadlocked || leaked) && !isPlain:
		s.end, run.Blocked = value.Hung, true
	case crashStack != nil, deadlocked:
		s.end = value.Stopped
	case leaked:
		s.end, s.leaks = value.Stopped, s.leaks+1
	case s.started && isPlain:
		s.joins++
	}
	run.Strays = s.noteDisk(s.scheduling.mutant) || report.Fenced
	run.End, run.Missing = s.end, report.Missing
	if s.end == value.Stopped && (deadlocked || leaked || stuck) {
		// A search would otherwise keep such a story for being shorter than one that ends.
		run.Reached = nil
	}
	return run
}

// steadyOutcome is Outcome for such a subject. It is Stopped unless other schedules agree.
func (s *subject) steadyOutcome() value.Outcome {
	outcome, mutant := s.lastOutcome(), s.scheduling.mutant
	outcome.Concurrent = s.started
	isSteady := true
	switch {
	case mutant == border.Mutant{}:
		if s.latest, s.tried = outcome, s.plain; !s.chose {
			s.tried = whileJudging.plain
		}
		isSteady = !s.chose || outcome.End == value.Stopped || s.holds(&outcome, mutant, 1, s.plain)
	case outcome.End != value.Stopped && s.signature.Compare(&s.latest, &outcome) != value.Same:
		isSteady = (!s.chose || s.holds(&outcome, mutant, 1, s.caught)) && s.holds(&s.latest, border.Mutant{}, s.tried+1, s.caught)
		if isSteady {
			s.tried = max(s.tried, s.caught)
		}
	}
	if !isSteady {
		return value.Outcome{End: value.Stopped}
	}
	return outcome
}

// holds reports whether the last arguments have an outcome under each of a range of schedules.
func (s *subject) holds(want *value.Outcome, mutant border.Mutant, first, last int) bool {
	defer func(before border.Mutant) { s.scheduling.mutant = before }(s.scheduling.mutant)
	defer monitor.OrderMaps(monitor.MapOrder())
	monitor.OrderMaps(s.direction)
	s.scheduling.mutant = mutant
	for schedule := first; schedule <= last; schedule++ {
		s.fill()
		s.runs.Add(1)
		s.reruns++
		monitor.StartUnrecorded(mutant, s.fuel)
		s.runScheduled(schedule)
		if got := s.lastOutcome(); got.End != want.End || got.End != value.Hung && s.signature.Compare(want, &got) != value.Same {
			return false
		}
	}
	return true
}

// alwaysLeaks reports whether no story that started a goroutine has seen it end.
func (s *subject) alwaysLeaks() bool { return s.leaks > 0 && s.joins == 0 }

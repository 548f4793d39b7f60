// Package monitor is the recorder of package probe in a search.
//
// Between [Start] and [Stop] it records each visit, applies one mutant, burns fuel
// and holds the fences. At any other time it writes nothing, so package
// initialisers and parallel tests can pass through it. There is one run at a
// time in a process, and no locking, since this is the hot path of a search.
//
// A build may have probes in many packages. Those that [Watch] did not name run as
// if they had none, so what a run reports does not depend on what else was built.
//
// The package is compiled into users' packages, so it imports only package
// border and the standard library, and keeps to the language of Go 1.22.
package monitor

import "github.com/fencepost-go/fencepost/internal/inject/border"

// watched are the packages whose probes, ticks, guards and fences count.
var watched border.Numbering

// record holds the visits of the current or last run.
var record struct {
	on     bool
	mutant border.Mutant
	// moved is the site whose border the mutant moves, or -1.
	moved border.ID
	visits
	// own is the part of places for the package under test, whose visits so need no numbering.
	// It is nil between runs.
	own []*border.Reach
	// aside holds the last run's visits while isAside, and otherwise room for those that nobody reads.
	aside   visits
	isAside bool
}

type visits struct {
	// reached has room for every site, so that pointers into it last.
	reached []border.Reach
	// places holds the visited sites by ID.
	places []*border.Reach
}

func newVisits(sites int) visits {
	return visits{make([]border.Reach, 0, sites), make([]*border.Reach, sites)}
}

// Watch names the packages of the runs to come, beginning with the one under test.
func Watch(numbering border.Numbering) {
	sites := 0
	for _, pkg := range numbering {
		sites += pkg.Sites
	}
	watched, record.visits, record.aside = numbering, newVisits(sites), newVisits(sites)
}

// Report is what a run did.
type Report struct {
	// Steps counts calls, loop rounds, and whole kibibytes of guarded allocation.
	Steps int
	// Hung says that the run used up its steps, its stack or its memory.
	Hung bool
	// Fenced says that it was stopped before a side effect.
	Fenced bool
	// StoodIn says that a stub or the like has had a part in it.
	StoodIn bool
	// Missing has the names that it missed.
	Missing []string
	// Reached is in order of first visit. The next Start overwrites it.
	Reached []border.Reach
}

// Start begins a run.
func Start(mutant border.Mutant, fuel int) {
	for i := range record.reached {
		record.places[record.reached[i].Site] = nil
	}
	clear(record.reached)
	record.on, record.own, record.reached = true, record.places[:watched[0].Sites], record.reached[:0]
	record.mutant, record.moved = mutant, -1
	if mutant.Moves() {
		record.moved = mutant.Site
	}
	due := min(fuel, checkInterval)
	meter = meterState{on: true, own: watched[0].First, fuel: fuel, due: due, left: due}
	fence.trusted, fence.hit, fence.stoodIn, missing = false, false, false, nil
}

// StartUnrecorded begins a run that leaves the last one's visits as they are.
func StartUnrecorded(mutant border.Mutant, fuel int) {
	record.visits, record.aside, record.isAside = record.aside, record.visits, true
	Start(mutant, fuel)
}

// Stop ends a run.
func Stop() Report {
	record.on, record.own, meter.on, meter.own = false, nil, false, 0
	report := Report{Steps: meter.steps(), Hung: meter.out, Fenced: fence.hit, StoodIn: fence.stoodIn, Missing: missing, Reached: record.reached}
	if record.isAside {
		record.visits, record.aside, record.isAside = record.aside, record.visits, false
	}
	if meter.heapFull {
		// The heap is measured too roughly for such a run to end at the same
		// step every time, so nothing that depends on the step is told.
		report.Steps, report.Reached = meter.fuel+1, nil
	}
	return report
}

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
	// reached has room for every site, so that pointers into it last.
	reached []border.Reach
	// places holds the visited sites by ID. While a run is recorded, own is the part
	// for the package under test, whose visits so need no numbering.
	places, own []*border.Reach
}

// Watch names the packages of the runs to come, beginning with the one under test.
func Watch(numbering border.Numbering) {
	sites := 0
	for _, pkg := range numbering {
		sites += pkg.Sites
	}
	watched, record.places, record.reached = numbering, make([]*border.Reach, sites), make([]border.Reach, 0, sites)
}

// Report is what a run did.
type Report struct {
	// Steps counts calls, loop rounds, and whole kibibytes of guarded allocation.
	Steps int
	// Hung says that the run used up its steps, its stack or its memory.
	Hung bool
	// Fenced says that it was stopped before a side effect.
	Fenced bool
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
	StartUnrecorded(fuel)
}

// StartUnrecorded begins a run that burns fuel, but is not mutated and leaves
// the last run's visits as they are.
func StartUnrecorded(fuel int) {
	due := min(fuel, checkInterval)
	meter = meterState{on: true, own: watched[0].First, fuel: fuel, due: due, left: due}
	fence.trusted, fence.hit = false, false
}

// Stop ends a run.
func Stop() Report {
	record.on, record.own, meter.on, meter.own = false, nil, false, 0
	report := Report{Steps: meter.steps(), Hung: meter.out, Fenced: fence.hit, Reached: record.reached}
	if meter.heapFull {
		// The heap is measured too roughly for such a run to end at the same
		// step every time, so nothing that depends on the step is told.
		report.Steps, report.Reached = meter.fuel+1, nil
	}
	return report
}

package probe

import "github.com/fencepost-go/fencepost/internal/inject/border"

// record holds the visits of the current or last run.
var record struct {
	on      bool
	shift   border.Shift
	reached []border.Reach
	// places gives each site's index in reached plus 1, and 0 before a visit.
	places []int32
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

// Start begins a run of a package that has so many sites.
func Start(sites int, shift border.Shift, fuel int) {
	for i := range record.reached {
		record.places[record.reached[i].Site] = 0
	}
	if len(record.places) != sites {
		record.places, record.reached = make([]int32, sites), make([]border.Reach, 0, sites)
	}
	record.on, record.shift, record.reached = true, shift, record.reached[:0]
	StartUnrecorded(fuel)
}

// StartUnrecorded begins a run that burns fuel, but is not shifted and leaves
// the last run's visits as they are.
func StartUnrecorded(fuel int) {
	due := min(fuel, checkInterval)
	meter = meterState{on: true, fuel: fuel, due: due, left: due}
	fence.trusted, fence.hit = false, false
}

// Stop ends a run.
func Stop() Report {
	record.on, meter.on = false, false
	report := Report{Steps: meter.steps(), Hung: meter.out, Fenced: fence.hit, Reached: record.reached}
	if meter.heapFull {
		// The heap is measured too roughly for such a run to end at the same
		// step every time, so nothing that depends on the step is told.
		report.Steps, report.Reached = meter.fuel+1, nil
	}
	return report
}

func reachOf(id border.ID) *border.Reach {
	place := record.places[id]
	if place == 0 {
		record.reached = append(record.reached, border.Reach{Site: id})
		place = int32(len(record.reached))
		record.places[id] = place
	}
	return &record.reached[place-1]
}

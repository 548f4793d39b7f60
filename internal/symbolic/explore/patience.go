package explore

import "github.com/fencepost-go/fencepost/internal/reason"

// The work that may pass with nothing new in the package itself depends on what there is to gain.
const (
	// forPaths is for a function with no shift left to catch, and for one whose constructors have
	// paths of their own, which the fuzzer gets through sooner.
	forPaths = 200_000
	// forFaults is for stories, whose faults the fuzzer finds sooner.
	forFaults = 100_000
	// forUnreached is for a shift whose border no run has come to, and forReached for the others.
	forUnreached, forReached = 500_000, 1_000_000
	// mostPatience holds whatever is open.
	mostPatience = budget / 4
	// nodeGrowth is how many more nodes each open one is taken to lead to.
	nodeGrowth = 4
)

// progress holds what had been spent at the latest gain of each kind.
type progress struct {
	// own is for anything new in the package itself, and caught for a catch.
	own, caught int64
	// nearer is for a new decision in another package, before a branch that has gone only one way.
	nearer int64
	// served counts the nodes that were expanded.
	served int64
}

// worthGoingOn starts small, and gives more only to a search that gains, or can still prove something.
func (e *explorer) worthGoingOn() bool {
	since := func(then int64) int64 { return (e.spent - then) / e.effort }
	idle, patience := since(e.progress.own), e.patience()
	switch {
	case since(0) >= budget, idle >= mostPatience, e.Hasty && e.uncaught == 0:
		return false
	case idle < patience, idle < 2*patience && since(e.progress.nearer) < forPaths:
		return true
	case !e.Hasty && e.paths.Partial == reason.None && (e.ForProof || idle+e.costToClose() < mostPatience):
		return true
	}
	return e.frontier.hasUntried()
}

// costToClose guesses the work that the open nodes will take, with those that they lead to.
func (e *explorer) costToClose() int64 {
	return nodeGrowth * int64(e.paths.open) * e.spent / e.effort / max(e.progress.served, 1)
}

func (e *explorer) patience() int64 {
	sized := func(patience int64) int64 { return patience * int64(3+max(e.Size, 1)) / 4 }
	switch {
	case e.ForProof:
		return forUnreached
	case e.ForFaults:
		return sized(forFaults)
	case e.uncaught == 0, e.paths.Partial.Is(reason.ConstructedInput):
		return forPaths
	case e.Hasty:
		return forUnreached
	}
	base := int64(forUnreached)
	for site := range e.goals {
		if e.result.Reached[site] && e.isOpen(site) {
			base = forReached
		}
	}
	// Where catches have been slow to come, so will the next one be.
	return sized(base) + e.progress.caught/e.effort
}

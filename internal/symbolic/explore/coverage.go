package explore

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// coverage is what the runs so far have done.
type coverage struct {
	// edges and sides hold whether a run that took each ended assertably.
	edges map[interp.Edge]bool
	sides map[border.Side]bool
	// orders is sides for the two ways in which a three-way comparison is unequal.
	orders map[border.Side]bool
	gaps   map[border.ID]float64
	routes map[uint64]bool
}

func newCoverage() coverage {
	return coverage{
		edges: map[interp.Edge]bool{}, sides: map[border.Side]bool{}, gaps: map[border.ID]float64{},
		orders: map[border.Side]bool{}, routes: map[uint64]bool{},
	}
}

// improves records that something was done, and reports whether that was the
// first time, or the first with an outcome that can be a row.
func improves[K comparable](done map[K]bool, key K, assertable bool) bool {
	before, known := done[key]
	if known && (before || !assertable) {
		return false
	}
	done[key] = assertable
	return true
}

// notice records what an execution did, and reports whether any of it was new: in the package
// itself, or in another. Coming nearer to a border only makes it novel.
func (e *explorer) notice(x *execution) (discovered, elsewhere bool) {
	trace, assertable := x.trace, x.trace.Outcome.Assertable()
	discovered = len(e.result.Inputs) == 0 && assertable
	for _, d := range trace.Decisions {
		if improves(e.covered.edges, d.Edge, assertable) {
			e.frontier.queue(queueKey{edge: d.Edge}).reached = true
			discovered, elsewhere = discovered || !d.IsForeign(), elsewhere || d.IsForeign()
			if d.IsForeign() && e.frontier.isOneWay(*d.Next) {
				e.progress.nearer, x.novel = e.spent, true
			}
		}
	}
	for _, turn := range trace.Edges {
		discovered = improves(e.covered.edges, turn, assertable) || discovered
	}
	for i := range trace.Reached {
		reach := &trace.Reached[i]
		e.result.Reached[reach.Site] = true
		for _, holds := range []bool{false, true} {
			discovered = reach.Took(holds) && improves(e.covered.sides, border.Side{Site: reach.Site, Holds: holds}, assertable) || discovered
		}
		if e.Sites[reach.Site].Form == border.ThreeWay && reach.Below+reach.Above > 0 {
			discovered = improves(e.covered.orders, border.Side{Site: reach.Site, Holds: reach.Below > 0}, assertable) || discovered
		}
		x.novel = e.approaches(reach) || x.novel
	}
	if assertable && len(e.result.Routes) < maxRoutes && improves(e.covered.routes, trace.Route, true) {
		e.result.Routes = append(e.result.Routes, input.Canonical(e.Signature.Params, x.args))
	}
	return discovered, elsewhere
}

// approaches reports whether a run came nearer than any other to an open border.
// That leads through a loop whose counter has no term.
func (e *explorer) approaches(reach *border.Reach) bool {
	gap := reach.Below
	if gap == 0 || reach.Above != 0 && reach.Above < gap {
		gap = reach.Above
	}
	nearest, known := e.covered.gaps[reach.Site]
	if !e.isOpen(reach.Site) || gap == 0 || known && gap >= nearest {
		return false
	}
	e.covered.gaps[reach.Site] = gap
	return true
}

package pin

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
)

// Route is one way through a function that has no loop.
type Route struct {
	// Sides are the decisions at the function's own sites, in order.
	Sides []border.Side
	row   *Row
}

// HasRoutes reports whether each call decides each of the function's own sites at
// most once, and in its own frame, and whether there is more than one way to do so.
func (t *Target) HasRoutes() bool {
	if !t.Runnable() || t.call.Entry != t.call.Body || len(t.call.Body.AnonFuncs) > 0 || len(t.call.Body.Blocks) < 2 {
		return false
	}
	return !slices.ContainsFunc(t.call.Body.Blocks, func(b *ssa.BasicBlock) bool {
		return slices.ContainsFunc(b.Succs, func(next *ssa.BasicBlock) bool { return next.Dominates(b) })
	})
}

// Routes returns the ways through the function that the explorer found and the
// compiled code confirms.
func (j *Job) Routes() (routes []Route) {
	for _, args := range j.explored.Routes {
		r := j.newRow(j.executor.judge(args, nil))
		sides := j.ownSides(r)
		if len(sides) > 0 && !slices.ContainsFunc(routes, func(known Route) bool { return slices.Equal(known.Sides, sides) }) && j.Trusts(r) {
			routes = append(routes, Route{sides, r})
		}
	}
	return routes
}

// hasSides reports whether a site is one of the conditions of the function's own paths.
func (j *Job) hasSides(site *border.Site) bool { return j.Owns(site) && !site.Form.Rounds() }

// ownSides returns nil where recursion decided a site twice.
func (j *Job) ownSides(r *Row) (sides []border.Side) {
	for _, reach := range r.Reached {
		if !j.hasSides(j.site(reach.Site)) {
			continue
		}
		if reach.True+reach.False != 1 {
			return nil
		}
		sides = append(sides, border.Side{Site: reach.Site, Holds: reach.True > 0})
	}
	return sides
}

// Example returns the plainest row that takes a route.
func (j *Job) Example(route Route) *Row {
	args := j.executor.shrink(fuzz.ShrinkRequest{Args: route.row.Args, Goal: fuzz.Goal{Sides: route.Sides}})
	if r := j.newRow(j.executor.judge(args, nil)); slices.Equal(j.ownSides(r), route.Sides) && j.Trusts(r) {
		return r
	}
	return route.row
}

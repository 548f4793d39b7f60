package pin

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
)

// Route is one way through a function that has no loop.
type Route struct {
	// Sides are the decisions at the function's own sites, in order.
	Sides   []border.Side
	example *unit.Case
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
func (x *Explorer) Routes() (routes []Route) {
	for _, args := range x.result.Routes {
		c := x.executor.try(args, nil)
		sides := x.ownSides(c)
		if len(sides) > 0 && !slices.ContainsFunc(routes, func(known Route) bool { return slices.Equal(known.Sides, sides) }) && x.executor.Trusts(c) {
			routes = append(routes, Route{sides, c})
		}
	}
	return routes
}

// ownSides returns nil where recursion decided a site twice.
func (x *Explorer) ownSides(c *unit.Case) (sides []border.Side) {
	for _, reach := range c.Reached {
		if !x.hasSides(x.site(reach.Site)) {
			continue
		}
		if reach.True+reach.False != 1 {
			return nil
		}
		sides = append(sides, border.Side{Site: reach.Site, Holds: reach.True > 0})
	}
	return sides
}

// Example returns the plainest case that takes a route.
func (x *Explorer) Example(route Route) *unit.Case {
	args := x.executor.shrink(fuzz.ShrinkRequest{Args: route.example.Args, Goal: fuzz.Goal{Sides: route.Sides}})
	if c := x.executor.try(args, nil); slices.Equal(x.ownSides(c), route.Sides) && x.executor.Trusts(c) {
		return c
	}
	return route.example
}

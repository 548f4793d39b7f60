package pin

import (
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

const (
	// maxRequirements bounds what a test is asked to have rows for, and maxRowSize the bytes of one row's
	// call and outcome. Both are for each unit of effort.
	maxRequirements, maxRowSize = 240, 1200
	// maxSideRows bounds the rows of one function that only take a side of a condition.
	maxSideRows = 6
)

// CanPin reports whether the inputs that were found would pin some border.
func (c *Chooser) CanPin() bool { return len(c.pinnable()) > 0 }

// pinnable returns the names of the functions that have such a border. One whose shifts are all
// equivalent, as a clamp's are, counts if a wider shift is caught.
func (c *Chooser) pinnable() map[string]bool {
	names := map[string]bool{}
	for n := range c.pool.best {
		if n.kind <= toApproach && c.catchesAll(c.openShifts(c.site(n.site), nil)) {
			names[c.site(n.site).Func] = true
		}
	}
	return names
}

func (c *Chooser) openShifts(site *border.Site, closed map[border.Mutant]bool) []border.Mutant {
	return slices.DeleteFunc(slices.Clone(site.Shifts()), func(shift border.Mutant) bool { return closed[shift] || c.explorer.equivalent[shift] })
}

func (c *Chooser) catchesAll(shifts []border.Mutant) bool {
	return !slices.ContainsFunc(shifts, func(shift border.Mutant) bool { return c.pool.best[catching(shift)] == nil })
}

// Pins reports whether some rows pin any border.
func (c *Chooser) Pins(rows []*Row) bool {
	return slices.ContainsFunc(c.Sites, func(site *border.Site) bool { return site.IsBorder() && c.describe(site, rows).Verdict == report.Pinned })
}

// Complete asks for rows only at the sites that they would pin, and that some closed shifts do not pin already.
func (c *Chooser) Complete(closed map[border.Mutant]bool) {
	isWanted := map[border.ID]bool{}
	for _, site := range c.Sites {
		open := c.openShifts(site, closed)
		isWanted[site.ID] = len(open) > 0 && c.catchesAll(open)
	}
	maps.DeleteFunc(c.pool.best, func(n requirement, _ *Row) bool { return n.kind > toKill || !isWanted[n.site] })
	c.isBare = true
}

// Trim asks for a row on a side of a condition only in a function with a border to hold, and for few of those.
func (c *Chooser) Trim() {
	var catchers []*Row
	for n, r := range c.pool.best {
		if n.kind < toTake {
			catchers = append(catchers, r)
		}
	}
	isHeld, met, count := c.pinnable(), bestRanks(catchers), map[string]int{}
	for _, n := range sortedRequirements(c.pool.best) {
		if n.kind != toTake {
			continue
		}
		site := c.site(n.site)
		if _, isMet := met[n]; !isMet && !site.IsBorder() {
			count[site.Func]++
		}
		if !isHeld[site.Func] || count[site.Func] > maxSideRows && !site.IsBorder() {
			delete(c.pool.best, n)
		}
	}
}

// limitRequirements drops those past the limit. It goes by the pool alone, so that the next run drops the same.
func (c *Chooser) limitRequirements() {
	all := sortedRequirements(c.pool.best)
	for _, n := range all[min(len(all), maxRequirements*c.scope.Solver.Effort):] {
		delete(c.pool.best, n)
		c.isCut = c.isCut || n.kind == toCatch
	}
}

// fits reports whether a row is short enough to read. A story has limits of its own.
func (c *Chooser) fits(r *Row) bool {
	return !c.Unit.Geometric() ||
		literal.RowSize(c.Object, &c.Signature, r.Args, &r.Outcome) <= maxRowSize*c.scope.Solver.Effort
}

package pin

import (
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

const (
	// maxRequirements bounds what a test is asked to have rows for, and maxRowSize the bytes of one row's
	// call and outcome. Both are for each unit of effort.
	maxRequirements, maxRowSize = 2 * maxConditions, 1200
	// maxSideRows bounds the rows of one function that only take a side of a condition.
	maxSideRows = 6
)

// CanHold reports whether the inputs that were found would hold some border, on one side at least.
func (c *Chooser) CanHold() bool { return len(c.holdable()) > 0 }

// holdable returns the names of the functions that have such a border. Where a shift is equivalent,
// as in a clamp, a wider one counts.
func (c *Chooser) holdable() map[string]bool {
	names := map[string]bool{}
	for n := range c.pool.best {
		if n.kind == toCatch || n.kind == toKill && instrument.OnCalendar(c.site(n.site)) || n.kind == toApproach && c.explorer.equivalent[border.ShiftOf(n.site, n.way)] {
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

// Holds reports whether some rows pin a border, or else catch one of its shifts and lie on both sides
// of it. The other shift is then often equivalent, though that cannot be proved.
func (c *Chooser) Holds(rows []*Row) bool {
	return slices.ContainsFunc(c.Sites, func(site *border.Site) bool {
		if slices.ContainsFunc(site.MutantsOf(instrument.ClockChange), func(m border.Mutant) bool { return Catcher(rows, m) != nil }) {
			return true
		}
		isCaught := slices.ContainsFunc(site.Shifts(), func(shift border.Mutant) bool { return Catcher(rows, shift) != nil })
		takes := func(holds bool) bool {
			return slices.ContainsFunc(rows, func(r *Row) bool { return r.Takes(border.Side{Site: site.ID, Holds: holds}) })
		}
		return site.IsBorder() && (c.describe(site, rows).Verdict == report.Pinned || isCaught && takes(true) && takes(false))
	})
}

// Complete asks for rows only at the sites that they would pin, and that some closed shifts do not pin already.
func (c *Chooser) Complete(closed map[border.Mutant]bool) {
	isWanted := map[border.ID]bool{}
	for _, site := range c.Sites {
		open := c.openShifts(site, closed)
		isWanted[site.ID] = len(open) > 0 && c.catchesAll(open)
	}
	maps.DeleteFunc(c.pool.best, func(n requirement, _ *Row) bool { return n.kind == toExhaust || n.kind == toCall || !isWanted[n.site] })
	c.isBare = true
}

// SeekBorders spares the search the conditions of functions that have no border, which Trim would
// give no row, and rules out the rows that are too long. It must come before Gather.
func (c *Chooser) SeekBorders() {
	c.pool.bordered, c.isBrief = map[string]bool{}, true
	for _, site := range c.Sites {
		c.pool.bordered[site.Func] = c.pool.bordered[site.Func] || site.IsBorder()
	}
}

// Trim asks for a row on a side of a condition only in a function with a border to hold, and for few of those.
func (c *Chooser) Trim() {
	var catchers []*Row
	for n, r := range c.pool.best {
		if n.kind < toTake {
			catchers = append(catchers, r)
		}
	}
	isHeld, met, count := c.holdable(), bestRanks(catchers), map[string]int{}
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
	return !c.isBrief || !c.Unit.Geometric() ||
		literal.RowSize(c.Object, &c.Signature, r.Args, &r.Outcome) <= maxRowSize*c.scope.Solver.Effort
}

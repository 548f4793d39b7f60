package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// caseAt returns a row's case as its test has it among some rows, given the site that it is there for.
func (t *Target) caseAt(r *Row, site border.ID, rows []*Row) *unit.Case {
	isStory := !t.Unit.Geometric()
	c := r.among(rows, isStory)
	for _, echo := range r.echoes {
		c.Across = append(c.Across, echo.among(rows, true))
	}
	for _, other := range rows {
		if isStory && other.isAcross(r, site, rows) {
			c.Across = append(c.Across, other.among(rows, true))
		}
	}
	return c
}

// isAcross reports whether a row is there for a site, and goes another way at it than a second row does.
func (r *Row) isAcross(from *Row, site border.ID, rows []*Row) bool {
	differs := func(holds bool) bool {
		side := border.Side{Site: site, Holds: holds}
		return r.Takes(side) != from.Takes(side)
	}
	return (differs(true) || differs(false)) &&
		(r.Name != "" && r.site == site || Catcher(rows, border.ShiftOf(site, 1)) == r || Catcher(rows, border.ShiftOf(site, -1)) == r)
}

// duties returns the requirements that a row alone meets, less the sides that call for no row.
func (c *Chooser) duties(r *Row) []requirement {
	return slices.DeleteFunc(tallyOf(c.rows).onlyMetBy(r), func(n requirement) bool { return n.kind == toTake && c.pool.best[n] == nil })
}

// liken makes each new row as like the plainest one across its border as it can be. Those that only take a
// side come last, since they may yet be dropped, and the next run must then judge them alike.
func (c *Chooser) liken() {
	for _, isSide := range []bool{false, true} {
		for i, r := range slices.Backward(c.rows) {
			if r.kept || c.Unit.Geometric() {
				continue
			}
			only := c.duties(r)
			if len(only) == 0 || (only[0].kind == toTake) != isSide {
				continue
			}
			isPair := func(other *Row) bool {
				// What it has for the sake of another border would only puzzle.
				return other.isAcross(r, only[0].site, c.rows) && !slices.ContainsFunc(c.duties(other), func(n requirement) bool { return n.kind < toTake && n.site != only[0].site })
			}
			if at := slices.IndexFunc(c.rows, isPair); at >= 0 {
				g := &goal{chooser: c, requirement: only[0], others: only[1:], rows: map[*unit.Case]*Row{r.Case: r}}
				c.rows[i] = g.rows[c.Unit.Liken(&c.Signature, r.Case, c.rows[at].Case, g)]
			}
		}
	}
}

// dropEchoes takes out each new row that is there only for some sides, if its test would not show them. The
// rows across from it still say how they differ from it.
func (c *Chooser) dropEchoes() {
	for i, r := range slices.Backward(c.rows) {
		if r.kept || c.Unit.Geometric() {
			continue
		}
		matters := func(n requirement) bool {
			return n.kind != toTake || c.Unit.Contrasts(&c.Signature, c.caseAt(r, n.site, c.rows))
		}
		duties := c.duties(r)
		if slices.ContainsFunc(duties, matters) {
			continue
		}
		c.rows = slices.Delete(c.rows, i, i+1)
		for _, other := range c.rows {
			if slices.ContainsFunc(duties, func(n requirement) bool { return other.isAcross(r, n.site, c.rows) }) {
				other.echoes = append(other.echoes, r)
			}
		}
	}
}

// Echoes returns the rows that take the other side of a border, but were left out since their tests would not show it.
func (c *Chooser) Echoes() (all []*Row) {
	for _, r := range c.rows {
		all = append(all, r.echoes...)
	}
	return all
}

// IsVacuous reports whether a test with some rows would say only that its calls return, and give something.
func (c *Chooser) IsVacuous(rows []*Row) bool {
	return !slices.ContainsFunc(rows, func(r *Row) bool { return !c.Unit.IsVacuous(&c.Signature, c.caseAt(r, r.site, rows)) })
}

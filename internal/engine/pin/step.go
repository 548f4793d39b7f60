package pin

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// pairSteps moves the new rows of each site that rounds to the two sides of one step.
func (c *Chooser) pairSteps() {
	costs := map[*Row]int{}
	for _, site := range c.Sites {
		if !site.Form.Rounds() || site.Routine {
			continue
		}
		for _, r := range c.stepRows(site) {
			if at := slices.IndexFunc(c.rows, func(old *Row) bool { return value.Key(old.Args...) == value.Key(r.Args...) }); at >= 0 {
				r = c.rows[at]
			} else {
				c.rows = append(c.rows, r)
			}
			costs[r] = r.cost
		}
	}
	// These are to outlast the plainer rows that they replace.
	for r := range costs {
		r.cost = math.MinInt
	}
	c.prune()
	for r, cost := range costs {
		r.cost = cost
	}
}

// stepRows returns a row on a step and one beside it, as far as they are as good
// as those that there are.
func (c *Chooser) stepRows(site *border.Site) (rows []*Row) {
	wanted, onStep := bestRanks(c.rows), requirement{toCatch, site.ID, 1}
	start := c.rowFor(onStep, wanted[onStep])
	if start == nil || slices.ContainsFunc(c.rows, func(r *Row) bool { return r.kept && r.meets(onStep, wanted[onStep]) }) {
		return nil
	}
	err := c.explorer.symbolic.Step(c.ctx, site, start.Args, func(args []value.Value, on bool) bool {
		r, requirements := c.Row(args), []requirement{{toCatch, site.ID, -1}, {toApproach, site.ID, -1}}
		if on {
			requirements = []requirement{onStep}
		}
		good := slices.ContainsFunc(requirements, func(n requirement) bool {
			rank, ok := wanted[n]
			return ok && r.meets(n, rank)
		}) && c.held.Admits(args) && c.admits(r)
		if good {
			rows = append(rows, r)
		}
		return good
	})
	c.executor.fail(err)
	return rows
}

// stepName says where a row lies. The gap of a float does not tell above from below.
func stepName(site *border.Site, sign int) string {
	if sign != 0 && !site.Operands.IsInteger() {
		return ": beside a step"
	}
	return [...]string{": before a step", ": on a step", ": after a step"}[sign+1]
}

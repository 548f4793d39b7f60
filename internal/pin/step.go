package pin

import (
	"cmp"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/search"
	"github.com/fencepost-go/fencepost/internal/value"
)

// pairSteps moves the new rows of each site that rounds to the two sides of one step.
func (j *Job) pairSteps() {
	costs := map[*Row]int{}
	for _, site := range j.Sites {
		if !site.Form.Rounds() || site.Routine {
			continue
		}
		for _, r := range j.stepRows(site) {
			if at := slices.IndexFunc(j.rows, func(old *Row) bool { return value.Key(old.Args...) == value.Key(r.Args...) }); at >= 0 {
				r = j.rows[at]
			} else {
				j.rows = append(j.rows, r)
			}
			costs[r] = r.cost
		}
	}
	// These are to outlast the plainer rows that they replace.
	for r := range costs {
		r.cost = math.MinInt
	}
	j.prune()
	for r, cost := range costs {
		r.cost = cost
	}
}

// stepRows returns a row on a step and one beside it, as far as they are as good
// as those that there are.
func (j *Job) stepRows(site *border.Site) (rows []*Row) {
	wanted, onStep := demands(j.rows), need{toCatch, site.ID, 1}
	start := j.rowFor(onStep, wanted[onStep])
	if start == nil || slices.ContainsFunc(j.rows, func(r *Row) bool { return r.kept && r.meets(onStep, wanted[onStep]) }) {
		return nil
	}
	err := j.explorer.Step(j.ctx, site, start.Args, func(args []value.Value, on bool) bool {
		r, needs := j.Judge(args), []need{{toCatch, site.ID, -1}, {toApproach, site.ID, -1}}
		if on {
			needs = []need{onStep}
		}
		good := slices.ContainsFunc(needs, func(n need) bool {
			rank, ok := wanted[n]
			return ok && r.meets(n, rank)
		}) && j.Trusts(r)
		if good {
			rows = append(rows, r)
		}
		return good
	})
	j.oracle.err = cmp.Or(j.oracle.err, err)
	return rows
}

// stepName says where a row lies. The gap of a float does not tell above from below.
func stepName(site *border.Site, sign int) string {
	if sign != 0 && !site.Operands.IsInteger() {
		return ": beside a step"
	}
	return [...]string{": before a step", ": on a step", ": after a step"}[sign+1]
}

// drops returns the shifts that leave out a remainder. Rows on its steps can all pass
// without it, since it is 0 there, or as far from 0 as it gets.
func (j *Job) drops() (drops []border.Shift) {
	for _, site := range j.Sites {
		if site.Drops(border.Never) {
			drops = append(drops, border.Shift{Site: site.ID, By: border.Never})
		}
	}
	return drops
}

// keepRemainders hunts for an input on which each remainder matters, where none is known.
func (j *Job) keepRemainders(drops []border.Shift, seeds [][]value.Value) {
	open := slices.DeleteFunc(drops, func(drop border.Shift) bool {
		return j.best[need{kind: toKeep, site: drop.Site}] != nil || j.best[need{toCatch, drop.Site, 1}] == nil && j.best[need{toCatch, drop.Site, -1}] == nil
	})
	if len(open) > 0 {
		j.offer(j.oracle.hunt(search.HuntRequest{Shifts: open, Seeds: seeds, Effort: j.huntEffort(), Slowdown: 4}))
	}
}

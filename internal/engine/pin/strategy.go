package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// PointsOf returns the inputs of some rows as points of a partition.
func PointsOf(p *partition.Partition, rows []*Row) (points []term.Model) {
	for _, r := range rows {
		points = append(points, p.Point(r.Args))
	}
	return points
}

// ChooseBy is Choose for any strategy. The others than Lean start afresh, and keep all their points.
// Lean stands in for them where there is no geometry, and where they find no row.
func (c *Chooser) ChooseBy(opts partition.Options, old []*Row) (rows []*Row) {
	isLean := opts.Strategy == strategy.Lean || opts.Strategy == ""
	if !c.Unit.Geometric() || isLean && !opts.Computations {
		return c.Choose(old)
	}
	if opts.Unmeasured = true; isLean {
		rows, opts.Strategy = c.Choose(old), strategy.Lean
	} else {
		rows = slices.DeleteFunc(slices.Clone(old), func(r *Row) bool { return !r.Ejected })
	}
	c.explorer.Partition(DefaultRounds, func(p *partition.Partition) { rows = c.RowsOf(p, p.Plan(opts, PointsOf(p, rows)), rows) })
	if !slices.ContainsFunc(rows, c.assertsSomething) {
		return c.Choose(old)
	}
	return rows
}

// RowsOf adds to some rows one for each point of a plan that a test can assert.
func (c *Chooser) RowsOf(p *partition.Partition, plan []partition.Tested, rows []*Row) []*Row {
	seen := map[string]bool{}
	for _, r := range rows {
		seen[value.Key(r.Args...)] = true
	}
	add := func(name string, points []term.Model) {
		for _, point := range points {
			args := p.Args(point)
			if seen[value.Key(args...)] {
				continue
			}
			seen[value.Key(args...)] = true
			if r := c.Row(args); c.executor.Trusts(r.Case) {
				r.Name, rows = name, append(rows, r)
			}
		}
	}
	for _, path := range plan {
		for _, b := range path.Borders {
			add(b.Site.Text+": on", b.On)
			add(b.Site.Text+": off", b.Off)
			add(b.Site.Text+": where the sides differ", b.Extra)
		}
	}
	for _, path := range plan {
		name := "inside " + path.Domain
		if len(name) > maxJoinedName || path.Domain == "true" {
			name = "inside a path"
		}
		add(name, path.Inside)
	}
	c.rows = rows
	return rows
}

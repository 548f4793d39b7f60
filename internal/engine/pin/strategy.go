package pin

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// DefaultRounds is how many rounds of a loop a partition follows, unless asked for others.
const DefaultRounds = 3

// Partition hands the function's paths to use.
func (j *Job) Partition(rounds int, use func(*partition.Partition)) {
	native := func(args []value.Value) value.Outcome { return j.executor.judge(args, nil).Outcome }
	p := partition.Find(j.ctx, partition.Subject{Target: j.explorer, Object: j.Object, Native: native}, rounds)
	use(p)
	j.executor.err = cmp.Or(j.executor.err, p.Close(), j.ctx.Err())
}

// PointsOf returns the inputs of some rows as points of a partition.
func PointsOf(p *partition.Partition, rows []*Row) (points []term.Model) {
	for _, r := range rows {
		points = append(points, p.Point(r.Args))
	}
	return points
}

// ChooseBy is Choose for any strategy. The others than Lean start afresh, and keep all their points.
// Lean stands in for them in a story, and where they find no row.
func (j *Job) ChooseBy(opts partition.Options, old []*Row) (rows []*Row) {
	isLean := opts.Strategy == strategy.Lean || opts.Strategy == ""
	if j.Operations != nil || isLean && !opts.Computations {
		return j.Choose(old)
	}
	if opts.Unmeasured = true; isLean {
		rows, opts.Strategy = j.Choose(old), strategy.Lean
	} else {
		rows = slices.DeleteFunc(slices.Clone(old), func(r *Row) bool { return !r.Ejected })
	}
	j.Partition(DefaultRounds, func(p *partition.Partition) { rows = j.RowsOf(p, p.Plan(opts, PointsOf(p, rows)), rows) })
	if !slices.ContainsFunc(rows, j.assertsSomething) {
		return j.Choose(old)
	}
	return rows
}

// RowsOf adds to some rows one for each point of a plan that a test can assert.
func (j *Job) RowsOf(p *partition.Partition, plan []partition.Tested, rows []*Row) []*Row {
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
			if r := j.Judge(args); j.Trusts(r) {
				r.name, rows = name, append(rows, r)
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
	j.rows = rows
	return rows
}

// Proves reports whether a partition of the function can prove something of a site.
func (j *Job) Proves(p *partition.Partition, site *border.Site) bool {
	return p.Exhaustive && slices.Contains([]border.Form{border.Comparison, border.Case, border.Call}, site.Form) && j.provable(site)
}

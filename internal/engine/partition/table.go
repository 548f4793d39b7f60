package partition

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// table is the paths as people read them. As a rule each is a row. But package time takes a
// dozen paths to add or subtract, by conditions that mean nothing to its callers. Paths that
// part only there share a row, which quotes the source in place of those conditions. So
// do those that part only on which sample an interface holds.
type table struct {
	rows []*Path
	// rowOf gives the index of each path's row.
	rowOf []int
}

// Table returns a plan by the rows of the function's decision table.
func (p *Partition) Table(plan []Tested) []Tested {
	t := p.tabulate()
	rows := make([]Tested, len(t.rows))
	for i, path := range plan {
		row := &rows[t.rowOf[i]]
		isShared := row.Path != nil
		row.Path, row.Inside = t.rows[t.rowOf[i]], append(row.Inside, path.Inside...)
		for _, b := range path.Borders {
			if row.AsWritten || isShared {
				row.Borders = p.withBorder(row.Borders, *b)
			} else {
				row.Borders = append(row.Borders, new(*b))
			}
		}
	}
	return rows
}

// withBorder adds to a row's borders that of one of its paths.
func (p *Partition) withBorder(borders []*Border, b Border) []*Border {
	if p.involvesTime(b.cond) {
		// The error and the notes are in the coordinates of package time.
		b.Text, b.Error, b.Notes = b.Site.Holding(b.Closed == b.Site.Op.Holds(0)), nil, nil
	}
	at := slices.IndexFunc(borders, func(known *Border) bool { return known.Site == b.Site && known.Text == b.Text })
	if at < 0 {
		return append(borders, &b)
	}
	known := borders[at]
	join := func(points, more []term.Model) []term.Model {
		for _, point := range more {
			points = p.added(slices.Clip(points), point)
		}
		return points
	}
	known.On, known.Off, known.Extra, known.Error = join(known.On, b.On), join(known.Off, b.Off), join(known.Extra, b.Extra), nil
	return borders
}

func (p *Partition) tabulate() *table {
	if p.table == nil && slices.ContainsFunc(p.Paths, func(path *Path) bool { return p.involvesTime(conditions(path.steps)...) }) {
		p.table = p.quotedTable()
	}
	if p.table == nil {
		p.table = p.groupedTable()
	}
	return p.table
}

func (p *Partition) involvesTime(terms ...*term.Term) bool {
	return slices.ContainsFunc(term.Vars(terms...), p.printer.IsTime)
}

// quotedTable returns nil where the source's conditions do not tell apart paths that end differently.
func (p *Partition) quotedTable() *table {
	t, sources := &table{}, make([]*sourcePath, len(p.Paths))
	for i, path := range p.Paths {
		sources[i] = p.sourcePathOf(path)
	}
	var domains []string
	var members [][]*sourcePath
	telling := p.tellingDecisions(sources)
	for _, a := range sources {
		domain := p.quotedDomain(a, telling)
		at := slices.Index(domains, domain)
		if at < 0 {
			at, domains, members = len(domains), append(domains, domain), append(members, nil)
		} else if first := members[at][0]; first.exit != a.exit || first.trace.Outcome.End != a.trace.Outcome.End {
			return nil
		}
		members[at], t.rowOf = append(members[at], a), append(t.rowOf, at)
	}
	for i, alike := range members {
		row := *slices.MinFunc(alike, func(a, b *sourcePath) int {
			return cmp.Compare(p.distanceFromPlain(a.Example), p.distanceFromPlain(b.Example))
		}).Path
		row.Domain, row.Computation.Text, row.AsWritten = domains[i], p.quotedComputation(&row, alike), true
		t.rows = append(t.rows, &row)
	}
	return t
}

// tellingDecisions returns those of the source's decisions that go differently on two paths
// whose plain conditions do not say why.
func (p *Partition) tellingDecisions(sources []*sourcePath) map[decision]bool {
	telling := map[decision]bool{}
	for i, a := range sources {
		for _, b := range sources[:i] {
			if slices.ContainsFunc(a.plain, func(cond *term.Term) bool { return slices.Contains(b.plain, p.space.Terms.Not(cond)) }) {
				continue
			}
			for d, counts := range a.counts {
				if other, made := b.counts[d]; made && other != counts {
					telling[d] = true
				}
			}
		}
	}
	return telling
}

func (p *Partition) quotedDomain(a *sourcePath, telling map[decision]bool) string {
	var parts []string
	plain := a.plain
	if len(plain) <= maxReduced {
		plain = formula.Reduce(plain, func(given []*term.Term, cond *term.Term) bool { return p.implies(given, cond, a.Example) })
	}
	if text := p.printer.All(plain); len(plain) == 1 && strings.Contains(text, " || ") {
		parts = append(parts, "("+text+")")
	} else if len(plain) > 0 {
		parts = strings.Split(text, " && ")
	}
	for _, d := range a.decisions {
		if text := a.quote(d); telling[d] && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		return "true"
	}
	return strings.Join(parts, " && ")
}

// quotedComputation keeps the paths' own text where they share one that says it all.
func (p *Partition) quotedComputation(row *Path, alike []*sourcePath) string {
	own := row.Computation
	isShared := !p.involvesTime(own.leaves...) && !slices.ContainsFunc(alike, func(a *sourcePath) bool { return a.Computation.Text != own.Text })
	if isShared && !strings.Contains(own.Text, "like ") {
		return own.Text
	}
	if results := alike[0].results(); results != "" && !slices.ContainsFunc(alike, func(a *sourcePath) bool { return a.Computation.mutates }) {
		return results
	}
	outcome := p.outcome(row.Example)
	if isShared || outcome.End != value.Returned {
		return own.Text
	}
	return "like " + literal.Outcome(p.Object, p.Signature, p.Args(row.Example), &outcome)
}

// distanceFromPlain says how far an input's times and integers are from the plainest. The zero time is centuries off.
func (p *Partition) distanceFromPlain(point term.Model) (sum float64) {
	for _, v := range p.space.Terms.Vars() {
		if v.Sort.IsInteger() {
			sum += math.Abs(v.Sort.Number(p.valueAt(v, point)))
		} else if p.printer.IsTime(v) {
			sum -= float64(p.valueAt(v, point)) * value.ZeroTime
		}
	}
	return sum
}

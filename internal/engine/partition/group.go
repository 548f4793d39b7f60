package partition

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// rowGroup is paths that share a row, since they part only on which sample an interface holds.
type rowGroup struct {
	// row has the first path's example, and conds are its domain.
	row     Path
	conds   []*term.Term
	members []int
	// route and results are as in a sourcePath. Samples that take other routes agree only by chance.
	route   uint64
	results string
}

// groupedTable returns a row for each path, but one for all the samples that are treated alike.
func (p *Partition) groupedTable() *table {
	var groups []*rowGroup
	var names []string
	for i, path := range p.Paths {
		groups = append(groups, &rowGroup{row: *path, conds: conditions(path.bounds), members: []int{i}})
		for _, cond := range groups[i].conds {
			if name, definite := p.printer.Holds(cond); definite && cond.Op == term.Eq && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for i := 0; len(names) > 0 && i < len(groups); i++ {
		a := p.sourcePathOf(p.Paths[i])
		groups[i].route, groups[i].results = a.route, a.results()
	}
	for _, name := range names {
		groups = p.groupBy(groups, name)
	}
	t := &table{rowOf: make([]int, len(p.Paths))}
	for at, g := range groups {
		t.rows = append(t.rows, &g.row)
		for _, member := range g.members {
			t.rowOf[member] = at
		}
	}
	return t
}

// groupBy joins the groups that differ only in what one interface holds.
func (p *Partition) groupBy(groups []*rowGroup, name string) (joined []*rowGroup) {
	var samples []*term.Term
	held, rest := map[*rowGroup]*term.Term{}, map[*rowGroup][]*term.Term{}
	for _, g := range groups {
		for _, cond := range g.conds {
			if of, definite := p.printer.Holds(cond); of != name {
				rest[g] = append(rest[g], cond)
			} else if definite {
				if held[g] = cond; !slices.Contains(samples, cond) {
					samples = append(samples, cond)
				}
			}
		}
	}
	taken := map[*rowGroup]bool{}
	for _, first := range groups {
		if taken[first] {
			continue
		}
		taken[first] = true
		peers := slices.DeleteFunc(slices.Clone(groups), func(g *rowGroup) bool {
			return taken[g] && g != first || held[g] == nil || g.row.OnlyNaN || g.route != first.route || !sameConditions(rest[g], rest[first])
		})
		alike, text := first.alike(peers)
		others := slices.DeleteFunc(slices.Clone(samples), func(sample *term.Term) bool {
			return slices.ContainsFunc(alike, func(g *rowGroup) bool { return held[g] == sample })
		})
		if joined = append(joined, first); !slices.Contains(peers, first) || len(alike) < 2 || len(others) > len(alike) {
			continue
		}
		first.conds = rest[first]
		for _, sample := range others {
			first.conds = append(first.conds, p.space.Terms.Not(sample))
		}
		first.row.Domain = p.printer.All(first.conds)
		first.row.AsWritten = first.row.AsWritten || text != first.row.Computation.Text
		first.row.Computation.Text = text
		for _, g := range alike[1:] {
			first.members, taken[g] = append(first.members, g.members...), true
		}
	}
	return joined
}

// alike returns the peers that compute what a group does, and how to write that. Where a result
// has no expression, the return statement that they share is quoted.
func (g *rowGroup) alike(peers []*rowGroup) (alike []*rowGroup, text string) {
	alike = slices.DeleteFunc(slices.Clone(peers), func(peer *rowGroup) bool { return peer.row.Computation.mutates })
	if g.results != "" && slices.Contains(alike, g) && slices.ContainsFunc(alike, func(peer *rowGroup) bool { return peer.row.Computation.vague }) {
		return alike, g.results
	}
	return slices.DeleteFunc(slices.Clone(peers), func(peer *rowGroup) bool { return !peer.row.Computation.Same(g.row.Computation) }), g.row.Computation.Text
}

func sameConditions(a, b []*term.Term) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(cond *term.Term) bool { return !slices.Contains(b, cond) })
}

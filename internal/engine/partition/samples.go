package partition

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// lump is paths that share a row, since they part only on which sample an interface holds.
type lump struct {
	// row has the first path's example, and conds are its domain.
	row     Path
	conds   []*term.Term
	members []int
	// route and results are as in an account. Samples that take other routes agree only by chance.
	route   uint64
	results string
}

// lumpedTable returns a row for each path, but one for all the samples that are treated alike.
func (p *Partition) lumpedTable() *table {
	var lumps []*lump
	var names []string
	for i, path := range p.Paths {
		lumps = append(lumps, &lump{row: *path, conds: conditions(path.bounds), members: []int{i}})
		for _, cond := range lumps[i].conds {
			if name, definite := p.printer.Holds(cond); definite && cond.Op == term.Eq && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for i := 0; len(names) > 0 && i < len(lumps); i++ {
		a := p.accountOf(p.Paths[i])
		lumps[i].route, lumps[i].results = a.route, a.results()
	}
	for _, name := range names {
		lumps = p.lumpBy(lumps, name)
	}
	t := &table{rowOf: make([]int, len(p.Paths))}
	for at, l := range lumps {
		t.rows = append(t.rows, &l.row)
		for _, member := range l.members {
			t.rowOf[member] = at
		}
	}
	return t
}

// lumpBy joins the lumps that differ only in what one interface holds.
func (p *Partition) lumpBy(lumps []*lump, name string) (joined []*lump) {
	var samples []*term.Term
	held, rest := map[*lump]*term.Term{}, map[*lump][]*term.Term{}
	for _, l := range lumps {
		for _, cond := range l.conds {
			if of, definite := p.printer.Holds(cond); of != name {
				rest[l] = append(rest[l], cond)
			} else if definite {
				if held[l] = cond; !slices.Contains(samples, cond) {
					samples = append(samples, cond)
				}
			}
		}
	}
	taken := map[*lump]bool{}
	for _, first := range lumps {
		if taken[first] {
			continue
		}
		taken[first] = true
		peers := slices.DeleteFunc(slices.Clone(lumps), func(l *lump) bool {
			return taken[l] && l != first || held[l] == nil || l.row.OnlyNaN || l.route != first.route || !sameConditions(rest[l], rest[first])
		})
		alike, text := first.alike(peers)
		others := slices.DeleteFunc(slices.Clone(samples), func(sample *term.Term) bool {
			return slices.ContainsFunc(alike, func(l *lump) bool { return held[l] == sample })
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
		for _, l := range alike[1:] {
			first.members, taken[l] = append(first.members, l.members...), true
		}
	}
	return joined
}

// alike returns the peers that compute what a lump does, and how to write that. Where a result
// has no expression, the return statement that they share is quoted.
func (l *lump) alike(peers []*lump) (alike []*lump, text string) {
	alike = slices.DeleteFunc(slices.Clone(peers), func(peer *lump) bool { return peer.row.Computation.mutates })
	if l.results != "" && slices.Contains(alike, l) && slices.ContainsFunc(alike, func(peer *lump) bool { return peer.row.Computation.vague }) {
		return alike, l.results
	}
	return slices.DeleteFunc(slices.Clone(peers), func(peer *lump) bool { return !peer.row.Computation.Same(l.row.Computation) }), l.row.Computation.Text
}

func sameConditions(a, b []*term.Term) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(cond *term.Term) bool { return !slices.Contains(b, cond) })
}

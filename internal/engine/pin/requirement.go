package pin

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// requirement is something that a test should have a row for.
type requirement struct {
	kind requirementKind
	site border.ID
	// way is the direction of a shift, or 1 and 0 for a condition that holds or fails.
	// A three-way comparison fails in two ways: 0 is above, and -1 below.
	way int32
}

// requirementKind orders the requirements: a row that is there for an earlier kind often meets
// the later ones too.
type requirementKind uint8

const (
	toCatch    requirementKind = iota // a smallest shift
	toApproach                        // the narrowest shift that can be caught, where that cannot
	toKill                            // a mutant that moves no border, with way as its flag
	toExhaust                         // a bit shift by its whole width, with way as its place in pool.bitShifts
	toTake                            // one side of a condition
	toCall                            // the function at all
)

// catching returns the requirement that a row meets by catching a mutant.
func catching(m border.Mutant) requirement {
	switch {
	case !m.Moves():
		return requirement{toKill, m.Site, int32(m.Flag)}
	case widthOf(m) > 1:
		return requirement{toApproach, m.Site, int32(cmp.Compare(m.By, 0))}
	}
	return requirement{toCatch, m.Site, m.By}
}

// widthOf returns how far a mutant moves its border.
func widthOf(m border.Mutant) int {
	if m.Operator == border.Removal {
		return math.MaxInt
	}
	return int(max(m.By, -m.By))
}

func taking(site border.ID, holds bool) requirement {
	if holds {
		return requirement{toTake, site, 1}
	}
	return requirement{toTake, site, 0}
}

func sortedRequirements[T any](m map[requirement]T) []requirement {
	return slices.SortedFunc(maps.Keys(m), func(a, b requirement) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.site, b.site), cmp.Compare(b.way, a.way))
	})
}

// bestRanks returns the best rank that any of the rows has for each requirement.
func bestRanks(rows []*Row) map[requirement]int {
	best := map[requirement]int{}
	for _, r := range rows {
		for n, rank := range r.ranks {
			if held, ok := best[n]; !ok || rank < held {
				best[n] = rank
			}
		}
	}
	for n := range best {
		if n.kind == toCatch {
			delete(best, requirement{toApproach, n.site, n.way})
		}
	}
	return best
}

// tally counts, for each requirement, the rows that meet it. It spares asking every row about every
// other, which takes minutes on a function of a thousand branches.
type tally struct {
	wanted map[requirement]int
	// best counts those with the wanted rank, all those with any, and on those right on the border.
	best, all, on map[requirement]int
}

func tallyOf(rows []*Row) tally {
	t := tally{bestRanks(rows), map[requirement]int{}, map[requirement]int{}, map[requirement]int{}}
	for _, r := range rows {
		t.count(r, 1)
	}
	return t
}

func (t tally) count(r *Row, by int) {
	for n, rank := range r.ranks {
		if t.all[n] += by; rank <= t.wanted[n] {
			t.best[n] += by
		}
	}
	for n := range r.catches {
		if r.isOn(n) {
			t.on[n] += by
		}
	}
}

// onlyMetBy returns the requirements that no other row meets as well.
func (t tally) onlyMetBy(r *Row) []requirement {
	only := map[requirement]bool{}
	for n, own := range r.ranks {
		if rank, ok := t.wanted[n]; ok && own <= rank && t.best[n] == 1 {
			only[n] = true
		}
	}
	return sortedRequirements(only)
}

// alike counts the rows that meet a requirement, and from the same place if it is a catch.
func (t tally) alike(r *Row, n requirement) int {
	switch {
	case n.kind != toCatch:
		return t.all[n]
	case r.isOn(n):
		return t.on[n]
	}
	return t.all[n] - t.on[n]
}

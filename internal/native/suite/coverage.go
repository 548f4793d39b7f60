package suite

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
)

// siteCoverage is what was seen at one site.
type siteCoverage struct {
	// nearest holds the nearest visits on each side, and on the border.
	nearest     []mapped.Sample
	held, broke uint64
	infected    border.Flags
}

// coverage holds the sites that were reached.
type coverage map[border.ID]siteCoverage

func visitsIn(cell *mapped.Cell) []mapped.Sample {
	var visits []mapped.Sample
	for _, side := range []*mapped.Nearest{&cell.Below, &cell.On, &cell.Above} {
		if v, ok := side.Sample(); ok {
			visits = append(visits, v)
		}
	}
	return visits
}

// add takes in one row of a state.
func (s coverage) add(state *mapped.State, row int) {
	for id := range border.ID(state.Sites) {
		cell := &state.Cells[row*int(state.Sites)+int(id)]
		held, broke := uint64(cell.True.Load()), uint64(cell.False.Load())
		infected := border.Flags(cell.Infected.Load())
		if held+broke == 0 && infected == 0 {
			continue
		}
		seen := s[id]
		seen.held, seen.broke, seen.infected = seen.held+held, seen.broke+broke, seen.infected|infected
		for _, v := range visitsIn(cell) {
			i := slices.IndexFunc(seen.nearest, func(old mapped.Sample) bool {
				return (old.Distance < 0) == (v.Distance < 0) && (old.Distance > 0) == (v.Distance > 0)
			})
			if i < 0 {
				seen.nearest = append(seen.nearest, v)
			} else if math.Abs(v.Distance) < math.Abs(seen.nearest[i].Distance) {
				seen.nearest[i] = v
			}
		}
		s[id] = seen
	}
}

// infects reports whether a move changes any visit. For a border, the nearest
// visits are enough to tell.
func (s coverage) infects(site *border.Site, move mapped.Move) bool {
	return s[site.ID].infected&move.Flag != 0 ||
		slices.ContainsFunc(s[site.ID].nearest, func(v mapped.Sample) bool { return move.Flips(site.Op, v.Distance) })
}

func (s siteCoverage) reach(id border.ID) border.Reach {
	reach := border.Reach{Site: id, Infected: s.infected, True: uint32(min(s.held, math.MaxUint32)), False: uint32(min(s.broke, math.MaxUint32))}
	for _, v := range s.nearest {
		gap := v.Distance
		if v.Operands.IsFloat() {
			gap = border.Gap(v.Operands, v.X, v.Y)
		}
		if reach.Approach(gap) {
			reach.X, reach.Y = v.X, v.Y
		}
	}
	return reach
}

// moveOf returns one of a site's Mutants as a move.
func moveOf(site *border.Site, m border.Mutant) mapped.Move {
	move := mapped.Move{Flag: m.Flag, Watched: true}
	switch {
	case m.Operator == border.Removal:
		move.By = math.Inf(int(m.By))
	case m.Moves() && site.Operands.IsInteger():
		move.By = float64(m.By)
	case m.Moves():
		move.Tilt = m.By
	}
	return move
}

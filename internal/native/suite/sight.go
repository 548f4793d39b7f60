package suite

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/gauge"
)

// sight is what was seen at one site.
type sight struct {
	// nearest holds the nearest visits on each side, and on the border.
	nearest     []gauge.Visit
	held, broke uint64
}

// sights holds the sites that were reached.
type sights map[border.ID]sight

func visitsIn(cell *gauge.Cell) []gauge.Visit {
	var visits []gauge.Visit
	for _, side := range []*gauge.Nearest{&cell.Below, &cell.On, &cell.Above} {
		if v, ok := side.Visit(); ok {
			visits = append(visits, v)
		}
	}
	return visits
}

// add takes in one row of a board.
func (s sights) add(board *gauge.Board, row int) {
	for id := range border.ID(board.Sites) {
		cell := &board.Cells[row*int(board.Sites)+int(id)]
		held, broke := uint64(cell.True.Load()), uint64(cell.False.Load())
		if held+broke == 0 {
			continue
		}
		seen := s[id]
		seen.held, seen.broke = seen.held+held, seen.broke+broke
		for _, v := range visitsIn(cell) {
			i := slices.IndexFunc(seen.nearest, func(old gauge.Visit) bool {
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

// flips reports whether a move decides any visit the other way. The nearest
// visits are enough to tell.
func (s sights) flips(site *border.Site, move gauge.Move) bool {
	return slices.ContainsFunc(s[site.ID].nearest, func(v gauge.Visit) bool { return move.Flips(site.Op, v.Distance) })
}

func (s sight) reach(id border.ID) border.Reach {
	reach := border.Reach{Site: id, True: uint32(min(s.held, math.MaxUint32)), False: uint32(min(s.broke, math.MaxUint32))}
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

// moveOf returns one of a site's smallest shifts as a move.
func moveOf(site *border.Site, by int32) gauge.Move {
	if site.Operands.IsInteger() {
		return gauge.Move{By: float64(by), Watched: true}
	}
	return gauge.Move{Tilt: by, Watched: true}
}

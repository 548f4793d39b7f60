// Package strategy chooses the test points of a straight border, and says how much a
// shift of that border could displace without any of them noticing.
//
// It is the geometry of Clarke, Hassell and Richardson's "A Close Look at Domain Testing",
// in exact rationals and with no knowledge of programs. A border is the part of a plane that
// its sides cut out, and its ceiling is the part of a parallel plane, a little outside,
// that the same sides cut out. ON points lie on the border and OFF points on the ceiling.
package strategy

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
)

// Name is a way to choose points.
type Name string

// The strategies. Only the last three choose by a border's vertices.
const (
	Lean Name = "lean"
	Path Name = "path"
	Nx1  Name = "nx1"
	NxN  Name = "nxn"
	VxV  Name = "vxv"
)

// Names lists the strategies.
var Names = []Name{Lean, Path, Nx1, NxN, VxV}

// MaxTested is the most vertices that VxV tests. Past it NxN stands in.
const MaxTested = 512

// maxExhaustive returns the most vertices among which every set of points is tried.
func (b Border) maxExhaustive() int {
	if b.dim() <= 3 {
		return 8
	}
	return max(6, b.dim())
}

// Border is a bounded facet of a domain, which lies in the half-space Plane.
type Border struct {
	Plane polytope.Halfspace
	Sides []polytope.Halfspace
}

// Points are those that a strategy chose.
type Points struct {
	On, Off []polytope.Vector
	// OnMiddle and OffMiddle lie well inside the border and the ceiling.
	OnMiddle, OffMiddle polytope.Vector
	// Note says how the choice fell short of the strategy, if it did.
	Note string
}

func (b Border) dim() int { return len(b.Plane.Normal) }

// At returns the section of the sides at a height above the plane, in units of its Offset.
func (b Border) At(height *big.Rat) (*polytope.Polytope, error) {
	return b.between(height, height)
}

func (b Border) between(low, high *big.Rat, more ...polytope.Halfspace) (*polytope.Polytope, error) {
	// The last half-spaces cut first, and these two take away the most.
	return polytope.New(b.dim(), slices.Concat(more, b.Sides, []polytope.Halfspace{b.Plane.Widen(low).Flip(), b.Plane.Widen(high)}))
}

// Choose returns the points of Nx1, NxN or VxV, with the ceiling at a height. There are no
// OFF points where the sides meet below it.
func (b Border) Choose(name Name, height *big.Rat) (chosen Points, err error) {
	floor, err := b.At(new(big.Rat))
	if err != nil || floor.IsEmpty() {
		return chosen, err
	}
	ceiling, err := b.At(height)
	if err != nil {
		return chosen, err
	}
	chosen = Points{On: floor.Vertices, Off: ceiling.Vertices, OnMiddle: middle(floor), OffMiddle: middle(ceiling)}
	most := max(len(floor.Vertices), len(ceiling.Vertices))
	switch {
	case name == VxV && most <= MaxTested:
		return chosen, nil
	case name == VxV:
		name, chosen.Note = NxN, fmt.Sprintf("has %d vertices, more than %d, so it is tested by nxn", most, MaxTested)
	case most > b.maxExhaustive():
		chosen.Note = fmt.Sprintf("has %d vertices, more than %d, so its points are chosen by spread", most, b.maxExhaustive())
	}
	ons, err := b.simplices(floor, most <= b.maxExhaustive())
	if err != nil {
		return chosen, err
	}
	offs := [][]polytope.Vector{nil}
	switch {
	case ceiling.IsEmpty():
	case name == NxN:
		offs, err = b.simplices(ceiling, most <= b.maxExhaustive())
	default:
		offs[0] = make([]polytope.Vector, 1)
		offs[0][0], err = ceiling.Centroid()
	}
	if err == nil {
		chosen.On, chosen.Off, err = b.best(ons, offs, height)
	}
	return chosen, err
}

// middle averages a few of the vertices, since the denominators of them all would be huge.
func middle(p *polytope.Polytope) polytope.Vector {
	var some []polytope.Vector
	for chunk := range slices.Chunk(p.Vertices, len(p.Vertices)/32+1) {
		some = append(some, chunk[0])
	}
	if some == nil {
		return nil
	}
	return polytope.Mean(some)
}

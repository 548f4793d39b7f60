// Package polytope does exact geometry on intersections of half-spaces.
//
// [New] finds the vertices by the double description method, in integers. It copes
// with unbounded, flat and degenerate sets, all of which path domains often are.
// Volumes and centroids come from cutting each face into pyramids over its own
// faces, each of which is measured once. Nothing is rounded, and work is bounded:
// past its limits the package answers [ErrTooLarge].
package polytope

import (
	"errors"
	"math/big"
	"slices"
)

// The limits.
const (
	MaxHalfspaces = 255
	MaxVertices   = 4000
)

// ErrTooLarge says that a polytope is past a limit.
var ErrTooLarge = errors.New("has too many vertices or faces")

// Halfspace holds the x with Normal·x <= Offset.
type Halfspace struct {
	Normal Vector
	Offset *big.Rat
}

// Slack returns Offset - Normal·x, which is negative outside.
func (h Halfspace) Slack(x Vector) *big.Rat {
	dot := h.Normal.Dot(x)
	return dot.Sub(h.Offset, dot)
}

// Flip returns the other side of the same plane.
func (h Halfspace) Flip() Halfspace {
	return Halfspace{h.Normal.Scale(big.NewRat(-1, 1)), new(big.Rat).Neg(h.Offset)}
}

// Widen returns the half-space with more added to its offset.
func (h Halfspace) Widen(more *big.Rat) Halfspace {
	return Halfspace{h.Normal, new(big.Rat).Add(h.Offset, more)}
}

// Box returns the half-spaces that keep one of dim coordinates from low to high. Either
// may be nil.
func Box(dim, axis int, low, high *big.Rat) (sides []Halfspace) {
	unit := Zero(dim)
	unit[axis] = big.NewRat(1, 1)
	if low != nil {
		sides = append(sides, Halfspace{unit, low}.Flip())
	}
	if high != nil {
		sides = append(sides, Halfspace{unit, high})
	}
	return sides
}

// Polytope is the convex hull of its Vertices, swept along its Rays.
type Polytope struct {
	// Vertices are sorted. Where the set holds a whole line, they are only points of it.
	Vertices []Vector
	// Rays has both directions of each line.
	Rays []Vector

	dim int
	// rows are the half-spaces, and corners the vertices, in homogeneous coordinates.
	rows    []row
	corners []ray
	// spanning has every generator, corners too.
	spanning []ray
}

// New returns the intersection of half-spaces in dim dimensions.
func New(dim int, halfspaces []Halfspace) (*Polytope, error) {
	p := &Polytope{dim: dim}
	for _, h := range halfspaces {
		p.rows = append(p.rows, integral(append(h.Flip().Normal, h.Offset)))
	}
	c, err := solveCone(dim+1, append(slices.Clip(p.rows), integral(append(Zero(dim), big.NewRat(1, 1)))))
	if err != nil {
		return nil, err
	}
	for _, r := range c.rays {
		if r.at[dim].Sign() > 0 {
			p.corners = append(p.corners, r)
		}
	}
	if len(p.corners) == 0 {
		return p, nil
	}
	p.spanning = c.rays
	for _, r := range c.generators() {
		if r[dim].Sign() == 0 {
			p.Rays = append(p.Rays, r[:dim].over(big.NewInt(1)))
		}
	}
	for _, r := range p.corners {
		p.Vertices = append(p.Vertices, r.at[:dim].over(r.at[dim]))
	}
	slices.SortFunc(p.Vertices, Vector.Compare)
	return p, nil
}

// IsEmpty reports whether no point lies in every half-space.
func (p *Polytope) IsEmpty() bool { return len(p.Vertices) == 0 }

// IsBounded reports whether the set has no direction in which it goes on for ever.
func (p *Polytope) IsBounded() bool { return len(p.Rays) == 0 }

// Dimension returns that of the smallest flat that holds the set, and -1 if it is empty.
func (p *Polytope) Dimension() int {
	if p.IsEmpty() {
		return -1
	}
	return p.hull().dim
}

// Touches reports whether the plane of the half-space with an index meets the set.
func (p *Polytope) Touches(i int) bool {
	return slices.ContainsFunc(p.corners, func(r ray) bool { return r.tight.has(i) })
}

// Cone returns vectors whose sums, with weights that are not negative, are just the y
// that have row·y >= 0 for every row.
func Cone(dim int, rows []Vector) ([]Vector, error) {
	whole := make([]row, len(rows))
	for i, r := range rows {
		whole[i] = integral(r)
	}
	c, err := solveCone(dim, whole)
	if err != nil {
		return nil, err
	}
	var generators []Vector
	for _, g := range c.generators() {
		generators = append(generators, g.over(big.NewInt(1)))
	}
	return generators, nil
}

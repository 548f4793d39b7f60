package partition

import (
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// withoutRedundant returns the convex parts of a border that are left once the paths across it
// with the same computation are taken out. No test can tell where such a redundant border lies.
func (f *frame) withoutRedundant(whole piece) ([]piece, error) {
	pieces := []piece{whole}
	for _, other := range f.Paths {
		if !other.Computation.Same(f.path.Computation) || !f.faces(other) || f.closed.Op == border.Eq {
			continue
		}
		walls, ok := f.wallsOf(other)
		if !ok {
			continue
		}
		var left []piece
		for _, p := range pieces {
			parts, err := f.subtract(p, walls)
			if err != nil {
				return nil, err
			}
			left = append(left, parts...)
		}
		if len(left) <= maxPieces {
			pieces = left
		}
	}
	return pieces, nil
}

// farSide returns the height at which the path across the border begins.
func (f *frame) farSide() *big.Rat {
	if f.Closed {
		return f.height
	}
	return new(big.Rat)
}

// wallsOf returns the comparisons that bound a path across the border, and whether they say all.
func (f *frame) wallsOf(other *Path) (walls []formula.Comparison, ok bool) {
	for _, s := range other.bounds {
		if !f.involves(s.cond) {
			if !f.satisfies(f.base, []*term.Term{s.cond}) {
				return nil, false
			}
			continue
		}
		if slices.Contains(f.sides, s.cond) {
			continue
		}
		c, compares := formula.Compares(s.cond)
		if _, isLinear := f.cut(piece{}, s.cond); !compares || !isLinear {
			return nil, false
		}
		if c.Op == border.Eq {
			walls, c.Op = append(walls, formula.Comparison{Op: border.Le, X: c.X, Y: c.Y}), border.Ge
		}
		walls = append(walls, c)
	}
	return walls, true
}

// subtract returns the parts of a piece that fail the first wall, only the second, and so on.
func (f *frame) subtract(p piece, walls []formula.Comparison) (parts []piece, err error) {
	isOpen := func(p piece) bool {
		section, failure := f.section(piece{walls: p.inner}, f.farSide())
		if failure != nil {
			err = failure
		}
		return failure == nil && !section.IsEmpty()
	}
	rest := p
	for _, c := range walls {
		if outside := rest.with(f.wall(c.Opposite())); isOpen(outside) {
			parts, rest = append(parts, outside), rest.with(f.wall(c))
		}
	}
	if len(parts) > 0 && !isOpen(rest) {
		return []piece{p}, err
	}
	return parts, err
}

package polytope

import (
	"math/big"
	"math/bits"
	"slices"
)

// maxComparisons bounds the search for edges, in comparisons of two rowSets.
const maxComparisons = 200_000_000

// rowSet is a set of indices up to MaxHalfspaces.
type rowSet [4]uint64

func (s rowSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s rowSet) with(i int) rowSet {
	s[i/64] |= 1 << (i % 64)
	return s
}

func (s *rowSet) and(t *rowSet) rowSet {
	return rowSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s *rowSet) within(t *rowSet) bool {
	return s[0]&^t[0]|s[1]&^t[1]|s[2]&^t[2]|s[3]&^t[3] == 0
}

func (s *rowSet) count() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2]) + bits.OnesCount64(s[3])
}

// ray is an edge of a cone, with the rows whose planes hold it.
type ray struct {
	at    row
	tight rowSet
}

// cone is the solutions of the rows that have cut it so far.
type cone struct {
	dim   int
	lines []row
	rays  []ray
	cuts  rowSet
	spent int
}

func solveCone(dim int, rows []row) (*cone, error) {
	if len(rows) > MaxHalfspaces+1 {
		return nil, ErrTooLarge
	}
	c := &cone{dim: dim}
	for axis := range dim {
		c.lines = append(c.lines, integral(Box(dim, axis, nil, new(big.Rat))[0].Normal))
	}
	for i, r := range slices.Backward(rows) {
		if !c.cutLine(i, r) && !c.cutRays(i, r) {
			return nil, ErrTooLarge
		}
		c.cuts = c.cuts.with(i)
	}
	return c, nil
}

func (c *cone) generators() (all []row) {
	for _, r := range c.rays {
		all = append(all, r.at)
	}
	for _, line := range c.lines {
		all = append(all, line, line.negated())
	}
	return all
}

// cutLine halves a line that crosses a row's plane, and slides all else along it into
// that plane. It reports whether there was such a line.
func (c *cone) cutLine(index int, r row) bool {
	at := slices.IndexFunc(c.lines, func(line row) bool { return r.dot(line).Sign() != 0 })
	if at < 0 {
		return false
	}
	half := c.lines[at]
	if r.dot(half).Sign() < 0 {
		half = half.negated()
	}
	height := r.dot(half)
	slide := func(x row) row { return combine(height, x, r.dot(x), half).reduce() }
	c.lines = slices.Delete(c.lines, at, at+1)
	for i, line := range c.lines {
		c.lines[i] = slide(line)
	}
	for i, old := range c.rays {
		c.rays[i] = ray{slide(old.at), old.tight.with(index)}
	}
	c.rays = append(c.rays, ray{half, c.cuts})
	return true
}

// cutRays drops the rays outside a row, and adds one where its plane crosses each face
// between two rays. It reports whether that was within the limits.
func (c *cone) cutRays(index int, r row) bool {
	var kept []ray
	var inside, outside []int
	heights := make([]*big.Int, len(c.rays))
	for i, old := range c.rays {
		switch heights[i] = r.dot(old.at); heights[i].Sign() {
		case 1:
			inside, kept = append(inside, i), append(kept, old)
		case 0:
			kept = append(kept, ray{old.at, old.tight.with(index)})
		default:
			outside = append(outside, i)
		}
	}
	for _, i := range inside {
		c.spent += len(outside)
		for _, o := range outside {
			if shared := c.rays[i].tight.and(&c.rays[o].tight); c.areNeighbours(i, o, &shared) {
				kept = append(kept, ray{combine(heights[i], c.rays[o].at, heights[o], c.rays[i].at).reduce(), shared.with(index)})
			}
		}
		if len(kept) > MaxVertices || c.spent > maxComparisons {
			return false
		}
	}
	c.rays = kept
	return true
}

// areNeighbours reports whether no third ray lies on all the planes that two share.
func (c *cone) areNeighbours(a, b int, shared *rowSet) bool {
	if shared.count() < c.dim-len(c.lines)-2 {
		return false
	}
	c.spent += len(c.rays)
	for i := range c.rays {
		if i != a && i != b && shared.within(&c.rays[i].tight) {
			return false
		}
	}
	return true
}

package strategy

import (
	"cmp"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
)

// simplices returns sets of independent vertices that span a section and hold its centroid:
// all of them, or else one that is well spread.
func (b Border) simplices(section *polytope.Polytope, all bool) (sets [][]polytope.Vector, err error) {
	size := section.Dimension() + 1
	if size == len(section.Vertices) {
		return [][]polytope.Vector{section.Vertices}, nil
	}
	centroid, err := section.Centroid()
	if err != nil {
		return nil, err
	}
	if !all {
		return [][]polytope.Vector{b.spread(section.Vertices, centroid, size)}, nil
	}
	for _, indices := range combin.Combinations(len(section.Vertices), size) {
		var set []polytope.Vector
		for _, i := range indices {
			set = append(set, section.Vertices[i])
		}
		if independent(set) && Surround(set, centroid) {
			sets = append(sets, set)
		}
	}
	return sets, nil
}

func lifted(point polytope.Vector) polytope.Vector {
	return append(slices.Clip(point), big.NewRat(1, 1))
}

func independent(points []polytope.Vector) bool {
	var span polytope.Span
	return !slices.ContainsFunc(points, func(p polytope.Vector) bool { return !span.Add(lifted(p)) })
}

// Surround reports whether the convex hull of a few points holds another: whether every
// half-space that holds them does.
func Surround(points []polytope.Vector, inner polytope.Vector) bool {
	rows := make([]polytope.Vector, len(points))
	for i, p := range points {
		rows[i] = lifted(p)
	}
	planes, err := polytope.Cone(len(inner)+1, rows)
	return err == nil && !slices.ContainsFunc(planes, func(plane polytope.Vector) bool { return plane.Dot(lifted(inner)).Sign() < 0 })
}

// spread follows Carathéodory's construction. A line from a far vertex through the target
// leaves by some face, whose vertices then have to hold the point where it left.
func (b Border) spread(vertices []polytope.Vector, target polytope.Vector, size int) (set []polytope.Vector) {
	centroid := target.Floats()
	farthest := func(among []polytope.Vector) polytope.Vector {
		best, most := among[0], -1.0
		for _, v := range among {
			at := v.Floats()
			sum := floats.Distance(at, centroid, 2)
			for _, chosen := range set {
				sum += floats.Distance(at, chosen.Floats(), 2)
			}
			// The margin keeps a tie from turning on how a processor rounds.
			if sum > most*(1+1e-9) {
				best, most = v, sum
			}
		}
		return best
	}
	for face := slices.Clone(vertices); len(face) > 0; {
		from := farthest(face)
		set = append(set, from)
		var exit *polytope.Halfspace
		var reach *big.Rat
		for i, side := range b.Sides {
			if fall := new(big.Rat).Sub(side.Slack(from), side.Slack(target)); fall.Sign() > 0 {
				if share := fall.Quo(side.Slack(from), fall); reach == nil || share.Cmp(reach) < 0 {
					exit, reach = &b.Sides[i], share
				}
			}
		}
		if exit == nil {
			break
		}
		target = from.Toward(target, reach)
		face = slices.DeleteFunc(face, func(v polytope.Vector) bool { return exit.Slack(v).Sign() != 0 })
	}
	for len(set) < size {
		set = append(set, farthest(slices.DeleteFunc(slices.Clone(vertices), func(v polytope.Vector) bool { return !independent(append(slices.Clip(set), v)) })))
	}
	slices.SortFunc(set, polytope.Vector.Compare)
	return set
}

// best returns the sets with the least shift error.
func (b Border) best(ons, offs [][]polytope.Vector, height *big.Rat) (on, off []polytope.Vector, err error) {
	type pair struct {
		on, off []polytope.Vector
		apart   float64
	}
	var pairs []pair
	for _, on := range ons {
		for _, off := range offs {
			if len(ons)*len(offs) == 1 || off == nil {
				return on, off, nil
			}
			apart, _ := squared(polytope.Mean(on).Sub(polytope.Mean(off))).Float64()
			pairs = append(pairs, pair{on, off, apart})
		}
	}
	// OFF points above their ON points tend to do best, and no set beats the trapezoid.
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(x.apart, y.apart) })
	trapezoid, err := b.volume(new(big.Rat), height)
	on, off = pairs[0].on, pairs[0].off
	var least *big.Rat
	for _, p := range pairs {
		if err != nil || least != nil && least.Cmp(trapezoid) == 0 {
			break
		}
		var bound Bound
		if bound, err = b.shiftError(p.on, p.off, least); bound.Volume != nil && (least == nil || bound.Volume.Cmp(least) < 0) {
			on, off, least = p.on, p.off, bound.Volume
		}
	}
	return on, off, err
}

func squared(v polytope.Vector) *big.Rat { return v.Dot(v) }

package strategy

import (
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
)

const (
	// maxExtremes is the most extreme shifts that are looked at.
	maxExtremes = 200
	// maxWeighed is the most of them, and maxWeighedDim the most dimensions, for which each volume is worked out.
	maxWeighed, maxWeighedDim = 32, 4
)

// Bound is a border shift error: the least volume that no unnoticed shift exceeds.
type Bound struct {
	// Volume is nil where it is infinite.
	Volume *big.Rat
	// Exact is false where the true error may be less.
	Exact bool
	// Slide is how far the border can move without turning, in units of the plane's Offset.
	// It is nil where that has no limit.
	Slide *big.Rat
}

// ShiftError returns the error that is left by points inside and outside the border.
//
// The planes that part the two sets form a cone. What any of them displaces, one of the
// cone's edges does, so those settle whether the error is finite and give an upper bound.
// They do not give its value, since displaced volume is convex only between parallel sides.
func (b Border) ShiftError(inside, outside []polytope.Vector) (Bound, error) {
	return b.shiftError(inside, outside, nil)
}

// shiftError may stop short, with a Volume of at least toBeat, if that is set.
func (b Border) shiftError(inside, outside []polytope.Vector, toBeat *big.Rat) (bound Bound, err error) {
	down, up := nearest(b.Plane, inside), nearest(b.Plane.Flip(), outside)
	if down != nil && up != nil {
		bound.Slide = larger(down, up)
	}
	if bound.Exact = true; up != nil && b.isCovered(inside, new(big.Rat)) && b.isCovered(outside, up) {
		bound.Volume, err = b.volume(new(big.Rat), up)
		return bound, err
	}
	shifts, err := b.extremeShifts(inside, outside)
	if err != nil {
		return bound, err
	}
	for i := 0; toBeat != nil && i < len(shifts); i++ {
		if volume, err := b.Displaced(shifts[i]); volume == nil || volume.Cmp(toBeat) >= 0 {
			return Bound{Volume: volume}, err
		}
	}
	low, high, finite, err := b.reach(shifts)
	if err != nil || !finite {
		return bound, err
	}
	if b.dim() > 2 && len(shifts) > maxWeighed || b.dim() > maxWeighedDim {
		// Short numbers keep the volume quick, and rounding outward keeps it a bound.
		bound.Volume, err = b.volume(outward(low), outward(high))
		bound.Exact = false
		return bound, err
	}
	known := slices.Clone(shifts)
	if bound.Slide != nil {
		known = append(known, b.Plane.Widen(up), b.Plane.Widen(new(big.Rat).Neg(down)))
	}
	least, err := b.mostDisplaced(known)
	switch {
	case err != nil:
	case b.dim() == 1:
		bound.Volume = least
	case b.dim() == 2:
		bound.Volume, err = b.turning(shifts, slices.Concat(inside, outside), least)
	default:
		bound.Volume, err = b.upperBound(shifts, low, high)
		bound.Exact = err == nil && bound.Volume.Cmp(least) == 0
	}
	return bound, err
}

// outward rounds a number away from 0, to three digits or so.
func outward(x *big.Rat) *big.Rat {
	rounded, _ := new(big.Float).SetPrec(10).SetMode(big.AwayFromZero).SetRat(x).Rat(nil)
	return rounded
}

// nearest returns the least slack of any of the points, or nil.
func nearest(h polytope.Halfspace, points []polytope.Vector) (least *big.Rat) {
	for _, p := range points {
		if slack := h.Slack(p); least == nil || slack.Cmp(least) < 0 {
			least = slack
		}
	}
	return least
}

func larger(x, y *big.Rat) *big.Rat { return slices.MaxFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) }

// isCovered reports whether the points include every vertex of the section at a height.
// A plane that parts two whole sections stays between them, since the sides are convex.
func (b Border) isCovered(points []polytope.Vector, height *big.Rat) bool {
	section, err := b.At(height)
	if err != nil || section.IsEmpty() || len(section.Vertices) > len(points) {
		return false
	}
	points = slices.SortedFunc(slices.Values(points), polytope.Vector.Compare)
	return !slices.ContainsFunc(section.Vertices, func(v polytope.Vector) bool {
		_, found := slices.BinarySearchFunc(points, v, polytope.Vector.Compare)
		return !found
	})
}

func (b Border) volume(low, high *big.Rat, more ...polytope.Halfspace) (*big.Rat, error) {
	slab, err := b.between(low, high, more...)
	if err != nil {
		return nil, err
	}
	return slab.Volume()
}

func (b Border) extremeShifts(inside, outside []polytope.Vector) (shifts []polytope.Halfspace, err error) {
	var rows []polytope.Vector
	for _, p := range inside {
		rows = append(rows, lifted(p.Scale(big.NewRat(-1, 1))))
	}
	for _, p := range outside {
		rows = append(rows, append(slices.Clip(p), big.NewRat(-1, 1)))
	}
	edges, err := polytope.Cone(b.dim()+1, rows)
	if len(edges) > maxExtremes {
		return nil, polytope.ErrTooLarge
	}
	for _, edge := range edges {
		shifts = append(shifts, polytope.Halfspace{Normal: edge[:b.dim()], Offset: edge[b.dim()]})
	}
	return shifts, err
}

// contours returns what a shift adds to the domain and what it takes away, where those have volume.
func (b Border) contours(shift polytope.Halfspace) (parts []*polytope.Polytope, err error) {
	for _, between := range [][]polytope.Halfspace{{b.Plane.Flip(), shift}, {b.Plane, shift.Flip()}} {
		part, err := polytope.New(b.dim(), slices.Concat(b.Sides, between))
		if err != nil {
			return nil, err
		}
		if part.Dimension() == b.dim() {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// reach returns the heights between which all that the shifts displace lies.
func (b Border) reach(shifts []polytope.Halfspace) (low, high *big.Rat, finite bool, err error) {
	depth, high := new(big.Rat), new(big.Rat)
	for _, shift := range shifts {
		parts, err := b.contours(shift)
		if err != nil || slices.ContainsFunc(parts, func(p *polytope.Polytope) bool { return !p.IsBounded() }) {
			return nil, nil, false, err
		}
		for _, part := range parts {
			for _, v := range part.Vertices {
				slack := b.Plane.Slack(v)
				depth, high = larger(depth, slack), larger(high, new(big.Rat).Neg(slack))
			}
		}
	}
	return new(big.Rat).Neg(depth), high, true, nil
}

// Displaced returns the volume, within the sides, that changes domain if the border's plane
// is replaced by another. It is nil where that is infinite.
func (b Border) Displaced(shift polytope.Halfspace) (*big.Rat, error) {
	parts, err := b.contours(shift)
	sum := new(big.Rat)
	for _, part := range parts {
		volume, err := part.Volume()
		if volume == nil {
			return nil, err
		}
		sum.Add(sum, volume)
	}
	return sum, err
}

func (b Border) mostDisplaced(shifts []polytope.Halfspace) (*big.Rat, error) {
	most := new(big.Rat)
	for _, shift := range shifts {
		volume, err := b.Displaced(shift)
		if volume == nil {
			return nil, err
		}
		most = larger(most, volume)
	}
	return most, nil
}

// upperBound is the volume of all that any shift displaces. Between parallel sides the
// worst extreme shift gives a second bound.
func (b Border) upperBound(shifts []polytope.Halfspace, low, high *big.Rat) (*big.Rat, error) {
	union, err := b.volume(low, high)
	if err != nil {
		return nil, err
	}
	flipped := make([]polytope.Halfspace, len(shifts))
	for i, shift := range shifts {
		flipped[i] = shift.Flip()
	}
	above, err := b.volume(new(big.Rat), high, flipped...)
	if err != nil {
		return nil, err
	}
	below, err := b.volume(low, new(big.Rat), shifts...)
	if err != nil {
		return nil, err
	}
	union.Sub(union, above).Sub(union, below)
	prism, ok := b.prism(shifts)
	if !ok {
		return union, nil
	}
	worst, err := prism.mostDisplaced(shifts)
	if worst != nil && worst.Cmp(union) < 0 {
		return worst, nil
	}
	return union, err
}

// prism returns the border with only the sides that touch it, if those all run in one
// direction, and every shift crosses that as the border does.
func (b Border) prism(shifts []polytope.Halfspace) (prism Border, ok bool) {
	floor, err := b.At(new(big.Rat))
	if err != nil {
		return prism, false
	}
	prism.Plane = b.Plane
	rows := []polytope.Vector{b.Plane.Normal}
	for i, side := range b.Sides {
		if floor.Touches(i) {
			prism.Sides, rows = append(prism.Sides, side), append(rows, side.Normal, side.Flip().Normal)
		}
	}
	along, err := polytope.Cone(b.dim(), rows)
	return prism, err == nil && len(along) == 1 &&
		!slices.ContainsFunc(shifts, func(shift polytope.Halfspace) bool { return shift.Normal.Dot(along[0]).Sign() <= 0 })
}

package strategy

import (
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
)

const (
	// samples is how many times a stretch is cut to look for peaks. Within one, the area's
	// slope changes sign at most four times.
	samples = 8
	// halvings narrow a peak until the area is right to a float's last digit.
	halvings = 30
)

// turning returns the error in two dimensions, given an area that some shift displaces.
//
// A line that touches no test point can move or turn so as to displace more. So the worst
// shift turns about a test point, from one extreme shift to another. Its area changes
// smoothly but where it passes a corner, and may peak in between.
func (b Border) turning(shifts []polytope.Halfspace, points []polytope.Vector, most *big.Rat) (*big.Rat, error) {
	var corners []polytope.Vector
	for _, half := range []polytope.Halfspace{b.Plane, b.Plane.Flip()} {
		region, err := polytope.New(2, append(slices.Clip(b.Sides), half))
		if err != nil {
			return nil, err
		}
		corners = append(corners, region.Vertices...)
	}
	for i, from := range shifts {
		for _, to := range shifts[:i] {
			if slices.ContainsFunc(points, func(p polytope.Vector) bool { return from.Slack(p).Sign() == 0 && to.Slack(p).Sign() == 0 }) {
				most = larger(most, turn{b, balanced(from), balanced(to)}.peak(corners))
			}
		}
	}
	return most, nil
}

// balanced scales a shift to a normal of about length 1, so that turns go at an even pace.
func balanced(shift polytope.Halfspace) polytope.Vector {
	size := new(big.Rat).Abs(shift.Normal[0])
	if size.Add(size, new(big.Rat).Abs(shift.Normal[1])); size.Sign() == 0 {
		size.SetInt64(1)
	}
	return append(slices.Clip(shift.Normal), shift.Offset).Scale(size.Inv(size))
}

// turn is the shifts between two, each as its normal and offset.
type turn struct {
	Border
	from, to polytope.Vector
}

func (t turn) at(share *big.Rat) polytope.Halfspace {
	line := t.from.Toward(t.to, share)
	return polytope.Halfspace{Normal: line[:2], Offset: line[2]}
}

func (t turn) area(share *big.Rat) *big.Rat {
	// Opposite shifts have no line half-way between them.
	if shift := t.at(share); !shift.Normal.IsZero() {
		if area, _ := t.Displaced(shift); area != nil {
			return area
		}
	}
	return new(big.Rat)
}

func part(from, to *big.Rat, numerator, denominator int64) *big.Rat {
	return polytope.Vector{from}.Toward(polytope.Vector{to}, big.NewRat(numerator, denominator))[0]
}

func (t turn) peak(corners []polytope.Vector) *big.Rat {
	stops := []*big.Rat{new(big.Rat), big.NewRat(1, 1)}
	first, last := t.at(stops[0]), t.at(stops[1])
	for _, corner := range corners {
		if before, after := first.Slack(corner), last.Slack(corner); before.Sign()*after.Sign() < 0 {
			stops = append(stops, before.Quo(before, after.Sub(before, after)))
		}
	}
	slices.SortFunc(stops, (*big.Rat).Cmp)
	stops = slices.CompactFunc(stops, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
	var shares, areas []*big.Rat
	for i, from := range stops[:len(stops)-1] {
		shares = append(shares, from, part(from, stops[i+1], 1, 1<<halvings))
		for cut := range int64(samples - 1) {
			shares = append(shares, part(from, stops[i+1], cut+1, samples))
		}
		shares = append(shares, part(stops[i+1], from, 1, 1<<halvings))
	}
	shares = append(shares, big.NewRat(1, 1))
	for _, share := range shares {
		areas = append(areas, t.area(share))
	}
	most := slices.MaxFunc(areas, (*big.Rat).Cmp)
	for i := 1; i < len(shares)-1; i++ {
		if areas[i].Cmp(areas[i-1]) > 0 && areas[i].Cmp(areas[i+1]) >= 0 {
			most = larger(most, t.climb(shares[i-1], shares[i], shares[i+1], areas[i]))
		}
	}
	return most
}

// climb narrows a bracket whose middle has an area above that of its ends.
func (t turn) climb(low, middle, high, area *big.Rat) *big.Rat {
	for range halvings {
		left, right := part(low, middle, 1, 2), part(middle, high, 1, 2)
		if higher := t.area(left); higher.Cmp(area) > 0 {
			middle, high, area = left, middle, higher
		} else if higher = t.area(right); higher.Cmp(area) > 0 {
			low, middle, area = middle, right, higher
		} else {
			low, high = left, right
		}
	}
	return area
}

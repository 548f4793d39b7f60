package model

import (
	"slices"
)

// Affine is a constant plus a multiple of each axis. A step has no Slopes.
type Affine struct {
	Constant float64   `json:"constant"`
	Slopes   []float64 `json:"slopes,omitempty"`
}

// Coordinate returns the function that picks one of so many axes.
func Coordinate(axis, axes int) Affine {
	slopes := make([]float64, axes)
	slopes[axis] = 1
	return Affine{Slopes: slopes}
}

// At returns the value at a point.
func (a Affine) At(point []float64) float64 {
	sum := a.Constant
	for i, slope := range a.Slopes {
		// The conversion forbids a fused multiply-add, so that every processor agrees.
		sum += float64(slope * point[i])
	}
	return sum
}

// Over returns the least and the greatest value in a box.
func (a Affine) Over(box Box) (low, high float64) {
	low, high = a.Constant, a.Constant
	for i, slope := range a.Slopes {
		if slope != 0 {
			first, last := float64(slope*box[i].From), float64(slope*Below(box[i].To))
			low, high = low+min(first, last), high+max(first, last)
		}
	}
	return low, high
}

// Plus returns a + times*b.
func (a Affine) Plus(times float64, b Affine) Affine {
	sum := Affine{a.Constant + float64(times*b.Constant), a.Slopes}
	if times != 0 && !b.IsConstant() {
		sum.Slopes = make([]float64, len(b.Slopes))
		copy(sum.Slopes, a.Slopes)
		for i, slope := range b.Slopes {
			sum.Slopes[i] += float64(times * slope)
		}
	}
	return sum
}

// Of returns the function that results when each axis is itself a function.
func (a Affine) Of(axes []Affine) Affine {
	sum := Affine{Constant: a.Constant}
	for i, slope := range a.Slopes {
		sum = sum.Plus(slope, axes[i])
	}
	return sum
}

// IsConstant reports whether no axis matters.
func (a Affine) IsConstant() bool {
	return !slices.ContainsFunc(a.Slopes, func(slope float64) bool { return slope != 0 })
}

// Formula gives a number on a piece.
type Formula struct {
	Affine
	// Within, where set, holds the least and the greatest result. It keeps a line that
	// overshoots from predicting values that the component was never seen to give.
	Within *[2]float64 `json:"within,omitempty"`
}

// At returns the value at a point.
func (f *Formula) At(point []float64) float64 { return f.limit(f.Affine.At(point)) }

// Over returns the least and the greatest value in a box.
func (f *Formula) Over(box Box) (low, high float64) {
	low, high = f.Affine.Over(box)
	return f.limit(low), f.limit(high)
}

func (f *Formula) limit(x float64) float64 {
	if f.Within != nil {
		return min(max(x, f.Within[0]), f.Within[1])
	}
	return x
}

// Cut keeps the points where a function is below 0, or else the rest.
type Cut struct {
	Affine
	Below bool `json:"below"`
}

// Holds reports whether the cut keeps a point.
func (c Cut) Holds(point []float64) bool { return c.At(point) < 0 == c.Below }

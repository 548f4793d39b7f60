package system

import (
	"math"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/model"
)

// thinnest is the radius, as a share of its box, below which a slanted region is taken to be empty.
const thinnest = 1e-12

// region is a box, trimmed by slanted cuts. Its slices are shared, and never changed.
type region struct {
	box  model.Box
	cuts []model.Cut
	// inside is a point within a region that has cuts, where one is known.
	inside []float64
}

// keep returns the part of a region where a function is below a limit, or else the rest.
func (r region) keep(axes []model.Axis, f model.Affine, limit float64, below bool) (part region, ok bool) {
	low, high := f.Over(r.box)
	if high < limit || low >= limit {
		return r, high < limit == below
	}
	if axis, alone := onlyAxis(f); alone {
		at := crossing(f, axis, limit, r.box[axis])
		if axes[axis].Integer {
			at = math.Ceil(at) - 0.5
		}
		first, second := r.box.Split(axis, at)
		if r.box = second; below == (f.Slopes[axis] > 0) {
			r.box = first
		}
		if r.box[axis].Width() <= 0 {
			return r, false
		}
	} else {
		f.Constant -= limit
		r.cuts = append(slices.Clip(r.cuts), model.Cut{Affine: f, Below: below})
	}
	if len(r.cuts) == 0 || r.inside != nil && r.holds(r.inside) {
		return r, true
	}
	r.inside, ok = Inside(r.box, r.cuts)
	return r, ok
}

func (r region) holds(point []float64) bool {
	return r.box.Holds(point) && !slices.ContainsFunc(r.cuts, func(c model.Cut) bool { return !c.Holds(point) })
}

func onlyAxis(f model.Affine) (axis int, alone bool) {
	isSloped := func(slope float64) bool { return slope != 0 }
	axis = slices.IndexFunc(f.Slopes, isSloped)
	return axis, !slices.ContainsFunc(f.Slopes[axis+1:], isSloped)
}

// crossing returns the first value of an axis at which a function has passed a limit. Division
// would be out by a rounding error, and that decides the side of a point on a border.
func crossing(f model.Affine, axis int, limit float64, in model.Interval) float64 {
	slope := f.Slopes[axis]
	passed := func(x float64) bool { return f.Constant+float64(slope*x) < limit == (slope < 0) }
	low, high := in.From, model.Below(in.To)
	guess, slack := (limit-f.Constant)/slope, 1e-15*(math.Abs(limit)+math.Abs(f.Constant))/math.Abs(slope)+math.SmallestNonzeroFloat64
	if guess-slack > low && !passed(guess-slack) {
		low = guess - slack
	}
	if guess+slack < high && passed(guess+slack) {
		high = guess + slack
	}
	for {
		switch middle := low + (high-low)/2; {
		case middle <= low || middle >= high:
			return high
		case passed(middle):
			high = middle
		default:
			low = middle
		}
	}
}

// Inside returns the point that is deepest within a box and its cuts, if there is room for one.
// Where that is too hard, the answer is the box's centre: better a piece too many than a hole.
func Inside(box model.Box, cuts []model.Cut) (point []float64, ok bool) {
	point = box.Centre()
	var axes []int
	for axis := range box {
		if slices.ContainsFunc(cuts, func(c model.Cut) bool { return c.Slopes != nil && c.Slopes[axis] != 0 }) {
			axes = append(axes, axis)
		}
	}
	if len(axes) == 0 {
		return point, true
	}
	// The unknowns are each axis as a share of the box, and the depth. A half-space says that a
	// side is at least that deep.
	n := len(axes)
	var rows [][]float64
	for i := range n {
		low, high := make([]float64, n+1), make([]float64, n+1)
		low[i], high[i], high[n] = -1, 1, 1
		rows = append(rows, low, high)
	}
	for _, c := range cuts {
		if row := side(box, axes, c); row != nil {
			rows = append(rows, row)
		}
	}
	sides := polytope.Box(n+1, n, new(big.Rat), nil)
	for _, row := range rows {
		exact := make(polytope.Vector, n+1)
		for i, x := range row {
			if exact[i] = new(big.Rat).SetFloat64(x); exact[i] == nil {
				return point, true
			}
		}
		sides = append(sides, polytope.Halfspace{Normal: append(exact[:n:n], big.NewRat(1, 1)), Offset: exact[n]})
	}
	depths, err := polytope.New(n+1, sides)
	if err != nil || depths.IsEmpty() {
		return point, err != nil
	}
	deepest := slices.MaxFunc(depths.Vertices, func(a, b polytope.Vector) int { return a[n].Cmp(b[n]) }).Floats()
	for i, axis := range axes {
		point[axis] = min(box[axis].From+deepest[i]*box[axis].Width(), model.Below(box[axis].To))
	}
	return point, deepest[n] > thinnest
}

// side returns a cut as a unit normal and a bound, over shares of a box.
func side(box model.Box, axes []int, c model.Cut) []float64 {
	if c.IsConstant() {
		return nil
	}
	row, bound, length := make([]float64, len(axes)+1), -c.Constant, 0.0
	for i, axis := range axes {
		row[i] = c.Slopes[axis] * box[axis].Width()
		bound, length = bound-c.Slopes[axis]*box[axis].From, math.Hypot(length, row[i])
	}
	if row[len(axes)] = bound; !c.Below {
		length = -length
	}
	for i := range row {
		row[i] /= length
	}
	return row
}

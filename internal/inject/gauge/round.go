package gauge

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Quotient visits a / b.
func Quotient[T border.Integer](id border.ID, a, b T) T {
	quotient := a / b
	if gap, flipped := divide(id, a, b); flipped {
		quotient, _ = border.DivideAcross(a, b, gap)
	}
	return quotient
}

// Remainder visits a % b.
func Remainder[T border.Integer](id border.ID, a, b T) T {
	remainder := a % b
	if gap, flipped := divide(id, a, b); flipped {
		_, remainder = border.DivideAcross(a, b, gap)
	}
	return remainder
}

func divide[T border.Integer](id border.ID, a, b T) (gap float64, flipped bool) {
	if !isWatched(id) {
		return 0, false
	}
	gap = border.DivisionGap(a, b)
	return gap, step(id, Visit{gap, uint64(a), uint64(a) - uint64(int64(gap)), border.IntegerKind[T]()})
}

// Rounded visits the rounding of x, and returns what to round in its place.
func Rounded[T border.Float](id border.ID, form border.Form, x T) T {
	if !isWatched(id) {
		return x
	}
	operands := border.FloatKind[T]()
	nearest := border.NearestStep(form, operands, float64(x))
	if step(id, Visit{nearest.X - nearest.Y, math.Float64bits(nearest.X), math.Float64bits(nearest.Y), operands}) {
		return T(nearest.Across)
	}
	return x
}

// step records a visit to a staircase, which is no part of a path, and reports
// whether the move flips it.
func step(id border.ID, v Visit) bool {
	return visit(nil, id, border.Ge, v) >= 0 != (v.Distance >= 0)
}

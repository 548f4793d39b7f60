package probe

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
	switch {
	case record.on && record.shift == border.Shift{Site: id, By: border.Never}:
		return 0
	case record.on && record.shift == border.Shift{Site: id, By: -border.Never}:
		return a
	}
	return remainder
}

func divide[T border.Integer](id border.ID, a, b T) (gap float64, flipped bool) {
	if !record.on {
		return 0, false
	}
	gap = border.DivisionGap(a, b)
	return gap, step(id, border.Signed, gap, uint64(a), uint64(a)-uint64(int64(gap)))
}

// Rounded visits the rounding of x, and returns what to round in its place.
func Rounded[T border.Float](id border.ID, form border.Form, x T) T {
	if !record.on {
		return x
	}
	operands := border.FloatKind[T]()
	nearest := border.NearestStep(form, operands, float64(x))
	if step(id, operands, nearest.Gap(operands), math.Float64bits(nearest.X), math.Float64bits(nearest.Y)) {
		return T(nearest.Across)
	}
	return x
}

// step records a visit to a staircase, and reports whether the shift flips it.
func step(id border.ID, operands border.Operands, gap float64, x, y uint64) bool {
	return decide(id, border.Ge, operands, gap, x, y) >= 0 != (gap >= 0)
}
